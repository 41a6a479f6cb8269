#include "db/snowflake/clock.h"

#include <fmt/format.h>

#include <vector>

#include "base/instant.h"
#include "sql/snowflake/tokens.h"

namespace gtest_ctx::db::snowflake {
namespace {

std::vector<sql::snowflake::Edit> ClockEdits(const sql::snowflake::Tokens& tokens,
                                             std::chrono::sys_seconds now) {
  const std::string instant = FormatInstant(now);
  const std::string day = instant.substr(0, 10);
  const std::string time = instant.substr(11, 8);
  std::vector<sql::snowflake::Edit> edits;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    // A colon starts a path, except in {'key': value}.
    const bool is_field =
        tokens.Is(at - 1, {".", "AS"}) ||
        (tokens.Is(at - 1, {":"}) && !tokens.IsKind(at - 2, sql::Token::Kind::kString));
    if (is_field || !tokens.IsKind(at, sql::Token::Kind::kWord)) continue;
    std::size_t last = at;
    if (tokens.Is(at + 1, {"("})) {
      last = at + (tokens.IsKind(at + 2, sql::Token::Kind::kNumber) ? 3 : 2);  // A precision.
      if (!tokens.Is(last, {")"})) continue;
    }
    const std::string& name = tokens.Name(at);
    const auto give = [&](const std::string& value, std::string_view type) {
      edits.push_back({at, last, fmt::format("CAST('{}' AS {})", value, type)});
    };
    if (name == "CURRENT_DATE") {
      give(day, "DATE");
    } else if (name == "CURRENT_TIME" || name == "LOCALTIME") {
      give(time, "TIME");
    } else if (name == "CURRENT_TIMESTAMP" || name == "LOCALTIMESTAMP" ||
               (last > at && (name == "GETDATE" || name == "SYSTIMESTAMP"))) {
      give(fmt::format("{} {}+00:00", day, time), "TIMESTAMP_LTZ");
    } else if (last > at && name == "SYSDATE") {
      give(fmt::format("{} {}", day, time), "TIMESTAMP_NTZ");
    }
  }
  return edits;
}

}  // namespace

std::string FreezeClock(std::string_view sql, const Clock& clock) {
  const sql::snowflake::Tokens tokens(sql);
  return tokens.Edited(clock ? ClockEdits(tokens, *clock) : std::vector<sql::snowflake::Edit>());
}

bool ReadsClock(std::string_view sql) {
  return !ClockEdits(sql::snowflake::Tokens(sql), {}).empty();
}

}  // namespace gtest_ctx::db::snowflake
