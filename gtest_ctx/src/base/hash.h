#ifndef GTEST_CTX_BASE_HASH_H_
#define GTEST_CTX_BASE_HASH_H_

#include <string>
#include <string_view>

namespace gtest_ctx {

// In lower-case hexadecimal.
std::string Sha256(std::string_view bytes);

// The first 16 digits of Sha256: enough to tell versions apart, short enough to read in a diff.
std::string ShortHash(std::string_view bytes);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_HASH_H_
