#ifndef GTEST_CTX_BASE_BASE64_H_
#define GTEST_CTX_BASE_BASE64_H_

#include <string>

namespace gtest_ctx {

std::string ToBase64(const std::string& bytes);
// Throws std::invalid_argument for other text.
std::string FromBase64(const std::string& text);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_BASE64_H_
