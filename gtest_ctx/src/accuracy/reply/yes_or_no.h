// The answer to a closed question.
#ifndef GTEST_CTX_ACCURACY_REPLY_YES_OR_NO_H_
#define GTEST_CTX_ACCURACY_REPLY_YES_OR_NO_H_

#include <optional>

#include "accuracy/reply/reading.h"

namespace gtest_ctx::accuracy {

struct YesOrNo {
  std::optional<bool> answer = {};  // Nothing when the reply says neither, or both.
  bool is_clear = false;            // It opens with the word, and nothing goes against that.
};

YesOrNo ReadYesOrNo(const Reading& reading);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_YES_OR_NO_H_
