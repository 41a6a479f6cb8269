#ifndef GTEST_CTX_BASE_ENVIRONMENT_H_
#define GTEST_CTX_BASE_ENVIRONMENT_H_

#include <cstdlib>
#include <filesystem>
#include <string>

namespace gtest_ctx {

// The variable's value, or "" when it is not set.
inline std::string Environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

// The user's cache folder for this product. Empty when the user has none.
inline std::filesystem::path CacheFolder() {
  std::filesystem::path cache = Environment("XDG_CACHE_HOME");
  if (!cache.is_absolute()) cache = std::filesystem::path(Environment("HOME")) / ".cache";
  return cache.is_absolute() ? cache / "gtest_ctx" : std::filesystem::path();
}

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_ENVIRONMENT_H_
