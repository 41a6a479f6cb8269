// The data behind a suite or an arm, and the logins that read it.
#ifndef GTEST_CTX_DB_SOURCE_H_
#define GTEST_CTX_DB_SOURCE_H_

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "db/copy.h"
#include "db/scratch.h"
#include "db/streaming_reader.h"
#include "db/watched_login.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::db {

using Clock = std::optional<std::chrono::sys_seconds>;  // The real time when not set.

struct SourceOptions {
  Clock clock = {};
  std::int64_t seed = 1;  // Setup SQL reads it as current_setting('gtest_ctx.seed').
  // Statements to run after the setup of a private database, given what the setup made.
  std::function<std::vector<std::string>(const Catalogue&)> after_setup = {};
  // The remedy to offer when the login in a URL can write.
  std::string how_to_allow_writer = "set 'allow_writer: true' under 'database'";
};

// Owns a private database, if any, which disappears with it or with the process. Thread-safe. What
// it returns lives as long as it does, and must not be used for longer.
class Source {
 public:
  // Throws BadInput for bad setup or a login that can write, Outage for a server that is down, and
  // LastingOutage for one that rejects the credentials.
  // REQUIRES: no other thread uses the environment, which loading a driver may change.
  static std::unique_ptr<Source> Open(const DatabaseSpec& spec, const SourceOptions& options);

  virtual ~Source() = default;

  // A reader that sees only `tables`; empty for all. Throws BadInput for an unknown table.
  virtual const StreamingReader& Reader(const std::vector<std::string>& tables) = 0;
  // How another program reads the same. A server gives a login, and a file a copy's path; the other
  // is null or empty. Throws BadInput for a `url` whose login can write.
  virtual std::unique_ptr<WatchedLogin> Watch(const std::vector<std::string>& /*tables*/) {
    return nullptr;
  }
  virtual std::string ReaderFile(const std::vector<std::string>& /*tables*/) { return ""; }
  // How often that file has been found changed. It is put back each time.
  virtual int ChangesToReaderFile(const std::vector<std::string>& /*tables*/) { return 0; }
  // The views and macros that read the real time when another program opens that file.
  virtual std::vector<std::string> ClockReadsInReaderFile() { return {}; }
  // The remedy, if a program's error says that it opened that file wrongly. Otherwise empty.
  virtual std::string AdviceOnReaderFile(const std::string& /*error*/) const { return ""; }
  // A reader of every subject's rows, for the harness's own checks. Null for a `url` that may not
  // be copied.
  virtual const StreamingReader* Unrestricted() = 0;
  // Whether row-level security applies to that reader on a table that it can read, as it may by
  // `url`. Throws Outage.
  virtual bool HidesRows(const Table& /*table*/) { return false; }
  // Whether a view draws on a relation that the catalogue lacks, as it may by `url`.
  virtual bool ShowsUnreadableRelation(const Table& /*view*/) const { return false; }

  // The latest copies are kept.
  virtual Copy Filtered(const Selection& selection) = 0;
  // The same as a file for another process, which goes with the last pointer to its path. Null
  // unless the database is a file.
  virtual std::shared_ptr<const std::filesystem::path> FilteredFile(
      const Selection& /*selection*/) {
    return nullptr;
  }

  // The views and functions that read the real time whatever the suite's clock says.
  virtual std::vector<std::string> UnfrozenClockReads() = 0;
  // How the reader's login could write, going by its privileges. Empty when it cannot.
  virtual std::vector<std::string> WritePrivileges() = 0;
  // Tries to write as the reader, past the checks in Database::Run, and returns the statements that
  // succeeded. Nothing unless the database is private: no other is ever tried.
  virtual std::optional<std::vector<std::string>> TryWrites() = 0;

  // Null unless the database is private.
  virtual std::unique_ptr<Scratch> ScratchCopy() { return nullptr; }

  // For the user: what the setup asked for and was skipped, or was given a stand-in for.
  virtual std::vector<std::string> SetupNotes() const { return {}; }

  // How many statements have been sent, for any purpose. Nothing unless the server bills for them.
  virtual std::optional<std::int64_t> BilledStatements() const { return std::nullopt; }

  virtual std::string version() const = 0;  // "PostgreSQL 15.18"
  // Changes when the schema, the seed, a setup file or the database's own file does.
  virtual std::string fingerprint() const = 0;
};

// The same for the same rows in any order, on any engine.
std::string FingerprintRows(const ResultSet& data);

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_SOURCE_H_
