#ifndef GTEST_CTX_SUITE_CASE_NAME_H_
#define GTEST_CTX_SUITE_CASE_NAME_H_

#include <string>
#include <string_view>

namespace gtest_ctx::suite {

// A name that GoogleTest accepts and runs: [A-Za-z0-9_]+. An id that is one already is unchanged.
// Any other keeps what it can and gains a hash of the whole id, so "top-5" is "top_5_" and twelve
// hexadecimal digits whatever other ids there are.
std::string CaseName(std::string_view id);

}  // namespace gtest_ctx::suite

#endif  // GTEST_CTX_SUITE_CASE_NAME_H_
