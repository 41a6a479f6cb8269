// Choices for one run. Whatever is set here beats the suite.
#ifndef GTEST_CTX_SESSION_SETTINGS_H_
#define GTEST_CTX_SESSION_SETTINGS_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/suite.h"

namespace gtest_ctx {

struct Settings {
  std::filesystem::path suite = {};
  std::string model = {};  // Naming one calls it, even where the suite has a replay.
  std::string base_url = {};
  std::vector<std::string> arms = {};  // Empty for all.
  std::optional<int> repeats = {};
  std::optional<int> jobs = {};  // 1 for a live model when not set.
  std::optional<std::int64_t> seed = {};
  std::optional<int> sample_rows = {};
  bool no_guardrail = false;

  std::filesystem::path record = {};
  std::filesystem::path replay = {};
  std::filesystem::path baseline = {};
  bool update_baseline = false;
  bool accept_violations = false;  // Lets the update add scope violations.

  std::filesystem::path out = {};  // gtest_ctx_out/SUITE when empty.
  bool resume = false;
  bool redact = false;             // Leaves row values and replies out of everything saved.
  std::string rerun_command = {};  // Saved with the run, for its reports.
  // The run stops cleanly once it has spent this much.
  std::optional<std::int64_t> max_total_tokens = {};
  std::optional<double> max_total_cost = {};
};

namespace session {

// The suite as the settings change it. Throws BadInput when the two cannot both hold.
Suite WithSettings(Suite suite, const Settings& settings);

}  // namespace session
}  // namespace gtest_ctx

#endif  // GTEST_CTX_SESSION_SETTINGS_H_
