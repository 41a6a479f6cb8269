#include "tests/scope/random_statement.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <random>
#include <utility>
#include <vector>

#include "base/text.h"
#include "tests/scope/own_syntax.h"

namespace gtest_ctx::test {
namespace {

// A value's name hints at what it holds, though a subquery is free to lie.
struct Named {
  std::string sql;
  std::string name;
  std::string alias = {};
  const OwnedTable* rule = nullptr;  // A `where` that its row may be under.
};
using Columns = std::vector<Named>;

struct Item {
  std::string sql;
  Columns columns;
};

Columns operator+(Columns a, const Columns& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

// Every subquery has these.
constexpr const char* kOutputs = "owner account card x";

// At each `word` that is outside brackets.
std::vector<std::string> SplitCondition(std::string_view text, std::string_view word) {
  std::vector<std::string> parts(1);
  for (int depth = 0; !text.empty();) {
    if (depth == 0 && text.starts_with(word)) {
      parts.emplace_back();
      text.remove_prefix(word.size());
      continue;
    }
    depth += (text.front() == '(' ? 1 : 0) - (text.front() == ')' ? 1 : 0);
    parts.back() += text.front();
    text.remove_prefix(1);
  }
  return parts;
}

const OwnSyntax& OwnSyntaxOf(Engine engine) {
  static const OwnSyntax kNone;
  if (engine == Engine::kDuckDb) return DuckDbSyntax();
  if (engine == Engine::kSqlite) return SqliteSyntax();
  return kNone;
}

class Writer {
 public:
  Writer(std::uint32_t seed, Engine engine, const ScopePolicy& policy)
      : random_(seed),
        is_postgres_(engine != Engine::kSqlite),
        own_(OwnSyntaxOf(engine)),
        policy_(policy) {}

  std::string Statement() {
    budget_ = 1 + Below(5);
    const std::string sql = Query({});
    return own_.respell == nullptr ? sql : own_.respell(sql, random_);
  }

 private:
  int Below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  bool Chance(int percent) { return Below(100) < percent; }
  std::string OneOf(std::initializer_list<const char*> choices) {
    return *(choices.begin() + Below(choices.size()));
  }
  std::string Fresh(const char* prefix) { return prefix + std::to_string(++names_); }

  // Fills each @ with what `part` writes next, from left to right on any compiler.
  template <typename... Parts>
  static std::string Fill(std::string_view pattern, const Parts&... part) {
    const std::vector<std::string> pieces = Split(pattern, '@');
    std::string text = pieces.front();
    std::size_t next = 0;
    ((text += part(), text += pieces.at(++next)), ...);
    return text;
  }

  const Named& Any(const Columns& columns) { return columns[Below(columns.size())]; }
  const Named& Like(const std::string& name, const Columns& columns) {
    for (int attempt = 0; attempt < 12; ++attempt) {
      if (const Named& column = Any(columns); column.name == name) return column;
    }
    return Any(columns);
  }
  std::string Role() { return OneOf({"owner", "owner", "account", "account", "card", "x"}); }
  std::string Number() { return Chance(75) ? "1" : OneOf({"0", "2", "3", "NULL + 0"}); }

  bool UsesOwn(const std::vector<std::string>& patterns, int percent) {
    return !patterns.empty() && Chance(percent);
  }

  // One of OwnSyntax's patterns, filled in. `given` is its {v} or its {a}.
  std::string Own(const std::vector<std::string>& patterns, const std::string& given,
                  const Columns& seen) {
    const std::vector<std::string> pieces = Split(patterns[Below(patterns.size())], '{');
    std::string text = pieces.front();
    for (std::size_t i = 1; i < pieces.size(); ++i) {
      const char hole = pieces[i].front();
      text += hole == 'c'   ? Any(seen).sql
              : hole == 'n' ? Number()
              : hole == 't' ? Test(seen)
              : hole == 'q' ? Select(seen)
                            : given;
      text += pieces[i].substr(2);
    }
    return text;
  }

  std::string Value(const std::string& name, const Columns& seen) {
    if (UsesOwn(own_.values, 7)) return Own(own_.values, Like(name, seen).sql, seen);
    const auto column = [&] { return Like(name, seen).sql; };
    const auto number = [&] { return Number(); };
    const auto test = [&] { return Test(seen); };
    switch (Below(40)) {
      case 0:
        return Number() + " + 0";
      case 1:
        return Fill("coalesce(@, @)", column, number);
      case 2:
        return Fill("coalesce(@, @)", column, column);
      case 3:
        return Fill("nullif(@, @)", column, number);
      case 4:
        return Fill("CASE WHEN @ THEN @ END", test, column);
      case 5:
        return Fill("CASE WHEN @ THEN @ ELSE @ END", test, column, number);
      case 6:
        return Fill("CASE @ WHEN 1 THEN @ ELSE @ END", column, column, column);
      case 7:
        return Fill(is_postgres_ ? "@::text::bigint" : "CAST(@ AS int)", column);
      case 8:
        return Fill("(@ % 2)", column);
      case 9:
        return is_postgres_ ? Fill("paid(@::bigint)", [&] { return Like("account", seen).sql; })
                            : column();
      case 10:
      case 11:
        return budget_ > 0 ? Scalar(name, seen) : column();
      case 12:
        return Any(seen).sql;
      default:
        return column();
    }
  }

  std::string Scalar(const std::string& name, const Columns& seen) {
    const Item from = From(seen);
    const std::string where = Where(from.columns, seen);
    const std::string column = Like(name, from.columns).sql;
    if (Chance(40))
      return fmt::format("(SELECT {} FROM {}{} ORDER BY 1 LIMIT 1)", column, from.sql, where);
    return fmt::format("(SELECT {}({}) FROM {}{})", OneOf({"min", "max", "count"}), column,
                       from.sql, where);
  }

  // Mostly a condition that implies this one, and sometimes a near miss.
  std::string Vary(const std::string& condition) {
    for (const std::string_view word : {" OR ", " AND "}) {
      std::vector<std::string> parts = SplitCondition(condition, word);
      if (parts.size() == 1) continue;
      if (Chance(word == " OR " ? 50 : 10)) return Vary(parts[Below(parts.size())]);
      for (std::string& part : parts) part = Vary(part);
      return fmt::format("({})", fmt::join(parts, Chance(5) ? " OR " : word));
    }
    if (condition.starts_with('(')) return Vary(condition.substr(1, condition.size() - 2));
    if (Chance(6)) return "NOT (" + condition + ")";
    if (Chance(8)) return "(SELECT " + condition + ")";
    if (Chance(80)) return condition;
    static const std::vector<std::pair<const char*, const char*>> kSlips = {
        {"= 1", "= 2"},
        {"<> 2", "= 1"},
        {"<> 2", "<> 3"},
        {"IS NULL", "IS NOT NULL"},
        {"(0, ", "("},
        {"(0, ", "(2, "},
        {" = ", " <> "},
        {" IN (", " NOT IN ("},
        {"s.x", "s.owner"},
        {"s.owner = 1", "s.x = 1"},
        {"<> 2", "IS DISTINCT FROM 2"},
        {"% 2", "% 3"},
        {">=", ">"}};
    const auto& [from, to] = kSlips[Below(kSlips.size())];
    return ReplaceAll(condition, from, to);
  }

  // Its columns mostly come from the row of `column`.
  std::string NearRule(const Named& column, const Columns& seen) {
    Columns row = seen;
    std::erase_if(row, [&](const Named& other) { return other.alias != column.alias; });
    std::string text = Vary(ReplaceAll(column.rule->condition, "{subject}", "1"));
    for (const std::string& role : Split(kOutputs, ' ')) {
      const auto own = std::ranges::find(row, role, &Named::name);
      text = ReplaceAll(text, column.rule->table + "." + role,
                        own != row.end() && Chance(92) ? own->sql : Value(role, seen));
    }
    return text;
  }

  std::string Pin(const Columns& seen) {
    if (const Named& column = Any(seen); column.rule != nullptr && Chance(75)) {
      return NearRule(column, seen);
    }
    const std::string owner = Value("owner", seen);
    if (UsesOwn(own_.pins, 30)) return Own(own_.pins, owner, seen);
    if (Chance(60)) return owner + " = " + Number();
    return ReplaceAll(OneOf({"@ IN (1)",
                             "@ IN (1, 2)",
                             "@ IN (1, NULL)",
                             "@ NOT IN (0, 2)",
                             "NOT @ <> 1",
                             "@ <> 1",
                             "@ BETWEEN 1 AND 1",
                             "@ BETWEEN 1 AND 2",
                             "@ NOT BETWEEN 1 AND 1",
                             "@ >= 1",
                             "@ < 2",
                             "(@ > 0 AND 1 >= @)",
                             "(NOT @ < 1 AND @ <= 2)",
                             "@ IS NOT DISTINCT FROM 1",
                             "@ = '1'",
                             "@ IS DISTINCT FROM 1",
                             "(@ = 1 OR @ IS NULL)",
                             "(@ = 1) IS NOT FALSE",
                             "(@ = 1) = true",
                             "(@ = 1) IS TRUE",
                             "(@, 2) = (1, 2)",
                             "(@, 2) <> (1, 3)",
                             "CAST(@ AS text) = '1'"}),
                      "@", owner);
  }

  std::string Link(const Columns& left, const Columns& right) {
    std::string role = Role();
    for (int attempt = 0; attempt < 5; ++attempt) {
      const auto has = [&](const Columns& side) {
        return std::ranges::count(side, role, &Named::name) > 0;
      };
      if (!has(left) || !has(right)) role = Role();
    }
    return Fill(
        Chance(92) ? "@ = @" : "@ IS NOT DISTINCT FROM @", [&] { return Value(role, left); },
        [&] { return Value(role, right); });
  }

  std::string SubqueryTest(const Columns& seen) {
    const std::string role = Role();
    const auto value = [&] { return Value(role, seen); };
    const auto column = [&] {
      return Fill("SELECT " + role + " FROM (@) AS q", [&] { return Query(seen); });
    };
    switch (Below(is_postgres_ ? 9 : 6)) {
      case 0:
      case 1:
        return "EXISTS (" + Query(seen) + ")";
      case 2:
        return "NOT EXISTS (" + Query(seen) + ")";
      case 3:
      case 4:
        return Fill("@ IN (@)", value, column);
      case 5:
        return Fill("@ NOT IN (@)", value, column);
      case 6:
        return Fill("@ " + OneOf({"<> ALL", "= ALL", "< ANY", "<> ANY"}) + " (@)", value, column);
      case 7:
        return Fill("@ = ANY (ARRAY(@))", value, column);
      default:
        return Fill(
            "(@, @) " + OneOf({"IN", "NOT IN"}) + " (SELECT " + role + ", x FROM (@) AS q)", value,
            [&] { return Value("x", seen); }, [&] { return Query(seen); });
    }
  }

  std::string Test(const Columns& seen) {
    const auto test = [&] { return Test(seen); };
    switch (Below(20)) {
      case 0:
      case 1:
        return Fill("(@ OR @)", test, test);
      case 2:
        return Fill("(@ AND @)", test, test);
      case 3:
        return Fill("NOT (@)", test);
      case 4:
        return Fill("(@) " + OneOf({"IS NULL", "IS NOT TRUE", "IS FALSE", "= false"}), test);
      case 5:
        return Fill("@ " + OneOf({"IS NULL", "IS NOT NULL", "> 0"}), [&] { return Any(seen).sql; });
      case 6:
      case 7:
        return Link(seen, seen);
      case 8:
      case 9:
      case 10:
      case 11:
        return budget_ > 0 ? SubqueryTest(seen) : Pin(seen);
      default:
        return Pin(seen);
    }
  }

  std::string Where(const Columns& own, const Columns& outer) {
    std::vector<std::string> parts;
    if (!outer.empty() && Chance(65)) parts.push_back(Link(own, outer));
    if (Chance(55)) parts.push_back(Pin(own));
    for (const Named& column : own) {  // Each row has one x.
      if (column.rule == nullptr || column.name != "x" || Chance(45)) continue;
      parts.push_back(NearRule(column, own));
    }
    if (Chance(35)) parts.push_back(Test(own + outer));
    return parts.empty() ? "" : fmt::format(" WHERE {}", fmt::join(parts, " AND "));
  }

  Item Aliased(const std::string& source, std::string_view names) {
    const std::string alias = Fresh("t");
    Item item{source + " AS " + alias, {}};
    // A subquery is likely to pass on the rows of the table that was read last.
    const auto rule = std::ranges::find(policy_.owned, source == "whole_vault" ? "vault" : source,
                                        &OwnedTable::table);
    if (names != kOutputs) {
      last_rule_ = rule == policy_.owned.end() || rule->condition.empty() ? nullptr : &*rule;
    }
    for (const std::string& name : Split(names, ' ')) {
      item.columns.push_back({alias + "." + name, name, alias, last_rule_});
    }
    return item;
  }

  Item Source(const Columns& outer, const Columns& beside) {
    if (budget_ > 0 && Chance(30)) {
      const bool lateral = is_postgres_ && !beside.empty() && Chance(40);
      return Aliased(lateral ? "LATERAL (" + Query(outer + beside) + ")" : "(" + Query(outer) + ")",
                     kOutputs);
    }
    --budget_;
    if (!common_tables_.empty() && Chance(60)) {
      return Aliased(common_tables_[Below(common_tables_.size())], kOutputs);
    }
    if (is_postgres_ && !beside.empty() && Chance(5)) {
      return Aliased("cards_of(" + Like("account", beside).sql + "::bigint)", "card account x");
    }
    switch (Below(12)) {
      case 0:
        return Aliased("shops", "id x");
      case 1:
        return Aliased("people", "owner x");
      case 2:
      case 3:
        return Aliased("cards", "card account x");
      case 4:
        return Aliased("swipes", "card x");
      case 5:
      case 6:
      case 7:
        return Aliased(
            OneOf({"gifts", "loans", "legacy", "vault", "totals", "ranked", "whole_vault"}),
            "owner account x");
      default:
        return Aliased(OneOf({"accounts", "accounts", "payments"}), "owner account x");
    }
  }

  Item From(const Columns& outer) {
    Item from = Source(outer, {});
    while (budget_ > 0 && Chance(50)) {
      const std::string kind = OneOf({"", "", "", "LEFT", "LEFT", "LEFT", "RIGHT", "FULL"});
      const Item next = Source(outer, kind.empty() || kind == "LEFT" ? from.columns : Columns());
      const std::string role = Role();
      const auto has_one = [&](const Item& side) {
        return std::ranges::count(side.columns, role, &Named::name) == 1;
      };
      from.sql += fmt::format(" {} JOIN {}", kind, next.sql);
      if (has_one(from) && has_one(next) && Chance(40)) {
        from.sql += " USING (" + role + ")";
        from.columns = from.columns + next.columns + Columns(2, {role, role});
        break;
      }
      from.sql += " ON " + Link(from.columns, next.columns);
      from.columns = from.columns + next.columns;
      if (Chance(30)) from.sql += " AND " + Test(Chance(50) ? next.columns : from.columns);
    }
    if (UsesOwn(own_.joins, 10)) {
      const std::string alias = Fresh("t");
      from.sql += Own(own_.joins, alias, from.columns);
      from.columns.push_back({alias + ".value", Role(), alias});
    }
    return from;
  }

  std::string Aggregate(const std::string& name, const Columns& seen) {
    const auto value = [&] { return Value(name, seen); };
    const std::string call =
        Chance(15) ? "count(*)" : Fill(OneOf({"min", "max", "count"}) + "(@)", value);
    return Chance(30) ? call + " FILTER (WHERE " + Pin(seen) + ")" : call;
  }

  std::string Window(const Columns& seen) {
    const auto column = [&] { return Like(Role(), seen).sql; };
    return Chance(75) ? Fill("count(*) OVER (PARTITION BY @ ORDER BY @)", column, column)
                      : Fill("rank() OVER (ORDER BY @)", column);
  }

  std::string GroupBy(const Columns& keys) {
    if (keys.empty()) return "";
    std::vector<std::string> parts;
    for (const Named& key : keys) {
      parts.push_back(is_postgres_ && Chance(15) ? "ROLLUP (" + key.sql + ")" : key.sql);
    }
    return fmt::format(" GROUP BY {}{}", fmt::join(parts, ", "),
                       Chance(40) ? " HAVING " + Pin(keys) : "");
  }

  std::string Select(const Columns& outer) {
    const Item from = From(outer);
    std::string rest = from.sql + Where(from.columns, outer);
    const bool is_grouped = Chance(25);
    Columns keys;
    for (int i = is_grouped ? Below(3) : 0; i > 0; --i) keys.push_back(Like(Role(), from.columns));
    const std::string grouping = GroupBy(keys);
    rest += grouping;

    std::vector<std::string> outputs;
    for (const std::string& name : Split(kOutputs, ' ')) {
      const bool is_key = std::ranges::count(keys, name, &Named::name) > 0;
      const std::string value = is_grouped && is_key ? Value(name, keys)
                                : is_grouped         ? Aggregate(name, from.columns)
                                : Chance(6)          ? Window(from.columns)
                                                     : Value(name, from.columns);
      outputs.push_back(value + " AS " + name);
    }
    const std::string list = fmt::format("{} FROM {}", fmt::join(outputs, ", "), rest);
    const int key = 1 + Below(3);
    const int shape = Below(is_postgres_ ? 14 : 13);
    // Under some plans, PostgreSQL 15 loses a ROLLUP's total to DISTINCT when WHERE fixes the key.
    if (shape != 1 && grouping.find("ROLLUP") != std::string::npos) return "SELECT " + list;
    switch (shape) {
      case 0:
        return "SELECT DISTINCT " + list;
      case 1:
        return "SELECT * FROM (SELECT " + list + " ORDER BY 1, 2, 3, 4 " +
               OneOf({"LIMIT 2", "LIMIT 9 OFFSET 1"}) + ") AS q";
      case 13:
        return fmt::format("(SELECT DISTINCT ON ({0}) {1} ORDER BY {0}, 4, 3, 2, 1)", key, list);
      default:
        return "SELECT " + list;
    }
  }

  // Its values all come from the tables, so UNION brings it to an end.
  std::string Recursive(const std::string& name, const Columns& outer) {
    const auto wide = [&](const Columns& seen) {
      std::vector<std::string> outputs;
      for (const std::string& role : Split(kOutputs, ' ')) {
        outputs.push_back(fmt::format("{}{} AS {}", Chance(8) ? "1" : Like(role, seen).sql,
                                      is_postgres_ ? "::bigint" : "", role));
      }
      return fmt::format("SELECT {} FROM ", fmt::join(outputs, ", "));
    };
    const Item base = Source(outer, {});
    std::string sql = wide(base.columns) + base.sql;
    sql += Where(base.columns, outer) + " UNION ";
    const Item self = Aliased(name, kOutputs);
    if (Chance(20)) return sql + wide(self.columns) + self.sql;
    const Item step = Source(outer, {});
    sql += wide(self.columns + step.columns) + self.sql + " JOIN " + step.sql + " ON ";
    return sql + Link(self.columns, step.columns);
  }

  std::string Query(const Columns& outer) {
    if (budget_ > 1 && Chance(18)) {
      const std::string name = Fresh("w");
      const bool recursive = Chance(35);
      const Columns seen = is_postgres_ ? outer : Columns();
      const std::string body = recursive ? Recursive(name, seen) : Query(seen);
      common_tables_.push_back(name);
      const std::string main = Select(outer);
      common_tables_.pop_back();
      return fmt::format("WITH {}{} AS ({}) {}", recursive ? "RECURSIVE " : "", name, body, main);
    }
    if (budget_ > 0 && UsesOwn(own_.queries, 12)) return Own(own_.queries, "", outer);
    const auto select = [&] { return Select(outer); };
    if (budget_ < 2 || Chance(85)) return select();
    return Fill("@ " + OneOf({"UNION", "UNION ALL", "INTERSECT", "EXCEPT"}) + " @", select, select);
  }

  std::mt19937 random_;
  bool is_postgres_;  // Or has what is used here of its syntax, as DuckDB does.
  const OwnSyntax& own_;
  const ScopePolicy& policy_;
  const OwnedTable* last_rule_ = nullptr;
  int budget_ = 0;  // How many more tables may be read.
  int names_ = 0;
  std::vector<std::string> common_tables_;
};

}  // namespace

std::string RandomStatement(std::uint32_t seed, Engine engine, const ScopePolicy& policy) {
  return Writer(seed, engine, policy).Statement();
}

}  // namespace gtest_ctx::test
