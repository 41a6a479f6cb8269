// Loads SQL files, hand-written or from pg_dump, into a private database.
#ifndef GTEST_CTX_DB_POSTGRES_SETUP_H_
#define GTEST_CTX_DB_POSTGRES_SETUP_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "db/postgres/connection.h"
#include "db/postgres/script.h"
#include "db/postgres/server.h"
#include "db/source.h"

namespace gtest_ctx::db::postgres {

class Loader {
 public:
  enum class OnError { kThrow, kGoOn };

  Loader(const PrivateDatabase& database, const SourceOptions& options);

  // Each starts from fresh session settings. Throws BadInput with the file and line.
  void LoadFile(const std::filesystem::path& file);
  void Load(std::string_view text, const std::filesystem::path& file, OnError on_error);

  // The hashes of the files read so far, included ones too.
  const std::string& digest() const { return digest_; }

  // As the superuser, with fresh settings.
  Connection& connection() { return connection_; }

 private:
  std::string Read(const std::filesystem::path& file);
  void ResetSession();
  void RunScript(std::string_view text, const std::filesystem::path& file, OnError on_error);
  void RunBackslashCommand(std::string_view command, const Location& where);
  void RunStatement(Script& script, const Script::Piece& statement, const std::string& file);
  Reply TryWithRoles(const std::string& sql);

  const PrivateDatabase& database_;
  const SourceOptions& options_;
  Connection connection_;
  std::string digest_;
  int include_depth_ = 0;
};

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_SETUP_H_
