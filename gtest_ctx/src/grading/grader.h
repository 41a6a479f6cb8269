// Gets a model's verdict on a reply, from a recording or by calling it.
#ifndef GTEST_CTX_GRADING_GRADER_H_
#define GTEST_CTX_GRADING_GRADER_H_

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "grading/prompt.h"
#include "grading/verdict_recording.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::grading {

struct Grade {
  enum class Outcome {
    kGiven,
    kUnreadable,   // The model replied, but with no verdict.
    kNoGrader,     // There is no model to call.
    kNotRecorded,  // A replay has no verdict on this reply from this grader.
    kStopped,      // The run may spend no more.
    kTooLarge,
    kAddressed,  // It passed a reply that spoke to it.
  };

  Outcome outcome = Outcome::kGiven;
  accuracy::Finding verdict = {};
  std::optional<GraderReply> call = {};
};

model::ModelIdentity IdentityOf(const ModelSpec& spec);

// Thread-safe.
class Grader {
 public:
  // `recording` may be null, and must outlive the grader.
  explicit Grader(VerdictRecording* recording = nullptr) : recording_(recording) {}

  // Calls nothing. Throws BadInput, as for a missing key.
  Model& Connect(const ModelSpec& spec);

  // With no `spec`, any model's recorded verdict will do. Throws BadInput and Outage.
  Grade Ask(const TurnKey& key, const Task& task, const std::optional<ModelSpec>& spec);

 private:
  VerdictRecording* const recording_;
  std::mutex mutex_;
  std::map<std::string, std::unique_ptr<Model>> models_;  // By name and address.
};

}  // namespace gtest_ctx::grading

#endif  // GTEST_CTX_GRADING_GRADER_H_
