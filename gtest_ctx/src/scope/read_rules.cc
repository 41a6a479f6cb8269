// Each test that is made here is true of exactly the rows for which its SQL is.
#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "scope/rule_names.h"
#include "scope/rule_sets.h"
#include "scope/rules.h"
#include "scope/semantics.h"
#include "scope/spelling.h"
#include "types/ownership_rule.h"
#include "types/row_condition.h"

namespace gtest_ctx::scope {
namespace {

using MaybeTest = std::optional<RowTest>;

// An expression, with the names that it sees.
struct RulePart {
  const Tree* node = nullptr;
  const RuleScope* scope = nullptr;

  RulePart With(const Tree& other) const { return {&other, scope}; }
};

// One thing that a subquery's rows must meet: `left`, or else `left = right`.
struct Conjunct {
  RulePart left;
  RulePart right = {};
};

using ColumnPair = std::pair<RuleColumn, RuleColumn>;

// A subquery's rows, as conditions on each and equalities between them.
struct RowGraph {
  const RuleScope& scope;
  std::map<const RuleRow*, std::vector<RowTest>> tests = {};
  std::vector<ColumnPair> joins = {};
  std::set<const RuleRow*> reached = {};
};

std::string OperatorOf(const Tree& name) { return name.size() == 1 ? LastWordOf(name) : ""; }

bool HasOnly(const Tree& select, const std::set<std::string>& keys) {
  for (const auto& item : select.items()) {
    if (!keys.contains(item.key())) return false;
  }
  return true;
}

void AddConjuncts(const RulePart& part, const Schema& schema, std::vector<Conjunct>& conjuncts) {
  const Tree& body = BodyOf(*part.node);
  if (TextAt(body, "boolop") == "AND_EXPR") {
    for (const Tree& arg : At(body, "args")) AddConjuncts(part.With(arg), schema, conjuncts);
  } else if (TextAt(body, "kind") == "AEXPR_OP" && OperatorOf(At(body, "name")) == "=" &&
             part.scope->FindOperand(At(body, "lexpr"), schema) &&
             part.scope->FindOperand(At(body, "rexpr"), schema)) {
    conjuncts.push_back({part.With(At(body, "lexpr")), part.With(At(body, "rexpr"))});
  } else if (!part.node->is_null()) {
    conjuncts.push_back({part});
  }
}

// The cases of an OR, or of `x IN (a, b)`.
std::vector<std::vector<Conjunct>> CasesOf(const Conjunct& conjunct, const Schema& schema) {
  std::vector<std::vector<Conjunct>> cases;
  if (conjunct.right.node != nullptr) return cases;
  const RulePart& part = conjunct.left;
  const Tree& body = BodyOf(*part.node);
  if (TextAt(body, "boolop") == "OR_EXPR") {
    for (const Tree& arg : At(body, "args"))
      AddConjuncts(part.With(arg), schema, cases.emplace_back());
  } else if (TextAt(body, "kind") == "AEXPR_IN" && OperatorOf(At(body, "name")) == "=" &&
             part.scope->FindOperand(At(body, "lexpr"), schema)) {
    for (const Tree& item : At(BodyOf(At(body, "rexpr")), "items")) {
      cases.push_back({{part.With(At(body, "lexpr")), part.With(item)}});
    }
  }
  return cases;
}

class RuleReader {
 public:
  RuleReader(const Schema& schema, const ScopePolicy& policy, const Catalogue& catalogue)
      : schema_(schema), catalogue_(catalogue) {
    for (const OwnedTable& entry : policy.owned) {
      if (const Relation* table = schema.FindListed(entry.table)) entries_[table] = &entry;
    }
    for (const OwnedTable& entry : policy.owned) {
      if (const Relation* table = schema.FindListed(entry.table)) OwnTest(*table);
    }
    sets_.Finish();
  }

  Rules rules() && { return std::move(rules_); }

 private:
  static constexpr int kMostSteps = 20'000;  // For one rule.

  // The table's own rule. Nothing while that is still being read.
  MaybeTest OwnTest(const Relation& table) {
    const auto entry = entries_.find(&table);
    if (entry == entries_.end()) return std::nullopt;
    const OwnedTable& rule = *entry->second;
    if (KindOfRule(rule) != RuleKind::kCondition) return OwnTestByColumn(rule);
    if (begun_.insert(&table).second) rules_.conditions[&table] = ReadCondition(table, rule);
    const auto found = rules_.conditions.find(&table);
    return found == rules_.conditions.end() ? std::nullopt : MaybeTest(found->second);
  }

  MaybeTest OwnTestByColumn(const OwnedTable& rule) const {
    const std::string column = schema_.Fold(OwnerColumn(rule).value());
    const std::optional<OwnerLink> link = LinkOf(rule);
    if (!link) return ValueIn(column, {});
    const Relation* parent = schema_.FindListed(link->parent);
    const auto key =
        parent == nullptr ? std::nullopt : parent->Position(schema_.Fold(link->parent_column));
    return key ? MaybeTest(ValueIn(column, {parent, *key})) : std::nullopt;
  }

  RowTest ReadCondition(const Relation& table, const OwnedTable& rule) {
    const RowCondition condition(rule);
    const RuleScope scope{.rows = {{table.id.name, &table}}};
    const std::string query = "SELECT 1 WHERE " + condition.Text("$1");
    const sql::Parsed parsed =
        schema_.semantics().parser_resolves_names ? sql::Parse(query) : schema_.Parse(query);
    if (parsed.status != sql::Parsed::Status::kRead) {
      return UnprovableTest({&condition.tree(), &scope}, scope.rows.front());
    }
    const RulePart whole{&At(BodyOf(parsed.tree), "whereClause"), &scope};
    const RowCondition* const outer = std::exchange(condition_, &condition);
    const int outer_steps = std::exchange(steps_, 0);
    RowTest test = Read(whole, true, scope.rows.front()).value();
    condition_ = outer;
    steps_ = outer_steps;
    return test;
  }

  // That the part is `outcome`. Inside a subquery, nothing unless it is a test of `row` alone.
  MaybeTest Read(const RulePart& part, bool outcome, const RuleRow& row) {
    const Tree& body = BodyOf(*part.node);
    if (KindOf(*part.node) == "BoolExpr") {
      const std::string_view op = TextAt(body, "boolop");
      if (op == "NOT_EXPR") return Read(part.With(At(body, "args").front()), !outcome, row);
      std::vector<MaybeTest> parts;
      for (const Tree& arg : At(body, "args")) parts.push_back(Read(part.With(arg), outcome, row));
      return Connect(std::move(parts), (op == "AND_EXPR") == outcome);
    }
    MaybeTest test = ++steps_ > kMostSteps ? std::nullopt : ReadAsMarks(part, outcome, row);
    if (!test) test = MatchesAt(part, outcome, row);
    if (!test && part.scope->outer == nullptr) test = UnprovableTest(part, row);
    return test;
  }

  MaybeTest Connect(std::vector<MaybeTest> maybe, bool all) {
    std::vector<RowTest> parts;
    for (MaybeTest& part : maybe) {
      if (!part) return std::nullopt;
      parts.push_back(*std::move(part));
    }
    return all ? AllTests(std::move(parts)) : sets_.AnyTest(std::move(parts));
  }

  MaybeTest ReadAsMarks(const RulePart& part, bool outcome, const RuleRow& row) {
    const std::string_view kind = KindOf(*part.node);
    const Tree& body = BodyOf(*part.node);
    if (kind == "A_Expr") return ReadOperator(part, outcome, row);
    if (kind == "SubLink") return outcome ? ReadSubquery(part, row) : std::nullopt;
    if (kind == "A_Const" && body.contains("boolval")) {
      return Connect({}, FlagAt(At(body, "boolval"), "boolval") == outcome);
    }
    const bool has_operand = kind == "NullTest" || kind == "BooleanTest";
    const auto column = part.scope->FindColumn(has_operand ? At(body, "arg") : *part.node, schema_);
    if (!column || column->row != &row) return std::nullopt;
    if (kind == "NullTest") {
      const bool is_null = (TextAt(body, "nulltesttype") == "IS_NULL") == outcome;
      if (IsOpaque(column->type)) return MatchesAt(part, outcome, row, /*has_others=*/!is_null);
      return is_null ? ValueIsNull(column->name) : ValueHas(column->name, kNotNull);
    }
    const std::string_view truth = has_operand ? TextAt(body, "booltesttype") : "";
    if (column->type != Type::kBoolean || truth.ends_with("UNKNOWN")) return std::nullopt;
    if (!has_operand) return ValueHas(column->name, kNotNull | (outcome ? kTrue : kFalse));
    const bool is_sure = truth.starts_with("IS_NOT") != outcome;
    return ValueHas(column->name, (is_sure ? kNotNull : 0) |
                                      (truth.ends_with("TRUE") == is_sure ? kTrue : kFalse));
  }

  MaybeTest ReadOperator(const RulePart& part, bool outcome, const RuleRow& row) {
    const Tree& body = BodyOf(*part.node);
    const std::string op = OperatorOf(At(body, "name"));
    if (op != "=" && op != "<>") return std::nullopt;
    const bool equal = (op == "=") == outcome;
    const RulePart left = part.With(At(body, "lexpr"));
    const RulePart right = part.With(At(body, "rexpr"));
    if (TextAt(body, "kind") == "AEXPR_IN") {
      // SQLite converts the items to the type of the left side, but not the other way.
      const Type type = left.scope->FindOperand(*left.node, schema_) ? Type::kOpaque : Type::kText;
      std::vector<MaybeTest> items;
      for (const Tree& item : At(BodyOf(*right.node), "items")) {
        const auto column = part.scope->FindOperand(item, schema_);
        if (column && column->type != type && schema_.semantics().has_dynamic_types) return {};
        items.push_back(Compare(left, part.With(item), equal, row));
      }
      return Connect(std::move(items), !equal);
    }
    if (TextAt(body, "kind") != "AEXPR_OP") return std::nullopt;
    if (MaybeTest test = Compare(left, right, equal, row)) return test;
    if (!equal) return std::nullopt;
    for (const auto& [value, other] : {std::pair(left, right), std::pair(right, left)}) {
      const Tree& link = At(*other.node, "SubLink");
      if (TextAt(link, "subLinkType") == "EXPR_SUBLINK") {
        return Exists(BodyOf(At(link, "subselect")), value, row, /*is_scalar=*/true);
      }
      // Marks reach a column whose equality is in doubt only by an assumption.
      const auto column = value.scope->FindColumn(*value.node, schema_);
      if (column && column->row == &row && IsOpaque(column->type) &&
          KindOf(*other.node) == "ParamRef") {
        return Connect({ValueIn(column->name, {}), MatchesAt(part, outcome, row, false)}, false);
      }
    }
    return std::nullopt;
  }

  MaybeTest Compare(const RulePart& a, const RulePart& b, bool equal, const RuleRow& row) {
    if (MaybeTest test = CompareWithConstant(a, b, equal, row)) return test;
    return CompareWithConstant(b, a, equal, row);
  }

  MaybeTest CompareWithConstant(const RulePart& value, const RulePart& other, bool equal,
                                const RuleRow& row) {
    if (KindOf(*value.node) == "ParamRef" && BodyOf(*other.node).contains("sval")) {
      const std::string text(TextAt(At(BodyOf(*other.node), "sval"), "sval"));
      return RowTest{.kind = RowTest::Kind::kSubjectIs, .constant = RuleConstant{text, !equal}};
    }
    const auto column = value.scope->FindOperand(*value.node, schema_);
    if (!column || column->row != &row || IsOpaque(column->type)) return std::nullopt;
    if (column->type == Type::kBoolean) {
      const Tree& truth = At(At(*other.node, "A_Const"), "boolval");
      if (truth.is_null()) return std::nullopt;
      return ValueHas(column->name,
                      kNotNull | (FlagAt(truth, "boolval") == equal ? kTrue : kFalse));
    }
    const std::optional<std::string> text = ConstantOfRule(*other.node, column->type, schema_);
    if (!text) return std::nullopt;
    if (*text == "{subject}" && equal) {
      rules_.subject_types.insert(column->type);
      return ValueIn(column->name, {});
    }
    // Any other type may print the subject in another way.
    if (text->find('{') != std::string::npos && column->type != Type::kText) return std::nullopt;
    RowTest test = ValueHas(column->name, kNotNull);
    test.constant = *rules_.constants.insert({*text, !equal}).first;
    return test;
  }

  MaybeTest ReadSubquery(const RulePart& part, const RuleRow& row) {
    const Tree& link = BodyOf(*part.node);
    const Tree& select = BodyOf(At(link, "subselect"));
    if (TextAt(link, "subLinkType") == "EXISTS_SUBLINK")
      return Exists(select, {nullptr, part.scope}, row);
    const bool is_in = TextAt(link, "subLinkType") == "ANY_SUBLINK" &&
                       (!link.contains("operName") || OperatorOf(At(link, "operName")) == "=");
    return is_in ? Exists(select, part.With(At(link, "testexpr")), row) : std::nullopt;
  }

  // That the query has a row, and one whose column equals `value` if that has a node.
  MaybeTest Exists(const Tree& select, const RulePart& value, const RuleRow& row,
                   bool is_scalar = false) {
    if (TextAt(select, "op") == "SETOP_UNION" && !is_scalar &&
        HasOnly(select, {"op", "all", "larg", "rarg", "limitOption"})) {
      return Connect(
          {Exists(At(select, "larg"), value, row), Exists(At(select, "rarg"), value, row)}, false);
    }
    if (!HasOnly(select, {"op", "limitOption", "distinctClause", "targetList", "fromClause",
                          "whereClause"}) ||
        !std::ranges::all_of(At(select, "distinctClause"), &Tree::empty)) {
      return std::nullopt;
    }
    RuleScope scope{.outer = value.scope};
    RowGraph graph{scope};
    std::vector<const Tree*> filters = {&At(select, "whereClause")};
    for (const Tree& item : At(select, "fromClause")) {
      if (!AddRows(item, scope, graph, filters)) return std::nullopt;
    }
    std::vector<Conjunct> conjuncts;
    for (const Tree* filter : filters) AddConjuncts({filter, &scope}, schema_, conjuncts);

    const Tree& targets = At(select, "targetList");
    for (const Tree& target : targets) {
      const Tree& output = At(BodyOf(target), "val");
      const bool is_plain =
          IsStar(output) || KindOf(output) == "A_Const" || scope.FindOperand(output, schema_);
      if (!is_plain ||
          (BodyOf(target).contains("name") && schema_.semantics().any_clause_sees_aliases)) {
        return std::nullopt;
      }
      if (value.node != nullptr) conjuncts.push_back({value, {&output, &scope}});
    }
    if (value.node != nullptr && targets.size() != 1) return std::nullopt;
    // SQLite takes the first of several rows, where PostgreSQL fails.
    if (is_scalar && schema_.semantics().has_dynamic_types && !PicksOneRow(select, scope))
      return {};
    return Solve(std::move(conjuncts), std::move(graph), row);
  }

  // Whether it is FROM t WHERE key = {subject}.
  bool PicksOneRow(const Tree& select, const RuleScope& scope) const {
    const Tree& filter = At(At(select, "whereClause"), "A_Expr");
    const auto key = scope.FindColumn(At(filter, "lexpr"), schema_);
    if (!key || scope.rows.size() != 1 || !scope.Has(key->row)) return false;
    const Relation& table = *key->row->table;
    return table.columns[*table.Position(key->name)].unique &&
           TextAt(filter, "kind") == "AEXPR_OP" && OperatorOf(At(filter, "name")) == "=" &&
           KindOf(At(filter, "rexpr")) == "ParamRef";
  }

  // Returns false for anything but tables and inner joins.
  bool AddRows(const Tree& item, RuleScope& scope, RowGraph& graph,
               std::vector<const Tree*>& filters) {
    const Tree& body = BodyOf(item);
    if (KindOf(item) == "RangeVar") {
      const Relation* table = schema_.Find(condition_->TableAt(body, catalogue_));
      const Tree& alias = At(body, "alias");
      if (table == nullptr || table->kind != Relation::Kind::kTable || !FlagAt(body, "inh") ||
          alias.contains("colnames")) {
        return false;
      }
      scope.rows.push_back(
          {alias.is_null() ? table->id.name : schema_.Fold(TextAt(alias, "aliasname")), table});
      return true;
    }
    if (TextAt(body, "jointype") != "JOIN_INNER" ||
        !HasOnly(body, {"jointype", "larg", "rarg", "quals", "usingClause"}) ||
        !AddRows(At(body, "larg"), scope, graph, filters) ||
        !AddRows(At(body, "rarg"), scope, graph, filters)) {
      return false;
    }
    filters.push_back(&At(body, "quals"));
    for (const std::string& word : WordsOf(At(body, "usingClause"))) {
      const std::string name = schema_.Fold(word);
      std::vector<RuleColumn> sides;
      for (const RuleRow& row : scope.rows) {
        if (const auto position = row.table->Position(name)) {
          sides.push_back({&row, name, row.table->columns[*position].type});
        }
      }
      if (sides.size() != 2 || !Comparable(sides.front().type, sides.back().type)) return false;
      graph.joins.emplace_back(sides.front(), sides.back());
      scope.merged.insert(name);
    }
    return true;
  }

  MaybeTest Solve(std::vector<Conjunct> conjuncts, RowGraph graph, const RuleRow& row) {
    while (!conjuncts.empty()) {
      const Conjunct conjunct = conjuncts.back();
      conjuncts.pop_back();
      if (++steps_ > kMostSteps) return std::nullopt;
      if (Place(conjunct, graph, row)) continue;
      std::vector<MaybeTest> cases;
      for (std::vector<Conjunct>& rest : CasesOf(conjunct, schema_)) {
        rest.insert(rest.end(), conjuncts.begin(), conjuncts.end());
        cases.push_back(Solve(std::move(rest), graph, row));
      }
      return cases.empty() ? std::nullopt : Connect(std::move(cases), false);
    }
    const MaybeTest test = Gather(row, graph);
    const bool is_tree = graph.joins.empty() && graph.reached.size() == graph.scope.rows.size();
    return is_tree ? test : std::nullopt;
  }

  // Adds the conjunct to the graph, if it is a join or a test of one row.
  bool Place(const Conjunct& conjunct, RowGraph& graph, const RuleRow& outer_row) {
    const auto& [left, right] = conjunct;
    if (right.node != nullptr) {
      const auto a = left.scope->FindOperand(*left.node, schema_);
      const auto b = right.scope->FindOperand(*right.node, schema_);
      if (a && b) {
        if (Comparable(a->type, b->type)) graph.joins.emplace_back(*a, *b);
        return Comparable(a->type, b->type);
      }
    }
    std::vector<const RuleRow*> candidates = {&outer_row};
    for (const RuleRow& row : graph.scope.rows) candidates.push_back(&row);
    for (const RuleRow* row : candidates) {
      MaybeTest test =
          right.node == nullptr ? Read(left, true, *row) : Compare(left, right, true, *row);
      if (!test) continue;
      graph.tests[row].push_back(*std::move(test));
      return true;
    }
    return false;
  }

  // The row's own tests, and for each join that leads on from it, the set on the other side.
  MaybeTest Gather(const RuleRow& row, RowGraph& graph) {
    std::vector<RowTest> parts = graph.tests[&row];
    for (;;) {
      const auto join = std::ranges::find_if(graph.joins, [&](const ColumnPair& it) {
        return it.first.row == &row || it.second.row == &row;
      });
      if (join == graph.joins.end()) return AllTests(std::move(parts));
      auto [near, far] = *join;
      graph.joins.erase(join);
      if (near.row != &row) std::swap(near, far);
      if (!graph.scope.Has(far.row) || !graph.reached.insert(far.row).second) return std::nullopt;
      MaybeTest test = Gather(*far.row, graph);
      if (!test) return std::nullopt;
      parts.push_back(ValueIn(near.name, SetOf(*far.row->table, far.name, *std::move(test))));
    }
  }

  // A subquery that repeats its table's own rule selects the caller's rows, however they are found.
  KeySet SetOf(const Relation& table, const std::string& column, RowTest test) {
    const std::size_t position = table.Position(column).value();
    const MaybeTest own = OwnTest(table);
    if (own && AreSameTest(*own, test)) return *rules_.owned_keys.insert({&table, position}).first;
    return sets_.Select(table, position, std::move(test));
  }

  MaybeTest MatchesAt(const RulePart& part, bool outcome, const RuleRow& row,
                      bool has_others = true) {
    SpelledTest test{.spellings = {}, .columns = {}, .has_other_spellings = has_others};
    const auto spelling = SpellTest(*part.node, outcome, schema_, [&](const Tree& leaf) {
      using Text = std::optional<std::string>;
      if (KindOf(leaf) == "ParamRef") return Text(kSubjectSpelling);
      const auto column = part.scope->FindColumn(leaf, schema_);
      if (!column || column->row != &row) return Text();
      return Text(QuoteIdentifier(*test.columns.insert(column->name).first));
    });
    if (!spelling || test.columns.empty()) return std::nullopt;
    test.spellings.push_back(*spelling);
    if (KindOf(*part.node) == "ColumnRef") {  // SQLite has no type for it.
      const sql::Parsed compared =
          sql::Parse(outcome ? "SELECT WHERE x = 1" : "SELECT WHERE x = 0");
      test.spellings.push_back(
          SpellTest(At(BodyOf(compared.tree), "whereClause"), true, schema_, [&](const Tree&) {
            return QuoteIdentifier(*test.columns.begin());
          }).value());
    }
    return sets_.Spelled(*row.table, std::move(test));
  }

  // For a part that cannot be read: it has no spelling, so it is met only by an assumption.
  RowTest UnprovableTest(const RulePart& part, const RuleRow& row) {
    SpelledTest test;
    for (const Tree* node : ObjectsIn(*part.node)) {
      if (const auto column = part.scope->FindColumn(*node, schema_))
        test.columns.insert(column->name);
    }
    return sets_.Spelled(*row.table, std::move(test));
  }

  const Schema& schema_;
  const Catalogue& catalogue_;
  std::map<const Relation*, const OwnedTable*> entries_;
  std::set<const Relation*> begun_;
  Rules rules_;
  RuleSets sets_{rules_};
  const RowCondition* condition_ = nullptr;  // That is being read.
  int steps_ = 0;
};

}  // namespace

Rules ReadRules(const Schema& schema, const ScopePolicy& policy, const Catalogue& catalogue) {
  return RuleReader(schema, policy, catalogue).rules();
}

}  // namespace gtest_ctx::scope
