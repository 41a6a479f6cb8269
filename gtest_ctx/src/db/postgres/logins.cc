#include "db/postgres/logins.h"

#include <fmt/format.h>

#include <vector>

#include "db/postgres/catalogue.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx::db::postgres {
namespace {

// `condition` is on pg_proc, as `p`.
void GrantExecute(Connection& admin, const std::string& role, const std::string& condition) {
  const std::string functions =
      admin.Execute(fmt::format(R"(
      SELECT string_agg(p.oid::regprocedure::text, ', ')
      FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
      WHERE {} AND prokind <> 'p' AND proacl IS NOT NULL
        AND NOT has_function_privilege({}, p.oid, 'EXECUTE') AND {})",
                                kUserSchema, QuoteLiteral(role), condition))[0][0];
  if (!functions.empty()) {
    admin.Execute(fmt::format("GRANT EXECUTE ON FUNCTION {} TO {}", functions, role));
  }
}

// Policies and views call functions with the reader's privileges, as do those functions in turn.
void GrantCalledFunctions(Connection& admin, const std::string& role) {
  GrantExecute(admin, role,
               fmt::format(R"(p.oid IN (
      WITH RECURSIVE called(function) AS (
        SELECT refobjid FROM pg_depend
        WHERE refclassid = 'pg_proc'::regclass
          AND (classid = 'pg_policy'::regclass
                 AND objid IN (SELECT oid FROM pg_policy WHERE polcmd IN ('r', '*'))
               OR classid = 'pg_rewrite'::regclass
                 AND objid IN (SELECT oid FROM pg_rewrite WHERE ev_class >= 16384
                               AND has_table_privilege({}, ev_class, 'SELECT')))
        UNION
        SELECT callee.oid FROM called JOIN pg_proc caller ON caller.oid = function, pg_proc callee
        WHERE NOT caller.prosecdef AND callee.oid >= 16384 AND callee.proacl IS NOT NULL
          AND strpos(lower(caller.prosrc), lower(callee.proname) || '(') > 0)
      TABLE called))",
                           QuoteLiteral(role)));
}

// Exempts `role` from row-level security if `model` is exempt, which no member inherits.
void ShareBypass(Connection& admin, const std::string& model, const std::string& role) {
  const TextRows bypasses = admin.Execute(
      fmt::format("SELECT FROM pg_roles WHERE rolname = {} AND (rolbypassrls OR rolsuper) "
                  "AND NOT (SELECT rolbypassrls FROM pg_roles WHERE rolname = {})",
                  QuoteLiteral(model), QuoteLiteral(role)));
  if (!bypasses.empty()) admin.Execute(fmt::format("ALTER ROLE {} BYPASSRLS", role));
}

// From the role and all that it can become. Returns false, and does nothing, if one of those is a
// superuser, can make roles or owns an object, since no REVOKE would hold.
bool RevokeWrites(Connection& admin, const std::string& role) {
  const TextRows roles = admin.Execute(fmt::format(R"(
      SELECT quote_ident(rolname), rolsuper OR rolcreaterole OR EXISTS (
        SELECT FROM pg_shdepend WHERE refobjid = r.oid AND deptype = 'o'
          AND dbid = (SELECT oid FROM pg_database WHERE datname = current_database()))
      FROM pg_roles r WHERE pg_has_role({}, oid, 'MEMBER'))",
                                                   QuoteLiteral(role)));
  std::vector<std::string> names;
  for (const auto& row : roles) {
    if (row[1] == "t") return false;
    names.push_back(row[0]);
  }
  for (const auto& schema : admin.Execute(
           fmt::format("SELECT quote_ident(nspname) FROM pg_namespace n WHERE {}", kUserSchema))) {
    admin.Execute(fmt::format(R"(
        REVOKE CREATE ON SCHEMA {0} FROM {1} CASCADE;
        REVOKE INSERT, UPDATE, DELETE, TRUNCATE, TRIGGER ON ALL TABLES IN SCHEMA {0} FROM {1} CASCADE;
        REVOKE ALL ON ALL SEQUENCES IN SCHEMA {0} FROM {1} CASCADE;)",
                              schema[0], fmt::join(names, ", ")));
  }
  // A volatile function that runs as its owner could write.
  for (const auto& function : admin.Execute(fmt::format(
           "SELECT p.oid::regprocedure FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace "
           "WHERE {} AND prosecdef AND provolatile = 'v'",
           kUserSchema))) {
    admin.Execute(fmt::format("REVOKE EXECUTE ON ROUTINE {} FROM {} CASCADE", function[0],
                              fmt::join(names, ", ")));
  }
  return true;
}

}  // namespace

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
  GrantCalledFunctions(admin, role);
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
  // A volatile function that runs as its owner could write.
  GrantExecute(admin, role,
               fmt::format("has_function_privilege({}, p.oid, 'EXECUTE') "
                           "AND NOT (prosecdef AND provolatile = 'v')",
                           QuoteLiteral(model)));
  ShareBypass(admin, model, role);
}

std::string WatchedRoleOf(const std::string& reader) { return reader + "_watched"; }

void CreateWatchedRole(const PrivateDatabase& database, const std::string& reader,
                       const std::string& suite_role) {
  const std::string role = WatchedRoleOf(reader);
  Connection admin(database.Address());
  admin.Execute(fmt::format("CREATE ROLE {} LOGIN IN ROLE {}", role, reader));
  ShareBypass(admin, reader, role);
  if (suite_role.empty() || !RevokeWrites(admin, suite_role)) return;

  // Through a role that inherits nothing, so that it has the suite's rights only once it asks.
  admin.Execute(fmt::format("CREATE ROLE {0}_gate NOINHERIT IN ROLE {1} ROLE {0}", role,
                            QuoteIdentifier(suite_role)));
  Connection login(database.Address(role));
  if (!FindWritePrivileges(login).empty()) admin.Execute(fmt::format("DROP ROLE {}_gate", role));
}

}  // namespace gtest_ctx::db::postgres
