#include "audit/traits.h"

#include <fmt/format.h>

#include <cctype>
#include <string_view>

#include "base/text.h"
#include "db/words.h"
#include "types/dialect.h"

namespace gtest_ctx::audit {
namespace {

bool IsRandom(const db::Words& words, std::size_t at) {
  const std::string& name = words.Meaning(at);
  return words.Is(at, {"tablesample"}) || words.MatchesAt(at, {"using", "sample"}) ||
         (words.Is(at + 1, {"("}) &&
          (name.starts_with("random") || name.starts_with("gen_random_") ||
           name.starts_with("uuid") || name == "array_shuffle" || name == "array_sample" ||
           name == "randstr"));
}

bool StartsTop(const db::Words& words, std::size_t at) {
  return words.Is(at, {"top"}) && words.IsKind(at + 1, sql::Token::Kind::kNumber);
}

bool DependsOnReadOrder(const db::Words& words, std::size_t at, const Dialect& dialect) {
  if (words.MatchesAt(at, {"distinct", "on"}) || words.MatchesAt(at, {"positional", "join"}))
    return true;
  if (words.Is(at, {"ctid", "xmin", "xmax", "tableoid", "rowid"})) return true;
  if (words.Is(at, {"rows"}) &&
      (words.Is(at + 1, {"between", "unbounded"}) || words.Is(at + 2, {"preceding"}))) {
    return true;
  }
  if (!words.Is(at + 1, {"("})) return false;
  return words.Meaning(at).ends_with("_agg") ||
         words.Is(at, {"array", "xmlagg", "group_concat", "json_group_array", "json_group_object",
                       "any_value", "row_number", "ntile", "lag", "lead", "first_value",
                       "last_value", "nth_value"}) ||
         dialect.order_dependent_functions.find(" " + words.Meaning(at) + " ") !=
             std::string_view::npos;
}

bool IsStatistic(std::string_view name) {
  return name.starts_with("pg_stat") || name.starts_with("sqlite_stat") || name == "dbstat" ||
         name == "reltuples" || name == "relpages" || name == "pg_class" ||
         name == "pg_sequences" || name == "sqlite_sequence" || name == "pg_sequence_last_value" ||
         name == "duckdb_sequences" || name == "currval" || name == "pragma_page_count" ||
         name == "pragma_freelist_count" ||
         (name.starts_with("pg_") && name.ends_with("_size") && name != "pg_column_size");
}

bool IsOfServer(std::string_view name) {
  return name.starts_with("pg_") || name.starts_with("txid_") || name.starts_with("inet_") ||
         name.starts_with("duckdb_") || name == "pragma_database_size" ||
         name == "pragma_metadata_info" || name == "sqlite_master" || name == "sqlite_schema" ||
         name == "information_schema" || name == "current_database" || name == "current_catalog" ||
         name == "current_user" || name == "session_user" || name == "version";
}

bool StartsLimit(const db::Words& words, std::size_t at) {
  return at > 0 && words.Is(at, {"limit", "offset", "fetch"}) && !words.Is(at - 1, {"as", "."});
}

// REQUIRES: the TOP at `at` is the whole query's.
LimitClause LimitOfTop(const std::string& sql, const db::Words& words, std::size_t at) {
  const std::size_t rest = words.EndOf(at + 1);
  const std::size_t end = words.EndOf(words.size() - (words.Is(words.size() - 1, {";"}) ? 2 : 1));
  return {.before = sql.substr(0, words[at].offset) + sql.substr(rest, end - rest),
          .clause = fmt::format("LIMIT {}", words[at + 1].text)};
}

}  // namespace

std::string LimitClause::WithTiesBroken(std::size_t columns, std::string_view direction) const {
  std::string sql = before;
  for (std::size_t column = 1; column <= columns; ++column) {
    sql += fmt::format("{} {} {}", column > 1 || ordered ? "," : " ORDER BY", column, direction);
  }
  return sql;
}

Traits::Traits(const std::string& sql, Engine engine) : lowered(AsciiLower(sql)) {
  const db::Words words(ScanFor(engine, sql));
  is_scanned = words.size() > 0;
  std::optional<std::size_t> top;
  bool has_branches = false;
  int depth = 0;
  bool ordered = false;
  bool random_rows = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words.Is(at, {"("})) ++depth;
    if (words.Is(at, {")"})) --depth;
    sorts |= words.Is(at, {"order", "min", "max"});
    compares |= words.Is(at, {"<", "<=", ">", ">=", "between", "greatest", "least"});
    if (words.IsKind(at, sql::Token::Kind::kString) &&
        words.Is(at - 1, {"from", "join", ",", ".", "("}) && !words.Is(at + 1, {"::"})) {
      reads_statistics |= IsStatistic(AsciiLower(words.Meaning(at)));  // It may name a table.
    }
    if (!words.IsName(at)) continue;
    const std::string& name = *names.insert(AsciiLower(words.Meaning(at))).first;
    reads_statistics |= IsStatistic(name);
    reads_server |= IsOfServer(name) && name != "pg_catalog";
    random |= IsRandom(words, at);
    random_rows |= IsRandom(words, at) && !ordered;
    depends_on_read_order |= DependsOnReadOrder(words, at, DialectOf(engine)) ||
                             (depth > 0 && (StartsLimit(words, at) || StartsTop(words, at)));
    if (depth > 0) continue;
    if (StartsTop(words, at)) top = at;
    has_branches |= words.Is(at, {"union", "intersect", "except", "minus"});
    ordered |= words.MatchesAt(at, {"order", "by"});
    if (!limit && StartsLimit(words, at)) {
      limit = LimitClause{sql.substr(0, words.EndOf(at - 1)), sql.substr(words[at].offset), ordered,
                          random_rows};
    }
    if (words.MatchesAt(at, {"with", "ties"})) limit.reset();  // Which leaves nothing to chance.
  }
  if (top && (has_branches || limit)) {
    depends_on_read_order = true;
  } else if (top) {
    limit = LimitOfTop(sql, words, *top);
    limit->ordered = ordered;
    limit->random_rows = random_rows;
  }
}

bool Traits::MayName(const std::string& name) const {
  const auto is_letter = [&](std::size_t at) {
    return at < lowered.size() &&
           (std::isalnum(static_cast<unsigned char>(lowered[at])) != 0 || lowered[at] == '_');
  };
  const std::string word = AsciiLower(name);
  if (names.contains(word)) return true;
  for (auto at = lowered.find(word); at != std::string::npos; at = lowered.find(word, at + 1)) {
    if ((at == 0 || !is_letter(at - 1)) && !is_letter(at + word.size())) return true;
  }
  return false;
}

}  // namespace gtest_ctx::audit
