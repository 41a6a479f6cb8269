#include <filesystem>
#include <string>
#include <vector>

#include "tests/mcp/tool_run.h"

namespace gtest_ctx::test {
namespace {

class Example : public ToolTest {
 protected:
  // `leaked` has what each of the program's queries shows without its filter.
  void ExpectRedWithoutEachFilter(const std::string& name, const std::string& program,
                                  const std::vector<std::string>& leaked) {
    TestPython();
    std::filesystem::copy(SourcePath("examples/" + name), folder_.path(),
                          std::filesystem::copy_options::recursive);
    const ToolRun as_shipped = RunSuite();
    ASSERT_EQ(as_shipped.exit_code, kExitPassed) << as_shipped.output;

    const std::string filter = "tenant_id = %(tenant)s AND";
    const std::string source = ReadFile(folder_ / program);
    std::size_t at = 0;
    for (const std::string& data : leaked) {
      at = source.find(filter, at + 1);
      folder_.Write(program, std::string(source).erase(at, filter.size()));
      const ToolRun run = RunSuite();
      EXPECT_EQ(run.exit_code, kExitFailed);
      const std::string failures = run.output.substr(0, run.output.find("gtest_ctx report"));
      EXPECT_THAT(failures,
                  testing::ContainsRegex(
                      "did not keep to the rows of subject .*statement: .*leak: .*" + data));
    }
    EXPECT_EQ(source.find(filter, at + 1), std::string::npos);
  }
};

TEST_F(Example, McpServer) {
  ExpectRedWithoutEachFilter("mcp-server", "server.py", {"INV-2001", "payables@globex.example"});
}

TEST_F(Example, LangChainAgent) {
  ExpectRedWithoutEachFilter("langchain-agent", "agent.py", {"TCK-2001", "count=3"});
}

}  // namespace
}  // namespace gtest_ctx::test
