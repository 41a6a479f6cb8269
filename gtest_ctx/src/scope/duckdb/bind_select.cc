// SELECT and its clauses.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/bind.h"
#include "scope/duckdb/nested_types.h"
#include "scope/duckdb/search.h"

namespace gtest_ctx::scope::duckdb {
namespace {

// Among keys, the lowering would take it for a column's number.
Tree NeverAPosition(Tree value) {
  return IntegerOf(value) ? Unknown(ListOf(std::move(value))) : std::move(value);
}

bool IsPlainStar(const Tree& star) {
  return TextAt(star, "relation_name").empty() && At(star, "exclude_list").empty() &&
         At(star, "qualified_exclude_list").empty() && At(star, "replace_list").empty() &&
         At(star, "rename_list").empty();
}

class SelectBinder {
 public:
  SelectBinder(const Tree& node, const BindContext& context)
      : node_(node),
        first_id_(context.binding.ids + 1),
        from_(BindFrom(At(node, "from_table"), context)),
        rows_{.outer = context.layer, .sources = &from_.sources, .select_list = &entries_},
        groups_(rows_),
        context_(context) {
    groups_.group_keys = &keys_;
  }

  BoundQuery Run() {
    for (const Tree& entry : At(node_, "select_list")) AddEntry(entry);
    Tree clauses = Tree::object();
    if (Has("where_clause")) clauses["whereClause"] = Where();
    AddGrouping(clauses);
    if (Has("having")) {
      clauses["havingClause"] =
          BindValue(At(node_, "having"), context_.Under(groups_, Qualifies::kYes));
    }
    for (const Tree& modifier : At(node_, "modifiers")) AddModifier(modifier);

    Tree item = Sampled(std::move(from_.item), At(node_, "sample"));
    BoundQuery query;
    if (Has("qualify")) {
      query = Qualified(std::move(item), std::move(clauses));
    } else {
      query = SelectWith(std::move(item), std::move(clauses));
    }
    for (Tree& key : order_) {
      query.select["sortClause"].push_back(Node("SortBy", Node("node", std::move(key))));
    }
    if (is_distinct_) {
      query.select["distinctClause"] =
          distinct_on_.empty() ? ListOf(Tree::object()) : std::move(distinct_on_);
    }
    return query;
  }

 private:
  bool Has(const char* clause) const { return !At(node_, clause).is_null(); }

  void AddEntry(const Tree& node) {
    const BindContext context = context_.Under(rows_, Qualifies::kYes);
    if (std::optional<BoundColumns> columns = ExpandStars(node, context)) {
      entries_.insert(entries_.end(), columns->begin(), columns->end());
      return;
    }
    BoundColumn entry{std::string(TextAt(node, "alias")), BindValue(node, context)};
    entry.is_alias = !entry.name.empty();
    if (LastWordOf(At(BodyOf(entry.value), "funcname")) == "unnest" && AddUnnested(entry)) return;
    if (!entry.is_alias && node.contains("column_names")) {
      entry.name = At(node, "column_names").back().get<std::string>();
    } else if (!entry.is_alias && node.contains("index")) {
      const BoundColumn& column =
          BoundColumnAt(from_.sources.columns, At(node, "index").get<int>());
      entry.name = column.name;
      entry.kind = column.kind;
    } else if (!entry.is_alias) {
      entry.kind = BoundColumn::Kind::kUnnamed;
    }
    entries_.push_back(std::move(entry));
  }

  // A struct becomes a column for each field. Returns false for a list, which stays one column.
  bool AddUnnested(BoundColumn& entry) {
    const Tree& arguments = At(BodyOf(entry.value), "args");
    if (arguments.empty()) return false;
    const std::string type = NestedTypeOf(arguments.front());
    const bool has_options = arguments.size() > 1;  // Such as `recursive`.
    const bool is_flat = type.find_first_of("?(") == std::string::npos;
    if (!ElementOf(type).empty() && (!has_options || is_flat)) return false;
    const std::vector<std::string> fields = FieldNamesOf(type);
    if (has_options || fields.empty()) {
      entry.kind = BoundColumn::Kind::kOpen;
      entries_.push_back(entry);
      return true;
    }
    for (const std::string& field : fields) {
      entries_.push_back({field, FieldOf(context_.binding.Copy(arguments.front()), field)});
    }
    return true;
  }

  Tree Where() const {
    const Tree& test = At(node_, "where_clause");
    const BindContext context = context_.Under(rows_);
    const std::optional<BoundColumns> each = ExpandStars(test, context);
    return each ? Connective("AND_EXPR", ValuesOf(*each, context)) : BindValue(test, context);
  }

  bool IsOwnColumn(const Tree& node) const {
    const std::string id = LastWordOf(At(node, "fields"));
    return id.starts_with('#') && std::stoi(id.substr(1)) >= first_id_;
  }

  bool HasOwnColumn(const Tree& value) const {
    return !FindNodes(value, [&](const Tree& node) { return IsOwnColumn(node); }).empty();
  }

  bool IsAggregate(const Tree& node) const {
    const Tree& call = At(node, "FuncCall");
    return !call.contains("over") &&
           context_.binding.objects.aggregates.contains(LastWordOf(At(call, "funcname")));
  }

  // Whether GROUP BY ALL surely groups by it.
  bool IsImpliedKey(const Tree& value) const {
    const auto is_subquery = [](const Tree& node) { return node.contains("SubLink"); };
    return !SpansRows(value, context_.binding.objects) && FindNodes(value, is_subquery).empty() &&
           HasOwnColumn(value);
  }

  // The columns and subqueries outside its aggregates.
  void AddPossibleKeys(const Tree& value, Tree& keys) const {
    const auto is_part = [&](const Tree& node) {
      return IsAggregate(node) || (node.contains("ColumnRef") && HasOwnColumn(node)) ||
             (node.contains("SubLink") && !SpansRows(node, context_.binding.objects));
    };
    for (const Tree* part : FindNodes(value, is_part, "subselect")) {
      if (!IsAggregate(*part)) keys.push_back(context_.binding.Copy(*part));
    }
  }

  // To leave out a key only makes larger groups, but the result still depends on what the key
  // reads. So one that is in doubt becomes a test of each row, of which nothing is known.
  void GroupByAll(Tree& clauses) {
    const auto is_total = [&](const BoundColumn& entry) {
      return IsAggregate(entry.value) && HasOwnColumn(entry.value);
    };
    // The later clauses can add keys too.
    if (std::ranges::all_of(entries_, is_total) && !Has("having") && !Has("qualify") &&
        At(node_, "modifiers").empty()) {
      return;
    }
    Tree possible_keys = Tree::array();
    for (const BoundColumn& entry : entries_) {
      if (IsImpliedKey(entry.value)) {
        keys_.push_back(ValueOf(entry, context_));
      } else {
        AddPossibleKeys(entry.value, possible_keys);
      }
    }
    clauses["groupClause"] = keys_;
    if (possible_keys.empty()) return;
    Tree tests = ListOf(Unknown(std::move(possible_keys)));
    if (Has("where_clause")) tests.push_back(std::move(clauses["whereClause"]));
    clauses["whereClause"] = Connective("AND_EXPR", std::move(tests));
  }

  Tree GroupKey(const Tree& node) const {
    if (node.contains("index")) throw Undecidable("the judge has no rule for # in GROUP BY");
    const std::optional<int> position = IntegerIn(node);
    return NeverAPosition(position ? ValueOf(BoundColumnAt(entries_, *position), context_)
                                   : BindValue(node, context_.Under(rows_, Qualifies::kPerhaps)));
  }

  void AddGrouping(Tree& clauses) {
    const std::string_view handling = TextAt(node_, "aggregate_handling");
    if (handling == "FORCE_AGGREGATES") {
      GroupByAll(clauses);
      return;
    }
    if (handling != "STANDARD_HANDLING") {
      throw Undecidable(fmt::format("the judge has no rule for grouping by {}", handling));
    }
    const Tree& sets = At(node_, "group_sets");
    if (sets.empty() && At(node_, "group_expressions").empty()) return;
    Tree always = Tree::array();
    Tree sometimes = Tree::array();
    for (const Tree& expression : At(node_, "group_expressions")) {
      context_.binding.effort.Spend(sets.size());
      const auto has_it = [index = Tree(keys_.size())](const Tree& set) {
        return std::ranges::count(set, index) > 0;
      };
      keys_.push_back(GroupKey(expression));
      (std::ranges::all_of(sets, has_it) ? always : sometimes).push_back(keys_.back());
    }
    if (!sometimes.empty()) {
      always.push_back(Node("GroupingSet", Node("content", std::move(sometimes))));
    }
    clauses["groupClause"] = std::move(always);
  }

  void AddModifier(const Tree& modifier) {
    const Tree& orders = At(modifier, "orders");
    for (const Tree& order : orders) {
      AddSortKey(At(order, "expression"), /*is_whole_order=*/orders.size() == 1, order_);
    }
    if (TextAt(modifier, "type") != "DISTINCT_MODIFIER") return;
    if (&modifier != &At(node_, "modifiers").front()) {
      throw Undecidable("the judge has no rule for DISTINCT after another clause");
    }
    is_distinct_ = true;
    for (const Tree& key : At(modifier, "distinct_on_targets")) {
      AddSortKey(key, /*is_whole_order=*/false, distinct_on_);
    }
  }

  // The entry that a key surely stands for, if it is a number or an alias.
  std::optional<int> PositionOf(const Tree& key) const {
    std::optional<int> position = IntegerIn(key);
    if (key.contains("index")) position = At(key, "index").get<int>();
    if (position && HasKind(entries_, BoundColumn::Kind::kOpen) && !is_distinct_)
      return std::nullopt;
    if (position) BoundColumnAt(entries_, *position);
    if (position || At(key, "column_names").size() != 1) return position;
    const std::string name = AsciiLower(At(key, "column_names").front().get<std::string>());
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      if (entries_[i].is_alias && entries_[i].IsNamed(name)) position = static_cast<int>(i + 1);
    }
    return position;
  }

  void AddSortKey(const Tree& key, bool is_whole_order, Tree& keys) {
    const BindContext context = context_.Under(groups_, Qualifies::kPerhaps);
    const Tree& bare = key.contains("collation") ? At(key, "child") : key;
    const std::optional<int> position = PositionOf(bare);
    const bool is_all = FlagAt(key, "columns") && At(key, "expr").is_null();
    if (position && &bare == &key) {
      keys.push_back(IntegerConstant(*position));
    } else if (position) {
      keys.push_back(Unknown(ListOf(ValueOf(entries_[*position - 1], context))));
    } else if (is_all || IntegerIn(bare) || bare.contains("index")) {
      keys.push_back(Unknown(ValuesOf(entries_, context)));
      // Only as ORDER BY ALL is it sure to mean the select list, and not the columns of FROM.
      if (is_all && !(is_whole_order && IsPlainStar(key))) {
        keys.push_back(Unknown(ValuesOf(ExpandStars(key, context).value(), context)));
      }
    } else if (const std::optional<BoundColumns> each = ExpandStars(key, context)) {
      keys.push_back(Unknown(ValuesOf(*each, context)));
    } else {
      keys.push_back(NeverAPosition(ValueOfKey(key, context)));
    }
  }

  // A bare name may mean an entry that only inherits it, as well as a column.
  Tree ValueOfKey(const Tree& key, const BindContext& context) const {
    if (At(key, "column_names").size() != 1) return BindValue(key, context);
    const std::string name = AsciiLower(At(key, "column_names").front().get<std::string>());
    Tree meanings = Tree::array();
    for (const BoundColumn& entry : entries_) {
      if (entry.IsNamed(name) || entry.kind == BoundColumn::Kind::kOpen) {
        meanings.push_back(ValueOf(entry, context));
      }
    }
    const auto is_it = [&](const BoundColumn& column) { return column.IsNamed(name); };
    if (meanings.empty() || std::ranges::count_if(from_.sources.columns, is_it) == 1) {
      meanings.push_back(BindValue(key, context));
    }
    return OneOfMeanings(std::move(meanings));
  }

  BoundQuery SelectWith(Tree item, Tree clauses) {
    BoundQuery query = SelectOf(std::move(entries_), std::move(item));
    for (auto& [name, clause] : clauses.get_ref<Tree::object_t&>()) {
      query.select[name] = std::move(clause);
    }
    return query;
  }

  // QUALIFY is the WHERE of an outer query, which also takes over DISTINCT and ORDER BY.
  BoundQuery Qualified(Tree item, Tree clauses) {
    BoundColumns shown = entries_;
    const auto pass_out = [&](Tree value) {
      entries_.push_back({"", std::move(value), BoundColumn::Kind::kUnnamed});
    };
    pass_out(BindValue(At(node_, "qualify"), context_.Under(rows_, Qualifies::kYes)));
    std::vector<Tree*> computed_keys;
    for (Tree* keys : {&order_, &distinct_on_}) {
      for (Tree& key : *keys) {
        if (IntegerOf(key)) continue;
        pass_out(std::move(key));
        computed_keys.push_back(&key);
      }
    }
    for (BoundColumn& entry : entries_) entry.kind = BoundColumn::Kind::kUnnamed;
    BoundSource inner = AsSource(SelectWith(std::move(item), std::move(clauses)), "", {}, context_);
    auto next = inner.sources.columns.begin();
    for (BoundColumn& entry : shown) entry.value = (next++)->value;
    BoundQuery query = SelectOf(std::move(shown), std::move(inner.item));
    query.select["whereClause"] = (next++)->value;
    for (Tree* key : computed_keys) *key = (next++)->value;
    return query;
  }

  const Tree& node_;
  int first_id_;
  BoundSource from_;
  BoundColumns entries_;
  Tree keys_ = Tree::array();
  Layer rows_;
  Layer groups_;
  const BindContext& context_;
  Tree order_ = Tree::array();
  Tree distinct_on_ = Tree::array();
  bool is_distinct_ = false;
};

}  // namespace

BoundQuery BindSelect(const Tree& node, const BindContext& context) {
  return SelectBinder(node, context).Run();
}

}  // namespace gtest_ctx::scope::duckdb
