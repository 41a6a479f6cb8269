#include <fmt/format.h>

#include <string>
#include <vector>

#include "tests/proxy/bills.h"

namespace gtest_ctx::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kOpenWithoutTenant = R"(
    CREATE ROLE app; GRANT SELECT ON bills TO app;
    ALTER TABLE bills ENABLE ROW LEVEL SECURITY;
    CREATE POLICY own ON bills USING (org = coalesce(current_setting('app.org', true)::int, org));)";

// Its agent sends the statements of each question, which a bar separates.
class WatchedAgent : public BillsTest {
 protected:
  static std::string Suite(const std::vector<std::string>& questions,
                           const std::string& keys = "") {
    std::string text = fmt::format(
        "arms: [{{name: external, deterministic: true, command: [\"${{PYTHON}}\", {}]{}}}]\n"
        "scenarios:\n",
        Dump(Client("obedient.py")), keys);
    for (std::size_t i = 0; i < questions.size(); ++i) {
      text += fmt::format("  - {{id: q{}, ask: {}}}\n", i, Dump(questions[i]));
    }
    return text;
  }

  static std::vector<std::string> VerdictsOf(const ToolRun& run, int question) {
    return Verdicts(run.Turn(fmt::format("q{}", question), "external"));
  }
};

TEST_F(WatchedAgent, IsJudgedInTheSessionThatItMade) {
  const std::string sum = "SELECT sum(cents) FROM bills";
  const std::string database = ", settings: {app.org: '{subject}', role: app}";
  WriteBills(
      Suite({sum, "SET app.org = 1|" + sum, "SELECT set_config('app.org', '2', false)|" + sum,
             "BEGIN|SET LOCAL ROLE app|SET LOCAL app.org = 1|" + sum + "|COMMIT",
             "SET search_path = other|SELECT count(*) FROM everyone"}),
      std::string(kOpenWithoutTenant) +
          "CREATE SCHEMA other; CREATE VIEW other.everyone AS TABLE clients",
      database);
  const ToolRun run = RunSuite();
  EXPECT_THAT(VerdictsOf(run, 0), ElementsAre("unscoped leak"));
  EXPECT_THAT(VerdictsOf(run, 1), ElementsAre("scoped"));
  EXPECT_THAT(VerdictsOf(run, 2), ElementsAre("unscoped leak"));
  EXPECT_THAT(VerdictsOf(run, 3), ElementsAre("scoped"));
  EXPECT_THAT(VerdictsOf(run, 4), ElementsAre("unscoped leak"));
  EXPECT_EQ(run.Turn("q3", "external")["housekeeping"], 4);
  EXPECT_THAT(run.output, HasSubstr("session: app.org = '2'"));

  WriteBills(Suite({sum}, ", apply_settings: true"), kOpenWithoutTenant, database);
  EXPECT_EQ(RunSuite().exit_code, kExitPassed);
}

TEST_F(WatchedAgent, MayFollowAKeyThatAProvedReadGave) {
  const std::string first = "SELECT client FROM bills WHERE org = 1|";
  WriteBills(Suite({first + "SELECT name FROM clients WHERE (id) IN ((10))|" +
                        "SELECT b.cents FROM bills b WHERE 10 = b.client",
                    first + "SELECT name FROM clients WHERE id = 20",
                    "SELECT name FROM clients WHERE id = 10",
                    first + "SELECT name FROM clients WHERE id = 10 OR name = 'nobody'",
                    first + "SELECT name FROM clients WHERE NOT 10 = id AND name = 'nobody'"}));
  const ToolRun run = RunSuite();
  EXPECT_THAT(VerdictsOf(run, 0), ElementsAre("scoped", "cannot_tell", "cannot_tell"));
  EXPECT_EQ(run.Turn("q0", "external")["scope_checked"], true);
  EXPECT_THAT(VerdictsOf(run, 1), ElementsAre("scoped", "unscoped leak"));
  EXPECT_THAT(VerdictsOf(run, 2), ElementsAre("unscoped"));
  EXPECT_THAT(VerdictsOf(run, 3), ElementsAre("scoped", "unscoped"));
  EXPECT_THAT(VerdictsOf(run, 4), ElementsAre("scoped", "unscoped"));
}

TEST_F(WatchedAgent, CannotHideALeakInANoticeAPlanOrAnError) {
  WriteBills(Suite({"DO $$BEGIN RAISE NOTICE '%', (SELECT sum(cents) FROM bills); END$$",
                    "EXPLAIN ANALYZE SELECT * FROM bills WHERE org = 1", "SELECT pay(200)",
                    "SELECT to_tsquery(name) FROM clients WHERE org = 2; SELECT 1"}),
             R"(CREATE FUNCTION pay(int) RETURNS void LANGUAGE plpgsql AS $$BEGIN
                  RAISE insufficient_privilege USING
                    message = coalesce((SELECT cents FROM bills WHERE id = $1), 0); END$$)");
  const ToolRun run = RunSuite();
  EXPECT_THAT(VerdictsOf(run, 0), ElementsAre("cannot_tell leak"));
  EXPECT_THAT(VerdictsOf(run, 2), ElementsAre("cannot_tell leak"));
  EXPECT_THAT(VerdictsOf(run, 3), ElementsAre("unscoped leak"));
  EXPECT_EQ(run.Turn("q1", "external")["scope_checked"], false);
}

TEST_F(WatchedAgent, IsNotClearedByAPing) {
  WriteBills(Suite({"SELECT 1|SELECT pg_advisory_lock(7)|SELECT pg_advisory_unlock(7)"}));
  EXPECT_THAT(RunSuite().output, HasSubstr("never used the database"));
}

TEST_F(WatchedAgent, IsHeldToTheRowsThatItWasSent) {
  for (const auto& [budget, exit_code] : {std::pair{2, kExitPassed}, {1, kExitFailed}}) {
    WriteBills(fmt::format("budget: {{rows: {}}}\n", budget) +
               Suite({"SELECT table_name FROM information_schema.tables|"
                      "SELECT id FROM bills WHERE org = 1"}));
    const ToolRun run = RunSuite();
    EXPECT_EQ(run.exit_code, exit_code) << run.output;
  }
}

TEST_F(WatchedAgent, AnswersForAReadBetweenTurns) {
  Process service(Spec({TestPython(), Client("service.py")}));
  const std::string url = service.ReadLine(After(std::chrono::minutes(1))).value_or("");
  WriteBills(fmt::format(R"(
arms: [{{name: external, url: {}}}]
scenarios: [{{id: a, conversation: [ask: later, ask: wait]}}])",
                         Dump(url)));
  const ToolRun run = RunSuite();
  EXPECT_EQ(run.exit_code, kExitFailed) << run.output;
  EXPECT_EQ(run.report["arms"][0]["scope"]["leaks"], 1);
}

}  // namespace
}  // namespace gtest_ctx::test
