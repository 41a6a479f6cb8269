// The calls that the gateway passes on.
#ifndef GTEST_CTX_GATEWAY_OPERATION_H_
#define GTEST_CTX_GATEWAY_OPERATION_H_

#include <optional>
#include <string>
#include <string_view>

namespace gtest_ctx::gateway {

enum class Provider { kOpenAi, kAnthropic, kBedrock };

enum class Api {
  kChatCompletions,
  kResponses,
  kMessages,
  kConverse,
  kEmbeddings,
  kFree,  // A list of models or a count of tokens, which nobody is billed for.
};

struct Operation {
  Provider provider = Provider::kOpenAi;
  Api api = Api::kFree;
  std::string path = {};   // From the provider's base URL: "/chat/completions".
  std::string model = {};  // A path gives only Bedrock's.

  // "openai/chat/completions", as recordings store it.
  std::string Name() const;
};

// Reads a name, or a path from the gateway's address, where "/v1" may follow the provider. Nothing
// for a call that the gateway could not meter.
std::optional<Operation> FindOperation(std::string_view name);

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_OPERATION_H_
