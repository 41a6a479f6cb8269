// What a turn depends on that the plan does not show. A resumed run asks a turn again when this has
// changed, and keeps the others.
#ifndef GTEST_CTX_SESSION_TURN_INPUTS_H_
#define GTEST_CTX_SESSION_TURN_INPUTS_H_

#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "harness/harness.h"
#include "session/answer_keys.h"

namespace gtest_ctx::session {

// Thread-safe. The answer keys must outlive it.
class TurnInputs {
 public:
  // `replayed` is the folder of the recording that the run replays, or empty.
  TurnInputs(const harness::Harness& harness, const AnswerKeys& answers,
             std::filesystem::path replayed);

  // Of the code behind the arm's command and the setup's, the rows of the question's truths, and
  // the case's file in the recording.
  std::string HashOf(const TurnKey& key, const Question& question) const;

 private:
  const AnswerKeys& answers_;
  const std::filesystem::path replayed_;
  std::map<std::string, std::string> code_of_arm_;
  mutable std::mutex mutex_;
  mutable std::map<std::pair<const Question*, std::string>, std::string> known_;  // By arm too.
};

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_TURN_INPUTS_H_
