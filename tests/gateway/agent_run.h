// Runs an agent behind the gateway through the real tool, against scripted_model.py.
#ifndef GTEST_CTX_TESTS_GATEWAY_AGENT_RUN_H_
#define GTEST_CTX_TESTS_GATEWAY_AGENT_RUN_H_

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "gtest_ctx/usage.h"
#include "tests/mcp/tool_run.h"

namespace gtest_ctx::test {

inline constexpr const char* kRealKey = "real-key-0123456789abcdef";

class GatewayRun : public ToolTest {
 protected:
  GatewayRun() {
    variables_ = {
        {"OPENAI_API_KEY", ""}, {"ANTHROPIC_API_KEY", ""}, {"HERE", SourcePath("tests/gateway")}};
    PointAt("http://127.0.0.1:1");
  }

  // With the keys and the model, which no other run has.
  ToolRun RunWithModel(const std::vector<std::string>& options, const std::string& key = kRealKey) {
    folder_.Write("bill", "");
    Process model(Spec({TestPython(), SourcePath("tests/gateway/scripted_model.py"), "bill"}));
    const Variables without = variables_;
    PointAt(model.ReadLine(After(std::chrono::minutes(1))).value());
    for (const char* name : {"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "AWS_SECRET_ACCESS_KEY"})
      variables_[name] = key;
    variables_["AWS_ACCESS_KEY_ID"] = "id";
    ToolRun run = RunSuite(options);
    variables_ = without;
    model.Stop(std::chrono::milliseconds(0));
    return run;
  }
  ToolRun Record() { return RunWithModel({"--record", "recording"}); }
  ToolRun Replay() const { return RunSuite({"--replay", "recording"}); }

  // For the last run that had the model.
  Usage Billed() const {
    Usage total;
    std::istringstream bill(ReadFile(folder_ / "bill"));
    for (Usage call; bill >> call.input >> call.output;) total += call;
    return total;
  }

  static Usage Metered(const ToolRun& run) {
    Usage total;
    for (const Json& turn : run.turns) {
      for (const Json& call : turn["model_calls"]) {
        total += {call["usage"]["input"].get<std::int64_t>(),
                  call["usage"]["output"].get<std::int64_t>()};
      }
    }
    return total;
  }

  void ExpectNoFileHolds(const std::string& secret) const {
    for (const auto& file : std::filesystem::recursive_directory_iterator(folder_.path())) {
      if (!file.is_regular_file()) continue;
      EXPECT_EQ(ReadFile(file).find(secret), std::string::npos) << file;
    }
  }

 private:
  void PointAt(const std::string& origin) {
    variables_["OPENAI_BASE_URL"] = origin + "/v1";
    variables_["ANTHROPIC_BASE_URL"] = variables_["AWS_ENDPOINT_URL_BEDROCK_RUNTIME"] = origin;
  }
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_GATEWAY_AGENT_RUN_H_
