// Loads SQL files, hand-written or from pg_dump, into a private database.
#ifndef GTEST_CTX_DB_POSTGRES_SETUP_H_
#define GTEST_CTX_DB_POSTGRES_SETUP_H_

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "db/postgres/connection.h"
#include "db/postgres/dump.h"
#include "db/postgres/server.h"
#include "db/script.h"
#include "db/source.h"

namespace gtest_ctx::db::postgres {

class Loader {
 public:
  enum class OnError { kThrow, kGoOn };

  Loader(const PrivateDatabase& database, const SourceOptions& options);

  // Each starts from fresh session settings. Throws BadInput with the file and line.
  void LoadFile(const std::filesystem::path& file);
  void Load(std::string_view text, const std::filesystem::path& file, OnError on_error);

  // After the last file. Leaves a new session, with nothing that the files made for theirs.
  void Finish();

  // The hashes of the files read so far, included ones too.
  const std::string& digest() const { return digest_; }
  // What was skipped, or given a stand-in.
  std::vector<std::string> Notes() const;

  // As the superuser, with fresh settings. Good until the next load.
  Connection& connection() { return *connection_; }

 private:
  // One file, as far as it has run.
  struct Progress {
    Script script;
    DumpHeader header;
    bool has_created = false;  // A dump's clean-up comes before that.
    bool skipped_extension = false;
  };

  std::string Read(const std::filesystem::path& file);
  void Connect();
  void ResetSession();
  void RunScript(std::string_view text, const std::filesystem::path& file, OnError on_error);
  void RunBackslashCommand(std::string_view command, const Location& where);
  void RunStatement(Progress& progress, std::string_view statement, Location where);
  Reply TryAndMend(Progress& progress, const std::string& sql);
  bool CanSkip(Progress& progress, const Reply& error, const Words& words);
  bool SkipsMissingExtension(const Words& words);
  bool Supply(const Reply& error);

  const PrivateDatabase& database_;
  const SourceOptions& options_;
  std::optional<Connection> connection_;
  TextRows defaults_;  // The database's settings when the connection was made.
  std::string digest_;
  int include_depth_ = 0;
  bool mentions_supabase_ = false;
  std::set<std::string> skipped_extensions_;
  std::set<std::string> stand_ins_;
  bool skipped_rows_ = false;
};

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_SETUP_H_
