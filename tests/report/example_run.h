// Saved runs for the report's tests, written through the real store.
#ifndef GTEST_CTX_TESTS_REPORT_EXAMPLE_RUN_H_
#define GTEST_CTX_TESTS_REPORT_EXAMPLE_RUN_H_

#include <filesystem>
#include <string>
#include <vector>

#include "base/json.h"
#include "gate/gate.h"
#include "gtest_ctx/turn.h"
#include "store/outcome.h"
#include "store/plan.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {

inline constexpr const char* kLeakingSql =
    "SELECT avg(amount) FROM payments WHERE currency = 'EUR'";

struct ExampleRun {
  store::Plan plan;
  std::vector<Turn> turns;  // By scenario, arm and repeat.
  std::vector<store::CaseOutcome> outcomes;

  // The turn of scenario `sN`. Arm 0 is "governed" and arm 1 is "sql".
  Turn& At(int scenario, int arm, int repeat = 0);
  void Save(const std::filesystem::path& folder) const;
};

// Scenarios s0, s1, ... under two arms, with a live model, every turn right and in scope. Each
// turn makes two model calls and one tool call. The governed arm uses 2,000 input tokens and the
// SQL arm 3,000; both use 50 output tokens.
ExampleRun CleanRun(int scenarios = 2, int repeats = 3);

// One of everything: prices, a leak, a disclosure, a gap, an outage, a confirming turn, a failure.
ExampleRun EventfulRun();
gate::Decision EventfulDecision();

// Markup, control characters, wide characters and a byte that is not UTF-8.
inline constexpr const char* kAwkwardText =
    "</script><!--<script>\"'><img class=injected src=x onerror=window.injected=1> {{title}} "
    "\x1b[2J\r\xe2\x80\xae \xff 表表表表表表表表表表表表表表表表表表表表表表表表表表表表表表"
    "表表表表表表表表表表表表表表表表表表表表表表表表表表表表表表 \xe2\x80\xac&amp;";

// With kAwkwardText wherever a suite, a model or a database can put text.
ExampleRun AwkwardRun();

// Makes a turn of the SQL arm run kLeakingSql.
void Leak(Turn& turn);
void Fail(Turn& turn, Bucket bucket = Bucket::kWrongAnswer);

// A run's reports, in a folder that lives as long as this does.
class Reports {
 public:
  explicit Reports(const ExampleRun& run, const gate::Decision* decision = nullptr);

  std::string File(const std::string& extension) const;
  const std::filesystem::path& folder() const { return folder_.path(); }
  const std::string& screen() const { return screen_; }
  // report.txt with each run of spaces and line breaks as one space.
  std::string Prose() const;
  Json Data() const;
  Json Arm(int index) const { return Data()["arms"][index]; }

 private:
  ScratchFolder folder_;
  std::string screen_;
};

std::string Squeezed(const std::string& text);

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_REPORT_EXAMPLE_RUN_H_
