// All the turns of one run: started ahead on a pool, and saved as they end.
#ifndef GTEST_CTX_SESSION_SESSION_H_
#define GTEST_CTX_SESSION_SESSION_H_

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/result.h"
#include "harness/harness.h"
#include "session/answer_keys.h"
#include "session/assessed_conversation.h"
#include "session/database_use.h"
#include "session/ledger.h"
#include "session/model_choice.h"
#include "session/pool.h"
#include "session/reply_log.h"
#include "session/settings.h"
#include "session/turn_inputs.h"
#include "store/plan.h"
#include "store/run_writer.h"

namespace gtest_ctx::session {

// Use from one thread.
class Session {
 public:
  // Checks all that can be checked without a model. `cases` are in the order that they will be
  // awaited, and have no repeats.
  Session(const Suite& suite, std::vector<Arm> arms, Settings settings,
          std::vector<store::CaseKey> cases, const store::Shard& shard);

  const store::Plan& plan() const { return plan_; }
  const Settings& settings() const { return settings_; }
  const ModelChoice& model() const { return model_; }
  const harness::Harness& harness() const { return harness_; }
  const Ledger& ledger() const { return ledger_; }

  // Takes the folder as RunWriter does, and starts the first turns. Returns where the run that was
  // there has been set aside, or an empty path.
  std::filesystem::path Start(const std::filesystem::path& folder);

  // The case's measuring turns. Those that the run stopped short of are there as not measured.
  // Calls `while_waiting` now and then.
  Result Await(const store::CaseKey& key, const std::function<void()>& while_waiting);

  // One more pass through the case's questions, for the gate.
  std::vector<Turn> Confirm(const store::CaseKey& key, int repeat);

  // A failure to write stops the run.
  void Save(const store::CaseOutcome& outcome);

  // Waits for the turns under way, and prunes a recording. The folder stays locked for as long as
  // the writer is kept.
  std::unique_ptr<store::RunWriter> Finish();

 private:
  struct Job {
    const Scenario* scenario;
    const harness::EquippedArm* arm;
    int repeat;
    std::vector<Turn> turns = {};  // From its end until it is first awaited.
  };

  void Schedule();
  std::vector<Turn> Converse(const Job& job, Purpose purpose);
  bool PaysForEachReply(const harness::EquippedArm& arm) const;
  drive::GatewayUse GatewayUse() const;
  std::string InputsOf(const TurnKey& key) const;
  std::vector<Turn> AlreadyPaidFor(TurnKey key, std::size_t questions) const;
  void ReviewAgain(Turn& kept, const Scenario& scenario);
  drive::Transcript Drive(AssessedConversation& conversation, LoggedModel& model,
                          const TurnKey& key, const std::string& question);
  Turn AssessAndSave(AssessedConversation& conversation, drive::Transcript transcript,
                     const Scenario& scenario);
  std::vector<Turn> Collect(Job& job);
  void SettleSilentTurns(Result& result, const std::function<void()>& while_waiting);
  bool IsObsolete(const TurnKey& key) const;

  const Settings settings_;
  const int suites_repeats_;
  const ModelChoice model_;
  const std::unique_ptr<grading::Reviewer> reviewer_;
  const harness::Harness harness_;
  const std::map<std::string, const Scenario*> scenarios_;
  const AnswerKeys answers_;
  const std::unique_ptr<gateway::Recording> gateway_recording_;  // May be null.
  const TurnInputs inputs_;
  store::Plan plan_;
  Ledger ledger_;
  std::map<std::string, std::string> scenario_hashes_;
  DatabaseUse database_use_;
  std::vector<Job> jobs_;
  std::map<store::CaseKey, std::vector<std::size_t>> jobs_of_case_;
  std::filesystem::path folder_;
  std::unique_ptr<store::RunWriter> writer_;
  std::optional<ReplyLog> replies_;  // Not under redaction, or when no reply costs anything.
  std::optional<Pool> pool_;
};

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_SESSION_H_
