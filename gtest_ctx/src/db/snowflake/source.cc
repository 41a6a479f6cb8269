#include "db/snowflake/source.h"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <utility>

#include "base/text.h"
#include "db/copy_cache.h"
#include "db/snowflake/catalogue.h"
#include "db/snowflake/clock.h"
#include "db/snowflake/privileges.h"
#include "db/snowflake/reader.h"
#include "db/tables.h"

namespace gtest_ctx::db::snowflake {
namespace {

class SnowflakeSource final : public Source {
 public:
  SnowflakeSource(const DatabaseSpec& spec, const SourceOptions& options)
      : spec_(spec),
        clock_(options.clock),
        account_(spec),
        description_(Describe(account_, spec.where)),
        write_grants_(FindWriteGrants(account_)) {
    if (write_grants_.empty() || spec.allow_writer) return;
    throw BadInput(
        spec.where,
        Printable(fmt::format(
            "the session can write ({0}), and a model's SQL must not. Create a reader, and put its "
            "user and role in 'url':\n"
            "  CREATE ROLE gtest_ctx_reader;\n"
            "  GRANT USAGE ON WAREHOUSE ... TO ROLE gtest_ctx_reader;\n"
            "  GRANT USAGE ON DATABASE {1} TO ROLE gtest_ctx_reader;\n"
            "  GRANT USAGE ON SCHEMA {1}.{2} TO ROLE gtest_ctx_reader;\n"
            "  GRANT SELECT ON ALL TABLES IN SCHEMA {1}.{2} TO ROLE gtest_ctx_reader;\n"
            "  GRANT SELECT ON ALL VIEWS IN SCHEMA {1}.{2} TO ROLE gtest_ctx_reader;\n"
            "  CREATE USER gtest_ctx TYPE = SERVICE RSA_PUBLIC_KEY = '...';\n"
            "  GRANT ROLE gtest_ctx_reader TO USER gtest_ctx;\n"
            "To accept the risk instead, {3}.",
            write_grants_.front(), QuoteIdentifier(description_.database),
            QuoteIdentifier(description_.schema), options.how_to_allow_writer)),
        ErrorCause::kLoginCanWrite);
  }

  const StreamingReader& Reader(const std::vector<std::string>& tables) override {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<snowflake::Reader>& reader = readers_[tables];
    if (!reader) reader = MakeReader(tables, std::nullopt);
    return *reader;
  }

  const StreamingReader* Unrestricted() override {
    return spec_.allow_copy ? &Reader({}) : nullptr;
  }

  // A role cannot list the row access policies on a table, but it is told how many rows that has.
  bool HidesRows(const Table& table) override {
    if (table.kind != Table::Kind::kTable) return false;
    const QueryResult result = account_.RunOwn(fmt::format(
        "SELECT row_count > (SELECT count(*) FROM {}) FROM information_schema.tables "
        "WHERE table_schema = {} AND table_name = {}",
        table.Sql(), sql::snowflake::Literal(table.schema), sql::snowflake::Literal(table.name)));
    return result.data.rows.empty() || result.data.rows[0][0].text != "false";
  }

  bool ShowsUnreadableRelation(const Table& view) const override {
    return Narrow("SELECT * FROM " + view.Sql(), {}, description_).refusal.has_value();
  }

  Copy Filtered(const Selection& selection) override {
    return copies_.Get(selection, [&] {
      Narrowing narrowing{selection};
      for (auto& filter : narrowing.selection.filters)
        filter.second = FreezeClock(filter.second, clock_);
      const std::shared_ptr<snowflake::Reader> unchecked = MakeReader({}, narrowing);
      Selection rechecked = selection;
      // Any relation's columns can be scrambled here, but a view's would be left in its table.
      std::erase_if(rechecked.scrambled, [&](const auto& entry) {
        return description_.catalogue.Find(entry.first)->kind != Table::Kind::kView;
      });
      narrowing.doubts =
          FindSelectionDoubts(rechecked, description_.catalogue, [&](const std::string& sql) {
            const QueryResult result = unchecked->Run({.sql = sql, .subject = selection.subject});
            return result.error || !result.data.rows.empty();
          });
      return Copy{.database = MakeReader(selection.tables, narrowing),
                  .is_mirror = true,
                  .keeps_row_order = false,
                  .doubts = narrowing.doubts,
                  .max_statements = 8};
    });
  }

  std::vector<std::string> UnfrozenClockReads() override {
    std::vector<std::string> reads;
    for (const auto& [label, query] : description_.view_queries) {
      if (ReadsClock(query)) reads.push_back("view " + label);
    }
    return reads;
  }

  std::vector<std::string> WritePrivileges() override { return write_grants_; }
  std::optional<std::vector<std::string>> TryWrites() override { return std::nullopt; }
  std::optional<std::int64_t> BilledStatements() const override {
    return account_.statements_sent();
  }
  std::string version() const override { return "Snowflake " + description_.version; }
  std::string fingerprint() const override { return FingerprintSchema(description_.catalogue); }

 private:
  std::shared_ptr<snowflake::Reader> MakeReader(const std::vector<std::string>& tables,
                                                std::optional<Narrowing> narrowing) {
    snowflake::Reader::Options options{.clock = clock_, .narrowing = std::move(narrowing)};
    if (!tables.empty()) options.tables = OnlyTables(description_.catalogue, tables, spec_.where);
    return std::make_shared<snowflake::Reader>(account_, description_, std::move(options));
  }

  const DatabaseSpec spec_;
  const Clock clock_;
  Account account_;
  const Description description_;
  const std::vector<std::string> write_grants_;

  std::mutex mutex_;
  std::map<std::vector<std::string>, std::shared_ptr<snowflake::Reader>> readers_;
  CopyCache copies_;
};

}  // namespace

std::unique_ptr<Source> OpenSource(const DatabaseSpec& spec, const SourceOptions& options) {
  return std::make_unique<SnowflakeSource>(spec, options);
}

}  // namespace gtest_ctx::db::snowflake
