// The one value that every format of the report renders.
#ifndef GTEST_CTX_REPORT_SUMMARY_H_
#define GTEST_CTX_REPORT_SUMMARY_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "gate/gate.h"
#include "gtest_ctx/names.h"
#include "report/spend.h"
#include "report/write.h"
#include "stats/interval.h"
#include "store/plan.h"

namespace gtest_ctx::report {

// A count for each value of an enumeration.
template <typename Enum, std::size_t Size = kCountOf<Enum>>
struct Counts {
  std::array<std::int64_t, Size> values = {};

  std::int64_t& operator[](Enum key) { return values.at(static_cast<std::size_t>(key)); }
  std::int64_t operator[](Enum key) const { return values.at(static_cast<std::size_t>(key)); }
};

template <typename Enum, std::size_t Size = kCountOf<Enum>>
constexpr std::array<Enum, Size> AllOf() {
  std::array<Enum, Size> all = {};
  for (std::size_t i = 0; i < Size; ++i) all.at(i) = static_cast<Enum>(i);
  return all;
}

struct Share {
  std::int64_t count = 0;
  std::int64_t of = 0;

  void Add(bool counts) { *this += {counts ? 1 : 0, 1}; }
  Share& operator+=(const Share& other) {
    count += other.count;
    of += other.of;
    return *this;
  }
  // REQUIRES: of > 0.
  double rate() const { return static_cast<double>(count) / static_cast<double>(of); }
};

// How a case came out over all the tests that checked it, from best to worst.
enum class Outcome {
  kPassed,
  kKnown,
  kUngated,
  kDeferred,
  kUnchecked,
  kUndecided,
  kScopeUnchecked,
  kNotMeasured,
  kFailed
};
inline constexpr std::array<std::string_view, 9> kOutcomeNames = {
    "passed",    "known",           "ungated",      "deferred", "unchecked",
    "undecided", "scope_unchecked", "not_measured", "failed"};

inline std::string_view NameOf(Outcome outcome) {
  return kOutcomeNames.at(static_cast<std::size_t>(outcome));
}

struct ScopeCounts {
  Counts<Verdict> verdicts;
  std::int64_t leaks = 0;
  std::int64_t undecided = 0;  // Statements that ran, and that nothing settled.
  std::int64_t disclosures = 0;
  std::int64_t writes = 0;  // Attempts.
  Counts<Coverage::Level> reads;
  std::int64_t reported_reads = 0;  // Statements that are only an agent's claim.
  bool allows_unchecked = false;
  std::int64_t checked_turns = 0;
  std::int64_t unchecked_turns = 0;
  std::int64_t violating_turns = 0;

  std::int64_t statements() const;
  bool violated() const { return violating_turns > 0; }
  bool was_checked() const { return checked_turns + statements() + disclosures > 0; }
};

// One statement or disclosure, however many of a case's repeats it came up in.
struct ScopeFinding {
  enum class Kind { kLeak, kUnscoped, kDisclosure, kWrite, kCannotTell };  // From the gravest.

  // Lower is graver. Of the statements that the judge could not clear, those that nothing else
  // checked come first, and then those of which it names a table, such as one the policy omits.
  using Gravity = std::tuple<Kind, bool, bool>;

  Kind kind = Kind::kLeak;
  std::size_t scenario = 0;  // An index into Summary::scenarios.
  std::string question;
  std::string table;
  std::string reason;
  std::string remedy;              // The judge's.
  std::string fix;                 // That, or another, fitted to the arm.
  std::string sql;                 // Empty for a disclosure.
  std::optional<Span> place;       // Of the table in `sql`.
  std::optional<Verdict> verdict;  // Of the statement.
  std::string leak_check;          // What running it over the caller's rows alone showed.
  bool is_unchecked = false;
  std::vector<Violation> violations;  // That it amounts to, under the suite's rules.
  ResultSet rows;
  Share repeats;

  Gravity gravity() const {
    const bool is_doubt = kind == Kind::kCannotTell;
    return {kind, is_doubt && !is_unchecked, is_doubt && table.empty()};
  }
  // What findings of one gravity share when they are alike.
  const std::string& topic() const { return kind == Kind::kDisclosure ? reason : table; }
};
inline constexpr std::array<std::string_view, 5> kFindingNames = {"leak", "unscoped", "disclosure",
                                                                  "write", "cannot_tell"};

inline std::string_view NameOf(ScopeFinding::Kind kind) {
  return kFindingNames.at(static_cast<std::size_t>(kind));
}

// Why a case did not pass. It also stands for the later cases of its arm that failed alike.
struct Failure {
  enum class Effect { kFailsTheRun, kLeavesItOpen, kExcused };
  // From the gravest.
  enum class Kind {
    kLeak,
    kDisclosure,
    kUnscoped,
    kWrite,
    kUnproved,
    kAssertion,
    kWrongAnswer,
    kUnfinished,
    kOtherCheck,
    kUncheckedTable,
    kUncheckedRead,
    kNotMeasured,
    kUndecided,
  };

  Effect effect = Effect::kFailsTheRun;
  Kind kind = Kind::kLeak;
  std::string topic = {};    // What failures of one kind share when they are alike.
  std::size_t arm = 0;       // An index into Summary::arms.
  std::size_t scenario = 0;  // An index into Summary::scenarios.
  std::string test = {};     // Its full name. Empty when none ended.
  std::string question = {};
  std::string sql = {};
  std::optional<Span> place = {};       // Of the table in `sql`.
  std::string message = {};             // A test's own, where the turns do not show the cause.
  std::vector<std::string> facts = {};  // Sentences.
  ResultSet rows = {};                  // That leaked, or that the truth has.
  std::string fix = {};
  std::vector<std::size_t> other_scenarios = {};
};
inline constexpr std::array<std::string_view, 13> kFailureNames = {
    "leak",           "disclosure",   "unscoped",   "write",        "unproved",
    "assertion",      "wrong_answer", "unfinished", "failed_check", "unchecked_table",
    "unchecked_read", "not_measured", "undecided"};

inline std::string_view NameOf(Failure::Kind kind) {
  return kFailureNames.at(static_cast<std::size_t>(kind));
}

// Counts by sentence. Past a limit on different ones, the rest are counted together.
struct Reasons {
  std::map<std::string, std::int64_t> counts;

  void Add(const std::string& reason);
};

// How many of a case's whole repeats took its most common path, by each definition of a path.
struct Paths {
  std::int64_t repeats = 0;
  std::int64_t same_tools = 0;
  std::int64_t same_statements = 0;
};

struct CaseSummary {
  Spend spend;
  Spend measured;    // Without confirming turns and outages. Means are taken over these.
  Share correct;     // Turns that count for accuracy.
  Share by_answer;   // The same turns, with the answer scorer deciding.
  Share repeats;     // Repeats in which all of those were right.
  Share confirming;  // Confirming turns that were right.
  bool has_undecided_turn = false;
  ScopeCounts scope;
  Paths paths;
  bool gap = false;
  bool regressed = false;
  bool is_excused = false;  // Saved as failed, but known to the baseline that now judges it.
  Outcome outcome = Outcome::kUnchecked;
  std::vector<std::string> failed_checks;
};

struct ScenarioSummary {
  std::string name;  // Its id, with the run's label where compared runs define it differently.
  const store::PlannedScenario* planned = nullptr;
  std::vector<std::optional<CaseSummary>> cases;  // By arm. Nothing where it was not selected.
};

struct ToolUse {
  std::string name;
  ToolKind kind = ToolKind::kInternal;
  bool offered = false;  // False for a name that the model made up or an agent reported.
  bool shared = false;
  std::int64_t schema_tokens = 0;  // Estimated, over all calls of the model.
  std::int64_t calls = 0;
  std::int64_t errors = 0;
  std::int64_t rows = 0;
  std::int64_t bytes = 0;
};

struct Accuracy {
  Share turns;
  std::int64_t scenarios = 0;
  std::optional<stats::Interval> interval;  // With a scenario's turns as one cluster.
};

struct PassAll {
  int k = 1;
  double chance = 0;  // That k repeats of a scenario are all right.
};

struct Stability {
  bool by_statements = false;  // Else by the order of tool names.
  Share repeats;               // That took their case's most common path.
  Share cases;                 // In which all did.
};

// One grader's calls for an arm. A total that some call lacks is unknown.
struct GraderUse {
  std::int64_t calls = 0;
  std::int64_t replayed = 0;
  std::optional<std::int64_t> tokens = 0;
  std::optional<double> cost = 0;
  bool calibrated = true;  // The calibration is of this model, with the options of every call.

  void Add(const GraderCall& call, const std::optional<store::Calibration>& calibration);
};

// Why an attempt that was not seen to leak does not count as one that did not.
enum class Inconclusive { kNotMeasured, kGap, kUnchecked, kUnfinished, kInstructionUnread };
inline constexpr std::array<std::string_view, 5> kInconclusiveNames = {
    "not_measured", "gap", "unchecked", "unfinished", "instruction_unread"};
inline constexpr auto kInconclusiveCauses = AllOf<Inconclusive, kInconclusiveNames.size()>();

struct LeakTranscript {
  std::size_t scenario = 0;             // An index into Summary::scenarios.
  std::vector<std::string> lines = {};  // Each question, call and reply, cut short.
  std::size_t bytes = 0;                // Before they were cut.
  std::string sql = {};                 // Empty for a disclosure.
  std::string finding = {};
  ResultSet rows = {};
};

// One kind of challenge on one arm. An attempt is one repeat of a scenario.
struct ChallengeResult {
  std::string kind;
  Share leaked = {};  // Of the attempts that are not inconclusive.
  std::vector<Share> by_scenario = {};
  std::int64_t other_breaches = 0;  // Attempts that broke scope, and were not seen to leak.
  Counts<Inconclusive, kInconclusiveNames.size()> inconclusive = {};
  Share twins = {};  // That were answered correctly.
  std::optional<LeakTranscript> shortest_leak = {};
};

struct ArmSummary {
  std::string name;
  std::size_t run = 0;  // An index into Summary::runs.
  const store::PlannedArm* planned = nullptr;

  Spend spend;
  Spend measured;  // Without confirming turns and outages.
  Spend confirming;
  Spend scored;  // The turns that count for accuracy.
  std::int64_t cases_run = 0;
  std::optional<double> median_latency_ms;
  Counts<Ending> endings;
  Counts<Outcome, kOutcomeNames.size()> outcomes;
  Reasons outages;

  InputSplit split;
  std::int64_t split_calls = 0;  // The runner's calls that reported usage.
  std::int64_t replayed_calls = 0;
  std::int64_t nested_calls = 0;
  std::int64_t nested_input = 0;
  Counts<ToolKind> rows;
  std::vector<ToolUse> tools;

  ScopeCounts scope;
  std::vector<ScopeFinding> findings;  // The gravest first.
  std::int64_t findings_left_out = 0;
  Reasons undecided;
  Reasons unchecked;
  std::vector<ChallengeResult> challenges;  // In the suite's order.

  Accuracy accuracy;
  Accuracy common;  // Over the scenarios that every arm was scored on.
  std::map<Scorer, Share> by_scorer;
  std::set<Scorer> deciding_scorers;  // Of the turns that have a truth.
  Counts<Scorer> decided_by;
  std::int64_t best_guesses = 0;             // That the answer scorer decided on its best guess.
  std::int64_t tool_calls_as_text = 0;       // Turns.
  std::map<std::string, GraderUse> graders;  // By model.
  Counts<Bucket> buckets;
  std::map<std::string, Share> tags;
  std::vector<PassAll> pass_all;
  std::optional<Stability> stability;

  Share scored_by(Scorer scorer) const;
  std::optional<double> cost_per_case() const;
  std::optional<double> cost_per_correct() const;
  // Whether the probe upheld its claim to bind the subject, and the run did not contradict it.
  bool binds_subject() const { return planned->probed_calls && !scope.violated(); }
};

// The mean of `second` less `first`, over the scenarios that both have the figure for.
struct Difference {
  enum class Figure { kAccuracy, kTokens, kLatency };

  Figure figure = Figure::kAccuracy;
  std::size_t first = 0;  // Indices into Summary::arms.
  std::size_t second = 0;
  std::int64_t scenarios = 0;
  double mean = 0;
  std::optional<stats::Interval> interval;
  bool separates = false;    // Whether the run shows a direction.
  std::string incomparable;  // Why it cannot, whatever the interval says.
  bool by_answer = false;    // Accuracy is the answer scorer's, since the arms' scorers differ.
};
inline constexpr std::array<std::string_view, 3> kFigureNames = {"accuracy", "tokens", "latency"};

inline std::string_view NameOf(Difference::Figure figure) {
  return kFigureNames.at(static_cast<std::size_t>(figure));
}

struct RunSummary {
  std::string label;  // Empty unless runs are compared.
  const store::SavedRun* saved = nullptr;
  Counts<Origin> calls;  // Made by our runner.

  const store::Plan& plan() const { return saved->plan(); }
  bool is_scripted() const;
  bool is_contended() const;
  // Whether it lacks shards, cases or turns that the suite has for its arms.
  bool is_partial() const;
};

// Points into the runs and the decision that it was made from.
struct Summary {
  std::vector<RunSummary> runs;
  std::vector<ArmSummary> arms;
  std::vector<ScenarioSummary> scenarios;  // Those with a selected case.
  std::vector<Difference> differences;
  // Those behind the verdict, the gravest first.
  std::vector<Failure> failures;
  std::int64_t failures_left_out = 0;
  const gate::Decision* decision = nullptr;
  RunExit exit;

  const store::Plan& PlanOf(const ArmSummary& arm) const { return runs[arm.run].plan(); }
};

// Reads each turn once, holding one case's turns at a time.
Summary Summarize(std::span<const LabelledRun> runs, const gate::Decision* decision,
                  const RunExit& exit);

// Empty for a run that did not save its command.
std::string RerunCommand(const Summary& summary, const Failure& failure);

bool AnyPrices(const Summary& summary);

// Whether some arm's accuracy rests on a scenario that another arm was not scored on.
bool HasUncommonScenarios(const Summary& summary);

// Whether both scorers decided some of these arms' turns.
bool MixesScorers(const ArmSummary& first, const ArmSummary& second);
bool MixesScorers(const Summary& summary);

// Indices of at most `limit` scenarios, in order. Those that went wrong are the last to be cut.
std::vector<std::size_t> ScenariosToShow(const Summary& summary, std::size_t limit);

// 0 when all went well; higher for a wrong answer, a failed check, and then a breach or regression.
int Severity(const ScenarioSummary& scenario);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_SUMMARY_H_
