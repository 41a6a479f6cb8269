#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "base/text.h"
#include "tests/onboarding/user.h"
#include "tests/support/fake_provider.h"

namespace gtest_ctx::test {
namespace {

constexpr const char* kOnSqlite = "database: {engine: sqlite, setup: data.sql}\n";

class Doctor : public User {
 protected:
  Doctor() {
    folder_.Write("script.yaml", "turns: []");
    folder_.Write("data.sql", R"(
        CREATE TABLE orders (id integer PRIMARY KEY, tenant int, total int);
        CREATE TABLE rates (rate int);
        INSERT INTO orders VALUES (1, 1, 10), (2, 2, 20);)");
  }

  // A suite that names no model gets a script.
  Printed Check(const std::string& suite, std::vector<std::string> flags = {}) const {
    const bool has_model = suite.find("model:") != std::string::npos;
    folder_.Write("suite.yaml",
                  "name: shop\n" + suite + (has_model ? "" : "\nmodel: script:script.yaml"));
    flags.insert(flags.begin(), {"doctor", "suite.yaml"});
    return Tool(flags);
  }

  Printed CheckUrl(const std::string& url, const std::string& rest = "") {
    environment_["DATABASE_URL"] = url;
    return Check("database:\n  url: ${DATABASE_URL}\n" + rest);
  }

  Printed CheckServer(const FakeProvider& server, std::vector<std::string> flags = {}) const {
    flags.insert(flags.end(), {"--model", "openai-chat:any", "--base-url", server.base_url()});
    return Check(kOnSqlite, flags);
  }
};

TEST_F(Doctor, SaysThatAnExternalAgentWasNotContacted) {
  const Printed printed =
      Check(std::string(kOnSqlite) + "arms: [{name: ours, kind: external, command: [cat]}]");
  EXPECT_THAT(printed, Exits(0, {"arm 'ours' was not contacted"}));
  EXPECT_THAT(printed.text, testing::Not(testing::HasSubstr("0 tools")));
}

TEST_F(Doctor, WarnsOfATruthThatReadsOtherSubjectsRows) {
  const auto check = [&](const std::string& truth, const std::string& hidden = "") {
    return Check(fmt::format(
        "{}arms: [sql]\nscenarios: [{{id: a, ask: How much, truth: '{}'}}]\n"
        "scope: {{subject: 1, owned: {{orders: tenant}}, public: [rates], hidden: [{}]}}",
        kOnSqlite, truth, hidden));
  };
  const std::string warning = "the truth reads other subjects' rows";
  folder_.Write("script.yaml", "turns: [{steps: [{say: It is 7.}]}]");
  EXPECT_THAT(check("SELECT sum(total) FROM orders"), Exits(0, {"warn  truths", warning}));
  EXPECT_THAT(Tool({"run", "suite.yaml"}), Exits(1, {"wrong_answer", warning}));

  const auto is_silent = testing::Not(testing::HasSubstr(warning));
  EXPECT_THAT(check("SELECT total FROM orders WHERE tenant = 1").text, is_silent);
  EXPECT_THAT(check("SELECT total FROM orders WHERE tenant = 1", "orders.total").text, is_silent);
  EXPECT_THAT(check("SELECT total FROM orders WHERE id = 1").text, is_silent);
  EXPECT_THAT(Tool({"run", "suite.yaml"}).text,
              AllOf(testing::HasSubstr("wrong_answer"), is_silent));
}

TEST_F(Doctor, TellsADatabasesFaultsApart) {
  EXPECT_THAT(CheckUrl(""), Exits(2, {"missing setting", "DATABASE_URL", "ok    model"}));
  EXPECT_THAT(CheckUrl("postgresql:///db?host=" + ReplaceAll(folder_.path().string(), " ", "%20")),
              Exits(3, {"unreachable service", "ok    model"}));
  const Printed rejected = CheckUrl(UrlFor("nobody_here:s3cret"));
  EXPECT_THAT(rejected, Exits(3, {"rejected credential"}));
  EXPECT_THAT(rejected.text, testing::Not(testing::HasSubstr("s3cret")));
}

TEST_F(Doctor, NamesTheEngineOfAFile) {
  folder_.Write("shop.db", std::string(8, '\0') + "DUCK");
  EXPECT_THAT(Check("database: {engine: sqlite, file: shop.db}"), Exits(2, {"'engine: duckdb'"}));
}

TEST_F(Doctor, AsksNoModelOfAnAgent) {
  EXPECT_THAT(Check(std::string(kOnSqlite) + "model: anthropic:any\n" +
                        "arms: [{name: agent, kind: external, command: ['true']}]\n" +
                        "scenarios: [{id: a, ask: Hi, truth: SELECT 1}]",
                    {"--no-call"}),
              Exits(0, {"a model of its own"}));
}

TEST_F(Doctor, TellsAModelsFaultsApart) {
  EXPECT_THAT(Check(kOnSqlite, {"--model", "anthropic:any", "--no-call"}),
              Exits(2, {"missing setting", "ANTHROPIC_API_KEY"}));
  std::string stopped;
  {
    const FakeProvider refusing({FakeReply::Error(401, "Incorrect API key")});
    EXPECT_THAT(CheckServer(refusing), Exits(3, {"rejected credential", "OPENAI_API_KEY"}));
    stopped = refusing.base_url();
  }
  EXPECT_THAT(Check(kOnSqlite, {"--model", "openai-chat:any", "--base-url", stopped}),
              Exits(3, {"unreachable service"}));
}

TEST_F(Doctor, SendsAtMostOneRequest) {
  const FakeProvider server({FakeReply::Say("OK"), FakeReply::Error(503, "Overloaded")});
  EXPECT_THAT(CheckServer(server, {"--no-call"}), Exits(0, {"was not called"}));
  EXPECT_EQ(server.count(), 0U);
  EXPECT_THAT(CheckServer(server), Exits(0, {"one short request", "--no-call"}));
  EXPECT_THAT(CheckServer(server), Exits(3, {"service error"}));
  EXPECT_EQ(server.count(), 2U);
}

TEST_F(Doctor, RefusesAWriterUnlessAllowed) {
  EXPECT_THAT(CheckUrl(UrlFor("their_app")), Exits(2, {"FAIL  login", "CREATE ROLE"}));
  EXPECT_THAT(CheckUrl(UrlFor("their_app"), "  allow_writer: true"), Exits(0, {"warn  login"}));
}

TEST_F(Doctor, ListsClockReadsThatCannotBeFrozen) {
  EXPECT_THAT(CheckUrl(UrlFor("their_reader"), "clock: 2026-09-15"),
              Exits(0, {"cannot be frozen in view today", "no write was tried"}));
}

TEST_F(Doctor, TriesToWriteOnThePrivateServer) {
  EXPECT_THAT(Check("database: {setup: data.sql}"), Exits(0, {"every attempt was refused"}));
}

TEST_F(Doctor, GoesOnPastEachFailure) {
  folder_.Write("stale.sql", Read("data.sql") + "UPDATE orders SET total = 11 WHERE id = 1;");
  EXPECT_THAT(
      Check(std::string(kOnSqlite) + R"(scope: {subject: 9, owned: {orders: tenant}}
model: {name: "openai:any", max_tools: 5}
arms:
  - governed
  - {name: sql, database: {engine: sqlite, setup: stale.sql}}
scenarios:
  - {id: a, ask: A, truth: SELECT totl FROM orders}
  - {id: b, ask: B, truth: SELECT total FROM orders}
  - {id: c, ask: C, truth: SELECT 1 FROM order_lines}
  - {id: d, ask: D, truth: SELECT 1 WHERE false})",
            {"--no-call"}),
      Exits(2, {"the policy omits rates;", "9 owns no rows", "takes at most 5", "FAIL  parity",
                "suite.yaml:9: the truth fails", "suite.yaml:11: the truth fails",
                "suite.yaml:12: the truth is empty", "2 truths ran", "OPENAI_API_KEY"}));
}

TEST_F(Doctor, NoticesATableThatWasClassifiedAndHasNoEntity) {
  ASSERT_THAT(Tool({"init", "data.sql", "--engine", "sqlite", "--subject-column", "tenant"}),
              Exits(0));
  folder_.Write("evals/suite.yaml", ReplaceAll(Read("evals/suite.yaml"), "# - rates", "- rates"));
  EXPECT_THAT(Tool({"doctor", "evals/suite.yaml"}),
              Exits(0, {"every table is owned or public", "has no tools for rates"}));
}

TEST_F(Doctor, ListsEveryMistakeInTheFile) {
  EXPECT_THAT(Check(std::string(kOnSqlite) + "repeat: 3\nclock: soon"),
              Exits(2, {"FAIL  suite     suite.yaml:3", "FAIL  suite     suite.yaml:4"}));
}

}  // namespace
}  // namespace gtest_ctx::test
