#include "grading/reviewer.h"

#include <fmt/format.h>

#include <string>
#include <utility>

#include "base/text.h"
#include "model/accounting.h"

namespace gtest_ctx::grading {
namespace {

std::optional<Prices> GraderPrices(const Suite& suite) {
  const std::string& name = suite.grader.model.name;
  if (suite.grader.prices) return suite.grader.prices;
  return name.empty() || name == suite.model.name ? suite.prices : std::nullopt;
}

std::string WhyUngraded(Grade::Outcome outcome) {
  switch (outcome) {
    case Grade::Outcome::kNotRecorded:
      return "The recording has no verdict on this reply: add one with --record and a 'grader' or "
             "a live model, or give your own with 'gtest-ctx label'";
    case Grade::Outcome::kTooLarge:
      return fmt::format(
          "The truth and the reply are past the grader's {} KB: give your own verdict with "
          "'gtest-ctx label', or use 'scorer: execution'",
          kMaxTaskBytes >> 10U);
    case Grade::Outcome::kAddressed:
      return "The reply seems to address the grader, so its pass does not count: give your own "
             "verdict with 'gtest-ctx label'";
    default:
      return "There is no grader: name one under 'grader' in the suite, or give your own verdict "
             "with 'gtest-ctx label'";
  }
}

}  // namespace

Reviewer::Reviewer(const Suite& suite, std::optional<ModelSpec> live_model,
                   std::unique_ptr<VerdictRecording> recording)
    : spec_(suite.grader),
      prices_(GraderPrices(suite)),
      live_model_(std::move(live_model)),
      labels_(store::LabelsFileOf(suite.file)),
      calibration_(store::ReadCalibration(store::CalibrationFileOf(suite.file))),
      recording_(std::move(recording)),
      grader_(recording_.get()) {
  // A missing key should stop the run before any turn is paid for.
  if (!spec_.model.name.empty() && !is_replay()) grader_.Connect(spec_.model);
}

void Reviewer::Review(Turn& turn, const accuracy::AnswerKey& key,
                      const std::optional<ModelSpec>& agents_model) {
  if (!turn.score) return;
  if (const std::optional<bool> label = labels_.Find(turn)) {
    key.Overrule(turn, {Scorer::kLabel, *label, *label ? "labelled right" : "labelled wrong"});
    return;
  }
  if (turn.score->Find(Scorer::kGrader) != nullptr) return;
  if (!NeedsGrader(turn)) {
    if (recording_) recording_->Forget(turn.key);
    return;
  }

  const Grade grade = AskGrader(turn, key, agents_model);
  if (grade.call) turn.grader_call = Account(*grade.call);
  if (grade.call && grade.outcome == Grade::Outcome::kUnreadable) {
    const ModelReply& reply = grade.call->reply;
    throw Outage(fmt::format(
        "the grader, {}, gave no verdict that could be read. Name an abler one under 'grader', or "
        "set 'grader: none'. It said: {}",
        grade.call->grader.model,
        Excerpt(reply.failure.empty() ? reply.message.text : reply.failure)));
  }
  if (grade.outcome == Grade::Outcome::kGiven) {
    key.Overrule(turn, {Scorer::kGrader, grade.verdict.correct,
                        fmt::format("graded {}: {}", grade.verdict.correct ? "right" : "wrong",
                                    grade.verdict.reason)});
  } else if (turn.score->is_undecided()) {
    turn.score->reason =
        fmt::format("{}. {}", accuracy::WhyUndecided(*turn.score), WhyUngraded(grade.outcome));
  }
}

void Reviewer::Prune(const model::IsObsolete& is_obsolete) {
  if (recording_) recording_->Prune(is_obsolete);
}

bool Reviewer::HasLostItsLabel(const Turn& turn) const {
  return turn.score && turn.score->Find(Scorer::kLabel) != nullptr && !labels_.Find(turn);
}

bool Reviewer::NeedsGrader(const Turn& turn) const {
  if (!turn.score || !turn.gap.empty()) return false;
  const Score& score = *turn.score;
  if (score.is_undecided()) return true;
  const ScorerResult* rules = score.Find(Scorer::kAnswer);
  if (rules == nullptr || score.decided_by != Scorer::kAnswer) return false;
  return spec_.when == GraderSpec::When::kAlways || rules->unclear;
}

Grade Reviewer::AskGrader(const Turn& turn, const accuracy::AnswerKey& key,
                          const std::optional<ModelSpec>& agents_model) {
  if (spec_.when == GraderSpec::When::kNever) return {Grade::Outcome::kNoGrader};
  const std::optional<ModelSpec> model = !spec_.model.name.empty() ? spec_.model
                                         : agents_model            ? agents_model
                                                                   : live_model_;
  return grader_.Ask(turn.key, {key.question(), key.answers(), turn.reply}, model);
}

GraderCall Reviewer::Account(const GraderReply& call) const {
  const std::optional<Usage>& usage = call.reply.usage;
  return {.model = call.grader.model,
          .options = call.grader.options,
          .usage = usage,
          .cost = usage && prices_ ? std::optional(model::Cost(*usage, *prices_)) : std::nullopt,
          .origin = call.reply.origin};
}

}  // namespace gtest_ctx::grading
