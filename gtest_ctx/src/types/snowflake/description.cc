#include "types/snowflake/description.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace gtest_ctx::snowflake {

const Table* Description::Resolve(const std::vector<std::string>& name) const {
  const auto find_in = [&](const std::string& place) -> const Table* {
    const auto found = std::ranges::find_if(catalogue.tables, [&](const Table& table) {
      return table.name == name.back() && table.schema == place;
    });
    return found == catalogue.tables.end() ? nullptr : &*found;
  };
  if (name.size() == 1) {
    const Table* own = find_in(schema);
    return own != nullptr ? own : find_in("PUBLIC");
  }
  const bool is_here = name.size() == 2 || (name.size() == 3 && name.front() == database);
  return is_here ? find_in(name[name.size() - 2]) : nullptr;
}

bool Description::IsInInformationSchema(const std::vector<std::string>& name) const {
  return (name.size() == 2 || (name.size() == 3 && name.front() == database)) &&
         name[name.size() - 2] == "INFORMATION_SCHEMA";
}

std::optional<std::string> Description::FindUnclearName(
    const sql::snowflake::Tokens& tokens, const sql::snowflake::Outline& outline) const {
  using Kind = sql::snowflake::FromItem::Kind;
  const auto shadowing = [](const std::string& name) {
    return fmt::format("'{}' names both a common table and a table; rename the common table",
                       Excerpt(name));
  };
  bool reads_view = false;
  for (const sql::snowflake::FromItem& item : outline.items) {
    if (item.kind == Kind::kComputed) return "it does not give a table by its name";
    if (item.kind == Kind::kFunction) {
      if (MakesRowsFromArguments(item)) continue;
      return fmt::format("what {}() reads is not known", Excerpt(item.name.back()));
    }
    const Table* table = Resolve(item.name);
    if (item.kind == Kind::kEither && table != nullptr) return shadowing(table->name);
    reads_view |= table != nullptr && table->kind != Table::Kind::kTable;
  }
  // Snowflake may take a name inside a view for the statement's common table.
  for (const Table& table : catalogue.tables) {
    if (reads_view && outline.common_tables.contains(table.name)) return shadowing(table.name);
  }
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens.IsName(at) || !tokens.Is(at + 1, {"("})) continue;
    const std::string& name = tokens.Name(at);
    if (tokens.Is(at - 1, {".", "!"}) || user_functions.contains(name) || name == "IDENTIFIER") {
      return fmt::format("what {}() reads is not known", Excerpt(name));
    }
  }
  return std::nullopt;
}

}  // namespace gtest_ctx::snowflake
