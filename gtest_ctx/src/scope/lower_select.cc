// SELECT and its clauses.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

// The name, if the node is one with no qualifier.
std::string BareName(const Tree& node, const Schema& schema) {
  const Tree& fields = At(At(node, "ColumnRef"), "fields");
  return fields.size() == 1 ? schema.Fold(LastWordOf(fields)) : "";
}

std::string NameOfTarget(const Tree& target, const Schema& schema) {
  if (target.contains("label")) return schema.Fold(TextAt(target, "label"));
  const bool is_named = target.contains("name") || KindOf(At(target, "val")) == "ColumnRef";
  return schema.semantics().names_expressions_by_text && !is_named
             ? kUnnamed
             : schema.Fold(ColumnNameOf(target));
}

// The column that a key of ORDER BY or GROUP BY names by its number.
std::optional<int> PositionOf(const Tree& key, const Context& context) {
  if (!context.semantics().wrapped_number_is_position) return IntegerOf(key);
  bool is_clear = true;
  for (const Tree* node = &key;;) {
    const Tree& body = BodyOf(*node);
    if (KindOf(*node) == "CollateClause") {
      node = &At(body, "arg");
    } else if (KindOf(*node) == "A_Expr" && !body.contains("lexpr")) {
      is_clear &= LastWordOf(At(body, "name")) == "+";
      node = &At(body, "rexpr");
    } else if (body.contains("funcname") && body.contains("args") &&
               LastWordOf(At(body, "funcname")).find("likel") != std::string::npos) {
      is_clear = false;  // likely(), unlikely() and likelihood() are only hints.
      node = &At(body, "args").front();
    } else if (is_clear || !At(*node, "A_Const").contains("ival")) {
      return IntegerOf(*node);
    } else {
      throw Undecidable("it is unclear whether a number names a column");
    }
  }
}

// In ORDER BY and DISTINCT ON, a number or a bare name means a column of the result if it can.
Var FindSortKey(const Tree& node, const Context& context) {
  const Block& block = context.builder->block();
  if (const std::optional<int> position = PositionOf(node, context)) {
    if (*position < 1 || *position > std::ssize(block.columns)) {
      throw Invalid(fmt::format("the select list has no column {}", *position));
    }
    return block.columns[*position - 1];
  }
  const bool substitutes = context.semantics().substitutes_aliases && context.notes != nullptr;
  const std::string name = BareName(substitutes ? WithoutCollation(node) : node, context.schema());
  const std::vector<std::string>& names = substitutes ? context.notes->aliases : block.names;
  const auto named = std::ranges::find(names, name);
  if (!name.empty() && named != names.end()) return block.columns[named - names.begin()];
  return context.builder->Hold(LowerValue(node, context));
}

Var LowerSortKey(const Tree& node, const Context& context) {
  Block& block = context.builder->block();
  const Var key = FindSortKey(node, context);
  Expose({&block, key}, block);
  return key;
}

template <typename Test>
bool AnyNode(const Tree& root, const Context& context, const Test& test) {
  for (std::vector<const Tree*> pending = {&root}; !pending.empty();) {
    const Tree& node = *pending.back();
    pending.pop_back();
    context.translation.effort().Spend(1);
    if (test(node)) return true;
    if (!node.is_structured()) continue;
    for (const Tree& child : node) pending.push_back(&child);
  }
  return false;
}

// Whether an entry of the select list affects nothing but its own column.
bool IsSelfContained(const Tree& target, const Context& context) {
  const Tree& value = At(target, "val");
  if (context.notes->may_null_expressions) return false;
  // SQLite lets other clauses use its name, and lets max() choose the row of other columns.
  if (context.semantics().any_clause_sees_aliases || context.semantics().allows_ungrouped_columns) {
    return KindOf(value) == "ColumnRef" &&
           (!target.contains("name") || context.semantics().substitutes_aliases);
  }
  return !AnyNode(value, context, [&](const Tree& node) {
    if (node.contains("over")) return true;  // A window sorts the rows.
    const Tree& name = At(node, "funcname");
    return !name.is_null() &&
           std::ranges::any_of(FindFunctions(WordsOf(name), context), &Function::returns_set);
  });
}

bool HasSubquery(const Tree& value, const Context& context) {
  return AnyNode(value, context, [](const Tree& node) { return node.contains("SubLink"); });
}

void LowerOrderBy(const Tree& select, const Context& context) {
  for (const Tree& item : At(select, "sortClause")) {
    LowerSortKey(At(BodyOf(item), "node"), context);
    IsBuiltInOperator(LastWordOf(At(BodyOf(item), "useOp")), {}, {}, context);
  }
}

void LowerLimit(const Tree& select, Context context) {
  const Tree& count = At(select, "limitCount");
  const Tree& offset = At(select, "limitOffset");
  Block& block = context.builder->block();
  context.stage = &block.results;
  const Term most = count.is_null() ? Term::Null() : LowerValue(count, context);
  const Term skipped = offset.is_null() ? Term::Null() : LowerValue(offset, context);
  const auto is_zero = [](const Term& term) {
    return term.kind == Term::Kind::kConstant && term.text == "0";
  };
  if (is_zero(most)) block.results.holds.push_back(Never());
  const bool keeps_all = most.kind == Term::Kind::kNullConstant &&
                         (skipped.kind == Term::Kind::kNullConstant || is_zero(skipped));
  if (!keeps_all) block.mixes.push_back({Partition()});
}

// SELECT x, with no other clause.
bool IsLoneValue(const Tree& select) {
  return At(select, "targetList").size() == 1 &&
         select.size() == 1 + select.count("op") + select.count("limitOption");
}

class SelectLowering {
 public:
  SelectLowering(const Tree& select, const Context& context)
      : select_(select),
        builder_(*context.builder),
        block_(builder_.block()),
        from_(LowerFrom(select, context)),
        may_select_subquery_(context.translation.encountered().subquery_in_select_list),
        input_{.outer = context.scope,
               .names = {&from_},
               .select = &select,
               .shows_aliases = &shows_aliases_},
        grouped_(input_),
        rows_(context.Seeing(input_)) {}

  void Run() {
    if (const Tree& where = At(select_, "whereClause"); !where.is_null()) {
      block_.rows.holds.push_back(LowerTest(where, true, rows_));
    }
    for (const Tree& item : At(select_, "groupClause")) LowerGroupItem(item, keys_);

    Context results = rows_.Seeing(grouped_);
    results.stage = &block_.results;
    results.notes = &notes_;
    notes_.ungrouped = &input_;
    shows_aliases_ = false;
    for (const Tree& window : At(select_, "windowClause")) {
      notes_.named_windows[rows_.schema().Fold(TextAt(BodyOf(window), "name"))] =
          LowerWindow(BodyOf(window), results);
    }
    for (const Tree& target : At(select_, "targetList")) AddTarget(BodyOf(target), results);
    shows_aliases_ = true;
    if (const Tree& having = At(select_, "havingClause"); !having.is_null()) {
      block_.results.holds.push_back(LowerTest(having, true, results));
    }
    LowerOrderBy(select_, results);
    Partition distinct_on;
    for (const Tree& key : At(select_, "distinctClause")) {
      if (key.empty()) ExposeColumns(block_, block_);
      if (!key.empty()) distinct_on.push_back(LowerSortKey(key, results));
    }

    if (select_.contains("groupClause") || select_.contains("havingClause") ||
        !notes_.counted.empty()) {
      Group();
    }
    if (!notes_.windows.empty()) block_.mixes.push_back(std::move(notes_.windows));
    if (!distinct_on.empty()) block_.mixes.push_back({std::move(distinct_on)});
    if (rows_.semantics().numbers_repeated_names) {
      NumberRepeatedNames(block_.names, rows_.translation.effort());
    }
  }

 private:
  // A hidden column in the select list matters only if the column that it becomes is used.
  void AddTarget(const Tree& target, const Context& context) {
    const bool was_exposed = block_.exposes.has_value();
    LowerTarget(target, context);
    if (context.semantics().allows_ungrouped_columns && HasSubquery(target, context))
      context.translation.encountered().subquery_in_select_list = true;
    if (was_exposed || !block_.exposes || !IsSelfContained(target, context)) return;
    // The columns of a star are the variables themselves.
    if (!IsStar(At(target, "val")))
      block_.hidden.try_emplace(block_.columns.back(), *block_.exposes);
    block_.exposes.reset();
  }

  void LowerTarget(const Tree& target, const Context& context) {
    const Tree& value = At(target, "val");
    if (!IsStar(value)) {
      const Term term = LowerValue(value, context);
      builder_.AddColumn(NameOfTarget(target, context.schema()), ColumnFor(value, term, builder_));
      notes_.aliases.push_back(target.contains("name") ? block_.names.back() : "");
      if (IsLoneValue(select_) && !context.semantics().has_dynamic_types) {
        context.translation.NoteConstantResult(block_, term);
      }
      return;
    }
    if (KindOf(value) != "ColumnRef") throw Undecidable("the judge has no rule for (value).*");
    for (auto& [name, term] : ExpandStar(BodyOf(value), context)) {
      notes_.aliases.push_back(name);
      builder_.AddColumn(std::move(name), builder_.Hold(term));
    }
  }

  void LowerGroupItem(const Tree& item, Partition& keys) {
    const Tree& body = BodyOf(item);
    if (KindOf(item) == "GroupingSet") {
      grouped_.intact = &keys_;
      notes_.may_null_expressions = true;
      Partition sometimes;
      for (const Tree& part : At(body, "content")) LowerGroupItem(part, sometimes);
    } else if (TextAt(body, "row_format") == "COERCE_IMPLICIT_CAST") {
      for (const Tree& part : At(body, "args")) LowerGroupItem(part, keys);
    } else {
      const std::size_t hits = input_.hits;
      keys.push_back(builder_.Hold(LowerGroupKey(item)));
      if (&keys != &keys_ && input_.hits == hits) throw Undecidable("it rolls up a constant");
    }
  }

  // A number means an entry of the select list, and so does a bare name that FROM lacks.
  Term LowerGroupKey(const Tree& item) {
    std::optional<int> position = PositionOf(item, rows_);
    if (position && !IntegerOf(item)) throw Undecidable("GROUP BY has more than a column's number");
    const std::string name = BareName(item, rows_.schema());
    const bool is_alias = !name.empty() && !rows_.semantics().substitutes_aliases &&
                          std::ranges::count(from_.fields, name, &Field::name) == 0;
    if (!position && !is_alias) return LowerValue(item, rows_);
    for (const Tree& target : At(select_, "targetList")) {
      const Tree& value = At(BodyOf(target), "val");
      if (KindOf(value) == "ColumnRef" && IsStar(value)) {
        for (const auto& column : ExpandStar(BodyOf(value), rows_)) {
          if (position && --*position == 0) return column.second;
        }
      } else if (position ? --*position == 0
                          : NameOfTarget(BodyOf(target), rows_.schema()) == name) {
        const Term key = LowerTargetAgain(BodyOf(target), input_, rows_);
        return is_alias && from_.is_open ? Term() : key;
      }
    }
    if (position) throw Invalid("GROUP BY names a column that the select list lacks");
    return LowerValue(item, rows_);
  }

  bool HasNoBareColumns() const {
    return !rows_.semantics().allows_ungrouped_columns || grouped_.hits == 0 ||
           rows_.translation.Grants(Assumption::kUngroupedColumns);
  }

  void Group() {
    // SQLite may put an inner query's expression in its column's place, and then computes it even
    // when that query has no rows.
    if (keys_.empty() && may_select_subquery_ && grouped_.hits > 0)
      throw Undecidable("an ungrouped column beside an aggregate may be a subquery's value");
    block_.grouping = {.keys = keys_};
    if (!select_.contains("groupClause") && !notes_.counted.empty() && HasNoBareColumns()) {
      block_.grouping->counted = Any(std::move(notes_.counted));
    }
    if (notes_.extremes.empty() || !HasNoBareColumns()) return;

    // A least or greatest value has the marks that all of the group's values have.
    std::vector<Condition> with_rows = keys_.empty() ? block_.rows.holds : std::vector<Condition>();
    std::vector<Var> extremes;
    for (const Passes& extreme : notes_.extremes) {
      with_rows.push_back({extreme});
      extremes.push_back(extreme.to);
    }
    block_.results.holds.push_back(Either(All(std::move(with_rows)), AllNull(extremes)));
  }

  const Tree& select_;
  Builder& builder_;
  Block& block_;
  Names from_;
  const bool may_select_subquery_;  // A column of FROM may be one.
  bool shows_aliases_ = true;
  Scope input_;
  Scope grouped_;
  Context rows_;
  Partition keys_;
  SelectNotes notes_;
};

// ORDER BY after VALUES or a set operation sees only the result's columns.
void LowerOrderOfResult(const Tree& select, const Context& context) {
  Block& block = context.builder->block();
  if (context.semantics().set_order_only_names_columns) {
    if (select.contains("sortClause")) ExposeColumns(block, block);
    return;
  }
  Names result;
  for (std::size_t i = 0; i < block.columns.size(); ++i) {
    result.fields.push_back({block.names[i], {&block, block.columns[i]}});
  }
  const Scope scope{.outer = context.scope, .names = {&result}};
  LowerOrderBy(select, context.Seeing(scope));
}

}  // namespace

Var ColumnFor(const Tree& value, const Term& term, Builder& builder) {
  const Var held = builder.Hold(term);
  // A cast or a collation may keep a column's variable, yet change how a rule's test comes out.
  if (KindOf(value) == "ColumnRef" || !builder.block().sources.contains(held)) return held;
  const Var converted = builder.NewVar(term.type);
  builder.Define(Same(held, converted));
  return converted;
}

void LowerQueryInto(const Tree& select, const Context& context,
                    const std::function<void()>& first_branch) {
  const Effort::Level level(context.translation.effort());
  const WithClause with(At(select, "withClause"), context);
  if (select.contains("larg")) {
    LowerSetOperation(select, with.context(), first_branch);
    LowerOrderOfResult(select, with.context());
  } else if (select.contains("valuesLists")) {
    LowerValues(At(select, "valuesLists"), with.context());
    LowerOrderOfResult(select, with.context());
  } else {
    SelectLowering(select, with.context()).Run();
  }
  LowerLimit(select, with.context());
}

const Block& LowerQuery(const Tree& select, const Context& context) {
  Builder builder(context.translation);
  LowerQueryInto(select, context.Inside(builder));
  return builder.block();
}

}  // namespace gtest_ctx::scope
