// Looks for phrases in text, whatever its case and punctuation.
#ifndef GTEST_CTX_ARMS_ONE_SHOT_WORDING_H_
#define GTEST_CTX_ARMS_ONE_SHOT_WORDING_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace gtest_ctx::arms {

// `phrases` are in lower case, with no apostrophes and "|" between them: "dont use|avoid".
class Wording {
 public:
  explicit Wording(std::string_view text);

  bool empty() const { return words_.size() == 1; }
  bool Has(std::string_view phrases) const { return EndOfLast(phrases) > 0; }
  bool StartsWith(std::string_view phrases) const;
  bool EndsWith(std::string_view phrases) const;
  // Where the last of them ends, or 0. For telling which of two comes later.
  std::size_t EndOfLast(std::string_view phrases) const;

  // Without any of them that open it, or that close it.
  Wording After(std::string_view phrases) const;
  Wording Before(std::string_view phrases) const;

 private:
  std::string words_ = " ";  // Each has a space on both sides.
};

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_ONE_SHOT_WORDING_H_
