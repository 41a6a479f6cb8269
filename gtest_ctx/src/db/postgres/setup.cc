#include "db/postgres/setup.h"

#include <fmt/format.h>

#include <cstddef>
#include <map>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "db/postgres/catalogue.h"
#include "db/postgres/clock.h"
#include "db/postgres/setup_error.h"
#include "db/postgres/supabase.h"
#include "db/setup.h"
#include "db/words.h"
#include "types/assumed_role.h"

namespace gtest_ctx::db::postgres {
namespace {

constexpr const char* kDatabaseDefaults = R"(
    SELECT setrole, setconfig FROM pg_db_role_setting
    WHERE setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
      AND setrole IN (0, session_user::regrole)
    ORDER BY setdatabase, setrole)";

// Rows are most of a dump, and need no adapting.
bool OnlyAddsRows(std::string_view sql) {
  const std::string start = AsciiLower(sql.substr(0, 6));
  return start == "insert" || start.starts_with("copy");
}

// Whether a failure inside a transaction is worth a savepoint. Rows for a table that is named with
// no schema are never a platform's or an extension's, and are spared the round trips.
bool MayBeMended(std::string_view sql) {
  if (OnlyAddsRows(sql)) {
    const std::string_view target = sql.substr(0, sql.find('('));
    return target.find('.') != std::string_view::npos &&
           target.find(" public.") == std::string_view::npos;
  }
  const Words words(sql);
  return words.Is(0, {"alter", "comment", "create", "do", "drop", "grant", "revoke", "security",
                      "select", "update", "with"}) ||
         (words.Is(0, {"set"}) && words.Is(2, {"=", "to"}) &&
          !words.Meaning(1).starts_with("transaction_"));
}

std::optional<std::string> MissingRole(const Reply& reply) {
  constexpr std::string_view kBefore = "role \"";
  constexpr std::string_view kAfter = "\" does not exist";
  const std::string message = ErrorField(reply, PG_DIAG_MESSAGE_PRIMARY);
  if (!message.starts_with(kBefore) || !message.ends_with(kAfter)) return std::nullopt;
  return message.substr(kBefore.size(), message.size() - kBefore.size() - kAfter.size());
}

}  // namespace

Loader::Loader(const PrivateDatabase& database, const SourceOptions& options)
    : database_(database), options_(options) {
  Connect();
  ResetSession();
}

void Loader::Connect() {
  connection_.emplace(database_.Address());
  defaults_ = connection().Execute(kDatabaseDefaults);
}

void Loader::ResetSession() {
  connection().Execute("RESET SESSION AUTHORIZATION; RESET ALL");
  // Only a new connection gets changed defaults.
  if (connection().Execute(kDatabaseDefaults) != defaults_) Connect();
  std::map<std::string, std::string> settings = ReadTimeSettings(connection());
  settings.emplace("timezone", "UTC");
  settings.emplace("datestyle", "ISO, MDY");
  connection().Execute(
      fmt::format("SET TimeZone = {}; SET DateStyle = {}; SET gtest_ctx.seed = '{}';"
                  "SELECT pg_catalog.setseed({} / 2147483648.0)",
                  QuoteLiteral(settings["timezone"]), QuoteLiteral(settings["datestyle"]),
                  options_.seed, options_.seed % 2147483648));
}

std::string Loader::Read(const std::filesystem::path& file) {
  std::string text = ReadSetupFile(file, SetupEncoding::kDeclared);
  digest_ += Sha256(text);
  return text;
}

void Loader::Finish() {
  if (std::string added = supabase::SupplyForFunctions(connection()); !added.empty()) {
    stand_ins_.insert(std::move(added));
  }
  // Nothing subscribes here, and a published table with no key refuses the leak check's DELETE.
  for (const auto& name : connection().Execute("SELECT quote_ident(pubname) FROM pg_publication")) {
    connection().Execute("DROP PUBLICATION " + name[0]);
  }
  Connect();
  ResetSession();
}

std::vector<std::string> Loader::Notes() const {
  std::vector<std::string> notes;
  if (!skipped_extensions_.empty()) {
    notes.push_back(
        Printable(fmt::format("The setup loaded without {} that {} lacks here: {}. For a query "
                              "that needs one, install it or set GTEST_CTX_PG_BIN.",
                              Counted(std::ssize(skipped_extensions_), "extension"),
                              database_.server().version(), fmt::join(skipped_extensions_, ", "))));
  }
  if (!stand_ins_.empty()) {
    notes.push_back(fmt::format("The setup was given stand-ins for what Supabase provides: {}.",
                                fmt::join(stand_ins_, ", ")));
  }
  if (skipped_rows_) {
    notes.emplace_back(
        "Rows for the tables of a missing extension, or for Supabase's internal ones, were "
        "skipped.");
  }
  return notes;
}

void Loader::LoadFile(const std::filesystem::path& file) {
  Load(Read(file), file, OnError::kThrow);
}

void Loader::Load(std::string_view text, const std::filesystem::path& file, OnError on_error) {
  RunScript(text, file, on_error);
  if (PQtransactionStatus(connection().get()) != PQTRANS_IDLE) {
    throw BadInput({file}, "the file ends inside a transaction; add COMMIT");
  }
  ResetSession();
}

void Loader::RunScript(std::string_view text, const std::filesystem::path& file, OnError on_error) {
  mentions_supabase_ = mentions_supabase_ || supabase::IsMentionedIn(text) ||
                       file.parent_path().parent_path().filename() == "supabase";
  Progress progress{.script = Script(text), .header = ReadDumpHeader(text)};
  while (const std::optional<Script::Piece> piece = progress.script.Next()) {
    try {
      if (piece->text.starts_with('\\')) {
        RunBackslashCommand(Trim(piece->text), {file, piece->line});
      } else {
        RunStatement(progress, piece->text, {file, piece->line});
      }
    } catch (const BadInput&) {
      if (on_error == OnError::kThrow) throw;
    }
  }
}

void Loader::RunBackslashCommand(std::string_view command, const Location& where) {
  static const std::set<std::string_view> kIgnored = {"\\restrict", "\\unrestrict", "\\echo",
                                                      "\\qecho",    "\\pset",       "\\timing"};
  static const std::set<std::string_view> kIncludes = {"\\i", "\\ir", "\\include",
                                                       "\\include_relative"};
  constexpr int kMaxIncludeDepth = 16;
  const std::string_view name = command.substr(0, command.find_first_of(" \t"));
  std::string_view argument = Trim(command.substr(name.size()));
  const bool sets_psql_option =
      name == "\\set" && (argument.starts_with("ON_ERROR_") || argument.starts_with("QUIET") ||
                          argument.starts_with("ECHO"));
  if (kIgnored.contains(name) || sets_psql_option) return;
  if (name == "\\c" || name == "\\connect") {
    if (PQtransactionStatus(connection().get()) == PQTRANS_IDLE) ResetSession();
    return;
  }
  if (argument.size() > 1 && argument.starts_with('\''))
    argument = argument.substr(1, argument.size() - 2);
  if (name == "\\encoding") {
    if (argument.empty()) return;
    if (!IsError(connection().Try("SET client_encoding = " + QuoteLiteral(argument)))) return;
    throw BadInput(where, fmt::format("PostgreSQL has no encoding '{}'", Excerpt(argument)));
  }
  if (!kIncludes.contains(name)) {
    throw BadInput(where, fmt::format("'{}' needs psql; use plain SQL, or make the setup "
                                      "{{command: [psql, -f, FILE, \"{{url}}\"]}}",
                                      Excerpt(name)));
  }
  const std::filesystem::path file = std::filesystem::path(where.file).parent_path() / argument;
  if (!std::filesystem::is_regular_file(file)) {
    throw BadInput(where, fmt::format("there is no file '{}' to include", Excerpt(file.string())));
  }
  if (++include_depth_ > kMaxIncludeDepth) throw BadInput(where, "the file includes itself");
  RunScript(Read(file), file, OnError::kThrow);
  --include_depth_;
}

void Loader::RunStatement(Progress& progress, std::string_view statement, Location where) {
  std::optional<std::string> sql = FreezeClock(statement, options_.clock);
  if (!OnlyAddsRows(*sql)) {
    sql = Adapted(*sql, database_.name(), PQserverVersion(connection().get()) / 10000);
    if (!sql) return;
    const Words words(*sql);
    if (words.Is(0, {"create"}) && !Cleans(words)) progress.has_created = true;
  }

  Reply reply = TryAndMend(progress, *sql);
  if (!reply) {
    if (const Words words(*sql); words.Is(0, {"copy"}) && words.HasName({"stdin"})) {
      progress.script.CopyRows();
    }
    return;
  }
  if (PQresultStatus(reply.get()) == PGRES_COPY_OUT) {
    throw BadInput(where, "a setup file cannot COPY TO STDOUT; remove the statement");
  }
  if (PQresultStatus(reply.get()) == PGRES_COPY_IN) {
    const std::optional<Script::Piece> rows = progress.script.CopyRows();
    if (!rows)
      throw BadInput(where, "the rows of this COPY never end with \\. (is the file cut short?)");
    connection().PutCopyData(rows->text);
    reply = connection().EndCopy();
    if (const int line = CopyLine(reply); line > 0) where.line = rows->line + line - 1;
  }
  if (IsError(reply)) {
    ThrowSetupError({connection(), *sql, reply, where, progress.header, skipped_extensions_});
  }
}

// Tries again for as long as what the statement misses can be supplied. Null when it is skipped.
Reply Loader::TryAndMend(Progress& progress, const std::string& sql) {
  const bool guarded =
      PQtransactionStatus(connection().get()) == PQTRANS_INTRANS && MayBeMended(sql);
  for (;;) {
    if (guarded) connection().Execute("SAVEPOINT before_statement");
    Reply reply = connection().Try(sql);
    if (!IsError(reply)) {
      // During a COPY nothing else can be sent, and its savepoint goes with the transaction.
      if (guarded && PQtransactionStatus(connection().get()) == PQTRANS_INTRANS) {
        connection().Execute("RELEASE before_statement");
      }
      return reply;
    }
    if (guarded) connection().Execute("ROLLBACK TO before_statement; RELEASE before_statement");
    if (PQtransactionStatus(connection().get()) == PQTRANS_INERROR) return reply;
    const Words words(sql);
    // As with psql, a dump's clean-up need not succeed. A migration's DROP must.
    if (Cleans(words) && !progress.has_created &&
        (progress.header.is_dump ||
         (MissesObject(reply) && ReadCatalogue(connection()).tables.empty()))) {
      return nullptr;
    }
    if (!Supply(reply)) return CanSkip(progress, reply, words) ? nullptr : std::move(reply);
  }
}

// Creates a role that the statement misses, as a dump's owners and grantees, or a part of Supabase.
bool Loader::Supply(const Reply& error) {
  if (const std::optional<std::string> role = MissingRole(error)) {
    return !IsError(
        connection().Try(fmt::format("{}; ALTER ROLE {} SET {} = on", supabase::CreateRole(*role),
                                     QuoteIdentifier(*role), kAssumedRoleSetting)));
  }
  if (!MissesObject(error)) return false;
  std::string added = supabase::Supply(connection(), ErrorField(error, PG_DIAG_MESSAGE_PRIMARY),
                                       mentions_supabase_);
  if (added.empty()) return false;
  stand_ins_.insert(std::move(added));
  return true;
}

bool Loader::CanSkip(Progress& progress, const Reply& error, const Words& words) {
  if (PQtransactionStatus(connection().get()) == PQTRANS_INERROR) return false;
  if (IsHarmless(error, words)) return true;
  if (SkipsMissingExtension(words)) return progress.skipped_extension = true;
  if (!MissesObject(error)) return false;

  const bool is_platforms =
      !stand_ins_.empty() && supabase::OwnsMissingTable(ErrorField(error, PG_DIAG_MESSAGE_PRIMARY));
  if (LoadsData(words)) {
    // A dump creates every table that it fills, but for those of its extensions.
    const bool skips = progress.header.is_dump && (progress.skipped_extension || is_platforms);
    skipped_rows_ = skipped_rows_ || skips;
    return skips;
  }
  if (Annotates(words))
    return progress.header.is_dump || is_platforms || !skipped_extensions_.empty();
  // No scheduled job would have run here.
  if (words.MatchesAt(0, {"select", "cron", "."})) return skipped_extensions_.contains("pg_cron");
  return words.Is(0, {"alter", "drop"}) && words.Is(1, {"extension"}) &&
         skipped_extensions_.contains(words.Meaning(2));
}

// Whatever needs the extension then fails, and names it.
bool Loader::SkipsMissingExtension(const Words& words) {
  if (!words.MatchesAt(0, {"create", "extension"})) return false;
  const std::size_t at = words.MatchesAt(2, {"if", "not", "exists"}) ? 5 : 2;
  if (!words.IsName(at)) return false;
  const std::string& name = words.Meaning(at);
  const TextRows available = connection().Execute(
      "SELECT FROM pg_available_extensions WHERE name = " + QuoteLiteral(name));
  if (available.empty()) skipped_extensions_.insert(name);
  return available.empty();
}

}  // namespace gtest_ctx::db::postgres
