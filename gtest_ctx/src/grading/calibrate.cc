#include "grading/calibrate.h"

#include "accuracy/answer.h"
#include "grading/grader.h"

namespace gtest_ctx::grading {
namespace {

// Returns whether the rules were sure.
bool AddRules(const LabelledReply& it, Agreements& agreements) {
  if (it.truths.empty()) return false;
  const accuracy::Finding finding = accuracy::AnyOf(it.truths, [&](const accuracy::Truth& truth) {
    return accuracy::CompareReply(truth, it.question.ask, it.reply, it.question.tolerance);
  });
  (finding.unclear ? agreements.best_guesses : agreements.clear_rules)
      .Add(finding.correct, it.correct);
  return !finding.unclear;
}

}  // namespace

Agreements Calibrate(std::span<const LabelledReply> replies, const std::optional<ModelSpec>& grader,
                     const std::function<void(std::size_t)>& progress) {
  Agreements agreements;
  Grader asked;
  std::size_t done = 0;
  for (const LabelledReply& it : replies) {
    const bool was_clear = AddRules(it, agreements);
    if (!grader) continue;
    const Grade grade =
        asked.Ask({it.scenario, "grader"}, {it.question, it.truths, it.reply}, grader);
    progress(++done);
    if (grade.call) agreements.usage += grade.call->reply.usage.value_or(Usage{});
    if (grade.outcome != Grade::Outcome::kGiven && grade.outcome != Grade::Outcome::kAddressed) {
      ++agreements.unreadable;
      continue;
    }
    agreements.grader.Add(grade.verdict.correct, it.correct);
    if (!was_clear) agreements.grader_where_unclear.Add(grade.verdict.correct, it.correct);
  }
  return agreements;
}

}  // namespace gtest_ctx::grading
