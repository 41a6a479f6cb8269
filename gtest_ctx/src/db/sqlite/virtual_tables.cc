#include "db/sqlite/virtual_tables.h"

#include <fmt/format.h>

#include <cstddef>

#include "base/text.h"
#include "db/words.h"

namespace gtest_ctx::db::sqlite {
namespace {

void ReadModuleOptions(std::string definition, VirtualTable& table) {
  for (char& byte : definition) {
    if (byte == '`' || byte == '[' || byte == ']') byte = '"';
  }
  definition = ReplaceAll(definition, "=\"\"", "=''");  // No name is empty to the scanner.
  const Words words(definition);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string value = AsciiLower(words.Meaning(i + 2));
    if (words.Is(i, {"using"})) table.is_full_text = words.Is(i + 1, {"fts3", "fts4", "fts5"});
    if (words.MatchesAt(i, {"content", "="})) table.content = value;
    if (words.MatchesAt(i, {"content_rowid", "="})) table.content_rowid = value;
  }
}

}  // namespace

std::vector<VirtualTable> ReadVirtualTables(const Connection& connection) {
  std::vector<VirtualTable> tables;
  for (const auto& row : connection.Execute(
           "SELECT lower(name), sql FROM sqlite_master WHERE type = 'table' AND rootpage = 0")) {
    ReadModuleOptions(row[1], tables.emplace_back(VirtualTable{.name = row[0]}));
  }
  if (tables.empty()) return tables;
  for (const auto& row :
       connection.Execute("SELECT lower(name) FROM pragma_table_list WHERE type = 'shadow'")) {
    const std::string owner = row[0].substr(0, row[0].rfind('_'));
    for (VirtualTable& table : tables) {
      // SQLite goes by the name alone, which a table of the application's own may have.
      if (table.name == owner && table.content != row[0]) table.shadow_tables.push_back(row[0]);
    }
  }
  return tables;
}

void RebuildFullTextIndexes(const Connection& copy) {
  for (const VirtualTable& table : ReadVirtualTables(copy)) {
    if (!table.is_full_text || table.content == "") continue;
    copy.Execute(
        fmt::format("INSERT INTO {0}({0}) VALUES ('rebuild')", QuoteIdentifier(table.name)));
  }
}

}  // namespace gtest_ctx::db::sqlite
