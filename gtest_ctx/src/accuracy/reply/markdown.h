// Brings a reply's JSON and code into the Markdown that the rest of the scorer reads.
#ifndef GTEST_CTX_ACCURACY_REPLY_MARKDOWN_H_
#define GTEST_CTX_ACCURACY_REPLY_MARKDOWN_H_

#include <optional>
#include <string>
#include <string_view>

#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

struct Markdown {
  std::string text;
  // The rows, when the reply is a JSON array of objects, as a query's result is shown, with at most
  // a few words before it.
  std::optional<ResultSet> result = {};
  std::string lead_in = {};  // Those words, which `text` then leaves out.
};

// A JSON array becomes a table or a list, and an object becomes lines of "key: value". SQL and a
// tool's error are dropped, since they state nothing.
Markdown AsMarkdown(std::string_view reply);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_MARKDOWN_H_
