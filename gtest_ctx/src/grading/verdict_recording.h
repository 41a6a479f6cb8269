// The grader's replies, in a folder within a recording.
#ifndef GTEST_CTX_GRADING_VERDICT_RECORDING_H_
#define GTEST_CTX_GRADING_VERDICT_RECORDING_H_

#include <filesystem>
#include <optional>

#include "gtest_ctx/model.h"
#include "model/recording_folder.h"

namespace gtest_ctx::grading {

struct GraderReply {
  model::ModelIdentity grader;
  ModelReply reply;
};

// Thread-safe.
class VerdictRecording {
 public:
  // `folder` is the one that --record or --replay takes. `suite_of` is null in a replay.
  VerdictRecording(const std::filesystem::path& folder, model::SuiteOf suite_of);

  bool is_replay() const { return !suite_of_; }

  // Only a reply to exactly this request. In a replay, throws BadInput for a damaged file.
  std::optional<GraderReply> Find(const ModelRequest& request);

  // These do nothing in a replay.
  void Save(const ModelRequest& request, const GraderReply& graded);
  void Forget(const TurnKey& key);
  void Prune(const model::IsObsolete& is_obsolete);

 private:
  model::RecordingFolder files_;
  const model::SuiteOf suite_of_;
};

}  // namespace gtest_ctx::grading

#endif  // GTEST_CTX_GRADING_VERDICT_RECORDING_H_
