// Lets several processes write into one folder, each to files of its own, as shards do.
#ifndef GTEST_CTX_MODEL_FILE_CLAIMS_H_
#define GTEST_CTX_MODEL_FILE_CLAIMS_H_

#include <filesystem>
#include <string>
#include <vector>

#include "base/descriptor.h"

namespace gtest_ctx::model {

// A claim leaves no file, and lasts until this object or its process ends. On a file system that
// has no locks, every claim is granted.
class FileClaims {
 public:
  explicit FileClaims(const std::filesystem::path& folder);

  // Claims all of the files, which need not exist, and returns "". Or claims none, and returns one
  // that is claimed elsewhere.
  std::string Claim(const std::vector<std::string>& names);
  bool IsClaimedElsewhere(const std::string& name) const;

 private:
  Descriptor folder_;
};

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_FILE_CLAIMS_H_
