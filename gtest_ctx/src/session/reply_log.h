// replies.jsonl: each reply that was paid for, saved as it arrives. A turn that is cut short, or
// that is answered but not yet assessed, then costs nothing twice when the run is resumed.
#ifndef GTEST_CTX_SESSION_REPLY_LOG_H_
#define GTEST_CTX_SESSION_REPLY_LOG_H_

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "drive/conversation.h"
#include "gtest_ctx/json_fwd.h"
#include "gtest_ctx/model.h"
#include "store/journal.h"

namespace gtest_ctx::session {

// Thread-safe. A `stamp` names the versions of the scenario and the turn's inputs: what was saved
// under another is not found. A reply that cannot be saved is not an error, since its turn may fit.
class ReplyLog {
 public:
  // REQUIRES: the caller holds the folder's lock, and has checked that the run can be resumed.
  explicit ReplyLog(const std::filesystem::path& folder);
  ~ReplyLog();  // Removes the file, unless it has replies of a turn that was not measured.
  ReplyLog(const ReplyLog&) = delete;
  ReplyLog& operator=(const ReplyLog&) = delete;

  std::optional<ModelReply> FindReply(const ModelRequest& request, const std::string& stamp);
  void SaveReply(const ModelRequest& request, const std::string& stamp, const ModelReply& reply);

  // An external agent answers a whole turn at once.
  std::optional<drive::Transcript> FindAgentTurn(const TurnKey& key, const std::string& stamp);
  void SaveAgentTurn(drive::Transcript transcript, const std::string& stamp);

  // For a turn that is now saved as measured.
  void Release(const TurnKey& key);
  // Makes the next attempt at the turn start afresh.
  void Forget(const TurnKey& key);

 private:
  using Slot = std::pair<TurnKey, int>;  // And the call's number.

  Json Find(const Slot& slot, const std::string& stamp);
  void Save(const Slot& slot, const std::string& stamp, Json line);
  void Index(const Slot& slot, store::Place place);

  const std::filesystem::path file_;
  std::mutex mutex_;
  store::Journal journal_;
  std::map<Slot, store::Place> places_;
};

// One conversation's way to a live model: it gives the log's reply where there is one, and logs the
// rest. With no log it only passes requests on. The arguments must outlive it.
class LoggedModel final : public Model {
 public:
  LoggedModel(Model& live, ReplyLog* log) : live_(live), log_(log) {}

  void StartTurn(std::string stamp);
  // Whether the turn has had replies from the log, and no new one.
  bool only_repeated() const { return repeated_ && !advanced_; }

  ModelReply Complete(const ModelRequest& request) override;

 private:
  Model& live_;
  ReplyLog* log_;
  std::string stamp_;
  bool repeated_ = false;
  bool advanced_ = false;
};

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_REPLY_LOG_H_
