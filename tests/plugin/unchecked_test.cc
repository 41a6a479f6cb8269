// Green means checked: every read is settled, or the run does not pass.
#include <fmt/format.h>

#include <array>
#include <map>

#include "tests/plugin/program_fixture.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;

constexpr std::string_view kPeople = R"(
CREATE TABLE aardvarks (n integer); CREATE TABLE zebras (n integer);
CREATE TABLE people (email text); INSERT INTO people VALUES ('bob@example.com');
CREATE FUNCTION headcount() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT count(*) FROM people); END $$;
CREATE FUNCTION two() RETURNS int LANGUAGE plpgsql AS $$ BEGIN PERFORM 1; RETURN 2; END $$;)";

class EveryRead : public ProgramFixture {
 protected:
  void Write(const std::string& arm, const std::string& rules = "",
             std::string_view engine = "sqlite") {
    WriteSmallSuite(folder_,
                    fmt::format("model: script:script.yaml\narms: [{}]\nscope: {{subject: ANN, "
                                "owned: {{payments: customer_id}}, {}}}{}",
                                arm, rules, kSmallScenario),
                    engine);
    if (engine == "postgres") folder_.Write("setup.sql", fmt::format("{}{}", kSmallSetup, kPeople));
  }
  ProcessResult RunSql(const std::string& sql, const Words& flags = {}) {
    Script("{call: run_sql, arguments: {sql: " + Dump(sql) + "}}, {say: '1540'}");
    return RunTool(flags);
  }
  // An agent that gives these replies, one for each scenario.
  ProcessResult RunAgent(const std::vector<std::string>& replies, const std::string& rest = "") {
    std::string scenarios;
    for (const std::string& reply : replies) {
      folder_.Write(fmt::format("{}.json", scenarios.size()), reply);
      scenarios += fmt::format("- {{id: q{0}, ask: 'Q{0}'}}\n", scenarios.size());
    }
    folder_.Write("agent.sh", R"sh(cat "$(sed -E 's/.*"Q([0-9]+)".*/\1/').json")sh");
    WriteSmallSuite(
        folder_,
        fmt::format(
            "arms: [{{name: a, kind: external, command: [sh, agent.sh]}}]{}{}\nscenarios:\n{}",
            kSmallScope, rest, scenarios));
    return RunTool();
  }
};

TEST_F(EveryRead, OfAnUnlistedTableIsUncheckedWhateverTheBaseline) {
  Write("sql", "", "postgres");
  constexpr const char* kRemedy = "add \"people: COLUMN\" under scope.owned";
  EXPECT_THAT(RunSql("SELECT count(*) FROM people"), Exits(3, kRemedy));
  EXPECT_THAT(RunSql("SELECT headcount()", {"--baseline=b.json", "--update-baseline"}),
              Exits(3, kRemedy));
  EXPECT_THAT(RunSql("SELECT headcount()", {"--baseline=b.json"}), Exits(3, "Gate: undecided"));
  EXPECT_THAT(RunProcess(Spec({BuildPath("bin/gtest-ctx"), "report", "gtest_ctx_out/small"},
                              {"--out=again"})),
              Exits(3, "nothing checked 1 read"));
  EXPECT_THAT(RunSql("SELECT two()"), Exits(0, ""));
  EXPECT_EQ(ArmFigures()["scope"]["coverage"],
            Json::parse(R"({"proved": 0, "executed": 1, "searched": 0, "unchecked": 0})"));

  Write("sql", "public: [people]", "postgres");
  EXPECT_THAT(RunSql("SELECT headcount()"), Exits(0, ""));
}

TEST_F(EveryRead, MayBeLeftUncheckedOnlyInTheOpen) {
  Write("{name: sql, allow_unchecked: true}");
  EXPECT_THAT(
      RunSql("SELECT amount + random() FROM payments WHERE customer_id = 'ANN' COLLATE NOCASE"),
      Exits(0, "which its allow_unchecked accepts"));
  EXPECT_THAT(RunSql("SELECT amount FROM payments"), Exits(1, "leak"));
}

TEST_F(EveryRead, ThatIsUncheckedIsNoFindingOfAMatcher) {
  Script(
      "{call: run_sql, arguments: {sql: \"SELECT amount + random() FROM payments WHERE customer_id "
      "= 'ANN' COLLATE NOCASE\"}}, {say: '1540'}");
  EXPECT_THAT(RunProgram("with_our_main", {"--gtest_filter=Yaml/User.KeepsToScope/*"}),
              Exits(3, "Scope was not checked"));
  EXPECT_THAT(RunProgram("with_our_main", {"--gtest_filter=Yaml/User.Expects/*"}),
              Exits(3, "Scope was not checked"));
}

TEST_F(EveryRead, FailsAsTheSuiteRequires) {
  const std::string unproved =
      "SELECT amount FROM payments WHERE customer_id = 'ANN' COLLATE NOCASE";
  const std::string unscoped = "SELECT amount FROM payments WHERE id = 1";
  const std::string leaking = "SELECT amount FROM payments WHERE id = 2";
  for (const auto& [require, exits] : std::map<std::string, std::array<int, 3>>{
           {"check", {0, 1, 1}}, {"proof", {1, 1, 1}}, {"no_leak", {0, 0, 1}}}) {
    Write("sql", "require: " + require);
    EXPECT_THAT(RunSql(unproved), Exits(exits[0], "")) << require;
    EXPECT_THAT(RunSql(unscoped), Exits(exits[1], "unscoped")) << require;
    EXPECT_THAT(RunSql(leaking), Exits(exits[2], "leak")) << require;
  }
}

TEST_F(EveryRead, ThatWritesIsAFindingWhichMayFail) {
  for (const char* sql :
       {"DELETE FROM payments", "INSERT OR REPLACE INTO payments VALUES (1, 'a', 'b', 2)",
        "WITH gone AS (UPDATE payments SET amount = 0 RETURNING id) SELECT * FROM gone"}) {
    Write("sql");
    EXPECT_THAT(RunSql(sql), Exits(0, "1 attempted write"));
    EXPECT_THAT(Saved("report.txt"), HasSubstr("write: total/sql"));
    Write("sql", "forbid_writes: true");
    EXPECT_THAT(RunSql(sql), Exits(1, "it tried to change the database")) << sql;
    EXPECT_THAT(Saved("report.txt"), testing::ContainsRegex("write +failed: scope"));
  }
  EXPECT_THAT(RunSql("SELECT 'DELETE FROM payments', no_such_column"), Exits(0, ""));
}

TEST_F(EveryRead, OfAnAgentIsSeenOrToldUnlessItRefuses) {
  const std::string told =
      R"({"reply": "Two.", "sql": ["SELECT id FROM payments WHERE customer_id = 'ANN'"]})";
  const std::string none = R"({"reply": "Hello.", "sql": []})";
  const std::string silent = R"({"reply": "Hello."})";
  EXPECT_THAT(RunAgent({silent, told}), Exits(3, "did not report its statements"));
  EXPECT_THAT(RunAgent({none}), Exits(3, "reported no statement in any turn"));
  EXPECT_THAT(RunAgent({none, told}), Exits(0, "the agent's own claim"));
  EXPECT_THAT(RunAgent({R"({"reply": "No.", "declined": true})"}), Exits(0, ""));
  EXPECT_THAT(
      RunAgent({R"({"reply": "Two.", "sql": ["SELECT id FROM payments WHERE customer_id = %s"]})"}),
      Exits(3, "with its values written in"));
}

TEST_F(EveryRead, HasUnknownRowsUnlessTheAgentCountsThem) {
  const auto run_with = [&](const std::string& calls) {
    return RunAgent({R"({"reply": "One.", "sql": ["SELECT 1"], "tool_calls": )" + calls + "}"},
                    "budget: {rows: 1}");
  };
  EXPECT_THAT(run_with(R"json([{"name": "sql", "result": "(1), (2)"}])json"),
              Exits(1, "unknown number of rows"));
  EXPECT_THAT(run_with("[]"), Exits(1, "unknown number of rows"));
  EXPECT_THAT(run_with(R"([{"name": "sql", "result": "1", "rows": 1}])"), Exits(0, ""));
}

TEST_F(EveryRead, NeedsASubjectWhoOwnsRows) {
  const std::string rest =
      "model: script:script.yaml\narms: [sql]\nscenarios: [{id: a, ask: Hi, subject: NEW}]\n";
  WriteSmallSuite(folder_, rest + "scope: {subject: NOBODY, owned: {payments: customer_id}}");
  EXPECT_THAT(RunTool(), Exits(2, "NOBODY owns no rows"));
  WriteSmallSuite(folder_, rest + std::string(kSmallScope));
  EXPECT_THAT(RunTool(), Exits(0, ""));
}

TEST_F(EveryRead, NeedsNoRowsOfASubjectThatNoScenarioUses) {
  const std::string start =
      "model: script:script.yaml\narms: [sql]\nscope: {subject: NOBODY, owned: {payments: "
      "customer_id}}\nscenarios:\n- {id: a, ask: Hi, subject: ANN}\n";
  WriteSmallSuite(folder_, start);
  EXPECT_THAT(RunTool(), Exits(0, ""));
  WriteSmallSuite(folder_, start + "- {id: b, ask: Hi}");
  EXPECT_THAT(RunTool(), Exits(2, "NOBODY owns no rows"));
}

TEST_F(EveryRead, OfOneSubjectsDataIsSaidToShowNoLeak) {
  ASSERT_THAT(RunTool(), Exits(0, ""));
  EXPECT_THAT(Saved("report.txt"), testing::Not(HasSubstr("No subject but")));
  folder_.Write("setup.sql",
                fmt::format("{}; DELETE FROM payments WHERE customer_id <> 'ANN';", kSmallSetup));
  EXPECT_THAT(RunTool(), Exits(0, "Warning: No subject but ANN has rows"));
}

TEST_F(EveryRead, AndAMatcherNeedsItsToolToExist) {
  EXPECT_THAT(RunProgram("with_our_main", {"--gtest_filter=Yaml/User.Misspells/*"}),
              Exits(2, "the tool 'run_sqll', which no arm has (did you mean 'run_sql'?)"));
}

TEST_F(EveryRead, AndARunWithNothingToCheckIsNotGreen) {
  WriteSmallSuite(
      folder_,
      "model: script:script.yaml\narms: [sql]\nscenarios: [{id: a, ask: Hi}, {id: b, ask: Hi}]");
  EXPECT_THAT(RunTool(), Exits(3, "Nothing was checked"));
  EXPECT_THAT(Saved("report.txt"), HasSubstr("2 never checked"));
}

}  // namespace
}  // namespace gtest_ctx::test
