#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <string_view>

#include "base/text.h"
#include "sql/sqlite_tokens.h"
#include "tests/scope/own_syntax.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long statements span lines.
namespace gtest_ctx::test {
namespace {

// The writer puts keywords in upper case, and names in lower.
class SqliteRespeller {
 public:
  SqliteRespeller(const std::string& sql, std::mt19937& random) : random_(random) {
    const std::vector<sql::Token> tokens = sql::ScanSqlite(sql).value();
    for (const sql::Token& token : tokens) words_.emplace_back(token.text);
  }

  std::string Run() {
    std::string text;
    for (at_ = 0; at_ < words_.size(); ++at_) {
      Reword();
      text += Quoted() + (Chance(1) ? OneOf({"/* /* ' */", " -- \r OR 1\n", "\t"}) : " ");
    }
    return text;
  }

 private:
  bool Chance(unsigned percent) { return random_() % 100 < percent; }
  std::string OneOf(std::initializer_list<const char*> choices) {
    return *(choices.begin() + random_() % choices.size());
  }
  bool Is(int ahead, std::initializer_list<std::string_view> choices) const {
    const std::size_t index = at_ + static_cast<std::size_t>(ahead);
    return index < words_.size() && std::ranges::count(choices, words_[index]) > 0;
  }
  bool IsRange(int ahead) const {
    const std::size_t index = at_ + static_cast<std::size_t>(ahead);
    return index < words_.size() && words_[index].size() > 1 && words_[index].front() == 't' &&
           words_[index].find_first_not_of("0123456789", 1) == std::string::npos;
  }
  bool IsTable(int ahead) const {
    return Is(ahead, {"accounts", "payments", "cards", "swipes", "people", "shops", "ranked"});
  }

  void Swap(std::initializer_list<std::string_view> sequence, const std::string& other) {
    int ahead = 0;
    if (!std::ranges::all_of(sequence, [&](auto word) { return Is(ahead++, {word}); })) return;
    if (!Chance(35)) return;
    std::fill_n(words_.begin() + static_cast<std::ptrdiff_t>(at_), sequence.size(), "");
    words_[at_] = other;
  }

  // Leaves the grouping to SQLite's precedence.
  void DropBrackets() {
    std::size_t end = at_;
    for (int depth = 1; depth > 0;) {
      const std::string& word = words_.at(++end);
      if (depth == 1 && (word == "," || word == "SELECT")) return;
      depth += (word == "(" ? 1 : 0) - (word == ")" ? 1 : 0);
    }
    words_[at_] = words_[end] = "";
  }

  void Reword() {
    if (Is(0, {"("}) && Is(-1, {"AND", "OR", "NOT", "WHERE", "ON", "WHEN", "(", "="}) && Chance(25))
      DropBrackets();
    if (IsRange(0) && Is(1, {"."}) && Chance(3)) words_[at_] = words_[at_ + 1] = "";
    if (Is(0, {"1"}) && Is(-1, {"=", "==", "IS", "<>", "!="}) && Chance(25)) {
      words_[at_] = OneOf({"0x1", "01", "+1", "- -1", "TRUE", "'1'", "\"1\"", "1.0", "'01'",
                           "CAST('1' AS BIG INT)", "CAST(1 AS varchar(9))", "x'31'"});
    }
    if (Is(0, {"JOIN"}) && !Is(-1, {"LEFT", "RIGHT", "FULL", "CROSS", "NATURAL"}) && Chance(40)) {
      words_[at_] = OneOf({",", ",", "CROSS JOIN", "INNER JOIN"});
    }
    if (Is(0, {"AS"}) && (IsRange(1) || Is(1, {"owner", "account", "card", "x"})) && Chance(20))
      words_[at_] = "";
    Swap({"AS", "q"}, "");
    Swap({"="}, OneOf({"==", "==", "IS"}));
    Swap({"<>"}, OneOf({"!=", "IS NOT"}));
    Swap({"IS", "NULL"}, "ISNULL");
    Swap({"IS", "NOT", "NULL"}, OneOf({"NOTNULL", "NOT NULL"}));
    Swap({"IS", "NOT", "DISTINCT", "FROM"}, "IS");
    Swap({"IS", "DISTINCT", "FROM"}, "IS NOT");
    Swap({"LIMIT", "9", "OFFSET", "1"}, OneOf({"LIMIT 1, 9", "LIMIT 1, -1", "LIMIT 0, 2"}));
    Swap({"coalesce"}, "IfNull");
    Swap({"RECURSIVE"}, "");
  }

  std::string Quoted() {
    std::string word = words_[at_];
    if (word.empty() || word.front() < 'a' || word.front() > 'z' || word.ends_with('\'') ||
        Is(0, {"true", "false", "int", "text"}) || Is(1, {"("})) {
      return word;
    }
    if (IsRange(0)) {  // Now and then two get the same name.
      const std::string keyword = OneOf({"user", "end", "desc", "only", "lateral", "offset"});
      word = ranges_.try_emplace(word, Chance(20) ? keyword : word).first->second;
    }
    if (Chance(5)) word.front() = static_cast<char>(word.front() - 'a' + 'A');
    const bool is_sure_name = Is(-1, {"AS", "."}) || Is(1, {"."}) || IsTable(0);
    if (Chance(20)) {
      word = ReplaceAll(OneOf({"`@`", "[@]", "\"@\"", is_sure_name ? "'@'" : "@"}), "@", word);
    }
    if (IsTable(0) && Chance(10)) word = "main." + word;
    return IsRange(0) && IsTable(-2) && Chance(5) ? word + " NOT INDEXED" : word;
  }

  std::mt19937& random_;
  std::vector<std::string> words_;
  std::map<std::string, std::string> ranges_;
  std::size_t at_ = 0;
};

// The one row that max() picks gives the other columns.
std::string WithBareColumns(std::string_view rest) {
  return fmt::format(
      "SELECT owner, account, card, max(quote(owner) || '/' || quote(account) || '/' || "
      "quote(card)) NOTNULL AS x FROM ({{q}}){}",
      rest);
}

}  // namespace

const OwnSyntax& SqliteSyntax() {
  static const OwnSyntax kSyntax = {
      .values = {"+{v}",
                 "iif({t}, {v}, {n})",
                 "iif({t}, {v}, NULL)",
                 "ifnull({v}, {c})",
                 "max({v}, {n})",
                 "min({v}, {c})",
                 "({v} COLLATE BINARY)",
                 "({v} COLLATE NOCASE)",
                 "CAST({v} AS UNSIGNED BIG INT)",
                 "(json_array({v}) ->> 0)",
                 "({v} & 1)",
                 "({v} = {n})",
                 "({v} IS {c})",
                 "likely({v})",
                 "coalesce({v}, '1')",
                 "(SELECT {v} AS y WHERE y = {n})",
                 "(SELECT {v} AS owner WHERE owner > 0)",
                 "(SELECT \"y:1\" FROM (SELECT {c} AS y, {v} AS y))",
                 "(SELECT \"y+0\" FROM (SELECT {v} AS y))",
                 "(SELECT rowid FROM people WHERE owner = {v})",
                 "(SELECT s.oid FROM accounts s WHERE s._rowid_ = {v})",
                 "(WITH c AS (SELECT \"k\" AS y) SELECT (SELECT y FROM c) FROM (SELECT {v} AS k))"},
      .pins = {"{v} IS 1",
               "iif({v} = 1, {n}, 0)",
               "NOT iif({v} = 1, 0, {n})",
               "iif({v} = 1, 1, {n}) = {n}",
               "CASE WHEN {t} THEN {n} WHEN {v} = 1 THEN 1 ELSE 0 END = 1",
               "{v} IN (SELECT value FROM json_each('[1]'))",
               "{v} IN (SELECT value FROM json_each('[1, 2]'))",
               "1 IS {v}",
               "{v} IS NOT 1",
               "NOT {v} IS NOT 1",
               "{v} IS {c}",
               "{v} IS TRUE",
               "EXISTS (SELECT TRUE AS y WHERE {v} IS y)",
               "EXISTS (SELECT FALSE AS y WHERE {v} IS NOT y)",
               "{v} IS NOT FALSE",
               "{v} GLOB '1'",
               "{v} GLOB '[12]'",
               "{v} NOT GLOB '1'",
               "{v} LIKE '1'",
               "{v} NOT LIKE x'31'",
               "{v} LIKE '_' ESCAPE '!'",
               "{v} IN ()",
               "{v} NOT IN ()",
               "({v} = 1 OR {c} IN ())",
               "({v} = 1 OR {n})",
               "({v} = 1 OR 0)",
               "{v} IN (VALUES (1))",
               "{v} IN (VALUES (1), ({n}))",
               "{v} IN ((SELECT 1 UNION SELECT {n}))",
               "{v} NOT IN ((SELECT {c} WHERE {t}))",
               "({v}, {c}) IN people",
               "({v}, {c}) NOT IN shops",
               "({v}, {c}) IN (VALUES (1, {n}))",
               "{v} IN (SELECT value FROM json_each(json_array(1, {c})))",
               "{v} = 1 = {n}",
               "{n} = {v} = 1",
               "{v} = 1 < {n}",
               "{n} < {v} = 1",
               "{v} = 1 IS NOT {n}",
               "{n} IS NOT {v} = 1",
               "{v} = 1 IN (0, {n})",
               "{n} = {v} IN (1)",
               "{v} = 1 NOTNULL",
               "{v} = 1 ISNULL",
               "{v} = 1 NOT NULL",
               "{n} = NOT {v} <> 1",
               "{v} BETWEEN 1 AND 1 = {n}",
               "{v} = 1 BETWEEN {n} AND 1",
               "{v} = 1 | {n}",
               "{v} = 1 || ''",
               "({v} = 1) <> 'false'",
               "({v} = 1) = 1",
               "({v} = 1) = 0",
               "iif({v} = 1, TRUE, FALSE)",
               "iif({t}, {v} = 1, 'true')",
               "NOT iif({t}, {v} <> 1, 'true')",
               "likely({v} = 1)",
               "NOT unlikely({v} <> 1)",
               "{v} = \"owner\"",
               "\"owner\" = 1",
               "{v} = 1 AND \"card\" <> 'card'"},
      .joins = {", json_each(json_array({c}, {c})) AS {a}",
                " LEFT JOIN json_each(json_array({c}, 1)) AS {a} ON {a}.value = {c}",
                " JOIN json_tree(json_array({c})) AS {a} ON {a}.atom NOTNULL AND {t}",
                " JOIN (SELECT {n} AS value) AS {a}", " LEFT JOIN json_each('[1]') AS {a} ON {t}",
                " FULL JOIN (SELECT owner, x AS value FROM people WHERE owner = {n}) AS {a} USING "
                "(owner)",
                " LEFT JOIN (SELECT x AS value FROM accounts WHERE owner = {n}) AS {a}",
                " NATURAL JOIN (SELECT {n} AS owner, 1 AS value) AS {a}",
                ", shops RIGHT JOIN (SELECT 1 AS value) AS {a} ON {t}",
                " LEFT JOIN (shops JOIN (SELECT owner AS value FROM people) AS {a} ON id = value) "
                "ON value = {c}"},
      .queries =
          {"{q} UNION SELECT * FROM ({q}) INTERSECT SELECT * FROM ({q})",
           "{q} EXCEPT SELECT * FROM ({q}) UNION ALL VALUES (1, 1, 1, 1)", WithBareColumns(""),
           WithBareColumns(" WHERE owner = 1"), WithBareColumns(" GROUP BY owner HAVING owner = 1"),
           WithBareColumns(" GROUP BY account HAVING owner = 1"),
           "SELECT account AS owner, owner AS account, card, x FROM ({q}) WHERE owner = 1",
           "SELECT owner, account, card, x FROM (SELECT *, owner AS y FROM ({q}) WHERE y = 1)",
           "SELECT owner, account, card, x FROM (SELECT owner AS y, owner, min(account) AS "
           "account, max(card) AS card, count(x) AS x FROM ({q}) GROUP BY y HAVING y = 1)",
           "SELECT owner, account, card, count(x) OVER (w GROUPS BETWEEN 1 PRECEDING AND "
           "UNBOUNDED FOLLOWING EXCLUDE TIES) AS x FROM ({q}) WINDOW w AS (PARTITION BY "
           "owner ORDER BY x DESC NULLS LAST)",
           "SELECT owner, account, card, count(*) FILTER (WHERE x > 0) OVER w AS x FROM "
           "({q}) WINDOW w AS (ORDER BY owner RANGE CURRENT ROW)"},
      .respell = [](const std::string& sql, std::mt19937& random) {
        return SqliteRespeller(sql, random).Run();
      }};
  return kSyntax;
}

}  // namespace gtest_ctx::test
// NOLINTEND(bugprone-suspicious-missing-comma)
