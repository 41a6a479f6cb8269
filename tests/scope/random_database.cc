#include "tests/scope/random_database.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <random>
#include <vector>

namespace gtest_ctx::test {
namespace {

// Each table but the first two is tied to `accounts` in a way of its own, and only `payments` and
// `cards` in a way that keeps a join with one owner.
constexpr const char* kTables = R"(
CREATE TABLE shops (id int PRIMARY KEY, x int);
CREATE TABLE people (owner int PRIMARY KEY, x int);
CREATE TABLE accounts (account int PRIMARY KEY, owner int NOT NULL REFERENCES people, x int,
                       UNIQUE (account, owner));
CREATE TABLE payments (owner int NOT NULL, account int, x int,
                       FOREIGN KEY (account, owner) REFERENCES accounts (account, owner));
CREATE TABLE gifts (owner int, account int NOT NULL, x int,
                    FOREIGN KEY (account, owner) REFERENCES accounts (account, owner));
CREATE TABLE loans (owner int NOT NULL, account int NOT NULL REFERENCES accounts, x int);
CREATE TABLE legacy (owner int NOT NULL, account int NOT NULL, x int);
CREATE TABLE vault (owner int NOT NULL, account int NOT NULL, x int);
CREATE TABLE cards (card int PRIMARY KEY, account int NOT NULL REFERENCES accounts, x int);
CREATE TABLE swipes (card int REFERENCES cards, x int);
CREATE VIEW totals AS SELECT owner, account, sum(x) AS x FROM payments GROUP BY owner, account;
CREATE VIEW ranked AS SELECT owner, account, rank() OVER (ORDER BY x, account) AS x FROM accounts;
CREATE VIEW whole_vault AS SELECT * FROM vault;
)";

constexpr const char* kPostgresExtras = R"(
ALTER TABLE legacy ADD FOREIGN KEY (account, owner) REFERENCES accounts (account, owner) NOT VALID;
ALTER TABLE vault ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON vault USING (owner = current_setting('app.owner')::int);
CREATE FUNCTION paid(bigint) RETURNS int LANGUAGE sql STABLE
  AS 'SELECT sum(x)::int FROM payments WHERE account = $1';
CREATE FUNCTION cards_of(wanted bigint) RETURNS SETOF cards LANGUAGE sql STABLE
  AS 'SELECT * FROM cards WHERE account = wanted';
ANALYZE;
)";

}  // namespace

ScopePolicy RandomDatabasePolicy() {
  ScopePolicy policy{.subject = "1", .public_tables = {"shops"}};
  for (const char* table :
       {"people", "accounts", "payments", "gifts", "loans", "legacy", "vault"}) {
    policy.owned.push_back({table, "owner"});
  }
  policy.owned.push_back({"cards", "account", {{"accounts", "account"}}});
  policy.owned.push_back({"swipes", "card", {{"cards", "card"}}});
  return policy;
}

std::string RandomDatabase(std::uint32_t seed, Engine engine, bool with_others) {
  std::mt19937 random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto or_null = [&](int value) { return below(6) == 0 ? "NULL" : std::to_string(value); };
  std::string sql = kTables;
  const auto insert = [&](const char* table, bool is_mine, const std::string& keys) {
    const std::string x = or_null(below(4));
    if (is_mine || with_others)
      sql += fmt::format("INSERT INTO {} VALUES ({}, {});\n", table, keys, x);
  };

  constexpr int kKeys = 6;
  std::vector<int> owner_of_account;
  std::vector<int> owner_of_card;
  for (int i = 0; i < 4; ++i) insert("shops", true, std::to_string(i));
  for (int i = 0; i < 4; ++i) insert("people", i == 1, std::to_string(i));
  const int surely_mine = below(kKeys);
  for (int i = 0; i < kKeys; ++i) {
    owner_of_account.push_back(i == surely_mine ? 1 : below(3));
    insert("accounts", owner_of_account[i] == 1, fmt::format("{}, {}", i, owner_of_account[i]));
  }
  for (int i = 0; i < kKeys; ++i) {
    const int account = i == 0 ? surely_mine : below(kKeys);
    owner_of_card.push_back(owner_of_account[account]);
    insert("cards", owner_of_card[i] == 1, fmt::format("{}, {}", i, account));
  }
  for (int i = 0; i < 7; ++i) {
    const int account = i == 0 ? surely_mine : below(kKeys);
    const int owner = owner_of_account[account];
    // SQLite does not enforce the key.
    const int payer = engine == Engine::kSqlite && below(3) == 0 ? below(3) : owner;
    insert("payments", payer == 1, fmt::format("{}, {}", payer, or_null(account)));
    const std::string giver = below(3) == 0 ? "NULL" : std::to_string(owner);
    insert("gifts", giver == "1", fmt::format("{}, {}", giver, account));
    for (const char* table : {"loans", "legacy", "vault"}) {
      const int anyone = below(3);
      insert(table, anyone == 1, fmt::format("{}, {}", anyone, account));
    }
    const int card = below(kKeys);
    const std::string swiped = or_null(card);
    insert("swipes", swiped != "NULL" && owner_of_card[card] == 1, swiped);
  }
  if (engine == Engine::kSqlite) return sql;
  // The caller's loans may be on accounts that are gone.
  return "SET session_replication_role = replica;\n" + sql + kPostgresExtras;
}

}  // namespace gtest_ctx::test
