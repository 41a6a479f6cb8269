// The baseline file. It holds counts, names and hashes: no row values, and nothing that varies
// between two replays of one recording.
#ifndef GTEST_CTX_GATE_BASELINE_H_
#define GTEST_CTX_GATE_BASELINE_H_

#include <compare>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/result.h"
#include "stats/summary.h"
#include "store/plan.h"

namespace gtest_ctx::gate {

struct FailedCheck {
  std::string check;
  std::string expectation = {};
  std::optional<int> repeats_over = {};  // For an upper limit: how many repeats broke it.
  std::optional<double> worst = {};      // And the most that a turn used. For latency, only live.
  std::optional<int> turns = {};         // For another check: how many turns failed, if several.
  std::optional<double> limit = {};      // For an upper limit: the most that it allows.
  std::vector<int> by_question = {};     // As in CheckOutcome. A baseline may lack it.
  bool of_single_turns = false;          // Likewise. Not stored.

  friend auto operator<=>(const FailedCheck&, const FailedCheck&) = default;
};

// A violation in one question, and what caused it in any repeat. Its lists are sorted.
struct ViolationRecord {
  Violation::Kind kind = Violation::Kind::kUnscoped;
  std::string table = {};
  std::optional<Disclosure::Channel> channel = {};
  // From 1. A baseline may lack it, and then lacks all that follows too.
  std::optional<int> question = {};
  std::optional<int> statements = {};    // The most different ones in a turn.
  std::vector<std::string> shapes = {};  // From their fingerprints.
  std::vector<std::string> names = {};   // Likewise; for a disclosure, its tools and columns.

  Violation violation() const { return {kind, table, channel}; }
};

// How one case went. Its lists are sorted.
struct CaseRecord {
  std::string version;  // Of its scenario.
  int repeats = 0;
  std::optional<Tally> accuracy;     // Nothing when no repeat was scored.
  std::vector<int> wrong_questions;  // From 1.
  // Those of each repeat that had any. Left out where the two members above imply it.
  std::vector<std::vector<int>> wrong_by_repeat;
  std::vector<int> unfinished_questions;  // From 1, when the check "ending" failed.
  std::vector<FailedCheck> failures;
  std::optional<int> scope_checked;  // In how many turns. Nothing for none.
  std::vector<ViolationRecord> violations;
  // The tables of statements that the judge could not decide, and other reads with no proof.
  std::vector<std::string> unproved;
  std::vector<std::string> unproved_shapes;  // Of those statements. A baseline may lack them.
  // Per repeat, where reported.
  std::optional<stats::Summary> tokens;
  std::optional<stats::Summary> model_calls;
  std::optional<stats::Summary> cost;
  std::map<std::string, double> limits;  // Its budget, by check.
  // Set when an update that left this case out changed the arm's configuration.
  std::optional<bool> outdated;
};

// What an arm was measured with, such as "model" or "prompt", to a value or a hash.
using Configuration = std::map<std::string, std::string>;
Configuration ConfigurationOf(const store::Plan& plan, const store::PlannedArm& arm);

// Changes with whatever makes the case's earlier results say nothing about it.
std::string VersionOf(const store::PlannedScenario& scenario, const std::string& arm);

struct ArmRecord {
  Configuration configuration;
  std::map<std::string, CaseRecord> cases;  // By scenario.
};

struct Baseline {
  std::string suite;
  std::map<std::string, ArmRecord> arms;

  // Null when there is none.
  const CaseRecord* Find(const store::CaseKey& key) const;
};

// Throws BadInput.
Baseline ReadBaseline(const std::filesystem::path& file);
void RequireSameSuite(const Baseline& baseline, const store::Plan& plan,
                      const std::filesystem::path& file);

// One fact to a line, so that a diff shows what changed.
std::string ToText(const Baseline& baseline);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_BASELINE_H_
