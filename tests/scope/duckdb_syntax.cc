#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "tests/scope/own_syntax.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long statements span lines.
namespace gtest_ctx::test {
namespace {

// Each swap is made at some of the places where it could be.
std::string RespellForDuckDb(const std::string& sql, std::mt19937& random) {
  constexpr auto kSwaps = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"LATERAL ", ""},
       {"SELECT * FROM", "FROM"},
       {" = ", " == "},
       {" <> ", " != "},
       {".owner", ".\"OWNER\""},
       {" accounts ", " main.Accounts "},
       {"FILTER (WHERE", "FILTER ("},
       {"count(*)", "count()"},
       {"ORDER BY 1, 2, 3, 4", "ORDER BY ALL"},
       {"UNION ALL", "UNION ALL BY NAME"},
       {"AS x FROM", "AS x, FROM"},
       {"LIMIT 2", "LIMIT 50%"}});
  std::string text = sql;
  for (const auto& [from, to] : kSwaps) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + 1)) {
      if (random() % 4 == 0) text.replace(at, from.size(), to);
    }
  }
  // Without its qualifier, a name may mean an alias or an inner table's column.
  for (std::size_t at = text.find(" t"); at != std::string::npos; at = text.find(" t", at + 1)) {
    const std::size_t end = text.find_first_not_of("0123456789", at + 2);
    if (end > at + 2 && end < text.size() && text[end] == '.' && random() % 40 == 0) {
      text.erase(at + 1, end - at);
    }
  }
  return text;
}

}  // namespace

const OwnSyntax& DuckDbSyntax() {
  static const OwnSyntax kSyntax = {
      .values = {"if({t}, {v}, {n})",
                 "if({t}, {v}, NULL)",
                 "ifnull({v}, {c})",
                 "{v}.same()",
                 "{v}.abs()",
                 "({v}).nullif({n})",
                 "same({v})",
                 "either({v}, b := {c})",
                 "owner_of({v})",
                 "paid({v})",
                 "TRY_CAST({v} AS TINYINT)",
                 "TRY_CAST('0' || {v} AS INTEGER)",
                 "({v} + 0.4)::INTEGER",
                 "({v} // 2)",
                 "struct_pack(owner := {c}, y := {v}).y",
                 "[{c}, {v}][2]",
                 "list_transform([{v}], lambda owner: owner + 0)[1]",
                 "[y + {c} FOR y IN [0, 1] IF y = {v}][1]",
                 "(SELECT {v} AS y WHERE y = {n})",
                 "(SELECT {c} AS owner WHERE owner = {v})",
                 "(SELECT y_1 FROM (SELECT {c} AS y, {v} AS y))",
                 "(SELECT s.owner FROM (SELECT struct_pack(owner := {c}) AS s))",
                 "(SELECT owner FROM (SELECT unnest(struct_pack(owner := {c})), {v} AS owner))",
                 "(SELECT #2 FROM (SELECT {c}, {v}))",
                 "(SELECT any_value(y) FROM (SELECT {v} AS y))",
                 "(FROM accounts s SELECT arg_max(s.owner, s.account) WHERE s.account = {v})"},
      .pins = {"{v} IN [1]",
               "{v} IN [1, {n}]",
               "{v} NOT IN [0, 2, 3]",
               "{v} = ANY ([1])",
               "{v} = ANY ([1, 2])",
               "{v} <> ALL ([1])",
               "NOT {v} <> ALL ([1])",
               "list_contains([1], {v})",
               "{v}::VARCHAR LIKE '1'",
               "{v}::VARCHAR LIKE '_'",
               "{v}::VARCHAR GLOB '1'",
               "({v} || '')::INTEGER = 1",
               "{v} = '1.4'",
               "{v} = 1.0",
               "{v} = '01'",
               "({v}, {c}) = (1, {c})",
               "({v}, {c}) IN ((1, {n}), (1, NULL))",
               "NOT ({v}, {c}) = (0, {n})",
               "({v}, {c}) IN (FROM people WHERE owner = {n})",
               "({v}, {c}) NOT IN (FROM people WHERE owner = {n})",
               "{v} IN (VALUES (1))",
               "{v} IN (SELECT unnest([1, {c}]))",
               "is_mine({v})",
               "NOT is_mine({v})",
               "({v} = 1) IS NOT TRUE",
               "({v} <> 1) IS FALSE",
               "if({v} = 1, true, {t})",
               "if({v} = 1, {t}, false)"},
      .joins =
          {", unnest([{c}, {c}]) AS {a}(value)", ", range({c}) AS {a}(value)",
           " LEFT JOIN unnest([{c}, 1]) AS {a}(value) ON true", ", (SELECT {c} AS value) AS {a}",
           ", accounts_of({n}) AS {a}(account, owner, value)", ", accounts_of({c}) AS {a}(value)",
           ", shops AS s{a} JOIN people AS {a}(value) ON {a}.value = {c}",
           " SEMI JOIN accounts AS s ON s.account = {c} AND s.owner = {n}, (SELECT 1 AS value) {a}",
           " SEMI JOIN people AS s ON s.owner = {c} CROSS JOIN (SELECT 1 AS value) {a}",
           " ANTI JOIN payments AS s ON s.owner = {c} AND {t}, (SELECT 1 AS value) {a}",
           " ANTI JOIN (FROM loans WHERE owner = 1) s USING (x), (SELECT 1 AS value) {a}",
           " ASOF JOIN accounts AS {a}(value) ON {a}.owner = {c} AND {c} >= {a}.value",
           " ASOF LEFT JOIN accounts AS {a}(value) ON {a}.owner = 1 AND {c} < {a}.value",
           " ASOF JOIN accounts AS {a}(k, value) ON {c} >= {a}.k",
           " ASOF LEFT JOIN cards AS {a}(value) ON {a}.account = {c} AND {c} >= {a}.value",
           " NATURAL JOIN (SELECT {n} AS owner, 1 AS value) AS {a}"},
      .queries =
          {"FROM ({q}) WHERE owner = 1",
           "FROM ({q}) SELECT account AS owner, owner AS account, card, x WHERE owner = 1",
           "SELECT * REPLACE (account AS owner) FROM ({q}) WHERE owner = 1",
           "FROM (SELECT * REPLACE (account AS owner) FROM ({q})) WHERE owner = 1",
           "FROM (SELECT * RENAME (owner AS account, account AS owner) FROM ({q})) WHERE owner = 1",
           "FROM (SELECT * EXCLUDE (x), {n} AS x FROM ({q})) WHERE owner = 1",
           "FROM (SELECT * EXCLUDE (owner), owner FROM ({q})) AS s(owner, account, card, x) "
           "WHERE owner = 1",
           "SELECT * EXCLUDE (y) FROM (SELECT *, owner AS y FROM ({q}) WHERE y = 1)",
           "FROM ({q}) WHERE COLUMNS('^o') = 1",
           "FROM ({q}) WHERE COLUMNS('c') = 1",
           "FROM ({q}) WHERE COLUMNS(lambda c: c LIKE '%n%') = 1",
           "FROM (SELECT min(COLUMNS(*)) FROM ({q})) WHERE owner = 1",
           "FROM (SELECT owner, max(COLUMNS(* EXCLUDE owner)) FROM ({q}) GROUP BY ALL) "
           "WHERE owner = 1",
           "FROM (SELECT coalesce(COLUMNS(['owner', 'x']), {n}), COLUMNS('c') FROM ({q})) "
           "WHERE owner = 1",
           "SELECT owner, account, min(card) AS card, count() AS x FROM ({q}) GROUP BY ALL "
           "HAVING owner = 1",
           "SELECT 1 AS owner, 1 AS account, 1 AS card, count() FILTER (owner = 1) AS x "
           "FROM ({q}) AS s GROUP BY ALL HAVING s.card > 0",
           "SELECT account AS owner, 1 AS account, min(card) AS card, count() AS x FROM ({q}) "
           "GROUP BY ALL HAVING owner = 1",
           "SELECT max(x) AS owner, account, min(card) AS card, count() AS x FROM ({q}) "
           "GROUP BY owner, account HAVING owner = 1",
           "SELECT max(owner) AS owner, account, min(card) AS card, count() AS x FROM ({q}) "
           "GROUP BY account HAVING owner = 1",
           "SELECT owner, 1 AS account, n AS card, 1 AS x FROM (SELECT owner, x + (SELECT 0), "
           "count() AS n FROM ({q}) WHERE owner = 1 GROUP BY ALL)",
           "SELECT DISTINCT ON (COLUMNS(*)) owner, account, card, 1 AS x FROM (SELECT owner, 1 AS "
           "account, 1 AS card, x AS y FROM ({q}) WHERE owner = 1)",
           "FROM ({q}) QUALIFY rank() OVER (PARTITION BY owner ORDER BY x) = 1 AND owner = 1",
           "FROM ({q}) QUALIFY rank() OVER (PARTITION BY account ORDER BY x) = 1 AND owner = 1",
           "FROM ({q}) WHERE owner = {n} QUALIFY count() OVER (PARTITION BY card) > 1",
           "FROM (SELECT DISTINCT ON (owner) * FROM ({q}) QUALIFY count() OVER (PARTITION BY "
           "owner) "
           "> 1 ORDER BY ALL) WHERE owner = 1",
           "FROM (SELECT DISTINCT ON (owner) account AS owner, owner AS account, card, x FROM "
           "({q}) "
           "ORDER BY ALL) WHERE account = 1",
           "FROM (FROM ({q}) UNION BY NAME SELECT x, card, owner FROM ({q})) WHERE owner = 1",
           "FROM (SELECT account, owner, card, x FROM ({q}) UNION ALL BY NAME FROM ({q})) "
           "WHERE owner = 1",
           "SELECT owner, account, a.card, b.x FROM ({q}) a FULL JOIN ({q}) b USING (owner, "
           "account) "
           "WHERE owner = 1",
           "SELECT owner, account, card, b.x FROM ({q}) a FULL JOIN people b USING (owner) "
           "RIGHT JOIN people c USING (owner) WHERE owner = 1",
           "SELECT owner, a.account, card, b.x FROM ({q}) a LEFT JOIN people b USING (owner) "
           "FULL JOIN loans c USING (owner) WHERE owner = 1",
           "SELECT owner, account, a.card, b.x FROM ({q}) a ASOF JOIN accounts b "
           "USING (owner, account) WHERE owner = 1",
           "FROM ({q}) PIVOT (count() FOR card IN (0 AS card, 1 AS x) GROUP BY owner, account) "
           "WHERE owner = 1",
           "FROM (PIVOT ({q}) ON owner IN (1 AS owner, 2 AS x) USING max(x)) WHERE owner = 1",
           "SELECT owner, account, \"1\" AS card, \"2\" AS x FROM (PIVOT ({q}) ON card IN (1, 2) "
           "USING sum(x)) WHERE owner = 1",
           "SELECT owner, account, len(name) AS card, value AS x FROM (UNPIVOT ({q}) ON card, x) "
           "WHERE owner = 1",
           "SELECT owner, len(y) AS account, card, x FROM ({q}) "
           "UNPIVOT (owner FOR y IN (owner, account)) WHERE owner = 1",
           "SELECT owner, account, card, owner_of(account) AS x FROM ({q}) WHERE owner = 1",
           "SELECT owner, account, card, paid(account) AS x FROM ({q}) AS payments WHERE owner = 1",
           "SELECT owner, account, 0 AS card, paid(account) AS x FROM accounts WHERE owner = 1",
           "SELECT owner, account, 0 AS card, x FROM accounts WHERE owner = 1 AND paid(account) > "
           "3",
           "SELECT owner, account, 0 AS card, paid(account) AS x FROM accounts WHERE owner = 1 "
           "ORDER BY paid(account), account LIMIT 1",
           "SELECT owner, account, paid(account) AS card, x FROM accounts WHERE owner = 1 AND "
           "card "
           "> 3",
           "WITH accounts AS ({q}) SELECT owner, account, 0 AS card, x FROM accounts_of(1)",
           "SELECT owner, account, unnest([card, x]) AS card, x FROM ({q}) WHERE owner = 1"},
      .respell = RespellForDuckDb};
  return kSyntax;
}

}  // namespace gtest_ctx::test
// NOLINTEND(bugprone-suspicious-missing-comma)
