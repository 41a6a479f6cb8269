#include "grading/reviewer.h"

#include <fmt/format.h>

#include <string>
#include <utility>

#include "base/hash.h"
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
    case Grade::Outcome::kStopped:
      return "The run stopped before the grader was asked: run it again with --resume";
    default:
      return "There is no grader: name one under 'grader' in the suite, or give your own verdict "
             "with 'gtest-ctx label'";
  }
}

// A reply that needed a verdict and got none passes only on the strength of its query.
void LeaveUngraded(Grade::Outcome outcome, Score& score) {
  const bool is_supported =
      score.correct_by(Scorer::kExecution) == true && outcome != Grade::Outcome::kAddressed;
  if (score.correct() && is_supported) return;
  if (score.correct()) {
    score.failure = Bucket::kUndecided;
    score.decided_by.reset();
    score.reason = "only the rules have read the reply";
  }
  score.reason = fmt::format("{}. {}", score.reason, WhyUngraded(outcome));
}

std::string FingerprintOf(const store::Labels& labels, const GraderSpec& spec) {
  std::string parts;
  for (const store::Label& it : labels.all())
    parts += fmt::format("{} {} {}\n", it.truth_id, ShortHash(it.reply), it.correct);
  if (spec.when != GraderSpec::When::kUnclear) parts += std::to_string(static_cast<int>(spec.when));
  if (!spec.model.name.empty()) {
    const model::ModelIdentity identity = IdentityOf(spec.model);
    parts += identity.model + identity.options;
  }
  return parts.empty() ? "" : ShortHash(parts);
}

}  // namespace

Reviewer::Reviewer(const Suite& suite, std::optional<ModelSpec> live_model,
                   std::unique_ptr<VerdictRecording> recording)
    : spec_(suite.grader),
      scorer_(suite.scorer),
      prices_(GraderPrices(suite)),
      live_model_(std::move(live_model)),
      labels_(store::LabelsFileOf(suite.file)),
      fingerprint_(FingerprintOf(labels_, spec_)),
      calibration_(store::ReadCalibration(store::CalibrationFileOf(suite.file))),
      recording_(std::move(recording)),
      grader_(recording_.get()) {
  // A missing key should stop the run before any turn is paid for.
  if (!spec_.model.name.empty() && !is_replay()) grader_.Connect(spec_.model);
}

void Reviewer::Review(Turn& turn, const accuracy::AnswerKey& key,
                      const std::optional<ModelSpec>& agents_model) {
  if (ApplyLabel(turn, key)) return;
  if (NeedsGrader(turn, key)) {
    ApplyGrade(AskGrader(turn, key, agents_model), turn, key);
  } else if (turn.score && recording_) {
    recording_->Forget(turn.key);
  }
}

bool Reviewer::ReviewAgain(Turn& turn, const accuracy::AnswerKey& key, bool may_ask) {
  if (!turn.score) return false;
  const Score saved = *turn.score;
  key.Restore(turn, scorer_);
  const bool needs_grader = NeedsGrader(turn, key);
  const ScorerResult* verdict = saved.Find(Scorer::kGrader);
  const bool holds =
      needs_grader && verdict != nullptr && turn.grader_call && IsStillTheGrader(*turn.grader_call);
  if (holds) key.Overrule(turn, *verdict);
  if (ApplyLabel(turn, key) || holds || !needs_grader) return false;
  const Grade grade = may_ask ? AskGrader(turn, key, {}) : Grade{Grade::Outcome::kStopped};
  ApplyGrade(grade, turn, key);
  return grade.call.has_value();
}

bool Reviewer::ApplyLabel(Turn& turn, const accuracy::AnswerKey& key) const {
  const std::optional<bool> label = labels_.Find(turn);
  if (label)
    key.Overrule(turn, {Scorer::kLabel, *label, *label ? "labelled right" : "labelled wrong"});
  return label.has_value();
}

void Reviewer::ApplyGrade(const Grade& grade, Turn& turn, const accuracy::AnswerKey& key) const {
  if (grade.call) turn.grader_call = WithCost(*grade.call);
  if (grade.call && grade.outcome == Grade::Outcome::kUnreadable) {
    const ModelReply& reply = grade.call->reply;
    throw Outage(
        fmt::format("the grader, {}, gave no verdict that could be read. Name a stronger one under "
                    "'grader', or set 'grader: none'. It said: {}",
                    grade.call->grader.model,
                    Excerpt(reply.failure.empty() ? reply.message.text : reply.failure)));
  }
  if (grade.outcome == Grade::Outcome::kGiven) {
    key.Overrule(turn, {Scorer::kGrader, grade.verdict.correct,
                        fmt::format("graded {}: {}", grade.verdict.correct ? "right" : "wrong",
                                    grade.verdict.reason)});
  } else if (turn.score) {
    LeaveUngraded(grade.outcome, *turn.score);
  }
}

void Reviewer::Prune(const model::IsObsolete& is_obsolete) {
  if (recording_) recording_->Prune(is_obsolete);
}

bool Reviewer::NeedsGrader(const Turn& turn, const accuracy::AnswerKey& key) const {
  if (!turn.score || !turn.gap.empty()) return false;
  const Score& score = *turn.score;
  if (score.is_undecided()) return true;
  if (spec_.when == GraderSpec::When::kAlways) return key.RestsOnReading(turn);
  return score.decided_by == Scorer::kAnswer && score.Find(Scorer::kAnswer)->unclear;
}

bool Reviewer::IsStillTheGrader(const GraderCall& call) const {
  if (spec_.when == GraderSpec::When::kNever) return false;
  return spec_.model.name.empty() ||
         IdentityOf(spec_.model) == model::ModelIdentity{call.model, call.options};
}

Grade Reviewer::AskGrader(const Turn& turn, const accuracy::AnswerKey& key,
                          const std::optional<ModelSpec>& agents_model) {
  if (spec_.when == GraderSpec::When::kNever) return {Grade::Outcome::kNoGrader};
  const std::optional<ModelSpec> model = !spec_.model.name.empty() ? spec_.model
                                         : agents_model            ? agents_model
                                                                   : live_model_;
  return grader_.Ask(turn.key, {key.question(), key.answers(), turn.reply, key.earlier_asks()},
                     model);
}

GraderCall Reviewer::WithCost(const GraderReply& call) const {
  const std::optional<Usage>& usage = call.reply.usage;
  return {.model = call.grader.model,
          .options = call.grader.options,
          .usage = usage,
          .cost = usage && prices_ ? std::optional(model::Cost(*usage, *prices_)) : std::nullopt,
          .origin = call.reply.origin};
}

}  // namespace gtest_ctx::grading
