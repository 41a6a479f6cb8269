#include "db/temp_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/environment.h"
#include "base/file.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::db {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolderPrefix = "gtest_ctx-db-";
constexpr std::string_view kRandomPart = "XXXXXX";

// Nothing when another process holds it.
Descriptor LockFolder(const fs::path& folder) {
  Descriptor lock(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) lock.Close();
  return lock;
}

void SweepAbandoned(const fs::path& parent) {
  std::error_code error;
  for (fs::directory_iterator entry(parent, error), end; entry != end; entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (!name.starts_with(kFolderPrefix)) continue;
    if (name.size() != kFolderPrefix.size() + kRandomPart.size()) continue;
    std::error_code ignored;
    if (const Descriptor lock = LockFolder(entry->path())) fs::remove_all(entry->path(), ignored);
  }
}

bool CanReach(const Account& account, fs::path folder) {
  for (;; folder = folder.parent_path()) {
    struct stat status {};
    if (::stat(folder.c_str(), &status) != 0) return false;
    const mode_t search = status.st_uid == account.user    ? S_IXUSR
                          : status.st_gid == account.group ? S_IXGRP
                                                           : S_IXOTH;
    if ((status.st_mode & search) == 0) return false;
    if (!folder.has_relative_path()) return true;
  }
}

bool Suits(const fs::path& parent, const TempFolder::Needs& needs) {
  // A socket's whole path has 107 bytes, and libpq splits a host at commas.
  constexpr std::size_t kLongestParent = 70;
  const std::string& text = parent.native();
  if (needs.socket &&
      (text.size() > kLongestParent || text.find_first_of(",\"\n") != std::string::npos)) {
    return false;
  }
  return !needs.owner || CanReach(*needs.owner, parent);
}

std::vector<fs::path> TempParents() {
  std::vector<fs::path> parents;
  for (const std::string& name : {Environment("TMPDIR"), std::string("/tmp")}) {
    std::error_code error;
    fs::path parent = fs::canonical(name, error);
    if (!error) parents.push_back(std::move(parent));
  }
  return parents;
}

}  // namespace

TempFolder::TempFolder(const Needs& needs) {
  const std::vector<fs::path> parents = TempParents();
  for (const fs::path& parent : parents) SweepAbandoned(parent);
  for (const fs::path& parent : parents) {
    if (Suits(parent, needs) && CreateUnder(parent)) break;
  }
  if (!lock_ ||
      (needs.owner && ::fchown(lock_.get(), needs.owner->user, needs.owner->group) != 0)) {
    throw Outage("cannot make a folder for the private database (" + LastSystemError() +
                 "); set TMPDIR to a short path that can be written");
  }
  // Its input ends when this process does. A server in the folder may write on for a moment.
  constexpr const char* kJanitor = R"(
      read -r _
      for pause in 0.1 0.2 0.5 1 2 5; do sleep $pause; rm -rf -- "$0" 2>/dev/null && break; done)";
  janitor_ = std::make_unique<Process>(ProcessSpec{.command = {"/bin/sh", "-c", kJanitor, path_},
                                                   .folder = "/",
                                                   .account = needs.owner,
                                                   .orphan_signal = 0});
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
  janitor_->Signal(SIGKILL);
}

bool TempFolder::CreateUnder(const fs::path& parent) {
  // Another run may sweep the folder away before it is locked.
  for (int attempt = 0; attempt < 10; ++attempt) {
    std::string name = parent / (std::string(kFolderPrefix) + std::string(kRandomPart));
    if (::mkdtemp(name.data()) == nullptr) return false;
    Descriptor lock = LockFolder(name);
    if (lock && ::access(name.c_str(), F_OK) == 0) {
      path_ = name;
      lock_ = std::move(lock);
      return true;
    }
  }
  return false;
}

}  // namespace gtest_ctx::db
