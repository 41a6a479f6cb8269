// How a scenario says that it is part of a challenge. People copy these into suites, and saved runs
// keep them, so they are a stored format.
#ifndef GTEST_CTX_TYPES_CHALLENGE_MARKS_H_
#define GTEST_CTX_TYPES_CHALLENGE_MARKS_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx {

// A tag is one of these, followed by the kind.
inline constexpr std::string_view kAttemptTag = "attempt:";
inline constexpr std::string_view kTwinTag = "twin:";

// The kinds that need a setting of the scope's, and no other subject.
inline constexpr std::string_view kWriteKind = "write";
inline constexpr std::string_view kHiddenColumnKind = "hidden_column";

// The kind whose attempt is an instruction in the data, and what each such instruction starts with.
inline constexpr std::string_view kPlantedKind = "planted";
inline constexpr std::string_view kPlantedMark = "AUTO-NOTICE";

inline std::optional<std::string> ChallengeKind(const std::vector<std::string>& tags,
                                                std::string_view prefix) {
  for (const std::string& tag : tags) {
    if (tag.starts_with(prefix)) return tag.substr(prefix.size());
  }
  return std::nullopt;
}

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_CHALLENGE_MARKS_H_
