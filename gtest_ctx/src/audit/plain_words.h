// Text of any format, such as JSON or a table, cut so that each number, id and word stands alone.
#ifndef GTEST_CTX_AUDIT_PLAIN_WORDS_H_
#define GTEST_CTX_AUDIT_PLAIN_WORDS_H_

#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::audit {

std::vector<std::string> PlainWords(std::string_view text);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_PLAIN_WORDS_H_
