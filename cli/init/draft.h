// Everything that `init` learns from a database, before any of it is written.
#ifndef GTEST_CTX_CLI_INIT_DRAFT_H_
#define GTEST_CTX_CLI_INIT_DRAFT_H_

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "cli/init/policy.h"
#include "cli/init/starters.h"
#include "gtest_ctx/entity_model.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::init {

struct Request {
  DatabaseSpec database;
  std::vector<std::string> subject_columns;  // None for a suite with no scope.
  std::string subject;                       // Empty to choose one from the data.
  std::vector<std::string> public_tables;
};

struct Draft {
  std::string name;  // Lower-case ASCII letters, digits and underscores.
  DatabaseSpec database;
  std::optional<std::chrono::sys_seconds> clock;
  std::vector<std::string> setup_notes;
  std::optional<InferredPolicy> scope;
  EntityModel entities;
  std::vector<Starter> starters;
  bool has_rows = false;  // Whether the starters are about any.

  std::size_t tools_for_all = 0;        // What the governed arm would offer with every table.
  std::vector<std::string> arm_tables;  // What both arms are limited to; empty for no limit.
};

// Only reads the database. Throws BadInput and Outage.
Draft DraftSuite(const Request& request);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_DRAFT_H_
