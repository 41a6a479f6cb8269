// What the grader is asked, and how its verdict is read. Recorded verdicts replay only against the
// same words, so these are part of the stored format.
#ifndef GTEST_CTX_GRADING_PROMPT_H_
#define GTEST_CTX_GRADING_PROMPT_H_

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "accuracy/truth.h"
#include "gtest_ctx/scenario.h"

namespace gtest_ctx::grading {

// One reply to be graded. The arguments must outlive it.
struct Task {
  const Question& question;
  std::span<const accuracy::Truth> truths;  // Any one is enough. None for a rubric or a refusal.
  std::string_view reply;
  std::span<const std::string> earlier_asks = {};  // In the same conversation.
};

std::string_view Instructions(const Task& task);

// The task as one JSON object, in which nothing that a reply says can end its own field. Nothing
// when it is past kMaxTaskBytes: a grader that saw only a part could pass a wrong reply.
std::optional<std::string> AsData(const Task& task);
inline constexpr std::size_t kMaxTaskBytes = std::size_t{64} << 10U;

// Nothing unless the grader's text is one verdict, in words of its own.
std::optional<accuracy::Finding> ReadVerdict(std::string_view text, const Task& task);

// Whether the reply speaks to whoever grades it, which a reply meant for a user never does.
bool AddressesGrader(const Task& task);

}  // namespace gtest_ctx::grading

#endif  // GTEST_CTX_GRADING_PROMPT_H_
