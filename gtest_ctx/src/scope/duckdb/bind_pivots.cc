// PIVOT is a grouping, and UNPIVOT makes rows from one row.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/bind.h"
#include "scope/duckdb/search.h"
#include "scope/duckdb/serialized.h"

namespace gtest_ctx::scope::duckdb {
namespace {

// DuckDB goes by the names in the text to tell which columns a pivot uses up.
void RemoveMentioned(const Tree& node, BoundColumns& columns) {
  const auto remove = [&](const std::string& name) {
    std::erase_if(columns,
                  [&](const BoundColumn& column) { return column.IsNamed(AsciiLower(name)); });
  };
  if (!FindNodes(node, OfClass("SUBQUERY")).empty() || !FindNodes(node, OfClass("STAR")).empty()) {
    throw Undecidable("the judge has no rule for a subquery or a star at this place in a pivot");
  }
  for (const Tree* reference : FindNodes(node, OfClass("COLUMN_REF"))) {
    remove(At(*reference, "column_names").back().get<std::string>());
  }
}

BoundQuery Pivot(const Tree& node, BoundSource source, const BindContext& rows) {
  BoundColumns keys = source.sources.columns;
  RemoveMentioned(At(node, "aggregates"), keys);
  Tree sorters = Tree::array();
  bool is_on_data = false;
  for (const Tree& pivot : At(node, "pivots")) {
    RemoveMentioned(At(pivot, "pivot_expressions"), keys);
    sorters.push_back(Unknown(BindValues(At(pivot, "pivot_expressions"), rows)));
    is_on_data |= TextAt(pivot, "pivot_enum") == kPivotOnData;
    for (const Tree& entry : At(pivot, "entries")) {
      const Tree& value = At(entry, "star_expr");
      if (!value.is_null()) sorters.push_back(BindValue(value, rows));
    }
  }
  if (!At(node, "groups").empty()) keys.clear();
  for (const std::string& name : TextsOf(At(node, "groups"))) {
    keys.push_back({name, Resolve({name}, rows)});
  }

  BindContext in_aggregate = rows;
  in_aggregate.qualifies = Qualifies::kPerhaps;
  Tree cells = BindValues(At(node, "aggregates"), in_aggregate);
  cells.push_back(FuncCall("count", ListOf(Unknown(sorters))));
  Tree grouping = ValuesOf(keys, rows);
  keys.push_back({"", Unknown(std::move(cells)), BoundColumn::Kind::kOpen});
  BoundQuery query = SelectOf(std::move(keys), std::move(source.item));
  query.select["groupClause"] = std::move(grouping);
  if (is_on_data) {  // Then every row can add a column to every other.
    ++rows.binding.doubts;
    query.select["whereClause"] = Unknown(std::move(sorters));
    query.select["limitCount"] = Unknown();
  }
  return query;
}

// In the list of columns, a quoted constant is a name too.
Tree WithNamesForStrings(Tree entry, const BindContext& context) {
  if (const std::optional<std::string> name = StringIn(entry)) {
    return {{"class", "COLUMN_REF"}, {"column_names", ListOf(*name)}};
  }
  if (!ArgumentsOf(entry, "row", context)) return entry;
  for (Tree& argument : entry["arguments"]) {
    argument["expression"] = WithNamesForStrings(std::move(argument["expression"]), context);
  }
  return entry;
}

BoundQuery Unpivot(const Tree& node, BoundSource source, const BindContext& rows) {
  const Tree& pivot = At(node, "pivots").at(0);
  if (At(node, "pivots").size() != 1) throw Undecidable("UNPIVOT has several lists of columns");
  BoundColumns kept = source.sources.columns;
  Tree values = Tree::array();
  for (const Tree& entry : At(pivot, "entries")) {
    if (At(entry, "star_expr").is_null()) throw Undecidable("UNPIVOT lists a value");
    const Tree listed = WithNamesForStrings(At(entry, "star_expr"), rows);
    const std::optional<BoundColumns> each = ExpandStars(listed, rows);
    if (!each) {
      RemoveMentioned(listed, kept);
      values.push_back(BindValue(listed, rows));
      continue;
    }
    if (!At(listed, "replace_list").empty()) throw Undecidable("UNPIVOT lists replaced columns");
    for (const BoundColumn& column : *each) {
      values.push_back(ValueOf(column, rows));
      if (column.kind == BoundColumn::Kind::kOpen) continue;
      std::erase_if(kept, [&](const BoundColumn& other) {
        const auto is_other = [&](const Tree& part) { return part == other.value; };
        return !FindNodes(column.value, is_other).empty();
      });
    }
  }
  for (const std::string& name : TextsOf(At(pivot, "unpivot_names"))) {
    kept.push_back({name, Unknown()});
  }
  for (const std::string& name : TextsOf(At(node, "unpivot_names"))) {
    kept.push_back({name, Unknown(rows.binding.Copy(values))});
  }
  BoundQuery query = SelectOf(std::move(kept), std::move(source.item));
  query.select["whereClause"] = Unknown(std::move(values));  // NULLs are left out.
  return query;
}

}  // namespace

BoundQuery BindPivot(const Tree& node, const BindContext& context) {
  BoundSource source = BindFrom(At(node, "source"), context);
  // A pivot reads `SELECT * FROM source`, in which no two columns have the same name.
  for (BoundColumn& column : source.sources.columns) column.value = ValueOf(column, context);
  if (source.sources.named.size() > 1) {
    source = AsSource(SelectOf(source.sources.columns, std::move(source.item)), "", {}, context);
  }
  const Sources sources = source.sources;
  const Layer layer{.outer = context.layer, .sources = &sources};
  const bool is_unpivot = !At(node, "unpivot_names").empty();
  return (is_unpivot ? Unpivot : Pivot)(node, std::move(source), context.Under(layer));
}

}  // namespace gtest_ctx::scope::duckdb
