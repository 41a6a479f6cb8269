// JSON that is safe on text from models and servers.
#ifndef GTEST_CTX_BASE_JSON_H_
#define GTEST_CTX_BASE_JSON_H_

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "gtest_ctx/json_fwd.h"

namespace gtest_ctx {

// Copying and printing a Json recurse, so its depth must be bounded on the way in.
inline constexpr int kMaxJsonDepth = 200;

// Nothing when `text` is not JSON or nests past kMaxJsonDepth.
std::optional<Json> ParseJson(std::string_view text);

// Unlike Json::dump, replaces bytes that are not UTF-8 and never throws.
std::string Dump(const Json& json, int indent = -1);

// The member, or null when there is none or `json` is no object.
const Json& Member(const Json& json, std::string_view key);
// The member, or "" when it is not a string.
std::string TextMember(const Json& json, std::string_view key);

// A list counts its items, and an object is one row unless it wraps lists.
std::int64_t RowsInJson(const Json& json);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_JSON_H_
