#include "db/sqlite/script.h"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>

#include "base/text.h"
#include "sql/tokens.h"

namespace gtest_ctx::db::sqlite {
namespace {

// Past the spaces and comments at `at`.
std::size_t StatementStart(std::string_view text, std::size_t at) {
  for (;;) {
    at = std::min(text.find_first_not_of(" \t\r\n", at), text.size());
    const std::size_t comment = sql::CommentLength(text.substr(at));
    if (comment == 0) return at;
    at += comment;
  }
}

}  // namespace

void LoadScript(const Connection& connection, const std::string& text, const std::string& file) {
  for (const char* next = text.c_str(); *next != '\0';) {
    const auto start = static_cast<std::size_t>(next - text.c_str());
    sqlite3_stmt* raw = nullptr;
    int status = sqlite3_prepare_v2(connection.get(), next, -1, &raw, &next);
    const Prepared statement(raw);
    while (statement && (status = sqlite3_step(raw)) == SQLITE_ROW) continue;
    if (status == SQLITE_OK || status == SQLITE_DONE) continue;
    const int offset = sqlite3_error_offset(connection.get());
    const std::size_t place =
        offset < 0 ? StatementStart(text, start) : start + static_cast<std::size_t>(offset);
    const auto lines = std::ranges::count(std::string_view(text).substr(0, place), '\n');
    throw BadInput({file, static_cast<int>(lines) + 1}, Printable(connection.error()));
  }
  if (sqlite3_get_autocommit(connection.get()) == 0) {
    throw BadInput({file}, "the file ends inside a transaction; add COMMIT");
  }
  // A dump writes its virtual tables straight into the schema, which must then be read again.
  connection.Execute("PRAGMA writable_schema = RESET");
}

void DefineSeedSetting(const Connection& connection, const std::int64_t& seed) {
  const auto current_setting = [](sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
    const auto* name = reinterpret_cast<const char*>(sqlite3_value_text(arguments[0]));
    if (name == nullptr || std::string_view(name) != "gtest_ctx.seed") {
      sqlite3_result_error(call, "the only setting is 'gtest_ctx.seed'", -1);
    } else {
      sqlite3_result_int64(call, *static_cast<const std::int64_t*>(sqlite3_user_data(call)));
    }
  };
  sqlite3_create_function(connection.get(), "current_setting", 1, SQLITE_UTF8,
                          const_cast<std::int64_t*>(&seed), current_setting, nullptr, nullptr);
}

bool Parses(const std::string& sql) {
  sqlite3* handle = nullptr;
  sqlite3_open(":memory:", &handle);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> empty(handle, sqlite3_close);
  sqlite3_stmt* raw = nullptr;
  const int status = sqlite3_prepare_v2(handle, sql.c_str(), -1, &raw, nullptr);
  const Prepared statement(raw);
  return status == SQLITE_OK || std::string_view(sqlite3_errmsg(handle)).starts_with("no such ");
}

}  // namespace gtest_ctx::db::sqlite
