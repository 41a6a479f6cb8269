#include "db/postgres/setup_error.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdlib>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>

#include "base/text.h"
#include "db/setup.h"
#include "db/sqlite/script.h"

namespace gtest_ctx::db::postgres {
namespace {

constexpr std::string_view kSyntaxError = "42601";
constexpr std::string_view kNotSupported = "0A000";
constexpr std::string_view kBadCharacter = "22021";

// The server counts characters, from 1.
int LinesBeforeError(const FailedStatement& failed) {
  const std::string position = ErrorField(failed.error, PG_DIAG_STATEMENT_POSITION);
  if (position.empty()) return 0;
  const int encoding = PQclientEncoding(failed.connection.get());
  int lines = 0;
  std::size_t at = 0;
  for (int left = std::stoi(position); left > 1 && at < failed.sql.size(); --left) {
    if (failed.sql[at] == '\n') ++lines;
    at += static_cast<std::size_t>(PQmblen(&failed.sql[at], encoding));
  }
  return lines;
}

bool LooksLikeSqlite(const FailedStatement& failed) {
  const bool uses_its_names =
      MissesObject(failed.error) &&
      Words(failed.sql)
          .HasName({"datetime", "blob", "tinyint", "nvarchar", "nocase", "strftime", "julianday",
                    "unixepoch", "ifnull", "randomblob", "unistr"});
  return (uses_its_names || ErrorField(failed.error, PG_DIAG_SQLSTATE) == kSyntaxError) &&
         !failed.header.is_dump && sqlite::Parses(failed.sql);
}

bool LooksLikeDuckDb(const FailedStatement& failed) {
  const Words words(failed.sql);
  bool has_its_syntax = words.HasName({"read_csv", "read_csv_auto", "read_json", "read_json_auto",
                                       "read_parquet", "hugeint", "ubigint", "uinteger"});
  for (std::size_t at = 0; at < words.size(); ++at) {
    has_its_syntax |=
        words.MatchesAt(at, {"as", "from"}) || words.MatchesAt(at, {"struct", "("}) ||
        (words.MatchesAt(at, {"*", "from"}) && words.IsKind(at + 2, sql::Token::Kind::kString));
  }
  return has_its_syntax && !failed.header.is_dump &&
         (MissesObject(failed.error) || ErrorField(failed.error, PG_DIAG_SQLSTATE) == kSyntaxError);
}

std::string InstallRemedy(const Connection& connection) {
  return fmt::format(
      "Install it for {} (on Debian, a package named postgresql-{}-…), or set GTEST_CTX_PG_BIN to "
      "the programs of a server that has it.",
      connection.version(), PQserverVersion(connection.get()) / 10000);
}

// An extension's type, schema or functions often bear its name. Otherwise it may be any that was
// skipped.
std::set<std::string> SuspectedExtensions(const FailedStatement& failed,
                                          const std::string& message) {
  std::set<std::string> named = failed.skipped_extensions;
  std::erase_if(named, [&](const std::string& name) {
    return message.find(name.substr(name.starts_with("pg_") ? 3 : 0)) == std::string::npos;
  });
  return named.empty() ? failed.skipped_extensions : named;
}

std::string RemedyFor(const FailedStatement& failed) {
  const std::string state = ErrorField(failed.error, PG_DIAG_SQLSTATE);
  const std::string message = ErrorField(failed.error, PG_DIAG_MESSAGE_PRIMARY);
  if (state == kBadCharacter) {
    return "Name the file's encoding at its top, as in SET client_encoding = 'WIN1252';";
  }
  if (state == kNotSupported && message.starts_with("extension ")) {
    return InstallRemedy(failed.connection);
  }
  if (MissesObject(failed.error) && !failed.skipped_extensions.empty()) {
    const std::set<std::string> names = SuspectedExtensions(failed, message);
    return fmt::format("The setup asks for {} '{}', which this server lacks. {}",
                       names.size() == 1 ? "the extension" : "the extensions",
                       fmt::join(names, "', '"), InstallRemedy(failed.connection));
  }
  const bool misses_built_in = MissesObject(failed.error) && !message.starts_with("relation ") &&
                               !message.starts_with("schema ");
  if (!misses_built_in && state != kSyntaxError && state != kNotSupported) return "";
  const std::string server = failed.connection.version();
  if (failed.header.is_dump && message.find("public.") != std::string::npos && misses_built_in) {
    return "The dump does not create it: 'pg_dump -n' leaves out extensions. Put the CREATE "
           "EXTENSION in a setup file before this one.";
  }
  if (failed.header.major_version > PQserverVersion(failed.connection.get()) / 10000) {
    return fmt::format(
        "The dump comes from PostgreSQL {0}, and was loaded into {1}. Install version {0}, and set "
        "GTEST_CTX_PG_BIN to the folder of its programs.",
        failed.header.major_version, server);
  }
  return fmt::format(
      "The file was loaded into {}. For another version, set GTEST_CTX_PG_BIN to the folder of its "
      "programs.",
      server);
}

}  // namespace

// From a context such as "COPY payments, line 3, column amount".
int CopyLine(const Reply& error) {
  constexpr std::string_view kMark = ", line ";
  const std::string context = ErrorField(error, PG_DIAG_CONTEXT);
  const std::size_t mark = context.find(kMark);
  if (mark == std::string::npos) return 0;
  return static_cast<int>(std::strtol(&context[mark + kMark.size()], nullptr, 10));
}

void ThrowSetupError(const FailedStatement& failed) {
  Location where = failed.where;
  where.line += LinesBeforeError(failed);
  std::string problem = ErrorField(failed.error, PG_DIAG_MESSAGE_PRIMARY);
  for (const int field : std::initializer_list<int>{PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT}) {
    const std::string more = ErrorField(failed.error, field);
    if (!more.empty()) problem += "\n  " + more;
  }
  problem = Abbreviate(Printable(problem), 1000);
  if (LooksLikeDuckDb(failed)) {
    throw BadInput(where, problem +
                              "\n  The file was loaded into PostgreSQL. For DuckDB's SQL, set "
                              "'engine: duckdb' in the suite, or give init --engine duckdb.");
  }
  if (LooksLikeSqlite(failed)) throw SqliteSyntaxError(where, problem);
  if (const std::string remedy = RemedyFor(failed); !remedy.empty()) {
    problem += "\n  " + Printable(remedy);
  }
  throw BadInput(where, problem);
}

}  // namespace gtest_ctx::db::postgres
