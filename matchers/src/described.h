// A gMock matcher in words.
#ifndef GTEST_CTX_MATCHERS_SRC_DESCRIBED_H_
#define GTEST_CTX_MATCHERS_SRC_DESCRIBED_H_

#include <string>

#include "base/text.h"
#include "gmock/gmock.h"

namespace gtest_ctx::matchers {

// On one line, as a check's expectation must be.
template <typename T>
std::string Described(const testing::Matcher<T>& matcher) {
  return Excerpt(testing::DescribeMatcher<T>(matcher), 1000);
}

}  // namespace gtest_ctx::matchers

#endif  // GTEST_CTX_MATCHERS_SRC_DESCRIBED_H_
