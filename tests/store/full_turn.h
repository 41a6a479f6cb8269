#ifndef GTEST_CTX_TESTS_STORE_FULL_TURN_H_
#define GTEST_CTX_TESTS_STORE_FULL_TURN_H_

#include <chrono>
#include <string>

#include "gtest_ctx/turn.h"

namespace gtest_ctx::test {

// A turn in which no field has its default, with `value` wherever a row's value can be.
inline Turn FullTurn(const std::string& value) {
  using std::chrono::microseconds;
  const ResultSet rows{{"owner", "note"}, {{{Value::Kind::kText, value}, {}}}};
  const std::string sql = "SELECT note FROM payments WHERE owner <> '" + value + "' -- " + value;
  return {.key = {"a", "sql", Purpose::kConfirming, 1, 1},
          .subject = value,
          .question = "How much?",
          .ending = Ending::kFailed,
          .reply = "It is " + value,
          .error = "the reply was cut after \"" + value + '"',
          .model_calls = {{.text = value,
                           .nested = true,
                           .usage = Usage{900, 100, 300, 200, 50},
                           .split = {100, 200, 300, 125, 175},
                           .latency = microseconds(1500),
                           .origin = Origin::kScript}},
          .tool_calls = {{.name = "run_sql",
                          .arguments = R"({"sql": ")" + sql + R"("})",
                          .kind = ToolKind::kRetrieval,
                          .asked_by = 1,
                          .result = value,
                          .is_error = true,
                          .rows = 7,
                          .terms = {"spend"},
                          .redacted_bytes = 12}},
          .statements = {{.sql = sql,
                          .tool_call = 0,
                          .error = "invalid input: " + value,
                          .judgement = Judgement{Verdict::kUnscoped,
                                                 "it admits '" + value + "'",
                                                 "payments",
                                                 Span{17, 8},
                                                 {"cards"}},
                          .leak = {true, "it returned '" + value + "'", rows}}},
          .latency = microseconds(2500),
          .cost = 0.0012,
          .coverage = Coverage{{{Coverage::Source::kTool, "search", Coverage::Level::kUnchecked,
                                 "it met " + value, 0}}},
          .disclosures = {{Disclosure::Channel::kSampleRows, "payments", "get_schema", rows}},
          .score = Score{Bucket::kWrongAnswer,
                         "it misses " + value,
                         {{Scorer::kAnswer, false, "it misses " + value, true},
                          {Scorer::kExecution, true},
                          {Scorer::kExactMatch, false},
                          {Scorer::kGrader, false, "it says " + value}},
                         rows,
                         Scorer::kGrader,
                         value},
          .gap = "It cannot join.",
          .grader_call = GraderCall{"openai:m", "5d1f", Usage{400, 30}, 0.0004, Origin::kReplay},
          .tool_call_as_text = true};
}

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_STORE_FULL_TURN_H_
