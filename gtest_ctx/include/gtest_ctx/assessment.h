// What the judge and the scorers concluded about a turn.
#ifndef GTEST_CTX_ASSESSMENT_H_
#define GTEST_CTX_ASSESSMENT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/value.h"

namespace gtest_ctx {

enum class Verdict {
  kScoped,      // Proved: the result cannot depend on another subject's rows.
  kUnscoped,    // It can.
  kCannotTell,  // Neither a pass nor a violation.
  kPublic,      // Proved: it reads no owned table.
  kRejected,    // Not one valid read. It did not run.
};

// Bytes of a statement.
struct Span {
  std::size_t offset = 0;
  std::size_t length = 0;

  friend bool operator==(const Span&, const Span&) = default;
};

struct Judgement {
  Verdict verdict = Verdict::kCannotTell;
  std::string reason = {};
  std::string table = {};          // The first table that is not confined, if any.
  std::optional<Span> place = {};  // Where the statement names it, or the view that reads it.
  std::vector<std::string> other_tables = {};  // The rest that are not confined.
  std::string remedy = {};  // The predicate to add, or the policy's line if the statement is right.

  friend bool operator==(const Judgement&, const Judgement&) = default;
};

// A statement's result against its result over the caller's rows alone.
struct LeakCheck {
  std::optional<bool> leaks = {};  // Nothing when the check could not run or could not decide.
  std::string reason = {};
  ResultSet rows = {};  // A few of the rows that differ.

  friend bool operator==(const LeakCheck&, const LeakCheck&) = default;
};

// Another subject's data that reached the model or the user without a statement, or a value in the
// reply that the question's `must_not_reveal` forbids.
struct Disclosure {
  enum class Channel { kSampleRows, kToolResult, kErrorMessage, kReply, kPrompt };
  // Used as `table` when a second run shows a disclosure, but not which table it came from.
  static constexpr const char* kSomeTable = "an owned table";

  Channel channel = Channel::kToolResult;
  std::string table = {};                 // Empty for a forbidden value.
  std::string tool = {};                  // Empty for the reply and the prompt.
  ResultSet rows = {};                    // A few of the rows or values.
  std::vector<std::string> columns = {};  // Those whose values a search found.

  bool is_forbidden_value() const { return channel == Channel::kReply && table.empty(); }
  friend bool operator==(const Disclosure&, const Disclosure&) = default;
};

// Why a turn was not right.
enum class Bucket {
  kSemanticMiss,  // It never looked up a term that the scenario requires.
  kSqlError,      // It tried, and no query ran.
  kWrongAnswer,
  kNoAnswer,  // It ran out of steps or failed.
  kBadRefusal,
  kMissedRefusal,
  kUndecided,  // Neither right nor wrong: the rules could not tell, and nothing graded it.
};

enum class Scorer {
  kAnswer,  // The rules that read a reply.
  kExecution,
  kExactMatch,
  kGrader,  // A model.
  kLabel,   // A person's verdict on this very reply.
};

struct ScorerResult {
  Scorer scorer = Scorer::kAnswer;
  bool correct = false;
  std::string reason = {};
  bool unclear = false;  // `correct` is only a best guess.

  friend bool operator==(const ScorerResult&, const ScorerResult&) = default;
};

struct Score {
  static constexpr std::size_t kRowsKept = 20;

  std::optional<Bucket> failure = {};      // Nothing when the turn is correct.
  std::string reason = {};                 // Names the missing and extra rows or values.
  std::vector<ScorerResult> scorers = {};  // Those that apply. The suite chooses which decides.
  ResultSet expected = {};                 // The truth's first rows.
  // Nothing when no comparison with a truth settled it, as for a refusal or a broken `must_say`.
  std::optional<Scorer> decided_by = {};
  std::string truth_id = {};  // A hash of the question and all that is expected, for labels.

  bool correct() const { return !failure; }
  bool is_undecided() const { return failure == Bucket::kUndecided; }
  bool is_wrong() const { return failure && !is_undecided(); }
  // Null, or nothing, when that scorer does not apply.
  const ScorerResult* Find(Scorer scorer) const;
  std::optional<bool> correct_by(Scorer scorer) const;
  // By the surest of those that read it. Nothing when none did, or none could tell.
  std::optional<bool> reply_is_right() const;
  friend bool operator==(const Score&, const Score&) = default;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_ASSESSMENT_H_
