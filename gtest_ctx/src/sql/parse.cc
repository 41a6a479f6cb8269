#include "sql/parse.h"

#include <pg_query.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "base/text.h"
#include "sql/limits.h"
#include "sql/tokens.h"

namespace gtest_ctx::sql {
namespace {

Parsed Refused(std::string problem) {
  return {.status = Parsed::Status::kRefused, .problem = std::move(problem)};
}

// A quote inside a JSON string is escaped, so each of these can only match a key.
std::optional<std::string> HiddenWrite(std::string_view json) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kWrites = {{
      {R"("InsertStmt":)", "INSERT"},
      {R"("UpdateStmt":)", "UPDATE"},
      {R"("DeleteStmt":)", "DELETE"},
      {R"("MergeStmt":)", "MERGE"},
      {R"("intoClause":)", "SELECT INTO"},
      {R"("lockingClause":)", "FOR UPDATE or FOR SHARE"},
  }};
  for (const auto& [key, name] : kWrites) {
    if (json.find(key) != std::string_view::npos) return std::string(name);
  }
  return std::nullopt;
}

// The parser folds minus signs and brackets into a constant, so its digits come at or after it.
std::int64_t MagnitudeAt(const std::vector<Token>& tokens, std::size_t offset) {
  const auto digits =
      std::find_if(std::ranges::lower_bound(tokens, offset, {}, &Token::offset), tokens.end(),
                   [](const Token& token) { return token.kind == Token::Kind::kNumber; });
  std::int64_t magnitude = 0;
  if (digits != tokens.end()) {
    std::from_chars(digits->text.data(), digits->text.data() + digits->text.size(), magnitude);
  }
  return magnitude;
}

// libpg_query 15 prints zero and every negative integer alike, as "ival":{}.
void RestoreIntegers(Tree& root, std::string_view sql) {
  const std::vector<Token> tokens = Scan(sql).value_or(std::vector<Token>());
  std::vector<Tree*> pending = {&root};
  while (!pending.empty()) {
    Tree& node = *pending.back();
    pending.pop_back();
    if (const auto integer = node.find("ival"); integer != node.end() && integer->empty()) {
      const int location = node.value("location", -1);
      (*integer)["ival"] =
          location < 0 ? 0 : -MagnitudeAt(tokens, static_cast<std::size_t>(location));
      continue;
    }
    for (Tree& child : node) {
      if (child.is_structured()) pending.push_back(&child);
    }
  }
}

enum class Wanted { kQuery, kAnyStatement };

// Goes by the parser's text, since most callers need no tree.
std::optional<std::string> WhyRefused(std::string_view json, Wanted wanted) {
  constexpr std::string_view kStatement = R"({"stmt":)";
  if (FindNotUtf8(json) != std::string_view::npos) return "the statement is not valid UTF-8";
  const std::size_t first = json.find(kStatement);
  if (first == std::string_view::npos) {
    if (wanted == Wanted::kAnyStatement) return std::nullopt;
    return "there is no statement";
  }
  const std::string_view rest = json.substr(first + kStatement.size());
  if (rest.find(kStatement) != std::string_view::npos)
    return "only one statement may be run at a time";
  if (const std::optional<std::string> write = HiddenWrite(json)) {
    return "only a read may be run, and the statement has " + *write;
  }
  if (wanted == Wanted::kQuery && !rest.starts_with(R"({"SelectStmt":)")) {
    return "only a read (SELECT) may be run";
  }
  return std::nullopt;
}

Parsed FromJson(std::string_view json, std::string_view sql, Wanted wanted, Detail detail) {
  if (std::optional<std::string> problem = WhyRefused(json, wanted))
    return Refused(*std::move(problem));
  if (detail == Detail::kStatusOnly) return {};
  Tree root = Tree::parse(json, nullptr, /*allow_exceptions=*/false);
  if (root.is_discarded()) return Refused("the parser's tree cannot be read");
  Tree tree = std::move(root["stmts"][0]["stmt"]);
  if (json.find(R"("ival":{})") != std::string_view::npos) RestoreIntegers(tree, sql);
  return {.tree = std::move(tree)};
}

struct ParserOutput {
  std::string sql;
  std::string json = {};
  std::optional<std::string> error = {};
};

// A thread's last output is kept, since the guard, the judge and the leak check each ask for it.
const ParserOutput& RunParser(std::string_view sql) {
  thread_local std::optional<ParserOutput> last;
  if (last && last->sql == sql) return *last;
  ParserOutput output{std::string(sql)};
  const PgQueryParseResult result = pg_query_parse(output.sql.c_str());
  if (result.error == nullptr) {
    output.json = result.parse_tree;
  } else {
    output.error = result.error->message;
  }
  pg_query_free_parse_result(result);
  return last.emplace(std::move(output));
}

Parsed ParseAs(std::string_view sql, Wanted wanted, Detail detail) {
  if (sql.find('\0') != std::string_view::npos) return Refused("the statement holds a NUL byte");
  if (std::optional<std::string> limit = PastLimits(sql)) return Refused(*std::move(limit));

  const ParserOutput& output = RunParser(sql);
  if (output.error) return {.status = Parsed::Status::kUnreadable, .problem = *output.error};
  return FromJson(output.json, sql, wanted, detail);
}

}  // namespace

Parsed Parse(std::string_view sql, Detail detail) { return ParseAs(sql, Wanted::kQuery, detail); }

Parsed ParseAnyStatement(std::string_view sql) {
  return ParseAs(sql, Wanted::kAnyStatement, Detail::kTree);
}

}  // namespace gtest_ctx::sql
