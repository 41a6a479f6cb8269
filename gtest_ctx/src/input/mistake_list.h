// Several mistakes in one file, thrown together.
#ifndef GTEST_CTX_INPUT_MISTAKE_LIST_H_
#define GTEST_CTX_INPUT_MISTAKE_LIST_H_

#include <string>
#include <utility>
#include <vector>

#include "gtest_ctx/error.h"

namespace gtest_ctx::input {

class MistakeList : public BadInput {
 public:
  explicit MistakeList(std::vector<BadInput> all)
      : BadInput(OnePerLine(all)), mistakes_(std::move(all)) {}

  const std::vector<BadInput>& mistakes() const { return mistakes_; }

 private:
  static std::string OnePerLine(const std::vector<BadInput>& all) {
    std::string text;
    for (const BadInput& mistake : all)
      text.append(text.empty() ? "" : "\n").append(mistake.what());
    return text;
  }

  std::vector<BadInput> mistakes_;
};

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_MISTAKE_LIST_H_
