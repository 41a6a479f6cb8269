// PostgreSQL's programs, and the empty data folder that a private server starts from.
#ifndef GTEST_CTX_DB_POSTGRES_CLUSTER_H_
#define GTEST_CTX_DB_POSTGRES_CLUSTER_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/process.h"

namespace gtest_ctx::db::postgres {

inline constexpr const char* kSuperuser = "postgres";

class Installation {
 public:
  // The one in GTEST_CTX_PG_BIN, else the one on PATH, else the newest in the usual places. Throws
  // BadInput when there is none.
  Installation();

  // Who runs the server when we are root, whom it refuses.
  const std::optional<Account>& account() const { return account_; }
  std::filesystem::path Program(const std::string& name) const { return bin_ / name; }
  // For initdb and the server: as account(), and deaf to the user's locale and PG variables.
  ProcessSpec Command(const std::string& name, const std::vector<std::string>& arguments) const;

  // Copies the empty cluster that an earlier run left in the user's cache, if any, to `data`.
  bool CopyCachedCluster(const std::filesystem::path& data) const;
  // Runs initdb, and replaces the cached cluster where it can. Throws Outage.
  void CreateCluster(const std::filesystem::path& data) const;

 private:
  std::filesystem::path bin_;
  std::optional<Account> account_;
  std::filesystem::path cached_;  // Empty when the user has no cache folder.
};

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_CLUSTER_H_
