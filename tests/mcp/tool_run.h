// Runs a small suite through the real tool, and reads what it saved.
#ifndef GTEST_CTX_TESTS_MCP_TOOL_RUN_H_
#define GTEST_CTX_TESTS_MCP_TOOL_RUN_H_

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/file.h"
#include "base/json.h"
#include "base/process.h"
#include "base/text.h"
#include "gtest_ctx/error.h"
#include "tests/support/small_suite.h"

namespace gtest_ctx::test {

inline std::string TestPython() {
  std::string python = Environment("GTEST_CTX_TEST_PYTHON");
  if (!python.empty()) return python;
  throw BadInput("this test needs Python: export GTEST_CTX_TEST_PYTHON=$(scripts/python-env)");
}

struct ToolRun {
  int exit_code = 0;
  std::string output = {};  // Both streams, with each run of white space as one space.
  Json report = {};
  std::vector<Json> turns = {};

  const Json& Turn(const std::string& scenario, const std::string& arm, int step = 0) const {
    for (const Json& turn : turns) {
      const Json& key = turn.contains("key") ? turn["key"] : turn;
      if (key["scenario"] == scenario && key["arm"] == arm && key["step"] == step) return turn;
    }
    throw BadInput("no turn of " + scenario + "/" + arm + " was saved: " + output);
  }
};

// Suites find Python as ${PYTHON}, the tool as ${TOOL} and this folder as ${HERE}.
class ToolTest : public testing::Test {
 protected:
  ProcessSpec Spec(std::vector<std::string> command) const {
    ProcessSpec spec{.command = std::move(command), .folder = folder_.path()};
    spec.environment["PYTHON"] = Environment("GTEST_CTX_TEST_PYTHON");
    spec.environment["TOOL"] = tool_;
    spec.environment["HERE"] = SourcePath("tests/mcp");
    spec.environment["OPENAI_API_KEY"] = "not-a-real-key";
    for (const auto& [name, value] : variables_) spec.environment[name] = value;
    return spec;
  }

  void WriteSuite(const std::string& rest, std::string_view engine = "sqlite") const {
    WriteSmallSuite(folder_, std::string(kSmallScope) + "clock: 2026-09-15\n" + rest, engine);
  }

  ToolRun RunSuite(const std::vector<std::string>& options = {}) const {
    ProcessSpec spec = Spec({tool_, "run", "suite.yaml", "--out", "out"});
    spec.command.insert(spec.command.end(), options.begin(), options.end());
    const ProcessResult result = RunProcess(spec);
    ToolRun run{.exit_code = result.exit_code};
    for (const char next : result.output + result.errors) {
      const bool is_space = next == ' ' || next == '\n';
      if (!is_space || !run.output.ends_with(' ')) run.output += is_space ? ' ' : next;
    }
    if (!std::filesystem::exists(folder_ / "out/report.json")) return run;
    run.report = Json::parse(ReadFile(folder_ / "out/report.json"));
    for (const std::string& line : Split(ReadFile(folder_ / "out/turns.jsonl"), '\n')) {
      if (!line.empty()) run.turns.push_back(Json::parse(line));
    }
    return run;
  }

  // The fake programs list their own ids and their children's in the file `pids`.
  void ExpectNoProcessLeft() const {
    for (const std::string& id : Split(Trim(ReadFile(folder_ / "pids")), '\n')) {
      std::string state;
      std::getline(std::ifstream("/proc/" + id + "/stat"), state);
      EXPECT_THAT(state, testing::AnyOf("", testing::HasSubstr(") Z ")));
    }
  }

  const std::string tool_ = BuildPath("bin/gtest-ctx");
  const ScratchFolder folder_;
  Variables variables_;  // Laid over the rest.
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_MCP_TOOL_RUN_H_
