#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/json.h"
#include "db/sqlite/connection.h"
#include "entities/entities.h"
#include "gtest_ctx/suite.h"
#include "tests/onboarding/user.h"

namespace gtest_ctx::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

constexpr const char* kSmallDump = R"(PRAGMA foreign_keys=OFF;
    CREATE TABLE notes (owner text, words integer);
    INSERT INTO notes VALUES ('007', 5), ('007', 9), ('it''s ${HOME}', 40);)";

class Init : public User {
 protected:
  Suite Written() const { return LoadSuite(folder_ / "evals/suite.yaml"); }

  // Both arms must get every starter right, and the SQL arm's statements must be proved scoped.
  void ExpectToRun(int starters, int scoped) const {
    ASSERT_THAT(Tool({"run", "evals/suite.yaml", "--out", "out"}), Exits(0, {"Scripted"}));
    const Json arms = Json::parse(Read("out/report.json")).at("arms");
    ASSERT_EQ(arms.size(), 2U);
    for (const Json& arm : arms) EXPECT_EQ(arm.at("accuracy").at("correct"), starters);
    if (scoped > 0) {
      EXPECT_EQ(arms[1].at("scope").at("scoped"), scoped);
    }
  }
};

TEST_F(Init, TakesAnAwkwardDump) {
  const std::string order = R"(Sales Dept.Order: #1 "x")";
  ASSERT_THAT(
      Tool({"init", SourcePath("tests/onboarding/awkward.sql"), "--subject-column", "tenant_id"}),
      Exits(0, {"to classify in suite.yaml: rates", "--model"}));

  const Suite suite = Written();
  std::vector<std::string> owned;
  for (const OwnedTable& rule : suite.scope->owned) owned.push_back(rule.table);
  EXPECT_THAT(owned, UnorderedElementsAre(order, "tenants", "lines", "visits", "visit_counts"));
  EXPECT_THAT(suite.scope->public_tables, IsEmpty());
  EXPECT_EQ(suite.scope->subject, "bbbbbbbb-0000-4000-8000-000000000002");
  EXPECT_TRUE(suite.own_sample_rows);
  EXPECT_TRUE(suite.scenarios.back().questions.front().decline);

  EXPECT_EQ(entities::Load(suite.entities).Find(order)->description,
            "An order.\npublic: [all] # \"quoted\"");
  EXPECT_THAT(Read("evals/entities.yaml"),
              AllOf(HasSubstr("shipped"), Not(HasSubstr("bbbbbbbb")), Not(HasSubstr("GmbH"))));
  EXPECT_THAT(Read("evals/CMakeLists.txt"),
              AllOf(HasSubstr("find_package(gtest_ctx CONFIG REQUIRED)"),
                    HasSubstr("gtest_ctx_add_suite(awkward_evals SUITE suite.yaml)")));
  ExpectToRun(5, 4);
}

TEST_F(Init, KeepsAGivenSubjectAsText) {
  folder_.Write("my [1] ${dump}.sql", kSmallDump);
  ASSERT_THAT(Tool({"init", "my [1] ${dump}.sql", "--subject-column", "owner", "--subject",
                    "it's ${HOME}"}),
              Exits(0));
  EXPECT_EQ(Written().scope->subject, "it's ${HOME}");
  ExpectToRun(3, 2);
}

TEST_F(Init, TakesASqliteFileWithNoSubjectColumn) {
  using db::sqlite::Connection;
  Connection(folder_ / "app.db", Connection::Mode::kWrite, {})
      .Execute("CREATE TABLE notes (words integer); INSERT INTO notes VALUES (5)");
  const std::string before = Read("app.db");
  ASSERT_THAT(Tool({"init", "app.db"}), Exits(0, {"governance is not checked"}));
  EXPECT_FALSE(Written().scope);
  EXPECT_THAT(Read("evals/suite.yaml"), HasSubstr("../app.db"));
  ExpectToRun(3, 0);
  EXPECT_EQ(Read("app.db"), before);
}

TEST_F(Init, KeepsTwoHundredTablesUnderTheCapOnTools) {
  std::string dump = kSmallDump;
  for (int i = 0; i < 100; ++i) {
    dump += fmt::format(R"(
        CREATE TABLE parent_{0} (id integer PRIMARY KEY, owner text, label text);
        CREATE TABLE child_{0} (parent integer NOT NULL REFERENCES parent_{0});
        INSERT INTO parent_{0} VALUES (1, '007', 'a');
        INSERT INTO child_{0} VALUES (1), (1);)",
                        i);
  }
  folder_.Write("large.sql", dump);
  ASSERT_THAT(Tool({"init", "large.sql", "--subject-column", "owner"}),
              Exits(0, {"of 201 tables", "at most 128"}));
  const Suite suite = Written();
  EXPECT_EQ(suite.arms[0].tables, suite.arms[1].tables);
  EXPECT_THAT(Tool({"doctor", "evals/suite.yaml", "--model", "openai-chat:any", "--base-url",
                    "http://model.invalid", "--no-call"}),
              Exits(0, {"tools, of at most 128"}));
  ExpectToRun(4, 3);
}

TEST_F(Init, NeverSavesAPassword) {
  const std::string url = UrlFor("their_reader:s3cret");
  const Printed printed = Tool({"init", url, "--subject-column", "tenant"});
  ASSERT_THAT(printed, Exits(0, {"Set DATABASE_URL"}));
  EXPECT_THAT(printed.text, Not(HasSubstr("s3cret")));
  for (const auto& file : std::filesystem::directory_iterator(folder_ / "evals")) {
    EXPECT_THAT(ReadFile(file), Not(HasSubstr("s3cret")));
  }
  environment_["DATABASE_URL"] = url;
  ExpectToRun(3, 2);
}

TEST_F(Init, RefusesAWriterUnlessAllowed) {
  EXPECT_THAT(Tool({"init", UrlFor("their_app")}), Exits(2, {"CREATE ROLE", "--allow-writer"}));
  ASSERT_THAT(Tool({"init", UrlFor("their_app"), "--allow-writer"}), Exits(0));
  ExpectToRun(3, 0);
}

TEST_F(Init, ReadsThroughRowLevelSecurity) {
  folder_.Write("dump.sql", R"(
      CREATE TABLE notes (owner int, words int);
      INSERT INTO notes VALUES (1, 5), (1, 9), (2, 40);
      ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
      CREATE POLICY own ON notes USING (owner = current_setting('app.user')::int);)");
  ASSERT_THAT(Tool({"init", "dump.sql", "--subject-column", "owner", "--subject", "1", "--setting",
                    "app.user={subject}"}),
              Exits(0));
  ExpectToRun(3, 2);
}

TEST_F(Init, SeedsAndFollowsAFolderOfMigrations) {
  folder_.Write("m [1]/1_start/migration.sql", R"(PRAGMA foreign_keys=ON;
      CREATE TABLE "User" (id integer PRIMARY KEY, name text, "passwordHash" text);
      CREATE TABLE notes (tenant int NOT NULL, writer int NOT NULL REFERENCES "User");)");
  ASSERT_THAT(Tool({"init", "m [1]", "--subject-column", "tenant"}),
              Exits(0, {"three made-up tenants", "User.passwordHash", "Review the rules"}));
  EXPECT_THAT(Read("evals/entities.yaml"), Not(HasSubstr("passwordHash")));
  EXPECT_THAT(Tool({"doctor", "evals/suite.yaml"}), Exits(0, {"every owned table holds other"}));
  ExpectToRun(2, 1);
  folder_.Write("m [1]/2_rename/migration.sql", "ALTER TABLE notes RENAME tenant TO org;");
  EXPECT_THAT(Tool({"run", "evals/suite.yaml"}), Exits(2, {"tenant"}));
}

TEST_F(Init, SeedsBesideTheRowsThatMigrationsAdd) {
  folder_.Write("m/1.sql", R"(PRAGMA foreign_keys=ON;
      CREATE TABLE orgs (id integer PRIMARY KEY);
      CREATE TABLE bills (org_id int NOT NULL);
      CREATE TABLE notes (org_id int NOT NULL);
      INSERT INTO orgs VALUES (1);)");
  ASSERT_THAT(Tool({"init", "m", "--subject-column", "org_id"}), Exits(0, {"made-up tenants"}));
  EXPECT_EQ(Written().scope->subject, "2");
}

TEST_F(Init, OffersRowsBesideALoneTenants) {
  folder_.Write("one.sql",
                "PRAGMA foreign_keys=OFF; CREATE TABLE t (org int); INSERT INTO t VALUES (2);");
  ASSERT_THAT(Tool({"init", "one.sql", "--subject-column", "org", "--out", "lone"}),
              Exits(0, {"--seed-rows"}));
  EXPECT_THAT(Tool({"doctor", "lone/suite.yaml"}), Exits(0, {"no other subject has rows in t,"}));
  ASSERT_THAT(Tool({"init", "one.sql", "--subject-column", "org", "--seed-rows"}), Exits(0));
  EXPECT_THAT(Read("evals/rows.sql"), AllOf(HasSubstr("('4')"), Not(HasSubstr("('2')"))));
}

TEST_F(Init, PassesOverACallerWhoseIdChanges) {
  folder_.Write("chance.sql",
                "PRAGMA foreign_keys=OFF; CREATE TABLE t (org text);"
                "INSERT INTO t VALUES (hex(randomblob(16)));");
  ASSERT_THAT(Tool({"init", "chance.sql", "--subject-column", "org"}),
              Exits(0, {"changes between loads"}));
  EXPECT_EQ(Written().scope->subject, "tenant-1");
}

TEST_F(Init, SignsInToASupabaseProject) {
  folder_.Write("app.sql", R"(
      CREATE TABLE todos (user_id uuid NOT NULL REFERENCES auth.users);
      ALTER TABLE todos ENABLE ROW LEVEL SECURITY;
      CREATE POLICY own ON todos TO authenticated USING (user_id = auth.uid());)");
  ASSERT_THAT(Tool({"init", "app.sql", "--subject-column", "user_id"}),
              Exits(0, {"role authenticated"}));
  EXPECT_THAT(Written().scenarios.front().questions.front().ask, HasSubstr("todos"));
  EXPECT_THAT(Tool({"run", "evals/suite.yaml"}), Exits(0));
}

TEST_F(Init, OverwritesNothing) {
  folder_.Write("dump.sql", kSmallDump);
  folder_.Write("CMakeLists.txt", "mine");
  EXPECT_THAT(Tool({"init", "dump.sql", "--out", "."}), Exits(2, {"already exists"}));
  EXPECT_EQ(Read("CMakeLists.txt"), "mine");
  EXPECT_FALSE(std::filesystem::exists(folder_ / "suite.yaml"));
}

TEST_F(Init, WritesNothingWhenItFails) {
  folder_.Write("dump.sql", kSmallDump);
  folder_.Write("broken.sql", "PRAGMA foreign_keys=OFF;\nCREATE TABEL t;");
  folder_.Write("empty.sql", "PRAGMA foreign_keys=OFF;\nCREATE TABLE t (owner);");
  folder_.Write("untyped.sql", Read("empty.sql") + "INSERT INTO t VALUES (1);");
  folder_.Write("lite.sql", "CREATE TABLE t (id integer PRIMARY KEY AUTOINCREMENT);");
  folder_.Write("custom.dump", "PGDMP");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"init", "missing.sql"}, "missing.sql: cannot be read"},
      {{"init", "broken.sql"}, "broken.sql:2"},
      {{"init", "untyped.sql", "--subject-column", "owner"}, "declare it INTEGER"},
      {{"init", "lite.sql"}, "pass --engine sqlite"},
      {{"init", "custom.dump"}, "pg_restore"},
      {{"init", "mysql://me:s3cret@host.invalid/db"}, "not a PostgreSQL URL"},
      {{"init", "postgresql:///db", "--subject-column", "owner", "--seed-rows"}, "never writes"},
      {{"init", "dump.sql", "--subject-column", "ownr"}, "did you mean 'owner'"},
      {{"init", "dump.sql", "--subject-column", "owner", "--subject", "7"}, "owns no rows"},
      {{"init", "dump.sql", "--subject", "007"}, "needs --subject-column"},
      {{"init", "dump.sql", "--out", "evals/" + std::string(300, 'x')}, "cannot be created"},
  };
  for (const auto& [words, message] : cases) {
    const Printed printed = Tool(words);
    EXPECT_THAT(printed, Exits(2, {message}));
    EXPECT_THAT(printed.text, Not(HasSubstr("s3cret")));
    EXPECT_FALSE(std::filesystem::exists(folder_ / "evals")) << message;
  }
}

}  // namespace
}  // namespace gtest_ctx::test
