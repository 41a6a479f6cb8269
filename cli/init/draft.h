// Everything that `init` learns from a database, before any of it is written.
#ifndef GTEST_CTX_CLI_INIT_DRAFT_H_
#define GTEST_CTX_CLI_INIT_DRAFT_H_

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/init/keys.h"
#include "cli/init/policy.h"
#include "cli/init/seed_rows.h"
#include "cli/init/source.h"
#include "cli/init/starters.h"
#include "gtest_ctx/entity_model.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::init {

inline constexpr const char* kSeededRowsFile = "rows.sql";

struct Request {
  Sources sources;
  std::vector<std::string> subject_columns;  // None for a suite with no scope.
  std::string subject;                       // Empty to choose one from the data.
  std::vector<std::string> public_tables;
  bool seed_rows = false;  // Even if the data has subjects.
};

struct Draft {
  std::string name;  // Lower-case ASCII letters, digits and underscores.
  DatabaseSpec database;
  std::vector<SetupEntry> setup;
  bool chose_settings = false;
  std::optional<std::chrono::sys_seconds> clock;
  std::vector<std::string> setup_notes;
  std::optional<InferredPolicy> scope;
  KeyFindings keys;
  std::optional<SeededRows> seeded;
  bool ids_change = false;                  // Whether some subjects get another id on each load.
  std::vector<std::string> other_subjects;  // The busiest first.
  EntityModel entities;
  std::vector<Starter> starters;
  bool has_rows = false;   // Whether the starters are about any.
  bool is_sparse = false;  // Whether the caller has none in half of the tables.

  std::size_t tools_for_all = 0;        // What the governed arm would offer with every table.
  std::vector<std::string> arm_tables;  // What both arms are limited to; empty for no limit.
  std::vector<std::string> agent;  // The command of the team's own, which then is the only arm.
};

// Only reads the database. Throws BadInput and Outage.
Draft DraftSuite(const Request& request);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_DRAFT_H_
