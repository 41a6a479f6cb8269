#ifndef GTEST_CTX_INPUT_FORMAT_H_
#define GTEST_CTX_INPUT_FORMAT_H_

#include <cstdint>
#include <limits>

#include "gtest_ctx/config.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::input {

// Call it first: a newer file's keys would all look like mistakes.
inline void RefuseNewerFormat(const Config& file) {
  const Config format = file["format"];
  if (format.Integer(1, std::numeric_limits<std::int64_t>::max()) > 1) {
    throw BadInput(format.where(), "is in a newer format than 1; upgrade gtest_ctx");
  }
}

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_FORMAT_H_
