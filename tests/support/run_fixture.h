#ifndef GTEST_CTX_TESTS_SUPPORT_RUN_FIXTURE_H_
#define GTEST_CTX_TESTS_SUPPORT_RUN_FIXTURE_H_

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "gtest_ctx/evaluate.h"
#include "tests/support/small_suite.h"

namespace gtest_ctx::test {

inline ModelReply Says(std::string text) {
  return {.message = {.text = std::move(text)}, .usage = Usage{.input = 100, .output = 10}};
}

inline ModelReply Calls(std::vector<ToolRequest> requests) {
  ModelReply reply = Says("");
  reply.message.tool_requests = std::move(requests);
  return reply;
}

inline ModelReply Calls(std::string tool, std::string arguments = "{}") {
  return Calls({{"id", std::move(tool), std::move(arguments)}});
}

// Gives its replies in order and then the last for ever, and keeps what it was sent.
class ListedModel final : public Model {
 public:
  struct Seen {
    std::string system;
    std::vector<Message> messages;
    std::vector<ToolSpec> tools;
  };

  explicit ListedModel(std::vector<ModelReply> replies) : replies_(std::move(replies)) {}

  ModelReply Complete(const ModelRequest& request) override {
    seen.push_back({std::string(request.system),
                    {request.messages.begin(), request.messages.end()},
                    {request.tools.begin(), request.tools.end()}});
    return replies_[std::min(seen.size(), replies_.size()) - 1];
  }

  std::vector<Seen> seen;

 private:
  std::vector<ModelReply> replies_;
};

class RunFixture : public testing::Test {
 protected:
  Suite Load(const std::string& extra = "", std::string_view engine = "sqlite") {
    return LoadSuite(WriteSmallSuite(
        folder_, extra + std::string(kSmallScope) + std::string(kSmallScenario), engine));
  }

  static Turn Ask(const Suite& suite, const Arm& arm, Model& model) {
    return Evaluate(suite, suite.scenarios.front(), arm, model).turns.front();
  }

  ScratchFolder folder_;
};

inline Arm ArmOf(Tool tool, bool binds_subject = false) {
  return {"mine", [tool = std::move(tool), binds_subject](const ArmContext&) {
            return Toolbox{.tools = {tool}, .binds_subject = binds_subject};
          }};
}

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SUPPORT_RUN_FIXTURE_H_
