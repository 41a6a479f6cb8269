#include "db/postgres/guard.h"

#include <fmt/format.h>

#include <cstddef>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/database.h"
#include "sql/parse.h"
#include "sql/statement.h"

namespace gtest_ctx::db::postgres {
namespace {

bool HasSideEffects(const std::string& function) {
  static const std::set<std::string_view> kFunctions = {
      "lo_creat",          "lo_create",
      "lo_export",         "lo_from_bytea",
      "lo_import",         "lo_put",
      "lo_truncate",       "lo_truncate64",
      "lo_unlink",         "lowrite",
      "nextval",           "setval",
      "pg_cancel_backend", "pg_terminate_backend",
      "pg_reload_conf",    "pg_logical_emit_message",
      "pg_switch_wal",     "pg_stat_reset"};
  return kFunctions.contains(function) || function.starts_with("dblink");
}

// These run SQL from a string.
bool RunsText(const std::string& function) {
  return function.starts_with("query_to_xml") || function == "ts_stat" || function == "ts_rewrite";
}

bool MayBeCall(const Words& words, std::size_t at) {
  // A function of one argument can also be called as (argument).function.
  return words.IsName(at) && (words.Is(at + 1, {"(", "uescape"}) || words.Is(at - 1, {"."}));
}

// Whether the call's first argument is one plain string, whose text is therefore known.
bool StartsWithString(const Words& words, std::size_t call) {
  return words.Is(call + 1, {"("}) && words.Is(call + 3, {",", ")"}) &&
         words[call + 2].text == QuoteLiteral(words.Meaning(call + 2));
}

// An application's own settings have a dot in their names; the server's, such as
// transaction_read_only, have none.
bool IsSafeOnForeignServer(const Words& words, std::size_t call) {
  const std::string& name = words.Meaning(call);
  if (name == "set_config") {
    return StartsWithString(words, call) && words.Meaning(call + 2).find('.') != std::string::npos;
  }
  if (RunsText(name)) return name != "ts_rewrite" && StartsWithString(words, call);
  return !AsciiLower(words[call].text).starts_with("u&");  // Escapes could spell any name.
}

std::optional<std::string> HiddenRelation(const Guard& guard, std::string_view sql,
                                          const Words& words) {
  const sql::Parsed parsed = sql::Parse(sql);
  const bool by_name_in_text = words.HasName({"table_to_xml", "table_to_xml_and_xmlschema",
                                              "schema_to_xml", "schema_to_xml_and_xmlschema",
                                              "database_to_xml", "database_to_xml_and_xmlschema"});
  if (by_name_in_text) return guard.hidden.begin()->second;
  if (parsed.status != sql::Parsed::Status::kRead) {
    for (const auto& relation : guard.hidden) {
      if (words.HasName({relation.second})) return relation.second;
    }
    return std::nullopt;
  }
  for (std::vector<const sql::Tree*> pending = {&parsed.tree}; !pending.empty();) {
    const sql::Tree& node = *pending.back();
    pending.pop_back();
    if (!node.is_structured()) continue;
    if (node.contains("relname")) {
      std::string name = node.value("relname", "");
      if (guard.hidden.contains({node.value("schemaname", ""), name})) return name;
    }
    for (const sql::Tree& child : node) pending.push_back(&child);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> Guard::Refusal(std::string_view sql, const Words& words) const {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (!MayBeCall(words, at)) continue;
    const std::string& name = words.Meaning(at);
    if (HasSideEffects(name) || (foreign_server && !IsSafeOnForeignServer(words, at))) {
      return fmt::format("{} is not allowed: it can do more than read", name);
    }
    if (!foreign_server || !RunsText(name)) continue;
    // Quotes double at each level, so this cannot go deep.
    const std::string& inner = words.Meaning(at + 2);
    if (auto refusal = sql::Refusal(inner)) return refusal;
    if (auto refusal = Refusal(inner, Words(inner))) return refusal;
  }
  if (hidden.empty()) return std::nullopt;
  const auto relation = HiddenRelation(*this, sql, words);
  if (!relation) return std::nullopt;
  return "permission denied for table " + *relation;
}

bool StartsAsRead(const Words& words) {
  std::size_t first = 0;
  while (words.Is(first, {";"})) ++first;
  // What our scanner cannot read has no words, and stays refused.
  return words.Is(first, {"select", "with", "values", "table", "("});
}

bool MarksSession(const Words& words) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words.IsName(i) && RunsText(words.Meaning(i))) return true;
  }
  // A custom setting that was once set reads as '' ever after, not as NULL.
  return words.HasName({"set_config", "setseed"});
}

}  // namespace gtest_ctx::db::postgres
