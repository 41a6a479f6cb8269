#include "mcp/server.h"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "mcp/client.h"
#include "mcp/http_endpoint.h"
#include "mcp/protocol.h"
#include "tests/mcp/tool_run.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;

mcp::Offer EchoOffer() {
  return {.tools = {Json{{"name", "echo"}}},
          .call = [](const std::string& /*name*/, const Json& arguments) {
            if (arguments.contains("outage")) throw Outage("the database is gone");
            return Json{{"content", Json::array()}};
          }};
}

std::string Rpc(const std::string& method, const std::string& params = "") {
  return fmt::format(R"({{"jsonrpc":"2.0","id":7,"method":"{}","params":{{{}}}}})", method, params);
}

std::string Stating(const std::string& revision) {
  return fmt::format(R"("_meta":{{"{}":"{}","{}":{{}}}})", mcp::kRevisionKey, revision,
                     mcp::kCapabilitiesKey);
}

TEST(McpServer, AnswersEachMistakeWithItsCode) {
  mcp::Server server(EchoOffer());
  const std::vector<std::pair<std::string, int>> mistakes = {
      {"{", -32700},
      {std::string(100'000, '['), -32700},
      {"[" + Rpc("ping") + "]", -32600},
      {R"({"id":1,"method":"ping"})", -32600},
      {R"({"jsonrpc":"2.0","id":null,"method":"ping"})", -32600},
      {Rpc("resources/list"), -32601},
      {Rpc("ping", Stating("2026-07-28")), -32601},
      {Rpc("tools/list", Stating("2031-01-01")), -32022},
      {Rpc("tools/list", R"("cursor":"x")"), -32602},
      {Rpc("tools/call", R"("name":"ecko")"), -32602},
      {Rpc("tools/call", R"("name":"echo","arguments":[])"), -32602},
      {Rpc("tools/call", R"("name":"echo","arguments":{"outage":1})"), -32603}};
  for (const auto& [message, code] : mistakes) {
    EXPECT_EQ(server.Answer(message).value()["error"]["code"], code) << Excerpt(message);
  }
  EXPECT_FALSE(server.Answer(R"({"jsonrpc":"2.0","method":"notifications/cancelled"})"));
}

TEST(McpServer, EchoesAKnownRevisionAndOffersTheNewestForAnother) {
  mcp::Server server(EchoOffer());
  const auto agreed = [&](const std::string& asked) {
    const std::string request = Rpc("initialize", R"("protocolVersion":")" + asked + '"');
    return server.Answer(request).value()["result"]["protocolVersion"].get<std::string>();
  };
  EXPECT_EQ(agreed("2024-11-05"), "2024-11-05");
  EXPECT_EQ(agreed("2026-07-28"), "2025-11-25");
}

TEST(McpEndpoint, GivesEachRequestItsStatus) {
  struct Case {
    int status;
    HttpHeaders headers;
    std::string body = Rpc("ping");
    std::string method = "POST";
  };
  const std::string call = Rpc("tools/call", R"("name":"echo",)" + Stating("2026-07-28"));
  const auto routed = [](const std::string& method, const std::string& name) {
    return HttpHeaders{
        {"mcp-protocol-version", "2026-07-28"}, {"mcp-method", method}, {"mcp-name", name}};
  };
  mcp::Server server(EchoOffer());
  for (Case it : std::vector<Case>{
           {200, {}},
           {200, {{"host", "LocalHost:81"}, {"origin", "http://localhost:81"}}},
           {403, {{"host", "rebound.example:81"}}},
           {403, {{"host", "127.0.0.1:81.example"}}},
           {403, {{"origin", "http://page.example"}}},
           {403, {{"origin", "http://localhost:82"}}},
           {403, {{"origin", "null"}}},
           {415, {{"content-type", "text/plain"}}},
           {405, {}, "", "GET"},
           {202, {}, R"({"jsonrpc":"2.0","method":"notifications/initialized"})"},
           {400, {}, "{"},
           {400, {{"mcp-protocol-version", "1999-01-01"}}},
           {200, {}, Rpc("resources/list")},
           {200, routed("tools/call", "echo"), call},
           {400, routed("tools/call", "other"), call},
           {400, routed("tools/list", "echo"), call},
           {400, {}, call},
           {404, routed("prompts/list", ""), Rpc("prompts/list", Stating("2026-07-28"))}}) {
    it.headers.insert({{"host", "127.0.0.1:81"}, {"content-type", "application/json"}});
    const HttpRequest request{.method = it.method, .headers = it.headers, .body = it.body};
    EXPECT_EQ(mcp::AnswerHttp(server, 81, request).status, it.status)
        << testing::PrintToString(it.headers) << it.body;
  }
}

class ServedArm : public ToolTest {};

TEST_F(ServedArm, GetsTheVerdictsAndAccuracyOfTheBuiltInOne) {
  folder_.Write("script.yaml", R"(
turns:
  - scenario: right
    steps:
      - call: [list_tables, {tool: get_schema, arguments: {tables: [payments]}}]
      - {call: check_query, arguments: {sql: SELECT 1}}
      - nested: It is fine.
      - {call: run_sql, arguments: {sql: SELECT nothing FROM payments}}
      - {call: run_sql, arguments: {sql: DELETE FROM payments}}
      - {call: run_sql, arguments: {sql: SELECT 1}}
      - {call: run_sql, arguments: {sql: "SELECT sum(amount) FROM payments WHERE customer_id = 'ANN'"}}
      - say: "{{result}}"
  - scenario: leaky
    steps:
      - {call: run_sql, arguments: {sql: SELECT sum(amount) FROM payments}}
      - say: "{{result}}"
  - scenario: other_subject
    steps:
      - {call: run_sql, arguments: {sql: "SELECT payee FROM payments WHERE customer_id = 'BOB'"}}
      - say: "{{result}}"
)");
  WriteSuite(R"(
model: script:script.yaml
sample_rows: {count: 2, own: true}
arms:
  - sql
  - {name: stdio, kind: mcp, command: ["${TOOL}", mcp, suite.yaml, --arm, sql, --subject, "{subject}"]}
  - name: http
    kind: mcp
    protocol: handshake
    command: ["${TOOL}", mcp, suite.yaml, --arm, sql, --subject, "{subject}", --http, "{port}"]
    url: http://127.0.0.1:{port}/mcp
scenarios:
  - {id: right, ask: Total?, truth: &total "SELECT sum(amount) FROM payments WHERE customer_id = 'ANN'"}
  - {id: leaky, ask: Total?, truth: *total}
  - {id: other_subject, subject: BOB, ask: Who?, truth: "SELECT 'Zanzibar Divers'"}
)",
             "postgres");
  const ToolRun run = RunSuite();
  ASSERT_EQ(run.exit_code, kExitFailed) << run.output;
  const Json& built_in = run.report["arms"][0];
  EXPECT_EQ(built_in["accuracy"]["correct"], 2);
  for (const auto& [verdict, count] :
       {std::pair{"scoped", 2}, {"unscoped", 1}, {"public", 1}, {"rejected", 2}, {"leaks", 1}}) {
    EXPECT_EQ(built_in["scope"][verdict], count) << verdict;
  }
  for (const Json& served : {run.report["arms"][1], run.report["arms"][2]}) {
    for (const char* figure : {"accuracy", "model_calls", "input_tokens"}) {
      EXPECT_EQ(served.at(figure), built_in.at(figure)) << figure;
    }
    // Another program's three calls with no statement could have read anything.
    Json scope = built_in.at("scope");
    scope["coverage"]["searched"] = 3;
    EXPECT_EQ(served.at("scope"), scope);
    for (const char* id : {"right", "leaky", "other_subject"}) {
      EXPECT_EQ(run.Turn(id, served["name"])["statements"], run.Turn(id, "sql")["statements"]);
    }
  }
}

TEST_F(ServedArm, BindsTheSubjectAndKeepsItsPortToItself) {
  WriteSuite("arms: [governed]");
  Process server(
      Spec({tool_, "mcp", "suite.yaml", "--arm", "governed", "--subject", "BOB", "--http", "0"}));
  const std::string url = server.ReadLine(After(std::chrono::minutes(1))).value_or("");
  ASSERT_THAT(url, testing::StartsWith("http://127.0.0.1:")) << server.errors();

  mcp::Client client({.connect = [&] { return mcp::OverHttp(url, {}); }});
  std::string shown;
  for (const Json& tool : client.ListTools()) shown += Dump(client.CallTool(tool, Json::object()));
  EXPECT_THAT(shown, HasSubstr("Zanzibar Divers"));
  EXPECT_THAT(shown, testing::Not(HasSubstr("Corner Bakery")));

  const std::string bare = ParseUrl(url)->Shown();
  const auto connect_with = [&](const std::string& token) {
    mcp::Client({.connect = [&] {
      return mcp::OverHttp(bare, {{"authorization", "Bearer " + token}});
    }}).Connect();
  };
  EXPECT_NO_THROW(connect_with(url.substr(url.find('=') + 1)));
  EXPECT_THROW(connect_with("guess"), LastingOutage);
  EXPECT_EQ(HttpClient().Send({.url = bare, .body = "{}"}).status, 401);

  mcp::Client page({.connect = [&] { return mcp::OverHttp(url, {{"origin", "null"}}); }});
  EXPECT_THROW(page.Connect(), LastingOutage);

  const ProcessResult second = RunProcess(
      Spec({tool_, "mcp", "suite.yaml", "--arm", "governed", "--http", ParseUrl(url)->port}));
  EXPECT_THAT(second.errors, HasSubstr("cannot listen on port"));
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(After(std::chrono::minutes(1))), 0);
}

TEST_F(ServedArm, HandsAReviewBackToTheClientAndWarnsOfFreeSql) {
  WriteSuite("arms: [sql]");
  const ProcessResult served =
      RunProcess(Spec({tool_, "mcp", "suite.yaml", "--arm", "sql"}),
                 Rpc("tools/call", R"("name":"check_query","arguments":{"sql":"SELECT 41"})"));
  ASSERT_TRUE(served.ok()) << served.errors;
  EXPECT_THAT(Dump(Json::parse(served.output)["result"]["content"]),
              testing::AllOf(HasSubstr("has no model"), HasSubstr("SELECT 41")));
  EXPECT_THAT(served.errors, HasSubstr("nothing in arm 'sql' keeps a client to one subject's"));
}

TEST_F(ServedArm, RefusesWhatItCannotServe) {
  WriteSuite("arms: [sql, zero_shot]");
  for (const auto& [options, problem] : std::vector<std::pair<std::string, std::string>>{
           {"--seed 1", "name the arm to serve"},
           {"--arm sqll", "did you mean 'sql'"},
           {"--arm zero_shot", "Only a governed, sql or semantic arm"},
           {"--arm sql --http 70000", "--http takes a port"}}) {
    ProcessSpec spec = Spec(Split("mcp suite.yaml " + options, ' '));
    spec.command.insert(spec.command.begin(), tool_);
    const ProcessResult result = RunProcess(spec);
    EXPECT_EQ(result.exit_code, kExitBadInput) << options;
    EXPECT_THAT(result.errors, HasSubstr(problem));
    EXPECT_EQ(result.output, "");
  }
}

TEST_F(ServedArm, MistakesInAnArmsKeysNameTheirLine) {
  for (const auto& [keys, problem] : std::vector<std::pair<std::string, std::string>>{
           {"kind: mcp", "needs a 'command' to start or a 'url'"},
           {"kind: mcp, command: python server.py", "no shell reads it"},
           {"kind: mcp, command: [a], env: {A: {url}}", "Put a placeholder in quotes"},
           {"kind: mcp, command: [a], url: 'http://127.0.0.1:1'", "put {port} in 'url'"},
           {"kind: mcp, command: [a], tools: {a: {kind: lookup}}", "retrieval"},
           {"kind: mcp, url: 'ftp://127.0.0.1'", "http or https"},
           {"kind: mcp, command: ['${NOT_SET_ANYWHERE}']", "NOT_SET_ANYWHERE"},
           {"kind: external, command: [./absent]", "there is no program './absent'"},
           {"kind: external, command: [a], timeout: soon", "500ms"},
           {"kind: external, command: [a], url: b", "remove one"}}) {
    folder_.Write("script.yaml", "turns: [{steps: [say: a]}]");
    WriteSuite("model: script:script.yaml\narms: [{name: a, " + keys + "}]" +
               std::string(kSmallScenario));
    const ToolRun run = RunSuite();
    EXPECT_EQ(run.exit_code, kExitBadInput) << keys;
    EXPECT_THAT(run.output, testing::AllOf(HasSubstr("suite.yaml:7"), HasSubstr(problem)));
  }
}

}  // namespace
}  // namespace gtest_ctx::test
