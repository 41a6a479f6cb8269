#include "scope/sqlite/builtins.h"

#include "base/text.h"

namespace gtest_ctx::scope::sqlite {

std::string_view AffinityOf(std::string_view declared_type) {
  const std::string type = AsciiLower(declared_type);
  const auto mentions = [&](const char* word) { return type.find(word) != std::string::npos; };
  if (mentions("int")) return "integer";
  if (mentions("char") || mentions("clob") || mentions("text")) return "text";
  if (mentions("blob") || type.empty()) return "blob";
  return mentions("real") || mentions("floa") || mentions("doub") ? "real" : "numeric";
}

const WordSet& SchemaTables() {
  static const WordSet kTables =
      WordsIn("sqlite_master sqlite_schema sqlite_temp_master sqlite_temp_schema");
  return kTables;
}

const std::map<std::string, std::vector<std::string>>& SchemaPragmas() {
  static const std::map<std::string, std::vector<std::string>> kPragmas = {
      {"foreign_key_list", Split("id seq table from to on_update on_delete match", ' ')},
      {"index_info", Split("seqno cid name", ' ')},
      {"index_list", Split("seq name unique origin partial", ' ')},
      {"index_xinfo", Split("seqno cid name desc coll key", ' ')},
      {"table_info", Split("cid name type notnull dflt_value pk", ' ')},
      {"table_list", Split("schema name type ncol wr strict", ' ')},
      {"table_xinfo", Split("cid name type notnull dflt_value pk hidden", ' ')}};
  return kPragmas;
}

const WordSet& Aggregates() {
  static const WordSet kAggregates = WordsIn(
      "avg count group_concat json_group_array json_group_object jsonb_group_array "
      "jsonb_group_object max min string_agg sum total");
  return kAggregates;
}

// REGEXP is the application's, and is taken to read only its operands. MATCH reads more only on a
// virtual table, which is in doubt anyway.
const WordSet& ScalarFunctions() {
  static const WordSet kFunctions = WordsIn(
      "abs acos acosh asin asinh atan atan2 atanh ceil ceiling char concat concat_ws cos cosh "
      "cume_dist date datetime degrees dense_rank exp first_value floor format glob hex instr json "
      "json_array json_array_length json_error_position json_extract json_insert json_object "
      "json_patch json_pretty json_quote json_remove json_replace json_set json_type json_valid "
      "jsonb jsonb_array jsonb_extract jsonb_object julianday lag last_value lead length like "
      "likelihood likely ln log log10 log2 lower ltrim match max min mod nth_value ntile "
      "octet_length percent_rank pi pow power printf quote radians random randomblob rank regexp "
      "replace round row_number rtrim sign sin sinh soundex sqlite_version sqrt strftime substr "
      "substring tan tanh time timediff trim trunc typeof unhex unicode unistr unixepoch unlikely "
      "upper zeroblob");
  return kFunctions;
}

}  // namespace gtest_ctx::scope::sqlite
