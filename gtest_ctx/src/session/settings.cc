#include "session/settings.h"

#include <system_error>

namespace gtest_ctx::session {

Suite WithSettings(Suite suite, const Settings& settings) {
  if (suite.min_correct && settings.repeats) {  // The same share, rounded up.
    const std::int64_t scaled = std::int64_t{*suite.min_correct} * *settings.repeats;
    suite.min_correct = static_cast<int>((scaled + suite.repeats - 1) / suite.repeats);
  }
  suite.repeats = settings.repeats.value_or(suite.repeats);
  suite.seed = settings.seed.value_or(suite.seed);
  suite.sample_rows = settings.sample_rows.value_or(suite.sample_rows);
  if (settings.no_guardrail) suite.guardrail.clear();
  // Checked here too for the run whose arms need no model, and so never open it.
  if (std::error_code ignored;
      !settings.replay.empty() && !std::filesystem::is_directory(settings.replay, ignored)) {
    throw BadInput({settings.replay.string()}, "is not a folder, so it cannot be replayed");
  }
  if (settings.max_total_cost && !suite.prices) {
    throw BadInput({suite.file.string()}, "a cap on cost needs 'prices'; add them to the suite");
  }
  const GraderSpec& grader = suite.grader;
  if (settings.max_total_cost && !grader.prices && !grader.model.name.empty() &&
      grader.model.name != suite.model.name) {
    throw BadInput(grader.model.where, "a cap on cost needs 'prices' under 'grader' too; add them");
  }
  return suite;
}

}  // namespace gtest_ctx::session
