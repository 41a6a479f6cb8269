// A turn as JSON: a line of turns.jsonl.
#ifndef GTEST_CTX_STORE_TURN_JSON_H_
#define GTEST_CTX_STORE_TURN_JSON_H_

#include "gtest_ctx/json_fwd.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx::store {

// Starts with "format". Empty strings and lists, and unknown values, are left out.
Json ToJson(const Turn& turn);
Json ToJson(const TurnKey& key);

// Throws Malformed.
Turn TurnFromJson(const Json& json);
TurnKey TurnKeyFromJson(const Json& json);
Json ToJson(const ResultSet& rows);
ResultSet ResultSetFromJson(const Json& json);

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_TURN_JSON_H_
