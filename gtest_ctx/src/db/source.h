// The data behind a suite or an arm, and the logins that read it.
#ifndef GTEST_CTX_DB_SOURCE_H_
#define GTEST_CTX_DB_SOURCE_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/database.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::db {

struct SourceOptions {
  std::optional<std::chrono::sys_seconds> clock;
  std::int64_t seed = 1;  // Setup SQL reads it as current_setting('gtest_ctx.seed').
  // Statements to run after the setup of a private database, given what the setup made.
  std::function<std::vector<std::string>(const Catalogue&)> after_setup;
};

// Table label to a condition, over the alias `kept`, on the rows that stay.
using RowFilters = std::map<std::string, std::string>;

// Owns any private server, which disappears with it or with the process. Thread-safe. What it
// returns lives as long as it does.
class Source {
 public:
  // Throws BadInput for bad setup or a login that can write, and Outage for a server that is down.
  static std::unique_ptr<Source> Open(const DatabaseSpec& spec, const SourceOptions& options);

  virtual ~Source() = default;

  // A reader that sees only `tables`; empty for all. Throws BadInput for an unknown table.
  virtual const Database& Reader(const std::vector<std::string>& tables) = 0;
  // How another process reads the same: a URL with a read-only login, or a SQLite file's path.
  virtual std::string ReaderUrl(const std::vector<std::string>& tables) = 0;

  virtual std::string version() const = 0;  // "PostgreSQL 15.18"
  // Changes when the setup, the seed or, for a database that is not private, the schema does.
  virtual std::string fingerprint() const = 0;
};

// The same for the same rows in any order, on any engine.
std::string FingerprintRows(const ResultSet& data);

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_SOURCE_H_
