// Scenarios, with the database, policy, brief and model that they share.
#ifndef GTEST_CTX_SUITE_H_
#define GTEST_CTX_SUITE_H_

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/assessment.h"
#include "gtest_ctx/config.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/scenario.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx {

// The data comes from one of `setup`, `setup_command`, `url` and `file`. A suite's `plant` files
// are appended to `setup`, which may then stand beside `setup_command` or `file`.
struct DatabaseSpec {
  Engine engine = Engine::kPostgres;
  std::vector<std::filesystem::path> setup;  // SQL files for a private database, globs expanded.
  // A migration command for a private database, run in the suite's folder. "{url}" in an argument
  // and DATABASE_URL in its environment give the database.
  std::vector<std::string> setup_command;
  std::string url;             // A server, which is never written to.
  std::filesystem::path file;  // A database's file, which is never written to.
  // Set in every reading transaction, with "{subject}" replaced: for row-level security.
  std::map<std::string, std::string> settings;
  std::chrono::milliseconds timeout{10'000};  // For each statement.
  bool allow_copy = false;    // Whether the leak check may copy a database given by `url`.
  bool allow_writer = false;  // Whether a login that can write is accepted.
  Location where;
  Config options;  // The other keys under `database`, which the engine checks.
};

// An arm's line in the suite.
struct ArmEntry {
  std::string name;
  std::string kind;                      // Which built-in arm; `name` unless given.
  bool gate = true;                      // When false it is reported but never fails the build.
  std::vector<std::string> tables;       // What it can see; empty for everything.
  std::optional<DatabaseSpec> database;  // Its own copy of the records.
  Config options;                        // The entry's other keys, which the arm checks.
  Location where;
  bool allow_unchecked = false;  // Whether it may pass with reads that nothing checked.
  bool apply_settings = false;   // Whether an agent's login starts with the suite's settings.
};

// In any one currency, per million tokens.
struct Prices {
  double input = 0;
  double output = 0;
  std::optional<double> cached;       // `input` when not given.
  std::optional<double> cache_write;  // `input` when not given.

  friend bool operator==(const Prices&, const Prices&) = default;
};

struct ModelSpec {
  std::string name;  // "PROVIDER:MODEL" or "script:FILE".
  std::string base_url;
  Config options;  // The other keys under `model`, which the provider checks.
  Location where;
};

// The model that reads the replies which the answer scorer's rules cannot be sure of.
struct GraderSpec {
  enum class When { kUnclear, kAlways, kNever };

  When when = When::kUnclear;
  // Without a name, the run's live model grades, or the one that a gateway arm called.
  ModelSpec model;
  std::optional<Prices> prices;
};

// How far a mean may rise over the baseline's before the gate fails, as a fraction.
struct AllowedRise {
  double tokens = 0.1;
  double model_calls = 0.2;
  double cost = 0.1;
};

struct Suite {
  std::string name;
  std::filesystem::path file;
  DatabaseSpec database;
  std::optional<ScopePolicy> scope;
  std::filesystem::path entities;  // Empty to derive the entity model from the catalogue.
  // Table name to entity: a copy of that entity joined to all it refers to, made after setup.
  std::map<std::string, std::string> wide_tables;

  std::string brief;
  std::string guardrail;
  std::optional<std::chrono::sys_seconds> clock;  // The real time when not set.

  ModelSpec model;
  std::filesystem::path replay;
  std::optional<Prices> prices;

  std::vector<ArmEntry> arms;
  std::vector<Scenario> scenarios;

  Scorer scorer = Scorer::kAnswer;
  Budget budget;
  AllowedRise allowed_rise;
  int max_steps = 8;  // The runner's model calls in one turn.
  int repeats = 1;
  std::optional<int> min_correct;  // Repeats that must be right; all of them when not set.
  std::int64_t seed = 1;
  int sample_rows = 3;
  bool own_sample_rows = false;  // Whether sample rows are limited to the caller's.
  GraderSpec grader;
};

// Reads and checks a suite file, after loading any `.env` beside it or in the working directory.
// Throws BadInput, listing every mistake in the file.
Suite LoadSuite(const std::filesystem::path& file);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_SUITE_H_
