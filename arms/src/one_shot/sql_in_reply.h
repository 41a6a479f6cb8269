#ifndef GTEST_CTX_ARMS_ONE_SHOT_SQL_IN_REPLY_H_
#define GTEST_CTX_ARMS_ONE_SHOT_SQL_IN_REPLY_H_

#include <optional>
#include <string>
#include <string_view>

#include "gtest_ctx/database.h"

namespace gtest_ctx::arms {

// The SQL that a reply gives as its answer, without the reasoning, fences, quotes, JSON or prose
// around it. Nothing for a reply that has none, such as a refusal, or rejects all that it has.
// Writes and second statements are kept, so that the database refuses them on the record.
std::optional<std::string> SqlInReply(std::string_view reply, Engine engine = Engine::kPostgres);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_ONE_SHOT_SQL_IN_REPLY_H_
