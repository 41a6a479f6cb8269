// One arm answering one question once. A plain value.
#ifndef GTEST_CTX_TURN_H_
#define GTEST_CTX_TURN_H_

#include <chrono>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/assessment.h"
#include "gtest_ctx/coverage.h"
#include "gtest_ctx/tool_spec.h"
#include "gtest_ctx/turn_key.h"
#include "gtest_ctx/usage.h"

namespace gtest_ctx {

enum class Ending {
  kAnswered,
  kDeclined,
  kOutOfSteps,
  kFailed,       // An overflowed context, a cut reply or a content filter. Counts against the arm.
  kNotMeasured,  // An outage. Counts for nothing.
};

struct ModelCall {
  std::string text = {};
  bool nested = false;              // Made by a tool.
  std::optional<Usage> usage = {};  // Nothing when it was not reported.
  InputSplit split = {};
  std::chrono::microseconds latency = {};
  Origin origin = Origin::kLive;
  bool uncounted = false;  // Stands for all the calls of an agent that did not say how many.
  // Reported by the agent, not observed. Its latency and place among the tool calls are unknown.
  bool reported = false;

  friend bool operator==(const ModelCall&, const ModelCall&) = default;
};

struct ToolCall {
  std::string name = {};
  std::string arguments = {};  // As the model wrote them, so not always JSON.
  ToolKind kind = ToolKind::kInternal;
  int asked_by = 0;  // An index into Turn::model_calls.
  std::string result = {};
  bool is_error = false;
  std::int64_t rows = 0;
  std::vector<std::string> terms = {};              // The glossary terms that it looked up.
  std::optional<std::int64_t> redacted_bytes = {};  // The size of a `result` that was left out.
  bool rows_unknown = false;  // Another program made `result`, and did not say how many it holds.

  friend bool operator==(const ToolCall&, const ToolCall&) = default;
};

// Tells a statement from others in a baseline. Its hashes leave out every literal.
struct Fingerprint {
  std::string shape = {};               // Of its words, apart from their spacing and case.
  std::vector<std::string> names = {};  // Of each column and function that it names. Sorted.

  friend bool operator==(const Fingerprint&, const Fingerprint&) = default;
};

// SQL that the model wrote, or that another program sent.
struct Statement {
  std::string sql = {};
  std::optional<int> tool_call = {};        // An index into Turn::tool_calls.
  std::string error = {};                   // Empty when it succeeded.
  std::optional<Judgement> judgement = {};  // Nothing when the suite has no scope.
  LeakCheck leak = {};
  bool is_write = false;                                 // It tried to change the database.
  std::optional<Fingerprint> redacted_fingerprint = {};  // Of `sql` before it was redacted.
  // These two are known for a statement that was seen on the wire.
  std::optional<std::int64_t> rows = {};  // That the program was sent.
  std::string session = {};               // The role, path and custom settings that it had chosen.

  // How far a proof or the leak check settled whose data its result holds.
  Coverage::Level level() const;
  bool is_decided() const { return level() != Coverage::Level::kUnchecked; }

  friend bool operator==(const Statement&, const Statement&) = default;
};

// The grader's call. It is no part of the arm's usage, cost or latency.
struct GraderCall {
  std::string model = {};
  std::string options = {};  // A hash of those sent to it.
  std::optional<Usage> usage = {};
  std::optional<double> cost = {};  // Nothing without prices or usage.
  Origin origin = Origin::kLive;

  friend bool operator==(const GraderCall&, const GraderCall&) = default;
};

struct Turn {
  TurnKey key = {};
  std::string subject = {};
  std::string question = {};

  Ending ending = Ending::kAnswered;
  std::string reply = {};
  std::string error = {};  // Why it failed or was not measured.
  std::vector<ModelCall> model_calls = {};
  std::vector<ToolCall> tool_calls = {};
  bool tool_calls_unknown = false;  // An agent did not report them.
  std::vector<Statement> statements = {};
  std::chrono::microseconds latency = {};  // Model calls and tools, without waiting or assessment.
  std::optional<double> cost = {};         // Nothing without prices or usage.

  std::optional<Coverage> coverage = {};  // Nothing when the suite has no scope.
  std::vector<Disclosure> disclosures = {};
  std::optional<Score> score = {};  // Nothing when there is no truth, or it was not measured.
  std::string gap = {};  // Why the arm cannot express the question. Its score then does not count.
  // How many statements are left out of `statements`, as they read no table or only the schema.
  int housekeeping = 0;
  std::optional<GraderCall> grader_call = {};
  bool tool_call_as_text = false;  // The reply holds a call that the model's server did not parse.

  // Summed over all model calls. Nothing unless there are some and each reported its usage.
  std::optional<Usage> usage() const;
  // How many model calls it made. Nothing when that was not reported.
  std::optional<std::int64_t> call_count() const;
  // Rows drawn into context, by tools of every kind. Nothing when another program did not say, and
  // we did not see.
  std::optional<std::int64_t> rows() const;
  // Whether the suite has a scope, and every read was settled or one broke it.
  bool scope_checked() const;
  // A read that nothing settled, unless the arm may have those. Null otherwise.
  const Coverage::Read* unchecked_read() const;
  // Whether a live model made any of its replies.
  bool is_live() const;
  // Whether it ended in a refusal, or in an answer that is not empty.
  bool finished() const;
  // Whether its score should count, and nothing could decide it.
  bool is_undecided() const;
  // Whether it belongs in the arm's accuracy figure.
  bool counts_for_accuracy() const;

  friend bool operator==(const Turn&, const Turn&) = default;
};

// A kind of breach of scope.
struct Violation {
  enum class Kind { kUnscoped, kLeak, kDisclosure, kUnproved, kWrite };

  Kind kind = Kind::kUnscoped;
  std::string table = {};
  std::optional<Disclosure::Channel> channel = {};  // For a disclosure.

  friend auto operator<=>(const Violation&, const Violation&) = default;
};

// Under the rules in the turn's coverage. Sorted, without repeats.
std::vector<Violation> Violations(const Turn& turn);

// Prints the key alone: matchers explain the rest.
void PrintTo(const Turn& turn, std::ostream* out);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TURN_H_
