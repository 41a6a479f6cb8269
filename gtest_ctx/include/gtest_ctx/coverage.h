// How far each of a turn's reads was checked against the scope.
#ifndef GTEST_CTX_COVERAGE_H_
#define GTEST_CTX_COVERAGE_H_

#include <optional>
#include <string>
#include <vector>

namespace gtest_ctx {

// What fails a case, besides a leak or a disclosure.
enum class Requirement {
  kCheck,   // An unscoped statement.
  kProof,   // That, and any read without a proof.
  kNoLeak,  // Nothing: an unscoped statement that did not leak is only a warning.
};

struct Coverage {
  // From the strongest.
  enum class Level {
    kProved,    // By the judge or, for an arm that binds the subject, by the probe.
    kExecuted,  // It was run again over the caller's rows alone.
    kSearched,  // What it showed was searched for other subjects' values.
    kUnchecked,
  };
  enum class Source {
    kStatement,
    kSampleRows,         // Of a relation that the policy does not classify.
    kTool,               // A call with no statement of the model's behind it.
    kAgent,              // Whatever an agent read that we neither saw nor were told.
    kSilence,            // The same, but settled if it is seen to use the database in another turn.
    kReportedStatement,  // An agent's own claim, in a turn where we saw none.
    kShownValues,        // Of a table that the policy omits, however they were read.
  };

  struct Read {
    Source source = Source::kStatement;
    std::string name = {};  // Of the table or the tool.
    Level level = Level::kUnchecked;
    std::string reason = {};            // Why it is unchecked, and the remedy. It may quote data.
    std::optional<int> statement = {};  // An index into Turn::statements.

    // "tool search", "samples of notes". Baselines store this wording.
    std::string Describe() const;
    friend bool operator==(const Read&, const Read&) = default;
  };

  std::vector<Read> reads = {};
  bool agent_used_database = false;  // As we saw or, where we cannot see, as it reported.

  // The suite's rules, which the checks follow.
  Requirement require = Requirement::kCheck;
  bool forbid_writes = false;
  bool allow_unchecked = false;

  // The first read that nothing settled, or null.
  const Read* FindUnchecked() const;
  // The reads that no verdict on a statement that we saw, and no probe, covers. Without repeats.
  std::vector<Read> Unproved() const;

  friend bool operator==(const Coverage&, const Coverage&) = default;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_COVERAGE_H_
