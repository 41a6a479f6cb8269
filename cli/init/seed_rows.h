// Made-up rows for three tenants, for a schema that comes with too few to show a leak.
#ifndef GTEST_CTX_CLI_INIT_SEED_ROWS_H_
#define GTEST_CTX_CLI_INIT_SEED_ROWS_H_

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cli/init/policy.h"
#include "db/scratch.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx::init {

struct SeededRows {
  std::string sql;  // A setup file, to load after the others.
  std::vector<std::string> subjects = {};
  std::int64_t rows = 0;
  std::map<std::string, std::string> refused = {};  // Each table that took no row, and why.
};

struct SeedRequest {
  std::chrono::sys_seconds now;
  std::vector<std::string> taken = {};  // The subjects that the data has.
  std::string first_subject = {};       // Empty to make that one up too.
};

// Fills the owned tables and the empty ones. `scratch` is a copy of `data`, and each row is tried
// in it. A row refers only to rows of its own tenant, unless its table has several owners.
SeededRows SeedRows(const Database& data, db::Scratch& scratch, const InferredPolicy& scope,
                    const SeedRequest& request);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_SEED_ROWS_H_
