#include "db/postgres/watched_login.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <map>

#include "base/text.h"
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

// From "$1 = 'a', $2 = NULL".
std::vector<std::string> LoggedValues(const std::string& detail) {
  std::vector<std::string> values;
  const Words words(detail);
  for (std::size_t i = 2; i < words.size(); i += 4) values.emplace_back(words[i].text);
  return values;
}

std::string Bound(const std::string& sql, const std::vector<std::string>& values) {
  std::map<std::string, std::string> literals;
  for (const std::string& value : values) {
    const bool is_one_token = Words(value).size() == 1;
    const std::string parameter = fmt::format("${}", literals.size() + 1);
    literals[parameter] = is_one_token ? value : "(" + value + ")";
  }
  const Words words(sql);
  std::string bound;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto literal = literals.find(std::string(words[i].text));
    if (literal == literals.end()) continue;
    bound += sql.substr(copied, words[i].offset - copied) + literal->second;
    copied = words.EndOf(i);
  }
  return bound + sql.substr(copied);
}

// Turns what one session sent into the queries that it amounts to.
class Transcript {
 public:
  void Add(const std::string& sql, std::vector<std::string>& queries) {
    const Words words(sql);
    if (words.size() == 0 && !Trim(sql).empty() && !sql::Scan(sql)) queries.push_back(sql);
    for (std::size_t first = 0, end = 0; first < words.size(); first = end + 1) {
      for (end = first; end < words.size() && !words.Is(end, {";"});) ++end;
      if (end == first) continue;
      std::string query =
          QueryIn(sql.substr(words[first].offset, words.EndOf(end - 1) - words[first].offset));
      if (!query.empty()) queries.push_back(std::move(query));
    }
  }

 private:
  // Anything that is not understood is passed on whole, so that nothing goes unreported.
  std::string QueryIn(const std::string& sql) {
    const Words words(sql);
    if (words.Is(0, {"begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release",
                     "set", "reset", "show", "discard", "deallocate", "fetch", "move", "close"})) {
      return "";
    }
    const auto text_after = [&](std::string_view keyword) {
      std::size_t at = 2;
      while (at < words.size() && !words.Is(at, {keyword})) ++at;
      return at + 1 < words.size() ? sql.substr(words[at + 1].offset) : sql;
    };
    if (words.Is(0, {"declare"})) return text_after("for");
    if (words.Is(0, {"prepare"})) {
      prepared_[words.Meaning(1)] = text_after("as");
      return "";
    }
    if (words.Is(0, {"execute"}) && prepared_.contains(words.Meaning(1)))
      return Executed(sql, words);
    if (words.Is(0, {"copy"})) return Copied(sql, words);
    return sql;
  }

  std::string Executed(const std::string& sql, const Words& words) const {
    std::vector<std::string> arguments;
    for (std::size_t at = 3, start = 3; at < words.size(); ++at) {
      if (words.Is(at, {"(", "["})) {
        at = words.Closing(at);
      } else if (words.Is(at, {",", ")"}) && at > start) {
        arguments.push_back(
            sql.substr(words[start].offset, words[at].offset - words[start].offset));
        start = at + 1;
      }
    }
    return Bound(prepared_.at(words.Meaning(1)), arguments);
  }

  // COPY (query) TO STDOUT, or COPY table [(columns)] TO STDOUT.
  static std::string Copied(const std::string& sql, const Words& words) {
    const auto between = [&](std::size_t before, std::size_t after) {
      return std::string(
          Trim(sql.substr(words.EndOf(before), words[after].offset - words.EndOf(before))));
    };
    std::size_t open = 1;
    while (open < words.size() && !words.Is(open, {"(", "to", "from"})) ++open;
    const std::size_t to = words.Is(open, {"("}) ? words.Closing(open) + 1 : open;
    if (!words.Is(to, {"to"})) return sql;
    if (open == 1) return between(open, to - 1);
    return fmt::format("SELECT {} FROM {}", to == open ? "*" : between(open, to - 1),
                       between(0, open));
  }

  std::map<std::string, std::string> prepared_;
};

class LoggedLogin final : public WatchedLogin {
 public:
  LoggedLogin(const PrivateDatabase& database, const std::string& role,
              const std::map<std::string, std::string>& settings)
      : database_(database), name_(database.server().NewName("gtest_ctx_agent")) {
    // Only a superuser can change the last two back.
    std::string sql = fmt::format(R"(
        CREATE ROLE {0} LOGIN IN ROLE {1};
        ALTER ROLE {0} SET log_statement = 'all';
        ALTER ROLE {0} SET log_min_messages = 'log';)",
                                  name_, role);
    for (const auto& [name, value] : settings) {
      sql += fmt::format("SELECT set_config({0}, {1}, true); ALTER ROLE {2} SET {3} FROM CURRENT;",
                         QuoteLiteral(name), QuoteLiteral(value), name_, QuoteIdentifier(name));
    }
    database.server().Administer(sql);
    start_ = std::filesystem::file_size(database.server().log());
  }

  std::string url() const override { return database_.server().Url(database_.name(), name_); }

  std::vector<std::string> Statements() const override {
    std::ifstream log(database_.server().log(), std::ios::binary);
    if (!log.seekg(static_cast<std::streamoff>(start_)))
      throw Outage("cannot read the private server's log");
    const std::vector<LogEntry> entries = EntriesOf(name_, log);
    std::map<std::string, Transcript> sessions;
    std::vector<std::string> queries;
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
      std::string sql = StatementIn(entry->text);
      if (sql.empty()) continue;
      // The server writes an entry and its detail in one piece.
      constexpr std::string_view kParameters = "detail:  parameters: ";
      const auto detail = entry + 1;
      if (detail != entries.end() && AsciiLower(detail->text).starts_with(kParameters)) {
        sql = Bound(sql, LoggedValues(detail->text.substr(kParameters.size())));
      }
      sessions[entry->process].Add(sql, queries);
    }
    return queries;
  }

 private:
  const PrivateDatabase& database_;
  const std::string name_;
  std::uintmax_t start_ = 0;  // The log's size when the login was made.
};

}  // namespace

std::unique_ptr<WatchedLogin> WatchLogin(const PrivateDatabase& database, const std::string& role,
                                         const std::map<std::string, std::string>& settings) {
  return std::make_unique<LoggedLogin>(database, role, settings);
}

}  // namespace gtest_ctx::db::postgres
