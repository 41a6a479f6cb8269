#include "db/postgres/dump.h"

#include <fmt/format.h>

#include <charconv>
#include <cstddef>

#include "db/postgres/cluster.h"

namespace gtest_ctx::db::postgres {
namespace {

// The index of the first token that starts `sequence`, or the number of tokens.
std::size_t FindWords(const Words& words, std::initializer_list<std::string_view> sequence) {
  std::size_t at = 0;
  while (at < words.size() && !words.MatchesAt(at, sequence)) ++at;
  return at;
}

std::string WithToken(std::string sql, const sql::Token& token, std::string_view replacement) {
  return sql.replace(token.offset, token.text.size(), replacement);
}

// The privilege came with version 17, and lets its holder read nothing.
std::optional<std::string> WithoutMaintain(std::string sql, const Words& words) {
  const std::size_t at = FindWords(words, {"maintain"});
  if (at >= FindWords(words, {"on"})) return sql;
  const std::size_t first = words.Is(at - 1, {","}) ? at - 1 : at;
  const std::size_t last = first == at && words.Is(at + 1, {","}) ? at + 1 : at;
  if (first == last) return std::nullopt;
  return sql.erase(words[first].offset, words.EndOf(last) - words[first].offset);
}

}  // namespace

DumpHeader ReadDumpHeader(std::string_view text) {
  constexpr std::string_view kVersion = "-- Dumped from database version ";
  const std::string_view head = text.substr(0, 4096);
  // Rails and Supabase strip the comments, but keep the line that empties the search path.
  DumpHeader header{.is_dump = head.find("-- PostgreSQL database ") != std::string_view::npos ||
                               head.find("pg_catalog.set_config('search_path', '', false)") !=
                                   std::string_view::npos};
  if (const std::size_t at = head.find(kVersion); at != std::string_view::npos) {
    const std::string number(head.substr(at + kVersion.size(), 3));
    std::from_chars(number.data(), number.data() + number.size(), header.major_version);
  }
  return header;
}

std::optional<std::string> Adapted(const std::string& sql, const std::string& database,
                                   int major_version) {
  const Words words(sql);
  if (words.MatchesAt(0, {"alter", "database"}) && words.Is(3, {"set", "reset"}) &&
      !words.Is(4, {"tablespace"})) {
    return WithToken(sql, words[2], database);
  }
  if (words.Is(0, {"create", "drop", "alter"}) && words.Is(1, {"database", "subscription"})) {
    return std::nullopt;
  }
  if (words.Is(0, {"alter"}) && words.Is(1, {"role", "user"})) {
    if (words.MatchesAt(3, {"in", "database"}) && words.IsName(5)) {
      return WithToken(sql, words[5], database);
    }
    // On a managed service that name is no superuser's, but here it is the one that loads.
    if (words.Meaning(2) == kSuperuser && !words.Is(3, {"set", "reset"})) return std::nullopt;
  }
  if (!Annotates(words)) return sql;
  const std::size_t on = FindWords(words, {"on", "database"});
  if (on < words.size() && !words.Is(on + 2, {"to", "from", ".", ","})) return std::nullopt;
  const bool grants = !words.Is(0, {"comment"}) && FindWords(words, {"on"}) < words.size();
  return grants && major_version < 17 ? WithoutMaintain(sql, words) : sql;
}

bool Cleans(const Words& words) {
  // A view in a circle of dependencies is first replaced with one that selects nulls.
  const bool empties_view = words.MatchesAt(0, {"create", "or", "replace", "view"}) &&
                            FindWords(words, {"as", "select", "null", "::"}) < words.size();
  return words.Is(0, {"drop"}) || empties_view ||
         (words.Is(0, {"alter"}) && FindWords(words, {"drop"}) < words.size()) ||
         words.MatchesAt(0, {"select", "pg_catalog", ".", "lo_unlink"});
}

bool Annotates(const Words& words) {
  return words.Is(0, {"grant", "revoke", "comment"}) || words.MatchesAt(0, {"security", "label"}) ||
         words.MatchesAt(0, {"alter", "default", "privileges"}) ||
         (words.Is(0, {"alter"}) && words.MatchesAt(words.size() - 4, {"owner", "to"}));
}

bool LoadsData(const Words& words) {
  return words.Is(0, {"copy", "insert"}) ||
         words.MatchesAt(0, {"select", "pg_catalog", ".", "setval"});
}

bool MissesObject(const Reply& error) {
  const std::string state = ErrorField(error, PG_DIAG_SQLSTATE);
  return state == "3F000" || state == "42P01" || state == "42883" || state == "42704";
}

bool IsHarmless(const Reply& error, const Words& words) {
  const std::string state = ErrorField(error, PG_DIAG_SQLSTATE);
  // Roles belong to the whole server, where another suite may have made them.
  if (words.Is(0, {"create"}) && words.Is(1, {"role", "user", "group", "extension"})) {
    return state == "42710" && !words.Is(2, {"mapping"});
  }
  if (words.MatchesAt(0, {"create", "schema"})) {
    constexpr std::size_t kWithOwner = 6;  // Any longer, and it also creates the schema's tables.
    return state == "42P06" && words.size() <= kWithOwner;
  }
  // A newer pg_dump sets timeouts and restores statistics that an older server does not have.
  if (words.Is(0, {"set"})) {
    return (MissesObject(error) && words.Meaning(1).ends_with("_timeout")) ||
           words.Is(1, {"default_tablespace"});
  }
  return words.MatchesAt(0, {"select", "*", "from", "pg_catalog", "."}) &&
         words.Meaning(5).starts_with("pg_restore_");
}

}  // namespace gtest_ctx::db::postgres
