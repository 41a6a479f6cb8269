// Aggregates and windows: the calls that look at more than one row.
#include <fmt/format.h>

#include <utility>

#include "scope/builtins.h"
#include "scope/lower.h"

namespace gtest_ctx::scope {
namespace {

// sum(CASE WHEN ... THEN x ELSE 0 END) is nearly a sum of some of the rows.
bool IsSumOrZero(const Callee& callee, const Tree& call) {
  const Tree& arguments = At(call, "args");
  return callee.IsBuiltIn("sum") && arguments.size() == 1 &&
         IntegerOf(At(At(arguments.front(), "CaseExpr"), "defresult")) == 0;
}

// count(t.*) asks only whether there is a row.
bool CountsRows(const Callee& callee, const Tree& call) {
  const Tree& arguments = At(call, "args");
  return callee.IsBuiltIn("count") && arguments.size() == 1 && !FlagAt(call, "agg_distinct") &&
         KindOf(arguments.front()) == "ColumnRef" && IsStar(arguments.front());
}

}  // namespace

Term LowerAggregate(const Callee& callee, const Tree& call, const Context& context) {
  if (context.notes == nullptr) {
    throw Undecidable(fmt::format("{}() is not in a select list, HAVING or ORDER BY", callee.name));
  }
  SelectNotes& notes = *context.notes;
  Builder& builder = *context.builder;
  Context per_row = context.Inside(builder).Seeing(*notes.ungrouped);
  const std::size_t imports = builder.imports();
  const std::size_t hits = notes.ungrouped->hits;
  const std::optional<StoredColumn> exposed = builder.block().exposes;

  const std::vector<Term> arguments =
      IsSumOrZero(callee, call) && context.translation.Grants(Assumption::kSumOfZeros)
          ? std::vector{LowerCase(BodyOf(At(call, "args").front()), per_row, /*else_is_null=*/true)}
          : LowerArguments(call, per_row);
  if (CountsRows(callee, call)) builder.block().exposes = exposed;
  Condition counted;
  if (call.contains("agg_filter")) counted = LowerTest(At(call, "agg_filter"), true, per_row);
  if (builder.imports() > imports && notes.ungrouped->hits == hits) {
    throw Undecidable(fmt::format("{}() aggregates the rows of an outer query", callee.name));
  }

  const bool of_variable = arguments.size() == 1 && arguments.front().is_variable();
  if (of_variable && callee.kind == Function::Kind::kPure && IgnoresNulls(callee.name)) {
    counted = Both(std::move(counted), Marked(arguments.front().var, kNotNull));
  }
  notes.counted.push_back(std::move(counted));
  const bool is_extreme = callee.IsBuiltIn("min") || callee.IsBuiltIn("max");
  if (!is_extreme || !of_variable || !IsPlain(arguments.front().type)) return {};
  const Var extreme = builder.NewVar(arguments.front().type);
  notes.extremes.push_back({arguments.front().var, extreme, kEveryMark & ~kNotNull});
  return builder.TermOf(extreme);
}

Partition LowerWindow(const Tree& window, const Context& context, bool is_use) {
  Partition partition;
  const std::string_view base =
      TextAt(window, is_use && window.contains("name") ? "name" : "refname");
  if (!base.empty()) {
    const auto found = context.notes->named_windows.find(context.schema().Fold(base));
    if (found == context.notes->named_windows.end()) {
      throw Invalid(fmt::format("there is no window '{}'", base));
    }
    partition = found->second;
  }
  for (const Tree& key : At(window, "partitionClause")) {
    partition.push_back(context.builder->Hold(LowerValue(key, context)));
  }
  for (const char* part : {"orderClause", "startOffset", "endOffset"})
    Visit(At(window, part), context);
  return partition;
}

}  // namespace gtest_ctx::scope
