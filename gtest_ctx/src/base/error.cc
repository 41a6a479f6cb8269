#include "gtest_ctx/error.h"

namespace gtest_ctx {

std::string ToString(const Location& where) {
  return where.line > 0 ? where.file + ":" + std::to_string(where.line) : where.file;
}

BadInput::BadInput(const Location& where, const std::string& problem, ErrorCause code)
    : std::runtime_error(where.file.empty() ? problem : ToString(where) + ": " + problem),
      cause_(code) {}

}  // namespace gtest_ctx
