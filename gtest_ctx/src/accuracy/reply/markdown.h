// Brings a reply's JSON and code into the Markdown that the rest of the scorer reads.
#ifndef GTEST_CTX_ACCURACY_REPLY_MARKDOWN_H_
#define GTEST_CTX_ACCURACY_REPLY_MARKDOWN_H_

#include <string>
#include <string_view>

namespace gtest_ctx::accuracy {

struct Markdown {
  std::string text;
  bool is_result = false;  // The reply was a JSON array and nothing else, as a query's rows are.
};

// A JSON array becomes a table or a list, and an object becomes lines of "key: value". SQL and a
// tool's error are dropped, since they state nothing.
Markdown AsMarkdown(std::string_view reply);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_MARKDOWN_H_
