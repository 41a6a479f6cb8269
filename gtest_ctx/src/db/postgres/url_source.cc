#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "base/text.h"
#include "db/copy_cache.h"
#include "db/postgres/catalogue.h"
#include "db/postgres/mirror.h"
#include "db/postgres/reader.h"
#include "db/postgres/sources.h"
#include "db/postgres/url.h"
#include "db/proxy/proxied_login.h"
#include "db/tables.h"

namespace gtest_ctx::db::postgres {
namespace {

std::string SqlToCreateReader(const std::string& database, const Catalogue& catalogue) {
  std::set<std::string> schemas;
  for (const Table& table : catalogue.tables) schemas.insert(QuoteIdentifier(table.schema));
  if (schemas.empty()) schemas.insert("public");
  return fmt::format(
      "  CREATE ROLE gtest_ctx_reader LOGIN PASSWORD '...';\n"
      "  GRANT CONNECT ON DATABASE {0} TO gtest_ctx_reader;\n"
      "  GRANT USAGE ON SCHEMA {1} TO gtest_ctx_reader;\n"
      "  GRANT SELECT ON ALL TABLES IN SCHEMA {1} TO gtest_ctx_reader;",
      QuoteIdentifier(database), fmt::join(schemas, ", "));
}

// Each as its schema and its name.
std::set<std::vector<std::string>> ViewsOfUnreadableRelations(Connection& connection) {
  const TextRows views = connection.Execute(R"(
      SELECT DISTINCT nspname, reader.relname
      FROM pg_rewrite r JOIN pg_depend d ON d.objid = r.oid AND d.classid = 'pg_rewrite'::regclass
      JOIN pg_class reader ON reader.oid = ev_class JOIN pg_namespace n ON n.oid = reader.relnamespace
      JOIN pg_class source ON source.oid = refobjid AND refclassid = 'pg_class'::regclass
      WHERE source.oid <> reader.oid AND NOT (has_table_privilege(source.oid, 'SELECT')
                                             AND has_schema_privilege(source.relnamespace, 'USAGE')))");
  return {views.begin(), views.end()};
}

class UrlSource final : public Source {
 public:
  UrlSource(const DatabaseSpec& spec, const SourceOptions& options)
      : spec_(spec),
        session_(SessionOf(spec, options)),
        connections_(ForeignConnections(spec.url)) {
    ParseUrl(spec.url, spec.where);
    Connection connection(spec.url);
    BeginDescribing(connection);
    version_ = connection.version();
    catalogue_ = ReadCatalogue(connection);
    write_privileges_ = FindWritePrivileges(connection);
    views_of_unreadable_ = ViewsOfUnreadableRelations(connection);
    has_policies_ = !connection.Execute("SELECT FROM pg_class WHERE relrowsecurity").empty();
    if (!write_privileges_.empty() && !spec.allow_writer)
      RefuseWriter(connection, options.how_to_allow_writer);
  }

  const postgres::Reader& Reader(const std::vector<std::string>& tables) override {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<postgres::Reader>& reader = readers_[tables];
    if (reader) return *reader;
    Catalogue visible = OnlyTables(catalogue_, tables, spec_.where);
    Guard guard{.foreign_server = true};
    for (const Table& table : catalogue_.tables) {
      if (visible.Find(table.label) != nullptr) continue;
      guard.hidden.emplace(table.schema, table.name);
      if (table.label == table.name) guard.hidden.emplace("", table.name);
    }
    reader = std::make_unique<postgres::Reader>(connections_, std::move(visible), session_,
                                                std::move(guard), WatchedAccess{spec_.url});
    return *reader;
  }

  // There is only the one login, whatever the tables.
  std::unique_ptr<WatchedLogin> Watch(const std::vector<std::string>& tables) override {
    Reader(tables);
    if (write_privileges_.empty()) {
      return proxy::WatchThroughProxy({spec_.url, session_.clock, session_.timeout},
                                      {.of_subject = session_.settings});
    }
    throw BadInput(spec_.where,
                   "this login can write, and 'allow_writer' does not extend to another program, "
                   "whose statements nothing guards. Put a reader in 'url'",
                   ErrorCause::kLoginCanWrite);
  }

  const StreamingReader* Unrestricted() override {
    return spec_.allow_copy ? &Reader({}) : nullptr;
  }

  // With row_security off, the server refuses a statement that a policy would filter, also through
  // a view.
  bool HidesRows(const Table& table) override {
    if (!has_policies_) return false;
    Session session = DescribingSession();
    session.settings["row_security"] = "off";
    const std::optional<QueryError> error =
        postgres::Reader(connections_, {}, session)
            .Stream({.sql = fmt::format("SELECT FROM {} LIMIT 0", table.Sql())}, [](const Row&) {});
    return error.has_value();
  }

  bool ShowsUnreadableRelation(const Table& view) const override {
    return views_of_unreadable_.contains({view.schema, view.name});
  }

  Copy Filtered(const Selection& selection) override {
    if (!spec_.allow_copy) {
      return {.why_not =
                  "the check needs a copy of the caller's rows; set 'allow_copy: true' under "
                  "'database'"};
    }
    return copies_.Get(selection, [&] {
      return Mirror({spec_.url, catalogue_, session_}, selection,
                    Reader(selection.tables).catalogue());
    });
  }

  std::vector<std::string> UnfrozenClockReads() override {
    Connection connection(spec_.url);
    BeginDescribing(connection);
    return FindClockReads(connection);
  }

  std::vector<std::string> WritePrivileges() override { return write_privileges_; }
  std::optional<std::vector<std::string>> TryWrites() override { return std::nullopt; }
  std::string version() const override { return version_; }
  std::string fingerprint() const override { return FingerprintSchema(catalogue_); }

 private:
  // Under the settings that need no subject, such as a search path or a role.
  Session DescribingSession() const {
    Session session = session_;
    session.timeout = std::chrono::minutes(1);
    std::erase_if(session.settings, [](const auto& entry) {
      return entry.second.find("{subject}") != std::string::npos;
    });
    return session;
  }

  void BeginDescribing(Connection& connection) const { DescribingSession().Begin(connection, ""); }

  [[noreturn]] void RefuseWriter(const Connection& connection,
                                 const std::string& how_to_allow) const {
    constexpr std::size_t kListed = 3;
    std::vector<std::string> reasons = write_privileges_;
    if (reasons.size() > kListed) {
      reasons.resize(kListed);
      reasons.push_back(fmt::format("and {} more", write_privileges_.size() - kListed));
    }
    throw BadInput(
        spec_.where,
        Printable(fmt::format("the login '{}' can write ({}), and a model's SQL must not. Create a "
                              "reader and put it in 'url':\n{}\nTo accept the risk instead, {}.",
                              PQuser(connection.get()), fmt::join(reasons, "; "),
                              SqlToCreateReader(PQdb(connection.get()), catalogue_), how_to_allow)),
        ErrorCause::kLoginCanWrite);
  }

  const DatabaseSpec spec_;
  const Session session_;
  const std::shared_ptr<Connections> connections_;
  std::string version_;
  Catalogue catalogue_;
  std::vector<std::string> write_privileges_;
  std::set<std::vector<std::string>> views_of_unreadable_;
  bool has_policies_ = false;  // Whether any table has row-level security.

  std::mutex mutex_;
  std::map<std::vector<std::string>, std::unique_ptr<postgres::Reader>> readers_;
  CopyCache copies_;
};

}  // namespace

std::unique_ptr<Source> OpenUrl(const DatabaseSpec& spec, const SourceOptions& options) {
  return std::make_unique<UrlSource>(spec, options);
}

}  // namespace gtest_ctx::db::postgres
