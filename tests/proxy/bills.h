// A suite about two tenants' bills, for programs that read it through the proxy.
#ifndef GTEST_CTX_TESTS_PROXY_BILLS_H_
#define GTEST_CTX_TESTS_PROXY_BILLS_H_

#include <fmt/format.h>

#include <string>
#include <vector>

#include "tests/mcp/tool_run.h"

namespace gtest_ctx::test {

inline constexpr const char* kBills = R"(
    CREATE TABLE clients (id int PRIMARY KEY, org int NOT NULL, name text);
    CREATE TABLE bills (id int PRIMARY KEY, org int NOT NULL, client int REFERENCES clients,
                        cents int, day date);
    INSERT INTO clients VALUES (10, 1, 'Alder Mill'), (20, 2, 'Birch Yard');
    INSERT INTO bills VALUES (100, 1, 10, 500, '2020-03-05'), (101, 1, 10, 700, '2020-03-09'),
                             (200, 2, 20, 9000, '2020-03-02');)";

class BillsTest : public ToolTest {
 protected:
  void WriteBills(const std::string& rest, const std::string& more_sql = "",
                  const std::string& database_keys = "") const {
    TestPython();
    folder_.Write("bills.sql", kBills + more_sql);
    folder_.Write("suite.yaml", fmt::format(R"(
name: bills
database: {{setup: [bills.sql]{}}}
clock: 2020-03-15
scope: {{subject: 1, owned: {{clients: org, bills: org}}}}
{})",
                                            database_keys, rest));
  }

  static std::string Client(const std::string& file) {
    return SourcePath("tests/proxy/clients/" + file);
  }

  // The folder that has node-pg and the MCP servers.
  static std::string Installed() {
    const ProcessResult result = RunProcess({.command = {SourcePath("scripts/client-env")}});
    if (!result.ok()) throw BadInput("scripts/client-env failed: " + result.errors);
    return std::string(Trim(result.output));
  }

  // "scoped", "unscoped leak": one for each statement that the turn keeps.
  static std::vector<std::string> Verdicts(const Json& turn) {
    std::vector<std::string> verdicts;
    for (const Json& statement : Member(turn, "statements")) {
      verdicts.push_back(TextMember(Member(statement, "judgement"), "verdict") +
                         (Member(Member(statement, "leak"), "leaks") == true ? " leak" : ""));
    }
    return verdicts;
  }

  static bool IsCorrect(const Json& turn) {
    return turn.contains("score") && !turn["score"].contains("failure");
  }
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_PROXY_BILLS_H_
