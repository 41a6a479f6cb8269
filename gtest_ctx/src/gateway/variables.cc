#include "gateway/variables.h"

namespace gtest_ctx::gateway {

Variables AgentEnvironment(Variables inherited, const std::string& address) {
  Variables variables = std::move(inherited);
  for (const char* name : kOpenAiAddressVariables) {
    variables[name] = address + "/openai/v1";
  }
  for (const char* name : kAnthropicAddressVariables) {
    variables[name] = address + "/anthropic";
  }
  variables["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"] = address + "/bedrock";

  // An SDK will not start without one. All are set, so that a replay meets what its recording did.
  for (const char* name :
       {"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"}) {
    variables[name] = "gtest-ctx-dummy-key";
  }
  for (const char* name :
       {"ANTHROPIC_AUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK", "AWS_SESSION_TOKEN",
        "AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN", "GEMINI_API_KEY", "GOOGLE_API_KEY"}) {
    variables.erase(name);
  }
  variables.try_emplace("AWS_DEFAULT_REGION", variables.contains("AWS_REGION")
                                                  ? variables.at("AWS_REGION")
                                                  : "us-east-1");

  // Traces would go to OpenAI whatever the base URL.
  variables["OPENAI_AGENTS_DISABLE_TRACING"] = "1";
  variables.try_emplace("PYTHONHASHSEED", "0");  // Or a set's order differs from run to run.

  std::string direct =
      variables.contains("no_proxy") ? variables["no_proxy"] : variables["NO_PROXY"];
  if (direct != "*") direct += direct.empty() ? "127.0.0.1" : ",127.0.0.1";
  variables["no_proxy"] = variables["NO_PROXY"] = direct;
  return variables;
}

}  // namespace gtest_ctx::gateway
