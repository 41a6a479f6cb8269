// Where a provider's requests go and which credentials they carry, from the suite and from the
// variables that the provider's own SDK reads.
#ifndef GTEST_CTX_MODEL_ENDPOINT_H_
#define GTEST_CTX_MODEL_ENDPOINT_H_

#include <optional>
#include <string>
#include <string_view>

#include "base/http.h"
#include "base/secrets.h"
#include "gtest_ctx/error.h"
#include "model/options.h"
#include "model/retry.h"
#include "model/sigv4.h"
#include "model/tool_schema.h"

namespace gtest_ctx::model {

// What the user asked for.
struct Target {
  std::string model = {};  // Without the provider.
  std::string base_url = {};
  Options options = {};
  Location where = {};
};

struct Endpoint {
  Url url = {};
  HttpHeaders headers = {{"content-type", "application/json"}};
  std::optional<AwsCredentials> signer = {};
  Secrets secrets = {};
  std::string key_variable = {};  // What to check when the key is refused.
  RetryRules retry_rules = RetryRules::kOpenAi;
  SchemaRules schema_rules = SchemaRules::kCommon;
  bool is_openai = false;
  bool is_azure = false;
};

// Each throws BadInput for a missing key or a bad address.
Endpoint OpenAiEndpoint(const Target& target, std::string_view operation);  // "/responses"
Endpoint AnthropicEndpoint(const Target& target);
Endpoint BedrockEndpoint(const Target& target);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_ENDPOINT_H_
