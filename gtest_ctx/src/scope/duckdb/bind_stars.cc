// `*` with EXCLUDE, REPLACE and RENAME, and COLUMNS().
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "scope/duckdb/bind.h"
#include "scope/duckdb/column_patterns.h"
#include "scope/duckdb/nested_types.h"
#include "scope/duckdb/search.h"

namespace gtest_ctx::scope::duckdb {
namespace {

bool IsColumnsCall(const Tree& node) { return FlagAt(node, "columns"); }

// Those of FROM, of one item of it, or of a struct.
BoundColumns ColumnsUnder(const Tree& star, const BindContext& context) {
  const Layer* layer = context.OwnLayer();
  if (layer == nullptr) throw Invalid("* has no FROM clause");
  const std::string name = AsciiLower(TextAt(star, "relation_name"));
  if (name.empty()) return layer->sources->columns;
  const std::vector<NamedSource>& named = layer->sources->named;
  const auto count = std::ranges::count(named, name, &NamedSource::name);
  if (count > 1) throw Undecidable(fmt::format("FROM has '{}' twice", name));
  if (count == 1) return std::ranges::find(named, name, &NamedSource::name)->columns;

  const Tree whole = Resolve({name}, context);
  BoundColumns fields;
  for (const std::string& field : FieldNamesOf(NestedTypeOf(whole))) {
    fields.push_back({field, FieldOf(context.binding.Copy(whole), field)});
  }
  if (fields.empty()) fields.push_back({"", whole, BoundColumn::Kind::kOpen});
  return fields;
}

class StarEditor {
 public:
  StarEditor(const Tree& star, const BindContext& context)
      : star_(star), context_(context), columns_(ColumnsUnder(star, context)) {}

  BoundColumns Run() {
    for (const std::string& name : TextsOf(At(star_, "exclude_list"))) {
      CountMatches(name, "");
      std::erase_if(columns_, [&](const BoundColumn& it) { return it.IsNamed(AsciiLower(name)); });
    }
    for (const Tree& name : At(star_, "qualified_exclude_list")) {
      const auto column = FindOnlyMatch(TextAt(name, "column"), TextAt(name, "table"));
      if (column != columns_.end()) columns_.erase(column);
    }
    std::vector<std::pair<BoundColumns::iterator, std::string>> new_names;
    for (const Tree& entry : At(star_, "rename_list")) {
      const Tree& key = At(entry, "key");
      new_names.emplace_back(FindOnlyMatch(TextAt(key, "column"), TextAt(key, "table")),
                             TextAt(entry, "value"));
    }
    for (const Tree& entry : At(star_, "replace_list")) {
      auto column = FindOnlyMatch(TextAt(entry, "key"), "");
      if (column == columns_.end()) throw Undecidable("it replaces a column that is not known");
      *column = {column->name, BindValue(At(entry, "value"), context_)};
      column->is_alias = true;
    }
    for (auto& [column, name] : new_names) {
      if (column == columns_.end()) throw Undecidable("it renames a column that is not known");
      column->name = std::move(name);
      column->is_alias = true;
    }
    return std::move(columns_);
  }

 private:
  static bool Matches(const BoundColumn& column, std::string_view name, std::string_view source) {
    return column.IsNamed(AsciiLower(name)) &&
           (source.empty() || column.source == AsciiLower(source));
  }

  // How many columns have the name. Throws if none does, unless some are open.
  std::ptrdiff_t CountMatches(std::string_view name, std::string_view source) const {
    context_.binding.effort.Spend(1 + columns_.size() / 16);
    const auto count = std::ranges::count_if(
        columns_, [&](const BoundColumn& column) { return Matches(column, name, source); });
    if (count > 0 || HasKind(columns_, BoundColumn::Kind::kOpen)) return count;
    const std::string problem = fmt::format("* has no column '{}'", name);
    const auto is_plain = [](const BoundColumn& it) {
      return it.kind == BoundColumn::Kind::kNamed && it.second_name.empty();
    };
    if (source.empty() && std::ranges::all_of(columns_, is_plain)) throw Invalid(problem);
    throw Undecidable(problem);
  }

  BoundColumns::iterator FindOnlyMatch(std::string_view name, std::string_view source) {
    if (CountMatches(name, source) > 1 || (!source.empty() && IsMerged(name))) {
      throw Undecidable(fmt::format("it is unclear which '{}' * changes", name));
    }
    return std::ranges::find_if(
        columns_, [&](const BoundColumn& column) { return Matches(column, name, source); });
  }

  // By USING. To exclude one side's column then brings back the other's.
  bool IsMerged(std::string_view name) const {
    if (!TextAt(star_, "relation_name").empty()) return false;
    const auto has_name = [&](const BoundColumn& column) { return Matches(column, name, ""); };
    const Sources& sources = *context_.OwnLayer()->sources;
    std::ptrdiff_t before = 0;
    for (const NamedSource& source : sources.named) {
      before += std::ranges::count_if(source.columns, has_name);
    }
    return before != std::ranges::count_if(sources.columns, has_name);
  }

  const Tree& star_;
  const BindContext& context_;
  BoundColumns columns_;
};

// Keeps those that pass. One whose name is not known may or may not, so it becomes open.
template <typename Test>
BoundColumns Keeping(BoundColumns columns, const Test& passes) {
  for (BoundColumn& column : columns) {
    if (column.kind == BoundColumn::Kind::kUnnamed) column.kind = BoundColumn::Kind::kOpen;
  }
  std::erase_if(columns, [&](const BoundColumn& it) {
    return it.kind == BoundColumn::Kind::kNamed && !passes(it.name);
  });
  if (columns.empty()) throw Invalid("no column matches the pattern");
  return columns;
}

BoundColumns ColumnsOf(const Tree& star, const BindContext& context) {
  BoundColumns columns = StarEditor(star, context).Run();
  if (const Tree& chooser = At(star, "expr"); !chooser.is_null()) {
    columns = Keeping(std::move(columns), [&](const std::string& name) {
      return Choose(chooser, name, context).has_value();
    });
  }
  return columns;
}

// In an alias, \0 is the column's name and \1 is what the pattern's first group matched.
std::string AliasFor(std::string alias, const Tree& star, const BoundColumn& column,
                     const BindContext& context) {
  std::vector<std::string> groups = {column.name};
  if (const Tree& chooser = At(star, "expr"); !chooser.is_null()) {
    groups = Choose(chooser, column.name, context).value_or(groups);
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    alias = ReplaceAll(alias, fmt::format("\\{}", i), groups[i]);
  }
  if (alias.find('\\') != std::string::npos) throw Undecidable("an alias has an unusual escape");
  return alias;
}

// The star of `* LIKE 'a%'` and its kin.
const Tree* FilteredStar(const Tree& node) {
  const Tree& call = TextAt(node, "type") == "OPERATOR_NOT" ? At(node, "children").at(0) : node;
  const Tree& arguments = At(call, "arguments");
  if (TextAt(call, "class") != "FUNCTION" || arguments.size() != 2) return nullptr;
  const Tree& first = At(arguments[0], "expression");
  return TextAt(first, "class") == "STAR" && !IsColumnsCall(first) ? &first : nullptr;
}

Tree WithoutLocations(Tree node) {
  MoveLocations(node, [](std::size_t) { return 0; });
  node.erase("alias");
  node.erase("query_location_length");
  return node;
}

// The expression once for each column. Every COLUMNS() in it must be the same.
BoundColumns Repeat(const Tree& node, const std::vector<const Tree*>& stars,
                    const BindContext& context) {
  for (const Tree* star : stars) {
    if (WithoutLocations(*star) != WithoutLocations(*stars[0])) {
      throw Undecidable("an expression has several kinds of COLUMNS()");
    }
  }
  BoundColumns columns = ColumnsOf(*stars[0], context);
  for (BoundColumn& column : columns) {
    Tree copy = context.binding.Copy(node);
    for (Tree* star : FindNodes(copy, IsColumnsCall, "subquery")) {
      *star = AlreadyBound(ValueOf(column, context));
    }
    column.value = BindValue(copy, context);
    if (column.is_alias && TextAt(node, "alias").empty()) {  // After REPLACE, it is named by text.
      throw Undecidable("the judge has no rule for an expression over renamed or replaced columns");
    }
    column.is_alias = column.kind == BoundColumn::Kind::kNamed;
  }
  return columns;
}

bool IsUnpacking(const Tree& node) { return TextAt(node, "type") == "OPERATOR_UNPACK"; }

}  // namespace

std::optional<BoundColumns> ExpandStars(const Tree& node, const BindContext& context) {
  if (node.contains("column_names")) return std::nullopt;
  const Tree* star = FilteredStar(node);
  BoundColumns columns;
  if (star != nullptr) {
    columns = Keeping(ColumnsOf(*star, context),
                      [&](const std::string& name) { return PassesTest(node, name, context); });
  } else if (TextAt(node, "class") == "STAR") {
    columns = ColumnsOf(*(star = &node), context);
  } else {
    // *COLUMNS() gives arguments, and is bound with its call.
    std::vector<const Tree*> stars = FindNodes(
        node, [](const Tree& it) { return IsColumnsCall(it) || IsUnpacking(it); }, "subquery");
    const auto unpacked = std::erase_if(stars, [](const Tree* it) { return IsUnpacking(*it); });
    if (stars.empty()) return std::nullopt;
    if (unpacked > 0) throw Undecidable("an expression has several kinds of COLUMNS()");
    columns = Repeat(node, stars, context);
    star = stars[0];
  }
  const std::string alias(TextAt(node, "alias"));
  for (BoundColumn& column : columns) {
    column.value = ValueOf(column, context);
    if (alias.empty() || column.kind == BoundColumn::Kind::kOpen) continue;
    const bool is_known =
        column.kind == BoundColumn::Kind::kNamed || alias.find('\\') == std::string::npos;
    column.name = AliasFor(alias, *star, column, context);
    column.kind = is_known ? BoundColumn::Kind::kNamed : BoundColumn::Kind::kOpen;
    column.is_alias = is_known;
  }
  return columns;
}

}  // namespace gtest_ctx::scope::duckdb
