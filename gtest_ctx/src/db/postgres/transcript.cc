#include "db/postgres/transcript.h"

#include <fmt/format.h>

#include <cstddef>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx::db::postgres {
namespace {

std::string TextAfter(std::string_view keyword, const std::string& sql, const Words& words) {
  std::size_t at = 2;
  while (at < words.size() && !words.Is(at, {keyword})) ++at;
  return at + 1 < words.size() ? sql.substr(words[at + 1].offset) : sql;
}

// COPY (query) TO STDOUT, or COPY table [(columns)] TO STDOUT.
std::string QueryOfCopy(const std::string& sql, const Words& words) {
  const auto between = [&](std::size_t before, std::size_t after) {
    return std::string(
        Trim(sql.substr(words.EndOf(before), words[after].offset - words.EndOf(before))));
  };
  std::size_t open = 1;
  while (open < words.size() && !words.Is(open, {"(", "to", "from"})) ++open;
  const std::size_t to = words.Is(open, {"("}) ? words.Closing(open) + 1 : open;
  if (!words.Is(to, {"to"})) return sql;
  if (to == open) return "SELECT * FROM " + between(0, to);
  if (open == 1) return between(open, to - 1);
  return fmt::format("SELECT {} FROM {}", between(open, to - 1), between(0, open));
}

}  // namespace

void Transcript::Add(const std::string& sql, std::vector<std::string>& queries) {
  if (!sql::Scan(sql)) queries.push_back(sql);
  const Words words(sql);
  for (std::size_t first = 0, end = 0; first < words.size(); first = end + 1) {
    for (end = first; end < words.size() && !words.Is(end, {";"});) ++end;
    if (end == first) continue;
    const std::string query =
        QueryIn(sql.substr(words[first].offset, words.EndOf(end - 1) - words[first].offset));
    if (!query.empty()) queries.push_back(UnderChangedSettings(query));
  }
}

std::string Transcript::QueryIn(const std::string& sql) {
  const Words words(sql);
  if (NoteSetting(words)) return "";
  if (words.Is(0, {"commit", "end", "rollback", "abort"}) && !words.Mention({"to"}))
    of_transaction_.clear();
  if (words.Is(0, {"begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release",
                   "set", "reset", "show", "discard", "deallocate", "fetch", "move", "close"})) {
    return "";
  }
  if (words.Is(0, {"prepare"})) {
    prepared_[words.Meaning(1)] = TextAfter("as", sql, words);
    return "";
  }
  if (words.Is(0, {"execute"}) && prepared_.contains(words.Meaning(1))) return Executed(sql, words);
  if (words.Is(0, {"declare"})) return TextAfter("for", sql, words);
  if (words.Is(0, {"copy"})) return QueryOfCopy(sql, words);
  return sql;
}

std::string Transcript::Executed(const std::string& sql, const Words& words) const {
  std::vector<std::string> arguments;
  for (std::size_t at = 3, start = 3; at < words.size(); ++at) {
    if (words.Is(at, {"(", "["})) {
      at = words.Closing(at);
    } else if (words.Is(at, {",", ")"}) && at > start) {
      arguments.push_back(sql.substr(words[start].offset, words[at].offset - words[start].offset));
      start = at + 1;
    }
  }
  return WithValues(prepared_.at(words.Meaning(1)), arguments);
}

// Returns whether the statement does nothing but change one of the expected settings.
bool Transcript::NoteSetting(const Words& words) {
  if (words.Is(0, {"reset", "discard"}) && words.Is(1, {"all"})) {
    of_session_.clear();
    of_transaction_.clear();
    return true;
  }
  std::string name;
  std::size_t value = 0;
  bool local = false;
  if (words.Is(0, {"set", "reset"})) {
    local = words.Is(1, {"local"});
    std::size_t at = words.Is(1, {"local", "session"}) ? 2 : 1;
    while (at < words.size() && !words.Is(at, {"=", "to"})) name += words.Meaning(at++);
    value = at + 1;
  } else if (words.Spell(0, {"select", "set_config", "("}) && words.Is(4, {","}) &&
             words.Is(6, {","}) && words.IsKind(5, sql::Token::Kind::kString) &&
             words.size() == 9) {
    name = words.Meaning(3);
    value = 5;
    local = AsciiLower(words.Meaning(7)).starts_with('t');
  }
  const auto expected = expected_.find(AsciiLower(name));
  if (expected == expected_.end()) return false;
  const bool resets = value >= words.size() || words.Is(value, {"default"});
  of_transaction_[expected->first] = resets ? expected->second : words.Meaning(value);
  if (!local) of_session_[expected->first] = of_transaction_[expected->first];
  return true;
}

std::string Transcript::UnderChangedSettings(const std::string& query) const {
  std::vector<std::string> changes;
  for (const auto& [name, usual] : expected_) {
    const Settings& latest = of_transaction_.contains(name) ? of_transaction_ : of_session_;
    if (!latest.contains(name) || latest.at(name) == usual) continue;
    changes.push_back(fmt::format("(SELECT set_config({}, {}, true)) IS NOT NULL",
                                  QuoteLiteral(name), QuoteLiteral(latest.at(name))));
  }
  if (changes.empty()) return query;
  // The server tests a condition that uses no column before it reads any row.
  return fmt::format("SELECT * FROM (SELECT * FROM ({}) AS sent OFFSET 0) AS sent WHERE {}", query,
                     fmt::join(changes, " AND "));
}

}  // namespace gtest_ctx::db::postgres
