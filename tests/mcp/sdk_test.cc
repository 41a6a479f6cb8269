// The client and the server, each against the official Python SDK.
#include <string>
#include <vector>

#include "arms/src/mcp/results.h"
#include "mcp/client.h"
#include "tests/mcp/tool_run.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;

class OfficialSdk : public ToolTest {
 protected:
  static void ExpectToWork(mcp::ClientOptions options, const std::string& revision) {
    SCOPED_TRACE(revision);
    mcp::Client client(std::move(options));
    const std::vector<Json> tools = client.ListTools();
    ASSERT_EQ(tools.size(), 1);
    EXPECT_EQ(client.revision(), revision);
    EXPECT_EQ(client.instructions(), "Made with the SDK.");
    const ToolResult result = arms::ReadMcpResult(client.CallTool(tools[0], {{"name", " Zoë"}}));
    EXPECT_THAT(result.text, testing::AllOf(HasSubstr("Dear  Zoë"), HasSubstr(revision)));
    EXPECT_EQ(result.rows, 2);
    EXPECT_TRUE(arms::ReadMcpResult(client.CallTool(tools[0], Json::object())).is_error);
    EXPECT_TRUE(
        arms::ReadMcpResult(client.CallTool({{"name", "absent"}}, Json::object())).is_error);
  }

  static void ExpectBothRevisions(const std::function<std::unique_ptr<mcp::Transport>()>& connect) {
    ExpectToWork({.connect = connect, .opening = mcp::Opening::kHandshake}, "2025-11-25");
    ExpectToWork({.connect = connect, .opening = mcp::Opening::kStateless}, "2026-07-28");
  }

  const std::string server_ = SourcePath("tests/mcp/sdk_server.py");
};

TEST_F(OfficialSdk, ServesOurClientOverStdio) {
  const auto connect = [&] { return mcp::OverStdio(Spec({TestPython(), server_})); };
  ExpectBothRevisions(connect);
  ExpectToWork({.connect = connect}, "2026-07-28");
}

TEST_F(OfficialSdk, ServesOurClientOverHttp) {
  for (const char* replies : {"sse", "json"}) {
    SCOPED_TRACE(replies);
    ExpectBothRevisions([&] {
      const std::string port = std::to_string(mcp::FreePort());
      return mcp::OverHttp("http://127.0.0.1:" + port + "/mcp", {},
                           Spec({TestPython(), server_, port, replies}));
    });
  }
}

TEST_F(OfficialSdk, ItsClientUsesOurServer) {
  folder_.Write("glossary.yaml", "version: 1\nterms: {spend: {definition: The sum of amounts.}}");
  WriteSuite("arms: [sql, {name: semantic, glossary: glossary.yaml}]");
  Process http(Spec({tool_, "mcp", "suite.yaml", "--arm", "sql", "--http", "0"}));
  const std::string url = http.ReadLine(After(std::chrono::minutes(1))).value_or("");
  const ProcessResult client =
      RunProcess(Spec({TestPython(), SourcePath("tests/mcp/sdk_client.py"), tool_, url}));
  ASSERT_TRUE(client.ok()) << client.errors << http.errors();
  const std::string each_transport = R"(2025-11-25 -32602 [{"letter":"é"}]
2026-07-28 -32602 [{"letter":"é"}]
2026-07-28 -32602 [{"letter":"é"}]
)";
  EXPECT_EQ(client.output, each_transport + each_transport);
  http.Signal(SIGTERM);
}

}  // namespace
}  // namespace gtest_ctx::test
