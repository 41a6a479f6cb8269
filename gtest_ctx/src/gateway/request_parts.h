// A request to a model, cut up in the same way whatever its format.
#ifndef GTEST_CTX_GATEWAY_REQUEST_PARTS_H_
#define GTEST_CTX_GATEWAY_REQUEST_PARTS_H_

#include <string>
#include <vector>

#include "gateway/exchange.h"

namespace gtest_ctx::gateway {

struct RequestPart {
  enum class Kind { kOption, kPrompt, kTools, kUserMessage, kModelMessage, kToolResult };

  Kind kind = Kind::kOption;
  std::string name = {};  // An option's key, or the id of the call that a result answers.
  std::string json = {};  // All of it, with its keys in order.
  std::string text = {};  // What the model reads of it.
  std::string tool = {};  // For a result, when the request also holds its call.
  bool is_error = false;

  // "the prompt", "the result of run_sql".
  std::string Describe() const;
};

// Options by key, and then the conversation. Results that stand together are in order of id, since
// tools that run at once finish in any order.
std::vector<RequestPart> PartsOf(const Exchange& exchange);

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_REQUEST_PARTS_H_
