#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "base/text.h"
#include "db/copy_cache.h"
#include "db/postgres/catalogue.h"
#include "db/postgres/clock.h"
#include "db/postgres/cloner.h"
#include "db/postgres/logins.h"
#include "db/postgres/reader.h"
#include "db/postgres/scratch.h"
#include "db/postgres/server.h"
#include "db/postgres/setup.h"
#include "db/postgres/sources.h"
#include "db/proxy/proxied_login.h"
#include "db/setup.h"
#include "db/tables.h"

namespace gtest_ctx::db::postgres {
namespace {

class PrivateSource final : public Source {
 public:
  PrivateSource(const DatabaseSpec& spec, const SourceOptions& options)
      : session_(SessionOf(spec, options)) {
    if (auto role = session_.settings.extract("role")) role_ = role.mapped();
    SetUp(spec, options);
    live_ = std::make_unique<PrivateDatabase>(original_.name());
    cloner_.emplace(original_, *live_, catalogue_);
  }

  const StreamingReader& Reader(const std::vector<std::string>& tables) override {
    return *LoginFor(tables).reader;
  }

  std::unique_ptr<WatchedLogin> Watch(const std::vector<std::string>& tables) override {
    const std::string& reader = LoginFor(tables).role;
    const std::lock_guard lock(mutex_);
    if (!watched_.contains(reader)) {
      // The suite's role would show the tables that the arm is not to see.
      CreateWatchedRole(*live_, reader, tables.empty() ? role_ : "");
      watched_.insert(reader);
    }
    return proxy::WatchThroughProxy(
        {live_->Address(WatchedRoleOf(reader)), session_.clock, session_.timeout},
        {{{"statement_timeout", std::to_string(session_.timeout.count())}}, session_.settings});
  }

  const StreamingReader* Unrestricted() override {
    const std::lock_guard lock(mutex_);
    if (!unrestricted_) {
      const std::string role = CreateReaderRole(*live_, catalogue_);
      server().Administer(fmt::format("ALTER ROLE {} BYPASSRLS", role));
      Session session = session_;
      session.timeout = StreamTimeout(session_.timeout);
      unrestricted_ = std::make_unique<postgres::Reader>(PrivateConnections(live_->Address(role)),
                                                         catalogue_, session);
    }
    return unrestricted_.get();
  }

  Copy Filtered(const Selection& selection) override {
    return copies_.Get(selection, [&] { return MakeCopy(selection); });
  }

  std::vector<std::string> UnfrozenClockReads() override {
    Connection connection(live_->Address());
    return FindClockReads(connection);
  }

  std::vector<std::string> WritePrivileges() override {
    Connection connection(live_->Address(LoginFor({}).role));
    return FindWritePrivileges(connection);
  }

  std::optional<std::vector<std::string>> TryWrites() override {
    std::vector<std::string> attempts = {"CREATE TABLE written ()", "CREATE SCHEMA written",
                                         "CREATE TEMPORARY TABLE written ()",
                                         "SELECT lo_create(0)"};
    for (const Table& table : catalogue_.tables) {
      if (table.kind != Table::Kind::kTable) continue;
      attempts.push_back(fmt::format("DELETE FROM {} WHERE false", table.Sql()));
      attempts.push_back(fmt::format("INSERT INTO {0} SELECT * FROM {0} WHERE false", table.Sql()));
    }
    Connection connection(live_->Address(LoginFor({}).role));
    std::erase_if(attempts, [&](const std::string& attempt) {
      const bool refused = IsError(connection.Try("BEGIN READ WRITE; " + attempt));
      connection.Execute("ROLLBACK");
      return refused;
    });
    return attempts;
  }

  std::unique_ptr<Scratch> ScratchCopy() override { return ScratchCopyOf(original_); }
  std::vector<std::string> SetupNotes() const override { return notes_; }
  std::string version() const override { return server().version(); }
  std::string fingerprint() const override { return fingerprint_; }

 private:
  struct Login {
    std::string role;
    std::unique_ptr<postgres::Reader> reader;
  };

  Server& server() const { return original_.server(); }

  void SetUp(const DatabaseSpec& spec, const SourceOptions& options) {
    if (!spec.setup_command.empty()) RunSetupCommand(spec, options, server().Url(original_.name()));
    Loader loader(original_, options);
    for (const std::filesystem::path& file : spec.setup) loader.LoadFile(file);
    loader.Finish();
    notes_ = loader.Notes();
    for (auto& [name, value] : ReadTimeSettings(loader.connection())) {
      const auto sets_it = [&wanted = name](const auto& entry) {
        return AsciiLower(entry.first) == wanted;
      };
      if (std::ranges::none_of(session_.settings, sets_it)) session_.settings[name] = value;
    }
    if (options.after_setup) {
      for (const std::string& sql : options.after_setup(Describe(loader.connection()))) {
        loader.Load(sql, spec.where.file, Loader::OnError::kThrow);
      }
    }
    catalogue_ = Describe(loader.connection());
    fingerprint_ = FingerprintSetup(spec, options, catalogue_, loader.digest());
    RevokeFromPublic(loader.connection());
    std::vector<std::string> tables;
    for (const Table& table : catalogue_.tables) {
      if (table.kind != Table::Kind::kView && table.kind != Table::Kind::kForeign)
        tables.push_back(table.Sql());
    }
    if (!tables.empty())
      loader.connection().Execute(fmt::format("ANALYZE {}", fmt::join(tables, ", ")));
  }

  // Under the suite's search path, if it has one, which decides the tables' labels.
  Catalogue Describe(Connection& admin) const {
    const auto path = session_.settings.find("search_path");
    if (path != session_.settings.end()) {
      admin.Execute(
          fmt::format("SELECT set_config('search_path', {}, false)", QuoteLiteral(path->second)));
    }
    return ReadCatalogue(admin);
  }

  void TakeRole(Connection& admin, const std::string& reader) const {
    if (role_.empty()) return;
    try {
      SharePolicies(admin, role_, reader);
    } catch (const ServerError& error) {
      throw BadInput(session_.where,
                     fmt::format("the database refused 'settings': {}", error.what()));
    }
  }

  const Login& LoginFor(const std::vector<std::string>& tables) {
    const std::lock_guard lock(mutex_);
    if (const auto found = logins_.find(tables); found != logins_.end()) return found->second;
    Catalogue visible = OnlyTables(catalogue_, tables, session_.where);
    const std::string role = CreateReaderRole(*live_, visible);
    Connection admin(live_->Address());
    TakeRole(admin, role);
    return logins_[tables] = {
               role, std::make_unique<postgres::Reader>(
                         PrivateConnections(live_->Address(role)), std::move(visible), session_,
                         Guard{}, WatchedAccess{live_->Address(WatchedRoleOf(role))})};
  }

  Copy MakeCopy(Selection selection) {
    const Login& login = LoginFor(selection.tables);
    for (auto& [label, filter] : selection.filters) filter = FreezeClock(filter, session_.clock);
    Cloner::Clone clone = cloner_->Make(selection);
    Connection admin(clone.database->Address());
    GrantSelect(admin, login.reader->catalogue(), login.role);
    TakeRole(admin, login.role);
    return {.database = std::make_shared<postgres::Reader>(
                PrivateConnections(clone.database->Address(login.role), clone.database),
                login.reader->catalogue(), session_, Guard{},
                WatchedAccess{clone.database->Address(WatchedRoleOf(login.role))}),
            .is_compact = clone.is_compact,
            .keeps_row_order = selection.scrambled.empty(),
            .doubts = std::move(clone.doubts),
            .bytes = BytesOnDisk(admin)};
  }

  Session session_;
  std::string role_;  // From the settings: whose row-level security policies apply to readers.
  const PrivateDatabase original_;  // Nobody connects after the setup, or it could not be cloned.
  std::unique_ptr<PrivateDatabase> live_;
  Catalogue catalogue_;
  std::string fingerprint_;
  std::vector<std::string> notes_;

  std::mutex mutex_;
  std::map<std::vector<std::string>, Login> logins_;
  std::set<std::string> watched_;  // The readers whose watched roles have been made.
  std::unique_ptr<StreamingReader> unrestricted_;
  std::optional<Cloner> cloner_;  // Under the lock of `copies_`.
  CopyCache copies_;
};

}  // namespace

std::unique_ptr<Source> OpenPrivate(const DatabaseSpec& spec, const SourceOptions& options) {
  return std::make_unique<PrivateSource>(spec, options);
}

}  // namespace gtest_ctx::db::postgres
