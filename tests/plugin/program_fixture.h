// Runs the real programs on a small suite in a folder of their own.
#ifndef GTEST_CTX_TESTS_PLUGIN_PROGRAM_FIXTURE_H_
#define GTEST_CTX_TESTS_PLUGIN_PROGRAM_FIXTURE_H_

#include <gmock/gmock.h>

#include <algorithm>
#include <ostream>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/json.h"
#include "base/process.h"
#include "base/text.h"
#include "tests/support/small_suite.h"

namespace gtest_ctx {

inline void PrintTo(const ProcessResult& result, std::ostream* out) {
  *out << "exit " << result.exit_code << '\n' << result.output << result.errors;
}

namespace test {

using Words = std::vector<std::string>;

MATCHER_P2(Exits, code, saying, "") {
  return arg.exit_code == code && (arg.output + arg.errors).find(saying) != std::string::npos;
}

class ProgramFixture : public testing::Test {
 protected:
  ProgramFixture() {
    std::erase_if(variables_, [](const auto& it) {
      return it.first.starts_with("GTEST_") && it.first != "GTEST_CTX_PG_BIN";
    });
    WriteSuite("");
    ScriptReply("1540");
  }

  void WriteSuite(const std::string& extra, std::string_view engine = "sqlite") {
    WriteSmallSuite(folder_,
                    "arms: [sql]\nmodel: script:script.yaml\n" + std::string(kSmallScope) +
                        std::string(kSmallScenario) + extra,
                    engine);
  }

  void Script(const std::string& steps) {
    folder_.Write("script.yaml", "turns: [{steps: [" + steps + "]}]");
  }
  void ScriptReply(const std::string& reply) { Script("{say: " + Dump(reply) + "}"); }

  ProcessSpec Spec(Words command, const Words& flags) const {
    command.insert(command.end(), flags.begin(), flags.end());
    return {.command = command, .environment = variables_, .folder = folder_.path()};
  }
  ProcessSpec ToolSpec(const Words& flags) const {
    return Spec({BuildPath("bin/gtest-ctx"), "run", "suite.yaml"}, flags);
  }
  ProcessResult RunTool(const Words& flags = {}) const { return RunProcess(ToolSpec(flags)); }
  ProcessResult RunProgram(const std::string& name, const Words& flags) {
    variables_["GTEST_CTX_SUITE"] = "suite.yaml";
    return RunProcess(Spec({BuildPath("bin/" + name)}, flags));
  }

  std::string Saved(const std::string& file) const {
    return ReadFile(folder_ / "gtest_ctx_out/small" / file);
  }
  Json ArmFigures() const { return ParseJson(Saved("report.json"))->at("arms").at(0); }

  ScratchFolder folder_;
  Variables variables_ = InheritedVariables();
};

}  // namespace test
}  // namespace gtest_ctx

#endif  // GTEST_CTX_TESTS_PLUGIN_PROGRAM_FIXTURE_H_
