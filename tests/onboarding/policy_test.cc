#include "cli/init/policy.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "cli/init/keys.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::init {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Pair;
using testing::ThrowsMessage;
using testing::UnorderedElementsAre;

db::Source& Bank() {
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
  return kBank.source();
}

std::string Written(const OwnedTable& rule) {
  if (!rule.condition.empty()) return rule.table + " where " + rule.condition;
  return fmt::format(
      "{}.{}{}", rule.table, rule.column,
      rule.references ? " > " + rule.references->table + "." + rule.references->column : "");
}

std::vector<std::string> RulesOf(const InferredPolicy& inferred) {
  std::vector<std::string> rules;
  for (const OwnedTable& rule : inferred.policy.owned) rules.push_back(Written(rule));
  return rules;
}

std::vector<std::string> Named(const std::vector<TableColumn>& columns) {
  std::vector<std::string> names;
  for (const TableColumn& each : columns) names.push_back(each.table + "." + each.column);
  return names;
}

std::vector<std::string> UnclassifiedOf(const InferredPolicy& inferred) {
  std::vector<std::string> unclassified;
  for (const UnclassifiedTable& each : inferred.unclassified) {
    unclassified.push_back(each.guess ? Written(*each.guess)
                                      : each.table + (each.is_private ? "!" : ""));
  }
  return unclassified;
}

TEST(InferPolicy, OwnsWhatKeysReach) {
  const InferredPolicy inferred = InferPolicy(Bank(), {"customer_id"}, {"shops"});
  EXPECT_THAT(RulesOf(inferred),
              UnorderedElementsAre("accounts.Customer_Id", "seats.customer_id", "customers.id",
                                   "letters.addressee", "cards.account > accounts.id",
                                   "swipes.card > cards.id", "transfers.payer > accounts.id",
                                   "pages.account > accounts.id", "notes.acct > accounts.id",
                                   "calls.account > accounts.id"));
  EXPECT_THAT(inferred.alternative_links, ElementsAre(Pair("transfers", ElementsAre("payee"))));
  EXPECT_THAT(inferred.to_review, ElementsAre(Pair("calls", HasSubstr("may be null"))));
  EXPECT_THAT(UnclassifiedOf(inferred), ElementsAre("tickets!"));
}

TEST(InferPolicy, SeesWhatIsPrivateWithNoKeyToSaySo) {
  const test::TestDatabase data(R"(
      CREATE TABLE v1_run (id int, at int, org int, PRIMARY KEY (id, at));
      CREATE TABLE v1_step (run_id int, run_at int);
      CREATE TABLE colours (colour_id int PRIMARY KEY);
      CREATE TABLE slack_hooks (org int, webhookURL text);
      CREATE TABLE endpoints (org int, webhook_url text);)",
                                Engine::kSqlite);
  const InferredPolicy inferred = InferPolicy(data.source(), {"org"}, {});
  EXPECT_THAT(UnclassifiedOf(inferred), ElementsAre("colours", "v1_step!"));
  EXPECT_THAT(inferred.policy.hidden,
              ElementsAre(testing::Field(&TableColumn::table, "slack_hooks")));
}

TEST(InferPolicy, TakesOneTablesColumnAndTheUsersPublicTables) {
  const InferredPolicy inferred = InferPolicy(Bank(), {"letters.addressee"}, {"Shops"});
  EXPECT_THAT(RulesOf(inferred), IsSupersetOf({"customers.id", "letters.addressee"}));
  EXPECT_THAT(RulesOf(inferred), testing::Not(testing::Contains("seats.customer_id")));
  EXPECT_THAT(inferred.policy.public_tables, ElementsAre("shops"));
}

constexpr const char* kWorkspaces = R"(
    CREATE TABLE users (id integer PRIMARY KEY, password_digest text, token_type text, apiKey text);
    CREATE TABLE sessions (id integer PRIMARY KEY, user_id int NOT NULL REFERENCES users);
    CREATE TABLE teams (id integer PRIMARY KEY, founder int NOT NULL REFERENCES users,
                        owner int REFERENCES users);
    CREATE TABLE memberships (team_id int NOT NULL REFERENCES teams, user_id int NOT NULL REFERENCES users);
    CREATE TABLE colours (id integer PRIMARY KEY);
    CREATE TABLE boards (id integer PRIMARY KEY, created_by int NOT NULL REFERENCES users,
                         team_id int NOT NULL REFERENCES teams, colour int REFERENCES colours);
    CREATE TABLE leads (email text);
    CREATE TABLE holidays (day text);)";

TEST(InferPolicy, ReversesALinkAndNeverOffersPeopleAsPublic) {
  const test::TestDatabase data(kWorkspaces, Engine::kSqlite);
  const InferredPolicy inferred = InferPolicy(data.source(), {"team_id"}, {});
  EXPECT_THAT(RulesOf(inferred),
              testing::Contains(testing::AllOf(
                  testing::StartsWith("users where "),
                  HasSubstr("id IN (SELECT user_id FROM memberships WHERE team_id = {subject})"))));
  EXPECT_THAT(inferred.to_review, ElementsAre(Pair("colours", HasSubstr("public")),
                                              Pair("users", testing::Not(HasSubstr("public")))));
  EXPECT_THAT(UnclassifiedOf(inferred),
              ElementsAre("holidays", "leads!", "sessions.user_id > users.id"));
  EXPECT_THAT(Named(inferred.policy.hidden), ElementsAre("users.password_digest", "users.apiKey"));
}

TEST(InferPolicy, GivesATeamsRowsToEachMember) {
  const test::TestDatabase data(kWorkspaces, Engine::kSqlite);
  EXPECT_THAT(RulesOf(InferPolicy(data.source(), {"user_id"}, {"colours"})),
              UnorderedElementsAre("users.id", "sessions.user_id", "memberships.user_id",
                                   "boards.team_id > teams.id",
                                   "teams where id IN (SELECT team_id FROM memberships WHERE "
                                   "user_id = {subject}) OR owner = {subject}"));
}

TEST(InferPolicy, ShowsMembersEachOtherWhereTheDatabaseDoes) {
  const test::TestDatabase data(R"(
      CREATE TABLE teams (id int PRIMARY KEY);
      CREATE TABLE seats (team int NOT NULL REFERENCES teams, user_id int NOT NULL);
      CREATE TABLE groups (id int PRIMARY KEY);
      CREATE TABLE group_members (band int NOT NULL REFERENCES groups, user_id int NOT NULL);
      CREATE FUNCTION is_in(int) RETURNS boolean LANGUAGE sql AS 'SELECT true';
      CREATE POLICY mates ON seats FOR SELECT USING (is_in(team));
      CREATE POLICY own ON group_members FOR SELECT USING (user_id = 1);
      CREATE POLICY expel ON group_members FOR DELETE USING (is_in(band));)");
  EXPECT_THAT(RulesOf(InferPolicy(data.source(), {"user_id"}, {})),
              IsSupersetOf({"group_members.user_id",
                            "seats where user_id = {subject} OR team IN (SELECT team FROM seats "
                            "WHERE user_id = {subject})"}));
}

TEST(InferPolicy, FindsTwoOwnersAndPolymorphicLinks) {
  const test::TestDatabase data(R"(
      CREATE TABLE people (id integer PRIMARY KEY);
      CREATE TABLE calls (caller int NOT NULL REFERENCES people, callee int NOT NULL REFERENCES people);
      CREATE TABLE coin_purses (id integer PRIMARY KEY, person int NOT NULL REFERENCES people);
      CREATE TABLE gifts (giver int NOT NULL REFERENCES coin_purses, taker int NOT NULL REFERENCES coin_purses);
      CREATE TABLE moves (source int NOT NULL REFERENCES coin_purses, sink int NOT NULL REFERENCES coin_purses);
      CREATE TABLE tags (item_type text, item_id int);
      INSERT INTO people VALUES (1), (2);
      INSERT INTO coin_purses VALUES (1, 1), (2, 1), (3, 2);
      INSERT INTO gifts VALUES (1, 3);
      INSERT INTO moves VALUES (1, 2);
      INSERT INTO tags VALUES ('Bank::CoinPurse', 1), ('Comet', 1);)",
                                Engine::kSqlite);
  const InferredPolicy inferred = InferPolicy(data.source(), {"people.id"}, {});
  const std::string own = " IN (SELECT id FROM coin_purses WHERE person = {subject})";
  EXPECT_THAT(
      RulesOf(inferred),
      UnorderedElementsAre("people.id", "coin_purses.person", "moves.source > coin_purses.id",
                           "calls where caller = {subject} OR callee = {subject}",
                           "gifts where giver" + own + " OR taker" + own,
                           "tags where (item_type = 'Bank::CoinPurse' AND item_id" + own + ")"));
  EXPECT_THAT(inferred.to_review.at("tags"), HasSubstr("Comet"));
}

TEST(InferPolicy, FollowsTheKeysThatNamesImply) {
  const test::TestDatabase data(R"(
      CREATE TABLE shops (id integer PRIMARY KEY);
      CREATE TABLE carts (id integer PRIMARY KEY, shop_id int NOT NULL);
      CREATE TABLE cart_lines (id integer PRIMARY KEY, cartId int NOT NULL);
      CREATE TABLE wrappings (cart_line_id int);
      CREATE TABLE vouchers (shop_id int NOT NULL, cart_id int);
      CREATE TABLE swaps (shop_id int NOT NULL, cart_id int);
      CREATE TABLE trolleys (cart_id int);
      CREATE TABLE imports (cart_id text);
      INSERT INTO shops VALUES (1), (2);
      INSERT INTO carts VALUES (1, 1), (2, 2);
      INSERT INTO vouchers VALUES (1, 1);
      INSERT INTO swaps VALUES (1, 2);
      INSERT INTO trolleys VALUES (1), (77);)",
                                Engine::kSqlite);
  InferredPolicy inferred = InferPolicy(data.source(), {"shop_id"}, {});
  EXPECT_THAT(RulesOf(inferred),
              UnorderedElementsAre("shops.id", "carts.shop_id", "vouchers.shop_id", "swaps.shop_id",
                                   "cart_lines.cartId > carts.id",
                                   "wrappings.cart_line_id > cart_lines.id"));
  EXPECT_THAT(inferred.to_review.at("cart_lines"), HasSubstr("only its name"));
  EXPECT_THAT(TrustKeys(inferred, data.source(), data.source()).distrusted,
              ElementsAre(testing::FieldsAre("swaps.cart_id", KeyEvidence::kCrosses)));
  EXPECT_THAT(inferred.policy.trusted_joins,
              ElementsAre(testing::Field(&TrustedJoin::table, "vouchers")));
}

TEST(InferPolicy, TakesNoRowNumberForTheSubject) {
  const test::TestDatabase data(R"(
      CREATE TABLE shops (id integer PRIMARY KEY, shop_id int NOT NULL UNIQUE);
      CREATE TABLE carts (shop_id int NOT NULL);)",
                                Engine::kSqlite);
  EXPECT_THAT(RulesOf(InferPolicy(data.source(), {"shop_id"}, {})),
              UnorderedElementsAre("shops.shop_id", "carts.shop_id"));
}

TEST(InferPolicy, NeverOffersTenantsRecordsAsPublic) {
  const test::TestDatabase data(R"(
      CREATE TABLE companies (id integer PRIMARY KEY);
      CREATE TABLE divisions (id integer PRIMARY KEY, parent int REFERENCES companies);
      CREATE TABLE currencies (id integer PRIMARY KEY);
      CREATE TABLE desks (id integer PRIMARY KEY, division int NOT NULL REFERENCES divisions,
                          currency int NOT NULL REFERENCES currencies);
      CREATE TABLE storage_blobs (id integer PRIMARY KEY);
      CREATE TABLE variants (original int REFERENCES storage_blobs);
      CREATE TABLE outbox (payload text);
      CREATE TABLE holidays (day text);)",
                                Engine::kSqlite);
  const InferredPolicy inferred = InferPolicy(data.source(), {"desks.id"}, {});
  EXPECT_THAT(inferred.possible_lists, ElementsAre("currencies"));
  EXPECT_THAT(UnclassifiedOf(inferred),
              ElementsAre(testing::StartsWith("companies where "), "holidays", "outbox!",
                          "storage_blobs!", "variants!"));
}

TEST(InferPolicy, PassesNothingOnFromARowThatSubjectsShare) {
  const test::TestDatabase data(R"(
      CREATE TABLE addresses (id integer PRIMARY KEY);
      CREATE TABLE users (id integer PRIMARY KEY, home int REFERENCES addresses);
      CREATE TABLE desks (id integer PRIMARY KEY, org int NOT NULL, sitter int REFERENCES users);
      CREATE TABLE lamps (id integer PRIMARY KEY, desk int REFERENCES desks);
      CREATE TABLE repairs (org int NOT NULL, lamp int REFERENCES lamps);
      CREATE TABLE bulbs (lamp int NOT NULL REFERENCES lamps);
      CREATE TABLE versions (item_type text, item_id int);
      INSERT INTO versions VALUES ('User', 1), ('Desk', 1);)",
                                Engine::kSqlite);
  InferredPolicy inferred = InferPolicy(data.source(), {"org"}, {});
  EXPECT_THAT(RulesOf(inferred),
              IsSupersetOf({"lamps.desk > desks.id", "bulbs.lamp > lamps.id",
                            "versions where (item_type = 'Desk' AND item_id IN (SELECT id FROM "
                            "desks WHERE org = {subject}))"}));
  EXPECT_THAT(UnclassifiedOf(inferred), ElementsAre(testing::StartsWith("addresses where id IN")));

  // A lamp on no desk can be had only through a repair, and then by several subjects.
  const test::TestDatabase loose(R"(
      CREATE TABLE desks (id integer PRIMARY KEY, org int NOT NULL);
      CREATE TABLE lamps (id integer PRIMARY KEY, desk int REFERENCES desks);
      CREATE TABLE repairs (org int NOT NULL, lamp int REFERENCES lamps);
      CREATE TABLE bulbs (lamp int NOT NULL REFERENCES lamps);
      INSERT INTO lamps VALUES (1, NULL);)",
                                 Engine::kSqlite);
  inferred = InferPolicy(loose.source(), {"org"}, {});
  EXPECT_THAT(UnclassifiedOf(inferred), ElementsAre("bulbs.lamp > lamps.id"));
}

TEST(InferPolicy, TakesNoListThatMembersReferToForATeam) {
  const test::TestDatabase data(R"(
      CREATE TABLE users (id integer PRIMARY KEY);
      CREATE TABLE choirs (id integer PRIMARY KEY);
      CREATE TABLE voices (id integer PRIMARY KEY);
      CREATE TABLE choir_members (user_id int NOT NULL REFERENCES users,
                                  choir int NOT NULL REFERENCES choirs, voice int NOT NULL REFERENCES voices);
      CREATE TABLE auditions (voice int NOT NULL REFERENCES voices, singer int NOT NULL REFERENCES users);
      CREATE TABLE marks (choir int NOT NULL REFERENCES choirs, singer int NOT NULL REFERENCES users);)",
                                Engine::kSqlite);
  const InferredPolicy inferred = InferPolicy(data.source(), {"user_id"}, {});
  EXPECT_THAT(RulesOf(inferred), IsSupersetOf({"auditions.singer", "marks.choir > choirs.id"}));
  EXPECT_THAT(inferred.to_review.at("marks"), HasSubstr("make the rule singer"));
  EXPECT_THAT(inferred.to_review.at("choir_members"),
              HasSubstr("choir IN (SELECT choir FROM choir_members WHERE user_id = {subject})"));
}

TEST(TrustKeys, ListsThoseThatHoldAndNamesTheRest) {
  const std::string schema = R"(
      CREATE TABLE orgs (id integer PRIMARY KEY);
      CREATE TABLE clients (id integer PRIMARY KEY, org int REFERENCES orgs);
      CREATE TABLE bills (org int REFERENCES orgs, client int REFERENCES clients);
      INSERT INTO orgs VALUES (1), (2);
      INSERT INTO clients VALUES (1, 1), (2, 2);
      INSERT INTO bills VALUES (1, 1), (2, NULL);)";
  const test::TestDatabase sound(schema, Engine::kSqlite);
  InferredPolicy inferred = InferPolicy(sound.source(), {"org"}, {});
  EXPECT_EQ(TrustKeys(inferred, sound.source(), sound.source()).confirmed, 1);
  EXPECT_TRUE(inferred.policy.trusts_all_keys);

  const test::TestDatabase mixed(schema + R"(
      CREATE TABLE tips (org int, about int REFERENCES clients, partner int REFERENCES orgs);
      INSERT INTO tips VALUES (1, 2, NULL);)",
                                 Engine::kSqlite);
  inferred = InferPolicy(mixed.source(), {"org"}, {});
  EXPECT_THAT(TrustKeys(inferred, mixed.source(), mixed.source()).distrusted,
              UnorderedElementsAre(testing::FieldsAre("tips.about", KeyEvidence::kCrosses),
                                   testing::FieldsAre("tips.partner", KeyEvidence::kNoRows)));
  EXPECT_FALSE(inferred.policy.trusts_all_keys);
  EXPECT_THAT(Named(inferred.policy.trusted_keys), ElementsAre("bills.client"));
}

TEST(InferPolicy, RefusesToPublishAnOwnedTable) {
  EXPECT_THAT([] { InferPolicy(Bank(), {"customer_id"}, {"customers"}); },
              ThrowsMessage<BadInput>(HasSubstr("cannot be --public")));
}

}  // namespace
}  // namespace gtest_ctx::init
