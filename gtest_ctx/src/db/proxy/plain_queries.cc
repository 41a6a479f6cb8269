#include "db/proxy/plain_queries.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstddef>

#include "base/text.h"

namespace gtest_ctx::db::proxy {
namespace {

using QueryKind = PlainQuery::Kind;

// Of the tokens from `first` up to `end`.
std::string TextOf(const std::string& sql, const Words& words, std::size_t first, std::size_t end) {
  end = std::min(end, words.size());
  if (first >= end) return "";
  return sql.substr(words[first].offset, words.EndOf(end - 1) - words[first].offset);
}

// The first such token from `start` on that is in no brackets, or words.size().
std::size_t FindOutside(const Words& words, std::size_t start, std::string_view token) {
  for (std::size_t at = start; at < words.size(); ++at) {
    if (words.Is(at, {token})) return at;
    if (words.Is(at, {"(", "["})) at = words.Closing(at);
  }
  return words.size();
}

// Empty unless a bracket opens at `open`.
std::vector<std::string> ListAt(const std::string& sql, const Words& words, std::size_t open) {
  std::vector<std::string> items;
  const std::size_t close = words.Is(open, {"("}) ? words.Closing(open) : 0;
  for (std::size_t first = open + 1; first < close;) {
    const std::size_t end = std::min(FindOutside(words, first, ","), close);
    items.push_back(TextOf(sql, words, first, end));
    first = end + 1;
  }
  return items;
}

bool IsBookkeeping(const Words& words) {
  if (words.Is(0, {"begin", "start", "close", "deallocate", "prepare", "listen", "unlisten",
                   "notify"})) {
    return true;
  }
  const std::size_t name = words.Is(1, {"local", "session"}) && !words.Is(2, {".", "="}) ? 2 : 1;
  return words.Is(0, {"set"}) && !words.Is(name + 1, {"."}) &&
         words.Is(name, {"transaction", "characteristics", "transaction_isolation",
                         "transaction_read_only", "transaction_deferrable"});
}

PlainQuery QueryOfCopy(const std::string& sql, const Words& words) {
  const std::size_t to = FindOutside(words, 1, "to");
  if (!words.Is(to + 1, {"stdout"})) return {QueryKind::kWhole, sql};
  if (words.Is(1, {"("})) return {QueryKind::kCopy, TextOf(sql, words, 2, to - 1)};
  const std::size_t open = std::min(FindOutside(words, 1, "("), to);
  return {QueryKind::kCopy,
          fmt::format("SELECT {} FROM {}", open < to ? TextOf(sql, words, open + 1, to - 1) : "*",
                      TextOf(sql, words, 1, open))};
}

// With ANALYZE, a plan counts the rows that a filter removed, which no proof covers.
PlainQuery QueryOfExplain(const std::string& sql, const Words& words) {
  std::size_t query = words.Is(1, {"("}) ? words.Closing(1) + 1 : 1;
  if (words.Is(query, {"verbose"})) ++query;
  for (std::size_t at = 1; at < query; ++at) {
    if (words.Meaning(at).starts_with("analy")) return {QueryKind::kWhole, sql};
  }
  if (!words.Is(query, {"select", "with", "values", "table"})) return {QueryKind::kWhole, sql};
  return {QueryKind::kPlan, TextOf(sql, words, query, words.size())};
}

}  // namespace

std::vector<std::string> SplitStatements(const std::string& sql) {
  const Words words(sql);
  std::vector<std::string> statements;
  for (std::size_t first = 0; first < words.size();) {
    const std::size_t end = FindOutside(words, first, ";");
    if (end > first) statements.push_back(TextOf(sql, words, first, end));
    first = end + 1;
  }
  return statements;
}

std::set<std::string> CustomSettingNames(std::string_view text) {
  std::string spaced = AsciiLower(ReplaceAll(text, "\"", ""));
  std::ranges::replace_if(
      spaced, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_' && c != '.'; }, ' ');
  std::set<std::string> names;
  for (const std::string& word : Split(spaced, ' ')) {
    if (word.find('.') != std::string::npos &&
        std::isdigit(static_cast<unsigned char>(word[0])) == 0) {
      names.insert(word);
    }
  }
  return names;
}

PlainQuery PlainQueries::Find(const std::string& sql) const {
  const Words words(sql);
  if (IsBookkeeping(words)) return {QueryKind::kBookkeeping, sql};
  if (words.Is(0, {"copy"})) return QueryOfCopy(sql, words);
  if (words.Is(0, {"explain"})) return QueryOfExplain(sql, words);
  if (words.Is(0, {"execute"})) return QueryOfExecute(sql, words);
  if (words.Is(0, {"declare"})) {
    return {QueryKind::kCursor, TextOf(sql, words, FindOutside(words, 2, "for") + 1, words.size()),
            cursors_declared_ + 1};
  }
  if (!words.Is(0, {"fetch", "move"})) return {QueryKind::kWhole, sql};
  const auto cursor = cursors_.find(words.Meaning(words.size() - 1));
  return cursor == cursors_.end() ? PlainQuery{QueryKind::kUnknown, sql} : cursor->second;
}

PlainQuery PlainQueries::QueryOfExecute(const std::string& sql, const Words& words) const {
  const auto found = prepared_.find(words.Meaning(1));
  if (found == prepared_.end()) return {QueryKind::kUnknown, sql};
  const PreparedQuery& query = found->second;
  std::vector<std::string> values = ListAt(sql, words, 2);
  for (std::size_t i = 0; i < std::min(values.size(), query.types.size()); ++i) {
    values[i] = fmt::format("CAST({} AS {})", values[i], query.types[i]);
  }
  return {QueryKind::kWhole, WithValues(query.sql, values, Engine::kPostgres)};
}

void PlainQueries::Note(const std::string& sql) {
  const Words words(sql);
  if (words.Is(0, {"declare"})) {
    cursors_[words.Meaning(1)] = Find(sql);
    ++cursors_declared_;
  } else if (words.Is(0, {"prepare"})) {
    prepared_[words.Meaning(1)] = {
        TextOf(sql, words, FindOutside(words, 2, "as") + 1, words.size()), ListAt(sql, words, 2)};
  } else if (words.Is(0, {"close"})) {
    cursors_.erase(words.Meaning(1));
  }
}

}  // namespace gtest_ctx::db::proxy
