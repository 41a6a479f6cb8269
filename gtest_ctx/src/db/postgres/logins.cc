#include "db/postgres/logins.h"

#include <fmt/format.h>

#include <vector>

#include "db/postgres/catalogue.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx::db::postgres {

void RevokeFromPublic(Connection& admin) {
  std::string sql = R"(
      REVOKE EXECUTE ON FUNCTION lo_creat, lo_create, lo_from_bytea, pg_cancel_backend,
        pg_terminate_backend FROM PUBLIC;)";
  for (const auto& schema : admin.Execute(
           fmt::format("SELECT quote_ident(nspname) FROM pg_namespace n WHERE {}", kUserSchema))) {
    sql += fmt::format(R"(
        REVOKE CREATE ON SCHEMA {0} FROM PUBLIC;
        GRANT USAGE ON SCHEMA {0} TO PUBLIC;
        REVOKE ALL ON ALL TABLES IN SCHEMA {0} FROM PUBLIC;
        REVOKE ALL ON ALL SEQUENCES IN SCHEMA {0} FROM PUBLIC;)",
                       schema[0]);
  }
  admin.Execute(sql);
}

void GrantSelect(Connection& admin, const Catalogue& visible, const std::string& role) {
  std::vector<std::string> tables;
  for (const Table& table : visible.tables) tables.push_back(table.Sql());
  if (tables.empty()) return;
  admin.Execute(fmt::format("GRANT SELECT ON {} TO {}", fmt::join(tables, ", "), role));
}

std::string CreateReaderRole(const PrivateDatabase& database, const Catalogue& visible) {
  std::string role = database.server().NewName("gtest_ctx_reader");
  Connection admin(database.Address());
  admin.Execute(fmt::format("CREATE ROLE {} LOGIN", role));
  GrantSelect(admin, visible, role);
  return role;
}

void SharePolicies(Connection& admin, const std::string& model, const std::string& role) {
  admin.Execute(
      fmt::format("SELECT {}::regrole", QuoteLiteral(QuoteIdentifier(model))));  // It exists.
  for (const auto& statement : admin.Execute(fmt::format(R"(
      SELECT format('ALTER POLICY %I ON %s TO %s, {}', polname, polrelid::regclass,
                    array_to_string(polroles::regrole[], ', '))
      FROM pg_policy
      WHERE polroles <> '{{0}}' AND EXISTS (
        SELECT FROM unnest(polroles) r WHERE r <> 0 AND pg_has_role({}, r, 'USAGE')))",
                                                         role, QuoteLiteral(model)))) {
    admin.Execute(statement[0]);
  }
}

}  // namespace gtest_ctx::db::postgres
