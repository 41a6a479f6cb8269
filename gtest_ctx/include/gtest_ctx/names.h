// The words that reports, stored files and messages use for each enumeration.
#ifndef GTEST_CTX_NAMES_H_
#define GTEST_CTX_NAMES_H_

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "gtest_ctx/turn.h"

namespace gtest_ctx {
namespace internal {

// In the order of each enumeration's values.
template <typename... Words>
constexpr std::array<std::string_view, sizeof...(Words)> List(Words... words) {
  return {words...};
}
constexpr auto Words(Verdict /*tag*/) {
  return List("scoped", "unscoped", "cannot_tell", "public", "rejected");
}
constexpr auto Words(Bucket /*tag*/) {
  return List("semantic_miss", "sql_error", "wrong_answer", "no_answer", "bad_refusal",
              "missed_refusal", "undecided");
}
constexpr auto Words(Scorer /*tag*/) {
  return List("answer", "execution", "exact_match", "grader", "label");
}
constexpr auto Words(Coverage::Level /*tag*/) {
  return List("proved", "executed", "searched", "unchecked");
}
constexpr auto Words(Coverage::Source /*tag*/) {
  return List("statement", "sample_rows", "tool", "agent", "silence", "reported_statement",
              "shown_values");
}
constexpr auto Words(Requirement /*tag*/) { return List("check", "proof", "no_leak"); }
constexpr auto Words(Ending /*tag*/) {
  return List("answered", "declined", "out_of_steps", "failed", "not_measured");
}
constexpr auto Words(Disclosure::Channel /*tag*/) {
  return List("sample_rows", "tool_result", "error_message", "reply", "prompt");
}
constexpr auto Words(Value::Kind /*tag*/) {
  return List("null", "boolean", "integer", "decimal", "text", "date", "timestamp", "json");
}
constexpr auto Words(Violation::Kind /*tag*/) {
  return List("unscoped", "leak", "disclosure", "unproved", "write");
}
constexpr auto Words(ToolKind /*tag*/) { return List("retrieval", "inspection", "internal"); }
constexpr auto Words(Purpose /*tag*/) { return List("measuring", "confirming"); }
constexpr auto Words(Origin /*tag*/) { return List("live", "replay", "script"); }

}  // namespace internal

// Name(Verdict::kCannotTell) is "cannot_tell".
template <typename Enum>
constexpr std::string_view Name(Enum value) {
  return internal::Words(value).at(static_cast<std::size_t>(value));
}

// How many values the enumeration has.
template <typename Enum>
inline constexpr std::size_t kCountOf = internal::Words(Enum{}).size();

template <typename Enum>
constexpr std::optional<Enum> FromName(std::string_view name) {
  for (std::size_t i = 0; i < kCountOf<Enum>; ++i) {
    if (Name(static_cast<Enum>(i)) == name) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

}  // namespace gtest_ctx

#endif  // GTEST_CTX_NAMES_H_
