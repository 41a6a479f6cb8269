#include "base/json.h"

namespace gtest_ctx {
namespace {

bool NestsTooDeeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (letter == '\\') ++i;
    } else if (letter == '[' || letter == '{') {
      if (++depth > kMaxJsonDepth) return true;
    } else if (letter == ']' || letter == '}') {
      --depth;
    }
  }
  return false;
}

}  // namespace

std::optional<Json> ParseJson(std::string_view text) {
  if (NestsTooDeeply(text)) return std::nullopt;
  Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (json.is_discarded()) return std::nullopt;
  return std::optional<Json>(std::in_place, std::move(json));
}

std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

const Json& Member(const Json& json, std::string_view key) {
  static const Json kNull;
  const auto found = json.find(key);
  return found == json.end() ? kNull : *found;
}

std::string TextMember(const Json& json, std::string_view key) {
  const Json& member = Member(json, key);
  return member.is_string() ? member.get<std::string>() : "";
}

std::int64_t RowsInJson(const Json& json) {
  if (json.is_array()) return std::ssize(json);
  if (!json.is_object()) return 0;
  std::int64_t longest = -1;
  for (const Json& member : json) {
    if (member.is_array()) longest = std::max<std::int64_t>(longest, std::ssize(member));
  }
  return longest < 0 ? 1 : longest;
}

}  // namespace gtest_ctx
