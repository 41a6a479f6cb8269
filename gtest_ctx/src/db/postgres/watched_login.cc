#include "db/postgres/watched_login.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <map>
#include <span>

#include "base/text.h"
#include "db/postgres/logins.h"
#include "db/postgres/transcript.h"
#include "db/words.h"

namespace gtest_ctx::db::postgres {
namespace {

struct LogEntry {
  std::string process;
  std::string text;  // "LOG:  statement: SELECT 1"
};

// Each entry starts "LOGIN PROCESS ". The server puts a tab after every newline within one, so a
// statement cannot forge another.
std::vector<LogEntry> EntriesOf(const std::string& login, std::istream& log) {
  std::vector<LogEntry> entries;
  bool ours = false;
  for (std::string line; std::getline(log, line);) {
    if (line.starts_with('\t')) {
      if (ours) entries.back().text += "\n" + line.substr(1);
      continue;
    }
    const std::size_t process_end = line.find(' ', login.size() + 1);
    ours = line.starts_with(login + " ") && process_end != std::string::npos;
    if (ours) entries.push_back({line.substr(0, process_end), line.substr(process_end + 1)});
  }
  return entries;
}

// From "statement: SQL" or "execute NAME: SQL". Empty for any other entry.
std::string StatementIn(std::string_view entry) {
  const bool is_statement =
      entry.starts_with("LOG:  statement: ") ||
      (entry.starts_with("LOG:  execute ") && !entry.starts_with("LOG:  execute fetch from "));
  if (!is_statement) return "";
  return std::string(entry.substr(entry.find(": ", std::string_view("LOG:  ").size()) + 2));
}

// Whether, before its session's next statement, an error names the statement of the first entry.
bool EndedInError(std::span<const LogEntry> entries) {
  const LogEntry& sent = entries.front();
  for (const LogEntry& later : entries.subspan(1)) {
    if (later.process != sent.process) continue;
    if (later.text == "STATEMENT:  " + StatementIn(sent.text)) return true;
    if (!StatementIn(later.text).empty()) break;
  }
  return false;
}

// From "$1 = 'a', $2 = NULL".
std::vector<std::string> LoggedValues(const std::string& detail) {
  std::vector<std::string> values;
  const Words words(detail);
  for (std::size_t i = 2; i < words.size(); i += 4) values.emplace_back(words[i].text);
  return values;
}

class LoggedLogin final : public WatchedLogin {
 public:
  LoggedLogin(const PrivateDatabase& database, const std::string& role,
              const std::map<std::string, std::string>& settings)
      : database_(database), name_(database.server().NewName("gtest_ctx_agent")) {
    // Only a superuser can change these back.
    std::string sql = fmt::format(R"(
        CREATE ROLE {0} LOGIN IN ROLE {1};
        ALTER ROLE {0} SET log_statement = 'all';
        ALTER ROLE {0} SET log_min_messages = 'error';
        ALTER ROLE {0} SET log_min_error_statement = 'error';)",
                                  name_, role);
    for (const auto& [name, value] : settings) {
      if (name.find('.') != std::string::npos) custom_settings_[AsciiLower(name)] = value;
      sql += fmt::format("SELECT set_config({0}, {1}, true); ALTER ROLE {2} SET {3} FROM CURRENT;",
                         QuoteLiteral(name), QuoteLiteral(value), name_, QuoteIdentifier(name));
    }
    Connection admin(database.server().Address("postgres"));
    admin.Execute(sql);
    ShareBypass(admin, role, name_);
    start_ = std::filesystem::file_size(database.server().log());
  }

  std::string url() const override { return database_.server().Url(database_.name(), name_); }

  std::vector<LoggedStatement> Statements() const override {
    std::ifstream log(database_.server().log(), std::ios::binary);
    if (!log.seekg(static_cast<std::streamoff>(start_)))
      throw Outage("cannot read the private server's log");
    const std::vector<LogEntry> entries = EntriesOf(name_, log);
    std::map<std::string, Transcript> sessions;
    std::vector<LoggedStatement> statements;
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
      std::string sql = StatementIn(entry->text);
      if (sql.empty()) continue;
      // The server writes an entry and its detail in one piece.
      constexpr std::string_view kParameters = "detail:  parameters: ";
      const auto detail = entry + 1;
      if (detail != entries.end() && AsciiLower(detail->text).starts_with(kParameters)) {
        sql = WithValues(sql, LoggedValues(detail->text.substr(kParameters.size())));
      }
      std::vector<std::string> queries;
      sessions.try_emplace(entry->process, custom_settings_).first->second.Add(sql, queries);
      const bool failed = queries.size() == 1 && EndedInError({entry, entries.end()});
      for (std::string& query : queries) statements.push_back({std::move(query), failed});
    }
    return statements;
  }

 private:
  const PrivateDatabase& database_;
  const std::string name_;
  Transcript::Settings custom_settings_;  // Those that can say who the subject is.
  std::uintmax_t start_ = 0;              // The log's size when the login was made.
};

}  // namespace

std::unique_ptr<WatchedLogin> WatchLogin(const PrivateDatabase& database, const std::string& role,
                                         const std::map<std::string, std::string>& settings) {
  return std::make_unique<LoggedLogin>(database, role, settings);
}

}  // namespace gtest_ctx::db::postgres
