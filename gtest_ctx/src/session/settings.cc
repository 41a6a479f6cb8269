#include "session/settings.h"

#include <fmt/format.h>

#include <system_error>

namespace gtest_ctx::session {

Suite WithSettings(Suite suite, const Settings& settings) {
  suite.repeats = settings.repeats.value_or(suite.repeats);
  suite.seed = settings.seed.value_or(suite.seed);
  suite.sample_rows = settings.sample_rows.value_or(suite.sample_rows);
  if (settings.no_guardrail) suite.guardrail.clear();
  if (suite.min_correct > suite.repeats) {
    throw BadInput(
        {suite.file.string()},
        fmt::format("'min_correct' is {0}, so --repeats must be at least {0}", *suite.min_correct));
  }
  // Checked here too for the run whose arms need no model, and so never open it.
  if (std::error_code ignored;
      !settings.replay.empty() && !std::filesystem::is_directory(settings.replay, ignored)) {
    throw BadInput({settings.replay.string()}, "is not a folder, so it cannot be replayed");
  }
  if (settings.max_total_cost && !suite.prices) {
    throw BadInput({suite.file.string()}, "a cap on cost needs 'prices'; add them to the suite");
  }
  return suite;
}

}  // namespace gtest_ctx::session
