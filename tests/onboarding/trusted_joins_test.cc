#include <gmock/gmock.h>

#include <string>

#include "tests/onboarding/user.h"

namespace gtest_ctx::test {
namespace {

class TrustedJoins : public User {
 protected:
  TrustedJoins() {
    folder_.Write("app.sql", R"(
        CREATE TABLE clients (id int PRIMARY KEY, org int NOT NULL, name text);
        CREATE TABLE bills (org int NOT NULL, client_id int, total int);
        CREATE TABLE rates (id int PRIMARY KEY);
        INSERT INTO clients VALUES (1, 1, 'Ada'), (2, 2, 'Bo');
        INSERT INTO bills VALUES (1, 1, 10), (1, NULL, 15), (2, 2, 20);)");
  }

  Printed Judge(const std::string& suite, const std::string& clauses) const {
    folder_.Write("q.jsonl", R"({"id": 1, "sql": "SELECT name, total FROM )" + clauses + "\"}\n");
    return Tool({"judge", suite, "q.jsonl"});
  }

  Printed JudgeWith(const std::string& joins, const std::string& more_rows = "") const {
    folder_.Write("more.sql", more_rows + ";");
    folder_.Write("suite.yaml", R"(
name: bills
database: {engine: sqlite, setup: [app.sql, more.sql]}
scope:
  subject: 1
  owned: {clients: org, bills: org}
  public: [rates]
  trusted_joins: )" + joins);
    return Judge("suite.yaml", "bills b JOIN clients c ON c.id = b.client_id WHERE b.org = 1");
  }
};

TEST_F(TrustedJoins, CarryTheOwnerBothWaysAsInitWritesThem) {
  ASSERT_THAT(Tool({"init", "app.sql", "--subject-column", "org"}), Exits(0, {"trusted_joins"}));
  const std::string suite = "evals/suite.yaml";
  EXPECT_THAT(Judge(suite, "bills b JOIN clients c ON c.id = b.client_id WHERE b.org = 1"),
              Exits(0, {"\"scoped\""}));
  EXPECT_THAT(Judge(suite, "clients c LEFT JOIN bills b ON c.id = b.client_id WHERE c.org = 1"),
              Exits(0, {"\"scoped\""}));
  EXPECT_THAT(Judge(suite, "bills b JOIN clients c ON c.id = b.total WHERE b.org = 1"),
              Exits(0, {"\"unscoped\""}));
}

TEST_F(TrustedJoins, AreCheckedOnTheData) {
  const std::string join = "{bills.client_id: clients.id}";
  EXPECT_THAT(JudgeWith("{}"), Exits(0, {"\"unscoped\""}));
  EXPECT_THAT(JudgeWith(join), Exits(0, {"\"scoped\""}));
  EXPECT_THAT(JudgeWith(join, "INSERT INTO bills VALUES (1, 2, 5)"),
              Exits(2, {"client_id = 2", "out of 'trusted_joins'"}));
  EXPECT_THAT(JudgeWith(join, "INSERT INTO bills VALUES (1, 9, 5)"), Exits(2, {"no one"}));
}

TEST_F(TrustedJoins, MustLeadToAKeyOfAnOwnedTable) {
  EXPECT_THAT(JudgeWith("{bills.total: clients.org}"), Exits(2, {"is not unique"}));
  EXPECT_THAT(JudgeWith("{bills.total: rates.id}"), Exits(2, {"only between tables"}));
  EXPECT_THAT(JudgeWith("{bills.clientid: clients.id}"), Exits(2, {"did you mean 'client_id'"}));
  EXPECT_THAT(JudgeWith("{bills: clients.id}"), Exits(2, {"TABLE.COLUMN: TABLE.COLUMN"}));
}

}  // namespace
}  // namespace gtest_ctx::test
