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

void AddGrade(const Grade& grade, const LabelledReply& it, bool was_clear, Agreements& agreements) {
  if (grade.call) agreements.usage += grade.call->reply.usage.value_or(Usage{});
  if (grade.outcome != Grade::Outcome::kGiven) {
    ++agreements.unreadable;
    return;
  }
  agreements.grader.Add(grade.verdict.correct, it.correct);
  if (!was_clear) agreements.grader_where_unclear.Add(grade.verdict.correct, it.correct);
}

}  // namespace

Agreements Calibrate(std::span<const LabelledReply> replies, const std::optional<ModelSpec>& grader,
                     const std::function<void(std::size_t)>& progress) {
  Agreements agreements;
  Grader client;
  std::size_t done = 0;
  for (const LabelledReply& it : replies) {
    const bool was_clear = AddRules(it, agreements);
    if (!grader || agreements.outage) continue;
    try {
      const Task task{it.question, it.truths, it.reply, it.earlier_asks};
      AddGrade(client.Ask({it.scenario, "grader"}, task, grader), it, was_clear, agreements);
    } catch (const Outage&) {
      agreements.outage = std::current_exception();
    }
    progress(++done);
  }
  return agreements;
}

}  // namespace gtest_ctx::grading
