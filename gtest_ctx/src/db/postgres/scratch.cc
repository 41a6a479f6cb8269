#include "db/postgres/scratch.h"

#include <fmt/format.h>

#include "db/postgres/connection.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx::db::postgres {
namespace {

class PostgresScratch final : public Scratch {
 public:
  explicit PostgresScratch(const PrivateDatabase& original)
      : copy_(original.name()), admin_(copy_.Address()) {
    admin_.Execute(Preamble());
  }

  std::string Preamble() const override {
    return "SET session_replication_role = replica;  -- No trigger fires.\n";
  }

  std::vector<std::string> WritableColumns(const Table& table) override {
    std::vector<std::string> names;
    for (const auto& row : admin_.Execute(fmt::format(
             "SELECT attname FROM pg_attribute WHERE attrelid = {}::regclass AND attnum > 0 "
             "AND NOT attisdropped AND attgenerated = '' ORDER BY attnum",
             QuoteLiteral(table.Sql())))) {
      names.push_back(row[0]);
    }
    return names;
  }

  std::string ValuesKeyword() const override { return "OVERRIDING SYSTEM VALUE VALUES"; }

  std::optional<Refusal> Try(const std::string& sql) override {
    const Reply reply = admin_.Try(sql);
    if (!IsError(reply)) return std::nullopt;
    return Refusal{ErrorField(reply, PG_DIAG_MESSAGE_PRIMARY), BrokenConstraint(reply)};
  }

 private:
  // A column's NOT NULL, a constraint, a unique index, or the bounds of a table's partitions.
  std::string BrokenConstraint(const Reply& error) {
    const std::string column = ErrorField(error, PG_DIAG_COLUMN_NAME);
    if (!column.empty()) return QuoteIdentifier(column) + " NOT NULL";
    const std::string schema = ErrorField(error, PG_DIAG_SCHEMA_NAME);
    if (schema.empty()) return "";
    const TextRows found = admin_.Execute(fmt::format(
        R"(SELECT coalesce(
             (SELECT min(pg_get_constraintdef(k.oid)) FROM pg_constraint k
              WHERE connamespace = n.oid AND conname = {1} AND conrelid IN (0, t.oid)),
             (SELECT pg_get_indexdef(i.oid) FROM pg_class i
              WHERE i.relnamespace = n.oid AND i.relname = {1}),
             (SELECT pg_get_partkeydef(t.oid) || string_agg(pg_get_expr(p.relpartbound, p.oid), ' ')
              FROM pg_inherits JOIN pg_class p ON p.oid = inhrelid WHERE inhparent = t.oid))
           FROM pg_namespace n LEFT JOIN pg_class t ON t.relnamespace = n.oid AND t.relname = {2}
           WHERE nspname = {0})",
        QuoteLiteral(schema), QuoteLiteral(ErrorField(error, PG_DIAG_CONSTRAINT_NAME)),
        QuoteLiteral(ErrorField(error, PG_DIAG_TABLE_NAME))));
    return found.empty() ? "" : found[0][0];
  }

  const PrivateDatabase copy_;
  Connection admin_;
};

}  // namespace

std::unique_ptr<Scratch> ScratchCopyOf(const PrivateDatabase& original) {
  return std::make_unique<PostgresScratch>(original);
}

}  // namespace gtest_ctx::db::postgres
