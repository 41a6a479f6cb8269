#include "db/postgres/setup.h"

#include <fmt/format.h>

#include <cstddef>
#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <set>

#include "base/hash.h"
#include "base/text.h"
#include "db/postgres/clock.h"
#include "db/setup.h"
#include "db/words.h"

namespace gtest_ctx::db::postgres {
namespace {

constexpr std::string_view kUndefinedObject = "42704";
constexpr std::string_view kDuplicateObject = "42710";

// Rows are most of a dump, and none of what follows concerns them.
bool OnlyAddsRows(std::string_view sql) {
  const std::string start = AsciiLower(sql.substr(0, 6));
  return start == "insert" || start.starts_with("copy");
}

// A dump speaks of the database that it came from. Nothing when the statement has no meaning here.
std::optional<std::string> AimedAt(const std::string& database, const std::string& sql) {
  const Words words(sql);
  if (words.Spell(0, {"alter", "database"}) && words.Is(3, {"set"}) &&
      !words.Is(4, {"tablespace"})) {
    return fmt::format("ALTER DATABASE {} {}", database, sql.substr(words[3].offset));
  }
  if (words.Is(0, {"create", "drop", "alter"}) && words.Is(1, {"database", "subscription"})) {
    return std::nullopt;
  }
  for (std::size_t i = 0; words.Is(0, {"grant", "revoke", "comment"}) && i < words.size(); ++i) {
    if (words.Spell(i, {"on", "database"}) && !words.Is(i + 2, {"to", "from", ".", ","}))
      return std::nullopt;
  }
  return sql;
}

std::optional<std::string> MissingRole(const Reply& reply) {
  constexpr std::string_view kBefore = "role \"";
  constexpr std::string_view kAfter = "\" does not exist";
  const std::string message = ErrorField(reply, PG_DIAG_MESSAGE_PRIMARY);
  if (!message.starts_with(kBefore) || !message.ends_with(kAfter)) return std::nullopt;
  return message.substr(kBefore.size(), message.size() - kBefore.size() - kAfter.size());
}

// Roles belong to the whole server, where another suite may have made them; and a newer pg_dump
// sets timeouts that an older server does not have.
bool IsHarmless(const Reply& reply, const std::string& sql) {
  const std::string state = ErrorField(reply, PG_DIAG_SQLSTATE);
  const Words words(sql);
  return (state == kDuplicateObject && words.Is(0, {"create"}) &&
          words.Is(1, {"role", "user", "group"})) ||
         (state == kUndefinedObject && words.Is(0, {"set"}) &&
          words.Meaning(1).ends_with("_timeout"));
}

// The server counts characters, from 1.
int LinesBefore(std::string_view sql, int position) {
  int lines = 0;
  for (const char byte : sql) {
    const bool starts_character = (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
    if (starts_character && --position <= 0) break;
    if (byte == '\n') ++lines;
  }
  return lines;
}

// From a context such as "COPY payments, line 3, column amount".
int CopyLine(const Reply& reply) {
  constexpr std::string_view kMark = ", line ";
  const std::string context = ErrorField(reply, PG_DIAG_CONTEXT);
  const std::size_t mark = context.find(kMark);
  if (mark == std::string::npos) return 0;
  return static_cast<int>(std::strtol(&context[mark + kMark.size()], nullptr, 10));
}

BadInput SetupError(const Location& where, const Reply& reply) {
  std::string problem = ErrorField(reply, PG_DIAG_MESSAGE_PRIMARY);
  for (const int field : std::initializer_list<int>{PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT}) {
    if (const std::string more = ErrorField(reply, field); !more.empty()) problem += "\n  " + more;
  }
  return BadInput(where, Printable(Abbreviate(problem, 1000)));
}

}  // namespace

Loader::Loader(const PrivateDatabase& database, const SourceOptions& options)
    : database_(database), options_(options), connection_(database.Address()) {
  ResetSession();
}

void Loader::ResetSession() {
  connection_.Execute(fmt::format(
      "RESET SESSION AUTHORIZATION; RESET ALL; SET TimeZone = UTC; SET DateStyle = 'ISO, MDY';"
      "SET gtest_ctx.seed = '{}'; SELECT pg_catalog.setseed({} / 2147483648.0)",
      options_.seed, options_.seed % 2147483648));
}

std::string Loader::Read(const std::filesystem::path& file) {
  std::string text = ReadSetupFile(file);
  digest_ += Sha256(text);
  return text;
}

void Loader::LoadFile(const std::filesystem::path& file) {
  Load(Read(file), file, OnError::kThrow);
}

void Loader::Load(std::string_view text, const std::filesystem::path& file, OnError on_error) {
  RunScript(text, file, on_error);
  if (PQtransactionStatus(connection_.get()) != PQTRANS_IDLE) {
    throw BadInput({file}, "the file ends inside a transaction; add COMMIT");
  }
  ResetSession();
}

void Loader::RunScript(std::string_view text, const std::filesystem::path& file, OnError on_error) {
  Script script(text);
  while (const std::optional<Script::Piece> piece = script.Next()) {
    try {
      if (piece->text.starts_with('\\')) {
        RunBackslashCommand(Trim(piece->text), {file, piece->line});
      } else {
        RunStatement(script, *piece, file);
      }
    } catch (const BadInput&) {
      if (on_error == OnError::kThrow) throw;
    }
  }
}

void Loader::RunBackslashCommand(std::string_view command, const Location& where) {
  static const std::set<std::string_view> kIgnored = {"\\c",          "\\connect", "\\restrict",
                                                      "\\unrestrict", "\\echo",    "\\qecho",
                                                      "\\pset",       "\\timing",  "\\encoding"};
  static const std::set<std::string_view> kIncludes = {"\\i", "\\ir", "\\include",
                                                       "\\include_relative"};
  constexpr int kMaxIncludeDepth = 16;
  const std::string_view name = command.substr(0, command.find_first_of(" \t"));
  std::string_view argument = Trim(command.substr(name.size()));
  const bool sets_psql_option =
      name == "\\set" && (argument.starts_with("ON_ERROR_") || argument.starts_with("QUIET") ||
                          argument.starts_with("ECHO"));
  if (kIgnored.contains(name) || sets_psql_option) return;
  if (!kIncludes.contains(name)) {
    throw BadInput(where, fmt::format("'{}' needs psql; use plain SQL, or make the setup "
                                      "{{command: [psql, -f, FILE, \"{{url}}\"]}}",
                                      Excerpt(name)));
  }
  if (argument.size() > 1 && argument.starts_with('\''))
    argument = argument.substr(1, argument.size() - 2);
  const std::filesystem::path file = std::filesystem::path(where.file).parent_path() / argument;
  if (!std::filesystem::is_regular_file(file)) {
    throw BadInput(where, fmt::format("there is no file '{}' to include", Excerpt(file.string())));
  }
  if (++include_depth_ > kMaxIncludeDepth) throw BadInput(where, "the file includes itself");
  RunScript(Read(file), file, OnError::kThrow);
  --include_depth_;
}

void Loader::RunStatement(Script& script, const Script::Piece& statement, const std::string& file) {
  std::optional<std::string> sql = FreezeClock(statement.text, options_.clock);
  const bool plain = OnlyAddsRows(*sql);
  if (!plain) sql = AimedAt(database_.name(), *sql);
  if (!sql) return;

  Location where{file, statement.line};
  Reply reply = plain ? connection_.Try(*sql) : TryWithRoles(*sql);
  if (!reply) return;
  if (PQresultStatus(reply.get()) == PGRES_COPY_OUT) {
    throw BadInput(where, "a setup file cannot COPY TO STDOUT; remove the statement");
  }
  if (PQresultStatus(reply.get()) == PGRES_COPY_IN) {
    const std::optional<Script::Piece> rows = script.CopyRows();
    if (!rows)
      throw BadInput(where, "the rows of this COPY never end with \\. (is the file cut short?)");
    connection_.PutCopyData(rows->text);
    reply = connection_.EndCopy();
    if (const int line = CopyLine(reply); line > 0) where.line = rows->line + line - 1;
  } else if (IsError(reply)) {
    const std::string position = ErrorField(reply, PG_DIAG_STATEMENT_POSITION);
    if (!position.empty()) where.line += LinesBefore(*sql, std::stoi(position));
  }
  if (IsError(reply)) throw SetupError(where, reply);
}

// Creates each role that the statement misses, as a dump's owners and grantees. Null after an
// error that does not matter.
Reply Loader::TryWithRoles(const std::string& sql) {
  const bool guarded = PQtransactionStatus(connection_.get()) == PQTRANS_INTRANS &&
                       Words(sql).Is(0, {"alter", "create", "grant", "revoke"});
  for (;;) {
    if (guarded) connection_.Execute("SAVEPOINT before_statement");
    Reply reply = connection_.Try(sql);
    if (!IsError(reply)) {
      if (guarded) connection_.Execute("RELEASE before_statement");
      return reply;
    }
    if (guarded) connection_.Execute("ROLLBACK TO before_statement; RELEASE before_statement");
    if (PQtransactionStatus(connection_.get()) == PQTRANS_INERROR) return reply;
    if (IsHarmless(reply, sql)) return nullptr;
    const std::optional<std::string> role = MissingRole(reply);
    if (!role || IsError(connection_.Try("CREATE ROLE " + QuoteIdentifier(*role)))) return reply;
  }
}

}  // namespace gtest_ctx::db::postgres
