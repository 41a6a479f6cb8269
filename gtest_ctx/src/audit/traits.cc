#include "audit/traits.h"

#include <fmt/format.h>

#include <string_view>

#include "base/text.h"
#include "db/words.h"

namespace gtest_ctx::audit {
namespace {

bool IsRandom(const db::Words& words, std::size_t at) {
  const std::string& name = words.Meaning(at);
  return words.Is(at, {"tablesample"}) || words.Spell(at, {"using", "sample"}) ||
         (words.Is(at + 1, {"("}) &&
          (name.starts_with("random") || name.starts_with("gen_random_") ||
           name.starts_with("uuid") || name == "array_shuffle" || name == "array_sample" ||
           name == "randstr"));
}

bool DependsOnReadOrder(const db::Words& words, std::size_t at) {
  if (words.Spell(at, {"distinct", "on"}) || words.Spell(at, {"positional", "join"})) return true;
  if (words.Is(at, {"top"}) && words.IsKind(at + 1, sql::Token::Kind::kNumber)) return true;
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
         words.Is(at, {"list", "listagg", "first", "last", "arbitrary", "mode", "arg_max",
                       "arg_min", "argmax", "argmin", "max_by", "min_by", "approx_quantile",
                       "approx_top_k", "reservoir_quantile"});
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

}  // namespace

std::string LimitClause::WithTiesBroken(std::size_t columns, std::string_view direction) const {
  std::string sql = before;
  for (std::size_t column = 1; column <= columns; ++column) {
    sql += fmt::format("{} {} {}", column > 1 || ordered ? "," : " ORDER BY", column, direction);
  }
  return sql;
}

Traits::Traits(const std::string& sql) {
  const db::Words words(sql);
  int depth = 0;
  bool ordered = false;
  bool random_rows = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (words.Is(at, {"("})) ++depth;
    if (words.Is(at, {")"})) --depth;
    sorts |= words.Is(at, {"order", "min", "max"});
    compares |= words.Is(at, {"<", "<=", ">", ">=", "between", "greatest", "least"});
    if (!words.IsName(at)) continue;
    const std::string& name = *names.insert(AsciiLower(words.Meaning(at))).first;
    reads_statistics |= IsStatistic(name);
    reads_server |= IsOfServer(name) && name != "pg_catalog";
    random |= IsRandom(words, at);
    random_rows |= IsRandom(words, at) && !ordered;
    depends_on_read_order |= DependsOnReadOrder(words, at) || (depth > 0 && StartsLimit(words, at));
    if (depth > 0) continue;
    ordered |= words.Spell(at, {"order", "by"});
    if (!limit && StartsLimit(words, at)) {
      limit = LimitClause{sql.substr(0, words.EndOf(at - 1)), sql.substr(words[at].offset), ordered,
                          random_rows};
    }
    if (words.Spell(at, {"with", "ties"})) limit.reset();  // Which leaves nothing to chance.
  }
}

}  // namespace gtest_ctx::audit
