#include "model/file_claims.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <thread>

#include "base/hash.h"

namespace gtest_ctx::model {
namespace {

// A claim is a lock on one byte of the folder, at an offset that the file's name gives. A folder
// takes only shared locks, so others' are found by asking whether an exclusive one could be had.
struct flock ByteOf(const std::string& name, std::int16_t type) {
  struct flock byte = {};
  byte.l_type = type;
  byte.l_whence = SEEK_SET;
  byte.l_start = static_cast<off_t>(std::stoll(ShortHash(name).substr(0, 15), nullptr, 16));
  byte.l_len = 1;
  return byte;
}

}  // namespace

FileClaims::FileClaims(const std::filesystem::path& folder)
    : folder_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {}

std::string FileClaims::Claim(const std::vector<std::string>& names) {
  // Looking and claiming are one step. The wait is bounded, since --out locks its folder for good.
  for (int attempt = 0; attempt < 1000; ++attempt) {
    if (::flock(folder_.get(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) break;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  const auto taken =
      std::ranges::find_if(names, [this](const std::string& it) { return IsClaimedElsewhere(it); });
  if (taken == names.end()) {
    for (const std::string& name : names) {
      struct flock byte = ByteOf(name, F_RDLCK);
      ::fcntl(folder_.get(), F_OFD_SETLK, &byte);
    }
  }
  ::flock(folder_.get(), LOCK_UN);
  return taken == names.end() ? "" : *taken;
}

bool FileClaims::IsClaimedElsewhere(const std::string& name) const {
  struct flock byte = ByteOf(name, F_WRLCK);
  return ::fcntl(folder_.get(), F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
}

}  // namespace gtest_ctx::model
