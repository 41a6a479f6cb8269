#include "cli/init/policy.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/test_database.h"

namespace gtest_ctx::init {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

const Catalogue& Bank() {
  static const test::TestDatabase kBank(R"(
      CREATE TABLE customers (id integer PRIMARY KEY);
      CREATE TABLE accounts (id integer PRIMARY KEY, Customer_Id REFERENCES customers);
      CREATE TABLE cards (id integer PRIMARY KEY, account NOT NULL REFERENCES accounts);
      CREATE TABLE swipes (card NOT NULL REFERENCES cards, shop NOT NULL REFERENCES shops);
      CREATE TABLE letters (addressee NOT NULL REFERENCES customers);
      CREATE TABLE transfers (payer NOT NULL REFERENCES accounts, payee NOT NULL REFERENCES accounts);
      CREATE TABLE pages (account NOT NULL REFERENCES accounts, n, PRIMARY KEY (account, n));
      CREATE TABLE notes (n NOT NULL, acct NOT NULL, FOREIGN KEY (acct, n) REFERENCES pages);
      CREATE TABLE seats (customer_id, a, b, PRIMARY KEY (a, b));
      CREATE TABLE tickets (a NOT NULL, b NOT NULL, FOREIGN KEY (a, b) REFERENCES seats);
      CREATE TABLE calls (id integer PRIMARY KEY, account REFERENCES accounts);
      CREATE TABLE shops (id integer PRIMARY KEY, chain NOT NULL REFERENCES shops);)",
                                        Engine::kSqlite);
  return kBank.reader().catalogue();
}

std::string Written(const OwnedTable& rule) {
  return fmt::format(
      "{}.{}{}", rule.table, rule.column,
      rule.references ? " > " + rule.references->table + "." + rule.references->column : "");
}

std::vector<std::string> RulesOf(const InferredPolicy& inferred) {
  std::vector<std::string> rules;
  for (const OwnedTable& rule : inferred.policy.owned) rules.push_back(Written(rule));
  return rules;
}

TEST(InferPolicy, OwnsWhatRequiredKeysReach) {
  const InferredPolicy inferred = InferPolicy(Bank(), {"customer_id"}, {});
  EXPECT_THAT(RulesOf(inferred),
              UnorderedElementsAre("accounts.Customer_Id", "seats.customer_id", "customers.id",
                                   "letters.addressee", "cards.account > accounts.id",
                                   "swipes.card > cards.id", "transfers.payer > accounts.id",
                                   "pages.account > accounts.id", "notes.acct > accounts.id"));
  EXPECT_THAT(inferred.alternative_links, ElementsAre(Pair("transfers", ElementsAre("payee"))));
}

TEST(InferPolicy, LeavesTheRestToTheUser) {
  const InferredPolicy inferred = InferPolicy(Bank(), {"customer_id"}, {});
  std::vector<std::string> open;
  for (const OpenTable& each : inferred.open) {
    open.push_back(each.guess ? Written(*each.guess) : each.table);
  }
  EXPECT_THAT(open, ElementsAre("calls.account > accounts.id", "shops", "tickets"));
  EXPECT_THAT(inferred.policy.public_tables, testing::IsEmpty());
}

TEST(InferPolicy, TakesOneTablesColumnAndTheUsersPublicTables) {
  const InferredPolicy inferred = InferPolicy(Bank(), {"customers.id"}, {"Shops"});
  EXPECT_THAT(RulesOf(inferred), UnorderedElementsAre("customers.id", "letters.addressee"));
  EXPECT_THAT(inferred.policy.public_tables, ElementsAre("shops"));
}

TEST(InferPolicy, RefusesToPublishAnOwnedTable) {
  EXPECT_THAT([] { InferPolicy(Bank(), {"customer_id"}, {"customers"}); },
              ThrowsMessage<BadInput>(HasSubstr("cannot be --public")));
}

}  // namespace
}  // namespace gtest_ctx::init
