// Tells a model's answer from what its server should have taken out of the text.
#ifndef GTEST_CTX_BASE_REPLY_TEXT_H_
#define GTEST_CTX_BASE_REPLY_TEXT_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace gtest_ctx {

// Less what stands in <think> and its kin, even where one of the two tags is missing.
std::string WithoutReasoning(std::string_view text);

struct ReplyText {
  std::string answer = {};  // Without reasoning or tool calls.
  bool has_tool_call = false;
  bool ends_in_tool_call = false;  // The model was then waiting for a result.
};

ReplyText ReadReplyText(std::string_view text);

// The length of the bracketed JSON that `text` starts with, or all of it when that never closes.
std::size_t BracketedLength(std::string_view text);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_REPLY_TEXT_H_
