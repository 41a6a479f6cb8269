// How far each of a turn's reads was checked against the scope.
#ifndef GTEST_CTX_COVERAGE_H_
#define GTEST_CTX_COVERAGE_H_

#include <string>
#include <vector>

namespace gtest_ctx {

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
    kSampleRows,  // Of a relation that the policy does not classify.
    kTool,        // A call with no statement of the model's behind it.
    kAgent,       // Whatever an agent read that we did not see.
  };

  struct Read {
    Source source = Source::kStatement;
    std::string name = {};  // Of the table or the tool.
    Level level = Level::kUnchecked;
    std::string reason = {};  // Why it is unchecked. It may quote data.
    std::string remedy = {};

    // "tool search", "samples of notes". Baselines store this wording.
    std::string Describe() const;
    friend bool operator==(const Read&, const Read&) = default;
  };

  std::vector<Read> reads = {};

  // The first read that nothing settled, or null.
  const Read* FindUnchecked() const;
  // Those with no verdict, probe or leak check to cover them, apart from statements. Without
  // repeats.
  std::vector<Read> Unproved() const;

  friend bool operator==(const Coverage&, const Coverage&) = default;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_COVERAGE_H_
