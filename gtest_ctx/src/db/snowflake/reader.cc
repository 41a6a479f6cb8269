#include "db/snowflake/reader.h"

#include <fmt/format.h>

#include <vector>

#include "db/results.h"
#include "db/snowflake/clock.h"

namespace gtest_ctx::db::snowflake {
namespace {

// Without parameters, $1 is Snowflake's name for the first column.
std::string WithParameters(const Query& query) {
  const sql::snowflake::Tokens tokens(query.sql);
  std::vector<sql::snowflake::Edit> edits;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens.IsKind(at, sql::Token::Kind::kParameter)) continue;
    for (std::size_t i = 0; i < query.parameters.size(); ++i) {
      if (tokens[at].text != fmt::format("${}", i + 1)) continue;
      edits.push_back({at, at, sql::snowflake::Literal(query.parameters[i])});
    }
  }
  return tokens.Edited(edits);
}

}  // namespace

QueryResult Reader::Run(const Query& query) const {
  const auto [sql, refusal] = Prepare(query);
  if (refusal) return Refused(*refusal);
  QueryResult result = account_.Run(sql);
  // A subquery is no barrier. Snowflake may compute a value before it filters the row out, so this
  // error may still come from a row that a true copy would lack.
  if (options_.narrowing && result.error && result.error->kind == QueryError::Kind::kFailed) {
    return Refused("it fails, perhaps on a row that is filtered out: " + result.error->message);
  }
  return result;
}

std::optional<QueryError> Reader::Stream(const Query& query, const RowVisitor& visit) const {
  const auto [sql, refusal] = Prepare(query);
  if (refusal) return Refused(*refusal).error;
  return account_.Stream(sql, visit);
}

// Comments are never sent, so Snowflake cannot end one elsewhere than the guard did.
Prepared Reader::Prepare(const Query& query) const {
  // Ownership rules quote the subject as standard SQL does, where a backslash escapes nothing.
  if (query.subject.find('\\') != std::string::npos) {
    return {.refusal = "on Snowflake, a subject may not hold a backslash"};
  }
  std::string sql = WithParameters(query);
  if (auto refusal =
          FindRefusal(sql, description_, options_.tables ? &*options_.tables : nullptr)) {
    return {.refusal = std::move(refusal)};
  }
  // Before views are written out, since they keep the real time.
  sql = FreezeClock(sql, options_.clock);
  return options_.narrowing ? Narrow(sql, *options_.narrowing, description_)
                            : Prepared{.sql = std::move(sql)};
}

}  // namespace gtest_ctx::db::snowflake
