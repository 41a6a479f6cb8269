// What a run set out to do, and with what: the contents of run.json.
#ifndef GTEST_CTX_STORE_PLAN_H_
#define GTEST_CTX_STORE_PLAN_H_

#include <algorithm>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/suite.h"
#include "gtest_ctx/tool_spec.h"
#include "gtest_ctx/usage.h"
#include "store/calibration.h"

namespace gtest_ctx::store {

struct CaseKey {
  std::string scenario;
  std::string arm;

  friend auto operator<=>(const CaseKey&, const CaseKey&) = default;
};

struct PlannedTool {
  std::string name;
  ToolKind kind = ToolKind::kRetrieval;
  std::int64_t weight = 0;  // Its share of the schema tokens is its share of the arm's weights.
  bool shared = false;      // A session tool, which every arm has.
};

struct PlannedArm {
  std::string name;
  bool gate = true;
  std::string prompt_hash;  // Of its whole system prompt, for the suite's subject.
  std::string tools_hash;
  std::string options_hash;        // Of its entry in the suite. Empty when that sets nothing.
  std::vector<PlannedTool> tools;  // Those offered to the model.
  // How many generated calls upheld its claim to bind the subject. Nothing when it makes none, or
  // when the probe failed or could not run, which `notes` then says.
  std::optional<std::int64_t> probed_calls;
  bool claim_refuted = false;      // By the probe.
  bool is_external = false;        // An external agent, outside the fairness guarantees.
  bool deterministic = false;      // Such an agent, whose turns are then not live.
  std::vector<std::string> notes;  // What could not be checked for this arm, a sentence each.
  // For an agent behind the gateway: whether its model's replies are live or replayed.
  std::optional<Origin> gateway;

  // Whatever its cases and the baseline say.
  bool fails_the_run() const { return gate && claim_refuted; }
};

struct PlannedScenario {
  std::string id;
  std::string hash;  // Of all that decides its score: questions, truths, expectations, subject.
  std::vector<std::string> questions;
  std::vector<std::string> tags;
  std::map<std::string, std::string> gaps;
  Location where;
  Budget budget;  // The suite's, with the scenario's own limits on top.
};

struct Shard {
  int index = 0;
  int total = 1;
  // A hash of the tests that the shards divide: the program's, and the filter on them. Empty for a
  // run with no shard variables.
  std::string selection = {};
};

// From best to worst.
enum class GateOutcome { kPassed, kUndecided, kFailed };

struct Plan {
  std::string suite;
  std::string model;              // The live model, the one that made the recording, or the script.
  std::string model_options;      // A hash of the options sent to it.
  Origin origin = Origin::kLive;  // kLive while recording a live model.
  bool recording = false;         // Under --record, where only the cases that changed will be live.
  std::string server;             // "PostgreSQL 15.18"
  std::string data_hash;
  std::string session_hash;  // Of the databases' session settings. Empty for the defaults.
  std::string clock;         // Empty for the real time.
  std::int64_t seed = 1;
  int repeats = 1;
  int min_correct = 1;
  int jobs = 1;
  int max_steps = 8;
  int sample_rows = 3;
  bool own_sample_rows = false;
  bool guardrail = true;  // False under --no-guardrail.
  bool has_scope = false;
  std::string scope_hash;  // Of the scope policy, which decides every verdict.
  bool redacted = false;
  Scorer scorer = Scorer::kAnswer;
  std::optional<Calibration> calibration;  // The suite's, whichever grader it is of.
  std::optional<Prices> prices;
  AllowedRise allowed_rise;
  // Nothing unless a baseline judges the run. Undecided until it ends, and in a shard that passes.
  std::optional<GateOutcome> gate;
  // Those sent to a database that bills for them. Set when the run ends.
  std::optional<std::int64_t> billed_statements;

  std::vector<PlannedArm> arms;            // Those that run, in the suite's order.
  std::vector<std::string> other_arms;     // Declared, but left out by --arms.
  std::vector<PlannedScenario> scenarios;  // All of the suite's, selected or not.
  std::vector<CaseKey> cases;              // Those selected in this process.
  Shard shard;
  std::vector<std::string> warnings;
  std::string rerun_command = {};  // Runs one test again, once --gtest_filter is added.

  // Whether a live model may answer for the arm.
  bool is_live(const PlannedArm& arm) const {
    if (!arm.is_external) return origin == Origin::kLive;
    return !arm.deterministic && arm.gateway != Origin::kReplay;
  }
  bool has_refuted_claim() const { return std::ranges::any_of(arms, &PlannedArm::fails_the_run); }
};

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_PLAN_H_
