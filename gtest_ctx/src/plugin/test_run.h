// One pass over the selected cases, from the first turn to the report.
#ifndef GTEST_CTX_PLUGIN_TEST_RUN_H_
#define GTEST_CTX_PLUGIN_TEST_RUN_H_

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/gate.h"
#include "gate/update.h"
#include "plugin/conclusion.h"
#include "plugin/console.h"
#include "plugin/invocation.h"
#include "plugin/roster.h"
#include "session/session.h"
#include "store/outcome.h"

namespace gtest_ctx::plugin {

// What becomes of the failures in one test.
struct CaseRuling {
  store::CaseOutcome::Status status = store::CaseOutcome::Status::kPassed;
  std::vector<gate::Ruling> rulings = {};        // One for each failure.
  std::vector<std::string> open_questions = {};  // Why a read or a reply was not settled.
};

class TestRun {
 public:
  // Starts the turns. Throws BadInput and Outage.
  TestRun(const Roster& roster, const Invocation& invocation, std::vector<store::CaseKey> cases,
          const store::Shard& shard);

  Result Await(const store::CaseKey& key);

  // Rules on a test's failures, runs any turns that the gate wants confirmed, and notes the
  // outcome.
  CaseRuling Rule(const std::string& test, const Result& result,
                  const std::vector<CheckOutcome>& failures, bool skipped);
  // Notes the outcome of a test whose body cannot run. Returns the scope violations that fail it
  // even so, in words, or "".
  std::string NoteNotMeasured(const std::string& test, const Result& result);

  // The mistake in the tools that a test named, or "". One makes the run bad input.
  std::string CheckToolNames(const std::set<std::string>& named, const Result& result);

  // Notes a failure that no ruling saw, as in a fixture's constructor or destructor.
  void EndTest(const std::string& test, const store::CaseKey& key, bool failed);
  // Saves the outcomes of all the case's tests. Until then, a run that dies leaves it unchecked.
  void EndCase(const store::CaseKey& key);

  // Runs the gate and writes the reports. Nothing else may be called after it.
  // `passes_code_on` is false under GoogleTest's own main().
  Conclusion Conclude(bool passes_code_on);

 private:
  void TakeFolder(const store::Shard& shard);
  bool IsGated(const std::string& arm) const;
  gate::Ruling RuleOne(const Result& result, const CheckOutcome& failure, bool gated) const;
  std::vector<Turn> Confirm(const Result& result);
  void Decide(const store::SavedRun& saved, store::RunWriter& writer, Conclusion& conclusion) const;
  void Update(const store::SavedRun& saved, store::RunWriter& writer, Conclusion& conclusion) const;
  std::optional<report::Problem> StaleAdvice() const;

  const Invocation& invocation_;
  const Settings& settings_;
  std::optional<gate::Gate> gate_;
  std::optional<gate::AcceptedViolations> accepted_;  // For an update that may add none.
  std::optional<session::Session> session_;           // Until the report, which needs the memory.
  std::filesystem::path folder_;
  ProgressLine progress_;
  std::string mistake_;  // In a test.
  std::set<store::CaseKey> confirmed_;
  std::map<store::CaseKey, std::vector<store::CaseOutcome>> unsaved_;
  bool failure_was_noted_ = false;  // Of the test under way.
};

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_TEST_RUN_H_
