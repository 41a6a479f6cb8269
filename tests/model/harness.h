// What the tests of models share.
#ifndef GTEST_CTX_TESTS_MODEL_HARNESS_H_
#define GTEST_CTX_TESTS_MODEL_HARNESS_H_

#include <cstdlib>
#include <memory>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/process.h"
#include "base/text.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "model/providers.h"
#include "tests/support/fake_provider.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {

inline constexpr const char* kKey = "sk-test/0123456789+abcdef";

// Hides the developer's own keys, addresses and proxies from a test.
class ProviderTest : public testing::Test {
 protected:
  void SetUp() override {
    for (const auto& [name, value] : inherited_) {
      for (const char* word : {"openai", "anthropic", "aws_", "_proxy", "ssl_cert", "ca_bundle"}) {
        if (AsciiLower(name).find(word) != std::string::npos) unsetenv(name.c_str());
      }
    }
  }
  void TearDown() override {
    for (const auto& [name, value] : InheritedVariables()) unsetenv(name.c_str());
    for (const auto& [name, value] : inherited_) Set(name, value);
  }

  static void Set(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), /*replace=*/1);
  }
  static void SetEveryKey() {
    for (const char* name : {"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AWS_BEARER_TOKEN_BEDROCK"}) {
      Set(name, kKey);
    }
  }

 private:
  const Variables inherited_ = InheritedVariables();
};

inline ModelSpec Spec(const std::string& name, const std::string& base_url,
                      const std::string& options = "{}") {
  return {name, base_url, Config::Parse(options, "suite.yaml"), {"suite.yaml", 1}};
}

inline std::unique_ptr<Model> ConnectTo(const FakeProvider& server, const std::string& name,
                                        const std::string& options = "{}") {
  return model::Connect(Spec(name, server.origin(), options));
}

// What a runner keeps between the calls of a turn.
struct Conversation {
  TurnKey turn = {"spend", "sql"};
  int call = 0;
  bool nested = false;
  std::string system = "Be brief.";
  std::vector<Message> messages = {{.text = "How much did I spend?"}};
  std::vector<ToolSpec> tools = {
      {"run_sql", "Runs a query.",
       R"({"type":"object","properties":{"sql":{"type":"string"}},"required":["sql"]})"}};

  ModelReply Ask(Model& model) {
    ModelReply reply = model.Complete({turn, call, nested, system, messages, tools});
    ++call;
    messages.push_back(reply.message);
    return reply;
  }

  void Answer(const ToolRequest& request, const std::string& result, bool is_error = false) {
    messages.push_back({.role = Message::Role::kTool,
                        .text = result,
                        .request_id = request.id,
                        .is_error = is_error});
  }

  // Asks, answers each tool call with `result`, and asks again.
  ModelReply AskTwice(Model& model, const std::string& result = "42") {
    for (const ToolRequest& request : Ask(model).message.tool_requests) Answer(request, result);
    return Ask(model);
  }
};

inline ModelReply AskOnce(Model& model) { return Conversation().Ask(model); }

// For comparing, since the order of its members does not matter.
inline nlohmann::json Unordered(const std::string& text) { return nlohmann::json::parse(text); }

// Two replies in a provider's format: reasoning with two tool calls, and then the answer.
inline std::vector<FakeReply> SampleReplies(const std::string& provider) {
  std::vector<FakeReply> replies;
  for (const Json& reply :
       Json::parse(ReadFile(SourcePath("tests/model/replies/" + provider + ".json")))) {
    replies.push_back({.body = Dump(reply)});
  }
  return replies;
}

// The message of what `act` throws, which must be an `Error` and not of a type derived from it.
template <typename Error, typename Act>
std::string Thrown(const Act& act) {
  try {
    act();
  } catch (const std::exception& error) {
    if (typeid(error) == typeid(Error)) return error.what();
    ADD_FAILURE() << "threw " << typeid(error).name() << ": " << error.what();
    return "";
  }
  ADD_FAILURE() << "threw nothing";
  return "";
}

template <typename Error>
std::string ThrownByAsking(Model& model) {
  return Thrown<Error>([&] { AskOnce(model); });
}

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_MODEL_HARNESS_H_
