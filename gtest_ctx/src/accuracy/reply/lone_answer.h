// Whether a value that a reply mentions is its answer, or one of its rivals is.
#ifndef GTEST_CTX_ACCURACY_REPLY_LONE_ANSWER_H_
#define GTEST_CTX_ACCURACY_REPLY_LONE_ANSWER_H_

#include <span>
#include <string>

#include "accuracy/reply/names.h"
#include "accuracy/reply/reading.h"

namespace gtest_ctx::accuracy {

struct Weighing {
  bool is_answer = false;
  // Empty when that is plain: one of them comes first, speaks to the question, and has no
  // competitor. Otherwise `is_answer` is a guess.
  std::string doubt = {};
};

// `names` knows these mentions, and those of any other value of the same row. REQUIRES: there is
// one.
Weighing WeighAgainstRivals(std::span<const Extent> mentions, const Reading& reading,
                            const Names& names);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_LONE_ANSWER_H_
