// The exchanges of agents behind the gateway, in a folder within a recording.
#ifndef GTEST_CTX_GATEWAY_RECORDING_H_
#define GTEST_CTX_GATEWAY_RECORDING_H_

#include <filesystem>
#include <memory>
#include <vector>

#include "gateway/relay.h"
#include "gtest_ctx/turn_key.h"
#include "model/recording_folder.h"

namespace gtest_ctx::gateway {

// Thread-safe.
class Recording {
 public:
  // Both take the folder that --record and --replay do, and throw BadInput.
  static std::unique_ptr<Recording> Replay(const std::filesystem::path& folder);
  static std::unique_ptr<Recording> Record(const std::filesystem::path& folder,
                                           model::SuiteOf suite_of);

  bool is_replay() const { return !suite_of_; }

  // How to answer the turn's calls. When recording, each new exchange is saved as it ends.
  Terms TermsFor(const TurnKey& key);

  // These three do nothing in a replay.
  void Reserve(const std::vector<TurnKey>& turns);
  // Removes what a turn that ran to its end no longer needs.
  void KeepOnly(const TurnKey& key, const std::vector<Exchange>& used);
  void Prune(const model::IsObsolete& is_obsolete);

 private:
  Recording(const std::filesystem::path& folder, model::SuiteOf suite_of);

  int Save(const TurnKey& key, const Exchange& exchange);

  model::RecordingFolder files_;
  const model::SuiteOf suite_of_;  // Null in a replay.
};

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_RECORDING_H_
