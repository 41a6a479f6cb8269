// A folder of model exchanges, keyed by turn and call and checked against the request.
#ifndef GTEST_CTX_MODEL_RECORDING_H_
#define GTEST_CTX_MODEL_RECORDING_H_

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "gtest_ctx/error.h"
#include "gtest_ctx/model.h"
#include "gtest_ctx/suite.h"
#include "gtest_ctx/turn.h"
#include "model/recording_folder.h"

namespace gtest_ctx::model {

// The message says what is missing, or whether the prompt, the tools or a tool's result changed.
class StaleRecording : public Outage {
 public:
  using Outage::Outage;
};

class Recording : public Model {
 public:
  // Complete throws StaleRecording for a request that the folder does not hold.
  static std::unique_ptr<Recording> Replay(const std::filesystem::path& folder);
  // Keeps what still matches and asks `live` for the rest, saving each exchange as it ends. An
  // empty `spec.name` means the model that made the recording.
  static std::unique_ptr<Recording> Record(const std::filesystem::path& folder,
                                           const ModelSpec& spec, std::unique_ptr<Model> live,
                                           SuiteOf suite_of);

  // What model() would give for the recording in `folder`, or "" when it holds none.
  static std::string RecordedModelName(const std::filesystem::path& folder);

  // The name of the model that made it: "openai-chat:NAME", or "script:FILE".
  virtual std::string model() const = 0;
  virtual std::string options_hash() const = 0;  // That model's OptionsHash.

  // Before recording, reserves the cases of these turns. Throws BadInput when another process is
  // recording one of them.
  virtual void Reserve(const std::vector<TurnKey>& turns) = 0;

  // Whether the folder has the replies that a saved turn got, going by their usage and latency.
  virtual bool Holds(const Turn& turn) = 0;

  // After recording, removes the turns for which `is_obsolete` holds, and the calls left over in
  // the turns that ran. Cases that were declared elsewhere stay. Not for a run in which a turn was
  // cut short, and had more calls to make.
  virtual void Prune(const IsObsolete& is_obsolete) = 0;
};

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_RECORDING_H_
