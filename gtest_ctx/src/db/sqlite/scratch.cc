#include "db/sqlite/scratch.h"

#include <fmt/format.h>

#include <cstddef>
#include <utility>

#include "db/words.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx::db::sqlite {
namespace {

class SqliteScratch final : public Scratch {
 public:
  explicit SqliteScratch(Connection copy) : copy_(std::move(copy)) {}

  std::string Preamble() const override { return "PRAGMA foreign_keys = OFF;\n"; }

  // None of a virtual table, which may only index another's rows.
  std::vector<std::string> WritableColumns(const Table& table) override {
    std::vector<std::string> names;
    for (const auto& row : copy_.Execute(
             fmt::format("SELECT c.name FROM sqlite_master t, pragma_table_xinfo(t.name) c "
                         "WHERE t.name = {} AND rootpage > 0 AND hidden = 0 ORDER BY cid",
                         QuoteLiteral(table.name)))) {
      names.push_back(row[0]);
    }
    return names;
  }

  std::string ValuesKeyword() const override { return "VALUES"; }

  std::optional<Refusal> Try(const std::string& sql) override {
    if (sqlite3_exec(copy_.get(), sql.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK) {
      return std::nullopt;
    }
    // After the colon come the constraint's columns, its expression or its name.
    const std::string message = copy_.error();
    const std::size_t colon = message.find(": ");
    return Refusal{message,
                   colon == std::string::npos ? "" : CheckNamed(message.substr(colon + 2))};
  }

 private:
  // The CHECK of that name, or else `name` itself.
  std::string CheckNamed(const std::string& name) const {
    for (const auto& row : copy_.Execute(fmt::format(
             "SELECT sql FROM sqlite_master WHERE instr(sql, {})", QuoteLiteral(name)))) {
      const Words words(row[0]);
      for (std::size_t i = 0; i < words.size(); ++i) {
        if (!words.Is(i, {"constraint"}) || !words.MatchesAt(i + 2, {"check", "("})) continue;
        const std::size_t end = words.Closing(i + 3);
        if (end == words.size() || (words.Meaning(i + 1) != name && words[i + 1].text != name))
          continue;
        return row[0].substr(words[i + 2].offset, words.EndOf(end) - words[i + 2].offset);
      }
    }
    return name;
  }

  Connection copy_;
};

}  // namespace

std::unique_ptr<Scratch> ScratchCopyOf(const Connection& original, Connection copy) {
  original.CopyTo(copy);
  return std::make_unique<SqliteScratch>(std::move(copy));
}

}  // namespace gtest_ctx::db::sqlite
