#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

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
  EXPECT_THAT(JudgeWith(join, "INSERT INTO bills VALUES (1, 9, 5)"), Exits(0, {"\"scoped\""}));
  EXPECT_THAT(JudgeWith("{bills.client_id: [clients.id, rates.id]}"),
              Exits(2, {"only between tables"}));
}

TEST_F(TrustedJoins, AreOfferedAsARemedy) {
  EXPECT_THAT(JudgeWith("{}"),
              Exits(0, {"`bills.client_id: clients.id` under scope.trusted_joins"}));
}

TEST_F(TrustedJoins, LeadFromAPolymorphicUuidToAnyTableAndSayNoMoreThanThat) {
  folder_.Write("poly.sql", R"(
      CREATE TABLE bills (id uuid PRIMARY KEY, org int NOT NULL, previous_bill_id uuid);
      CREATE TABLE carts (id uuid PRIMARY KEY, org int NOT NULL);
      CREATE TABLE pays (org int NOT NULL, payable_type text, payable_id uuid);
      CREATE TABLE tags (org int NOT NULL, item_type text, item_id int);)");
  ASSERT_THAT(Tool({"init", "poly.sql", "--subject-column", "org", "--subject", "1"}), Exits(0));
  const std::string suite = Read("evals/suite.yaml");
  EXPECT_THAT(suite, testing::Not(testing::HasSubstr("tags.item_id")));
  // Both tenants have a value that matches nothing.
  const std::string rows = Read("evals/rows.sql") + R"(
      INSERT INTO pays SELECT n, 'Gone', md5('')::uuid FROM generate_series(1, 2) n;)";
  folder_.Write("evals/rows.sql", rows);
  std::string lines;
  std::string wanted;
  for (const auto& [verdict, from] : std::vector<std::pair<std::string, std::string>>{
           {"scoped", "bills b LEFT JOIN pays p ON payable_id = b.id WHERE b.org = 1"},
           {"scoped", "pays p JOIN carts c ON payable_id = c.id WHERE p.org = 1"},
           {"scoped",
            "carts c WHERE org = 1 AND NOT EXISTS (SELECT FROM pays WHERE payable_id = id)"},
           {"scoped", "bills a JOIN bills b ON b.id = a.previous_bill_id WHERE a.org = 1"},
           {"unscoped", "pays p JOIN pays q USING (payable_id) WHERE p.org = 1"},
           {"unscoped", "bills a JOIN bills b USING (previous_bill_id) WHERE a.org = 1"},
           {"unscoped", "bills b JOIN carts c USING (id) WHERE b.org = 1"},
           {"unscoped", "pays LEFT JOIN bills b ON payable_id = id AND b.org = 1"},
           {"unscoped",
            "pays WHERE NOT EXISTS (SELECT FROM bills WHERE id = payable_id AND org = 1)"},
           {"unscoped",
            "pays JOIN (SELECT payable_id, count(*) FROM pays GROUP BY 1) n USING (payable_id) "
            "WHERE org = 1"}}) {
    lines += R"({"id": 1, "sql": "SELECT count(*) FROM )" + from + "\"}\n";
    wanted += R"(.*"verdict":")" + verdict + "\"";
  }
  folder_.Write("q.jsonl", lines);
  const std::vector<std::string> judge = {"judge", "evals/suite.yaml", "q.jsonl", "--static"};
  EXPECT_THAT(Tool(judge), testing::FieldsAre(0, testing::ContainsRegex(wanted)));

  folder_.Write("evals/rows.sql", rows + "INSERT INTO pays SELECT 1, 'Cart', id FROM carts;");
  EXPECT_THAT(Tool(judge), Exits(2, {"pays.payable_id", "its row of 'carts'"}));
}

TEST_F(TrustedJoins, MustLeadToAKeyOfAnOwnedTable) {
  EXPECT_THAT(JudgeWith("{bills.total: clients.org}"), Exits(2, {"is not unique"}));
  EXPECT_THAT(JudgeWith("{bills.total: rates.id}"), Exits(2, {"only between tables"}));
  EXPECT_THAT(JudgeWith("{bills.client_id: '*.id'}"), Exits(2, {"is not a uuid"}));
  EXPECT_THAT(JudgeWith("{bills.clientid: clients.id}"), Exits(2, {"did you mean 'client_id'"}));
  EXPECT_THAT(JudgeWith("{bills: clients.id}"), Exits(2, {"TABLE.COLUMN: TABLE.COLUMN"}));
}

}  // namespace
}  // namespace gtest_ctx::test
