// Where a statement starts and ends in text that also holds prose.
#ifndef GTEST_CTX_ARMS_ONE_SHOT_SQL_BOUNDS_H_
#define GTEST_CTX_ARMS_ONE_SHOT_SQL_BOUNDS_H_

#include <cstddef>
#include <optional>
#include <string_view>

namespace gtest_ctx::arms {

bool StartsLikeSql(std::string_view text);
// "WHERE a > 1": a part of a statement.
bool StartsLikeClause(std::string_view text);
// A label, a sentence, a heading or a table. In doubt it is not: to cut a line off a query would
// score one that the model never wrote.
bool StartsLikeProse(std::string_view text);

enum class Placement {
  kFence,     // What follows a semicolon is code too, unless it reads as prose.
  kLine,      // It opens a line, or follows a label.
  kSentence,  // The sentence may go on after it.
};

// The length of the SQL that `text` starts with.
std::size_t LengthOfSql(std::string_view text, Placement placement);

// The same when `quote` should close it, though it may quote names and text with that mark too.
std::optional<std::size_t> LengthOfQuotedSql(std::string_view text, std::string_view quote);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_ONE_SHOT_SQL_BOUNDS_H_
