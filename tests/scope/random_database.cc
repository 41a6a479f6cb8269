#include "tests/scope/random_database.h"

#include <fmt/format.h>

#include <array>
#include <cstddef>
#include <random>
#include <utility>
#include <vector>

#include "base/text.h"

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

constexpr const char* kDuckDbExtras = R"(
CREATE MACRO paid(wanted) AS (SELECT sum(x)::int FROM payments WHERE account = wanted);
CREATE MACRO owner_of(wanted) AS (SELECT owner FROM accounts WHERE account = wanted);
CREATE MACRO same(a) AS a;
CREATE MACRO either(a, b := 1) AS coalesce(a, b);
CREATE MACRO is_mine(who) AS who = 1;
CREATE MACRO cards_of(wanted) AS TABLE FROM cards WHERE account = wanted;
CREATE MACRO accounts_of(who) AS TABLE SELECT account, owner, x FROM accounts WHERE owner = who;
)";

// For a table @ that has the columns owner, account and x.
constexpr std::array kRandomRules = {
    "@.owner = {subject} OR @.account = {subject}",
    "{subject} IN (@.owner, @.x)",
    "@.owner = {subject} OR @.owner IS NULL",
    "@.owner = {subject} OR @.x IS NULL",
    "@.owner = {subject} AND @.x IS NULL",
    "(@.owner = {subject} OR @.owner IS NULL) AND @.x <> 2",
    "@.owner = {subject} AND @.x IN (0, 1)",
    "@.owner = {subject} AND (@.x NOT IN (0, 3) OR @.x IS NULL)",
    "@.owner = {subject} AND @.x % 2 = 1",
    "@.owner = {subject} OR NOT @.x >= @.account",
    "@.account IN (SELECT s.account FROM payments s WHERE s.owner = {subject})",
    "@.account IN (SELECT s.account FROM vault s WHERE s.owner = {subject} AND s.x = 1)",
    "@.owner = {subject} OR @.account IN (SELECT s.account FROM legacy s WHERE s.owner = "
    "{subject})",
    "EXISTS (SELECT 1 FROM payments s WHERE s.account = @.account AND s.owner = {subject})",
    "(@.x = 1 AND @.account IN (SELECT s.account FROM accounts s WHERE s.owner = {subject})) OR "
    "(@.x = 2 AND @.account IN (SELECT c.card FROM cards c JOIN accounts s USING (account) WHERE "
    "s.owner = {subject}))",
    "@.owner = {subject} AND NOT EXISTS (SELECT 1 FROM payments s WHERE s.account = @.account)",
};

constexpr const char* kPeoplePointedTo =
    "people.owner = {subject} OR people.owner IN (SELECT s.x FROM payments s WHERE s.owner = "
    "{subject}) OR people.owner IN (SELECT s.x FROM accounts s WHERE s.owner = {subject})";

// A table comes after any that it is linked to.
ScopePolicy RandomPolicy(std::mt19937& random, bool is_plain) {
  const auto chance = [&](unsigned percent) { return !is_plain && random() % 100 < percent; };
  ScopePolicy policy{.subject = "1", .public_tables = {"shops"}};
  const auto add = [&](const char* table, bool has_condition) {
    OwnedTable& rule = policy.owned.emplace_back(OwnedTable{table, has_condition ? "" : "owner"});
    if (!has_condition) return;
    rule.condition = ReplaceAll(kRandomRules.at(random() % kRandomRules.size()), "@", table);
  };
  policy.trusts_all_keys = chance(50);
  add("accounts", !policy.trusts_all_keys && chance(70));
  add("payments", chance(15));
  add("gifts", chance(80));
  add("loans", !policy.trusts_all_keys && chance(80));
  add("legacy", !is_plain);
  add("vault", chance(70) && !policy.trusts_all_keys);
  if (policy.trusts_all_keys) {
    policy.trusted_joins.push_back({"vault", {{"account"}, "accounts", {"account"}}});
  }
  if (chance(40)) {
    policy.owned.push_back({.table = "people", .column = "", .condition = kPeoplePointedTo});
  } else if (chance(50)) {
    policy.owned.push_back({"people", "owner", {{"legacy", "x"}}});
  } else {
    add("people", false);
  }
  policy.owned.push_back({"cards", "account", {{"accounts", "account"}}});
  policy.owned.push_back({"swipes", "card", {{"cards", "card"}}});
  if (chance(60)) {
    constexpr std::array kHiding = {"shops", "payments", "people", "cards", "loans"};
    policy.hidden.push_back({kHiding.at(random() % kHiding.size()), "x"});
  }
  return policy;
}

std::string RandomRows(std::mt19937& random, Engine engine, bool keys_stay_with_owner) {
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto or_null = [&](int value) { return below(6) == 0 ? "NULL" : std::to_string(value); };
  std::string sql;
  const auto insert = [&](const char* table, const std::string& keys) {
    sql += fmt::format("INSERT INTO {} VALUES ({}, {});\n", table, keys, or_null(below(4)));
  };

  constexpr int kKeys = 6;
  std::vector<int> owner_of_account;
  for (int i = 0; i < 4; ++i) insert("shops", std::to_string(i));
  for (int i = 0; i < 4; ++i) insert("people", std::to_string(i));
  const int surely_mine = below(kKeys);
  for (int i = 0; i < kKeys; ++i) {
    owner_of_account.push_back(i == surely_mine ? 1 : below(3));
    insert("accounts", fmt::format("{}, {}", i, owner_of_account[i]));
  }
  for (int i = 0; i < kKeys; ++i) {
    insert("cards", fmt::format("{}, {}", i, i == 0 ? surely_mine : below(kKeys)));
  }
  for (int i = 0; i < 9; ++i) {
    const int account = i == 0 ? surely_mine : below(kKeys);
    const int owner = owner_of_account[account];
    const auto anyone = [&] { return keys_stay_with_owner ? owner : below(3); };
    // SQLite does not enforce the key.
    const int payer = engine == Engine::kSqlite && below(3) == 0 ? anyone() : owner;
    insert("payments", fmt::format("{}, {}", payer, or_null(account)));
    insert("gifts", fmt::format("{}, {}", below(3) == 0 ? "NULL" : std::to_string(owner), account));
    insert("loans", fmt::format("{}, {}", anyone(), account));
    insert("legacy", fmt::format("{}, {}", below(3), account));
    // Under a trusted join, several owners may share a value that matches no account.
    const bool dangles = keys_stay_with_owner && i % 2 == 1;
    insert("vault",
           fmt::format("{}, {}", dangles ? below(3) : anyone(), dangles ? kKeys : account));
    insert("swipes", or_null(below(kKeys)));
  }
  return sql;
}

// Gives the columns various affinities, and TEXT only under a plain policy.
std::string WithSqliteTypes(std::mt19937& random, bool is_plain) {
  constexpr std::array kTypes = {" int", " INTEGER", " INTEGER", " DECIMAL(9)", " TEXT"};
  std::string tables = kTables;
  for (auto at = tables.find(" int"); at != std::string::npos; at = tables.find(" int", at + 1)) {
    tables.replace(at, 4, kTypes.at(random() % (kTypes.size() - (is_plain ? 0 : 1))));
  }
  return tables;
}

// DuckDB cannot be told to overlook them.
std::string WithoutForeignKeys(std::string sql) {
  for (const char* key : {"FOREIGN KEY (account, owner) REFERENCES accounts (account, owner)",
                          " REFERENCES accounts", " REFERENCES people", " REFERENCES cards"}) {
    sql = ReplaceAll(sql, key, "");
  }
  return sql;
}

// Made from the policy's own words, with none of the code under test.
std::string KeepingCallersRows(const ScopePolicy& policy, Engine engine) {
  std::string choose;
  std::string replace;
  for (const OwnedTable& rule : policy.owned) {
    std::string test = ReplaceAll(rule.condition, "{subject}", policy.subject);
    if (rule.references) {
      test = fmt::format("{} IN (SELECT {} FROM kept_{})", rule.column, rule.references->column,
                         rule.references->table);
    } else if (test.empty()) {
      test = rule.column + " = " + policy.subject;
    }
    if (engine == Engine::kSqlite) {  // Where each row keeps its rowid.
      choose +=
          fmt::format("CREATE TABLE kept_{0} AS SELECT rowid AS place, * FROM {0} WHERE {1};\n",
                      rule.table, test);
      replace += fmt::format("DELETE FROM {0} WHERE rowid NOT IN (SELECT place FROM kept_{0});\n",
                             rule.table);
      continue;
    }
    choose +=
        fmt::format("CREATE TABLE kept_{0} AS SELECT * FROM {0} WHERE {1};\n", rule.table, test);
    replace +=
        fmt::format("DELETE FROM {0}; INSERT INTO {0} SELECT * FROM kept_{0};\n", rule.table);
  }
  for (const TableColumn& hidden : policy.hidden) {
    replace += fmt::format("UPDATE {0} SET {1} = nullif(coalesce({1} + 1, 0), 4);\n", hidden.table,
                           hidden.column);
  }
  return choose + replace;
}

}  // namespace

RandomDatabase::RandomDatabase(std::uint32_t seed, Engine engine) {
  std::mt19937 random(seed);
  policy = RandomPolicy(random, /*is_plain=*/seed % 4 == 0);
  const std::string rows = RandomRows(random, engine, policy.trusts_all_keys);
  everyone = kTables + rows;
  if (engine == Engine::kSqlite) {  // A column of text keeps '01' apart from the subject.
    everyone = WithSqliteTypes(random, /*is_plain=*/seed % 4 == 0) + rows +
               "UPDATE legacy SET owner = '0' || owner WHERE x = 0;\n";
  }
  alone = everyone + KeepingCallersRows(policy, engine);
  if (engine == Engine::kDuckDb) {
    everyone = "BEGIN;" + everyone + kDuckDbExtras + "COMMIT;";
    alone = WithoutForeignKeys("BEGIN;" + alone + kDuckDbExtras + "COMMIT;");
    return;
  }
  for (std::string* sql : {&everyone, &alone}) {
    // The caller's loans may be on accounts that are gone.
    *sql = engine == Engine::kSqlite
               ? "BEGIN;" + *sql + "COMMIT;"
               : "SET session_replication_role = replica;\n" + *sql + kPostgresExtras;
  }
}

}  // namespace gtest_ctx::test
