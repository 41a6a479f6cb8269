#ifndef GTEST_CTX_BASE_ENVIRONMENT_H_
#define GTEST_CTX_BASE_ENVIRONMENT_H_

#include <cstdlib>
#include <string>

namespace gtest_ctx {

// The variable's value, or "" when it is not set.
inline std::string Environment(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? "" : value;
}

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_ENVIRONMENT_H_
