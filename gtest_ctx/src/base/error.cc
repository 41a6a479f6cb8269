#include "gtest_ctx/error.h"

#include <utility>

namespace gtest_ctx {

std::string ToString(const Location& where) {
  return where.line > 0 ? where.file + ":" + std::to_string(where.line) : where.file;
}

BadInput::BadInput(const Location& where, const std::string& problem, ErrorCause code)
    : std::runtime_error(where.file.empty() ? problem : ToString(where) + ": " + problem),
      cause_(code) {}

BadInput BadInput::Listing(std::vector<BadInput> all) {
  std::string lines;
  for (const BadInput& mistake : all)
    lines.append(lines.empty() ? "" : "\n").append(mistake.what());
  BadInput error(lines);
  error.listed_ = std::make_shared<const std::vector<BadInput>>(std::move(all));
  return error;
}

std::vector<BadInput> BadInput::mistakes() const { return listed_ ? *listed_ : std::vector{*this}; }

}  // namespace gtest_ctx
