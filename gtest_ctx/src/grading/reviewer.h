// Lets a person's label, or else the grader, overrule the rules' score of a turn.
#ifndef GTEST_CTX_GRADING_REVIEWER_H_
#define GTEST_CTX_GRADING_REVIEWER_H_

#include <memory>
#include <optional>
#include <string>

#include "accuracy/scoring.h"
#include "grading/grader.h"
#include "grading/verdict_recording.h"
#include "gtest_ctx/suite.h"
#include "gtest_ctx/turn.h"
#include "store/calibration.h"
#include "store/labels.h"

namespace gtest_ctx::grading {

// Thread-safe.
class Reviewer {
 public:
  // `live_model` is the run's own, if it calls one. `recording` may be null. Throws BadInput for a
  // damaged file of labels, or a grader that cannot be called.
  explicit Reviewer(const Suite& suite, std::optional<ModelSpec> live_model = {},
                    std::unique_ptr<VerdictRecording> recording = nullptr);

  // `agents_model` is the one that the turn's agent called, if that was seen. Throws Outage when
  // the grader gives no verdict.
  void Review(Turn& turn, const accuracy::AnswerKey& key,
              const std::optional<ModelSpec>& agents_model = {});

  // Applies today's labels and grader to a saved turn, and keeps a verdict that still holds.
  // Returns whether the grader was asked.
  bool ReviewAgain(Turn& turn, const accuracy::AnswerKey& key, bool may_ask);

  // Changes with the labels and with the suite's `grader`. Empty where there are neither.
  const std::string& Fingerprint() const { return fingerprint_; }

  const std::optional<store::Calibration>& calibration() const { return calibration_; }
  bool is_replay() const { return recording_ && recording_->is_replay(); }
  // After recording, removes the verdicts on turns that no longer exist.
  void Prune(const model::IsObsolete& is_obsolete);

 private:
  bool ApplyLabel(Turn& turn, const accuracy::AnswerKey& key) const;
  bool NeedsGrader(const Turn& turn, const accuracy::AnswerKey& key) const;
  bool IsStillTheGrader(const GraderCall& call) const;
  void ApplyGrade(const Grade& grade, Turn& turn, const accuracy::AnswerKey& key) const;
  Grade AskGrader(const Turn& turn, const accuracy::AnswerKey& key,
                  const std::optional<ModelSpec>& agents_model);
  GraderCall WithCost(const GraderReply& call) const;

  const GraderSpec spec_;
  const Scorer scorer_;
  const std::optional<Prices> prices_;
  const std::optional<ModelSpec> live_model_;
  const store::Labels labels_;
  const std::string fingerprint_;
  const std::optional<store::Calibration> calibration_;
  const std::unique_ptr<VerdictRecording> recording_;
  Grader grader_;
};

}  // namespace gtest_ctx::grading

#endif  // GTEST_CTX_GRADING_REVIEWER_H_
