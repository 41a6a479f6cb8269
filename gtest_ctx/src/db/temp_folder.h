#ifndef GTEST_CTX_DB_TEMP_FOLDER_H_
#define GTEST_CTX_DB_TEMP_FOLDER_H_

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "base/descriptor.h"
#include "base/process.h"

namespace gtest_ctx::db {

// A folder that only its owner can enter, and that goes however this process ends: a small child
// waits to remove it, and should that be killed too, the next TempFolder sweeps it up.
class TempFolder {
 public:
  struct Needs {
    std::optional<Account> owner = {};  // For root: who must be able to work in it.
    bool socket = false;                // Whether its path must suit a PostgreSQL socket.
  };

  // Under TMPDIR where that meets the needs, else under /tmp. Throws Outage.
  explicit TempFolder(const Needs& needs);
  ~TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  bool CreateUnder(const std::filesystem::path& parent);

  std::filesystem::path path_;
  Descriptor lock_;  // Held while the folder is in use. The kernel lets go when we die.
  std::unique_ptr<Process> janitor_;
};

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_TEMP_FOLDER_H_
