#include "db/postgres/supabase.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "gtest_ctx/database.h"

namespace gtest_ctx::db::postgres::supabase {
namespace {

constexpr const char* kExtensions = R"(
    CREATE SCHEMA IF NOT EXISTS extensions;
    DO $$
    DECLARE wanted text;
    BEGIN
      FOR wanted IN SELECT name FROM pg_available_extensions
                    WHERE name IN ('pgcrypto', 'uuid-ossp') AND installed_version IS NULL LOOP
        EXECUTE format('CREATE EXTENSION %I SCHEMA extensions', wanted);
      END LOOP;
      IF NOT EXISTS (SELECT FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase,
                                 unnest(setconfig) setting
                     WHERE datname = current_database() AND setting LIKE 'search_path=%') THEN
        EXECUTE format('ALTER DATABASE %I SET search_path = "$user", public, extensions',
                       current_database());
      END IF;
      IF current_setting('search_path') = '"$user", public' THEN
        SET search_path = "$user", public, extensions;
      END IF;
    END $$;
    GRANT USAGE ON SCHEMA extensions TO PUBLIC;
    GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA extensions TO PUBLIC;)";

// The API puts the caller's token in `request.jwt.claims`. Older versions set each claim by itself.
constexpr const char* kAuthFunctions = R"(
    CREATE SCHEMA IF NOT EXISTS auth;
    CREATE FUNCTION auth.jwt() RETURNS jsonb LANGUAGE sql STABLE AS $$
      SELECT nullif(current_setting('request.jwt.claims', true), '')::jsonb $$;
    GRANT USAGE ON SCHEMA auth TO PUBLIC;
    GRANT EXECUTE ON FUNCTION auth.jwt TO PUBLIC;)";

std::string ClaimFunction(std::string_view name, std::string_view claim, std::string_view type) {
  return fmt::format(R"(
      CREATE FUNCTION auth.{0}() RETURNS {2} LANGUAGE sql STABLE AS $$
        SELECT coalesce(nullif(current_setting('request.jwt.claim.{1}', true), ''),
                        nullif(current_setting('request.jwt.claims', true), '')::jsonb ->> '{1}')::{2} $$;
      GRANT EXECUTE ON FUNCTION auth.{0} TO PUBLIC;)",
                     name, claim, type);
}

constexpr const char* kAuthUsers = R"(
    CREATE TABLE auth.users (
      instance_id uuid, id uuid PRIMARY KEY, aud text, role text, email text,
      encrypted_password text, email_confirmed_at timestamptz, invited_at timestamptz,
      confirmation_token text, confirmation_sent_at timestamptz, recovery_token text,
      recovery_sent_at timestamptz, email_change_token_new text, email_change text,
      email_change_sent_at timestamptz, last_sign_in_at timestamptz, raw_app_meta_data jsonb,
      raw_user_meta_data jsonb, is_super_admin boolean, created_at timestamptz,
      updated_at timestamptz, phone text, phone_confirmed_at timestamptz, phone_change text,
      phone_change_token text, phone_change_sent_at timestamptz,
      confirmed_at timestamptz GENERATED ALWAYS AS (least(email_confirmed_at, phone_confirmed_at)) STORED,
      email_change_token_current text, email_change_confirm_status smallint,
      banned_until timestamptz, reauthentication_token text, reauthentication_sent_at timestamptz,
      is_sso_user boolean NOT NULL DEFAULT false, deleted_at timestamptz,
      is_anonymous boolean NOT NULL DEFAULT false);)";

constexpr const char* kAuthIdentities = R"(
    CREATE TABLE auth.identities (
      provider_id text, user_id uuid NOT NULL REFERENCES auth.users ON DELETE CASCADE,
      identity_data jsonb, provider text, last_sign_in_at timestamptz, created_at timestamptz,
      updated_at timestamptz, email text GENERATED ALWAYS AS (lower(identity_data ->> 'email')) STORED,
      id uuid PRIMARY KEY DEFAULT gen_random_uuid());)";

constexpr const char* kStorage = R"(
    CREATE SCHEMA storage;
    CREATE TABLE storage.buckets (
      id text PRIMARY KEY, name text NOT NULL, owner uuid, created_at timestamptz,
      updated_at timestamptz, public boolean DEFAULT false, avif_autodetection boolean DEFAULT false,
      file_size_limit bigint, allowed_mime_types text[], owner_id text, type text);
    CREATE TABLE storage.objects (
      id uuid PRIMARY KEY DEFAULT gen_random_uuid(), bucket_id text REFERENCES storage.buckets,
      name text, owner uuid, created_at timestamptz, updated_at timestamptz,
      last_accessed_at timestamptz, metadata jsonb,
      path_tokens text[] GENERATED ALWAYS AS (string_to_array(name, '/')) STORED, version text,
      owner_id text, user_metadata jsonb, level integer);
    ALTER TABLE storage.buckets ENABLE ROW LEVEL SECURITY;
    ALTER TABLE storage.objects ENABLE ROW LEVEL SECURITY;
    CREATE FUNCTION storage.foldername(name text) RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
      SELECT parts[:cardinality(parts) - 1] FROM string_to_array(name, '/') AS parts $$;
    CREATE FUNCTION storage.filename(name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
      SELECT substring(name FROM '[^/]*$') $$;
    CREATE FUNCTION storage.extension(name text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
      SELECT substring(name FROM '[^./]*$') $$;
    GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA storage TO PUBLIC;)";

// A database webhook. Nothing is sent from a test's database.
constexpr const char* kWebhooks = R"(
    CREATE SCHEMA supabase_functions;
    CREATE FUNCTION supabase_functions.http_request() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN RETURN NEW; END $$;)";

bool SaysAny(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) {
    return text.find(phrase) != std::string_view::npos;
  });
}

// Whether the message misses the schema, or a table in it.
bool MissesIn(std::string_view message, std::string_view schema) {
  return message.starts_with(fmt::format("schema \"{}\" does not", schema)) ||
         message.starts_with(fmt::format("relation \"{}.", schema));
}

bool Holds(Connection& admin, const std::string& condition) {
  return admin.Execute("SELECT " + condition)[0][0] == "t";
}

bool AddIf(Connection& admin, const std::string& condition, const std::string& sql) {
  if (!Holds(admin, condition)) return false;
  admin.Execute(sql);
  return true;
}

bool AddSchema(Connection& admin, const std::string& name, const std::string& sql) {
  return AddIf(admin, fmt::format("to_regnamespace('{}') IS NULL", name), sql);
}

bool AddExtensions(Connection& admin) {
  return AddIf(admin, R"(to_regnamespace('extensions') IS NULL OR EXISTS (
                           SELECT FROM pg_available_extensions
                           WHERE name IN ('pgcrypto', 'uuid-ossp') AND installed_version IS NULL))",
               kExtensions);
}

bool AddAuth(Connection& admin) {
  if (!AddSchema(admin, "auth",
                 kAuthFunctions + ClaimFunction("uid", "sub", "uuid") +
                     ClaimFunction("role", "role", "text") +
                     ClaimFunction("email", "email", "text") + kAuthUsers)) {
    return false;
  }
  for (const char* role : {"anon", "authenticated", "service_role"}) {
    AddIf(admin, fmt::format("to_regrole('{}') IS NULL", role), CreateRole(role));
  }
  AddExtensions(admin);
  return true;
}

}  // namespace

bool IsMentionedIn(std::string_view sql) {
  return SaysAny(sql, {"authenticated", "service_role", "supabase", "auth.uid()", "auth.users"});
}

bool OwnsMissingTable(std::string_view message) {
  constexpr std::array kSchemas = {
      "auth",     "storage", "realtime",           "vault",
      "pgsodium", "net",     "supabase_functions", "supabase_migrations"};
  return std::ranges::any_of(kSchemas, [&](const char* name) { return MissesIn(message, name); });
}

std::string CreateRole(const std::string& name) {
  return "CREATE ROLE " + QuoteIdentifier(name) + (name == "service_role" ? " BYPASSRLS" : "");
}

std::string Supply(Connection& admin, std::string_view message, bool mentioned) {
  if (MissesIn(message, "auth") && AddAuth(admin)) return "auth";
  if (message.starts_with("relation \"auth.identities\"") &&
      AddIf(admin,
            "to_regclass('auth.users') IS NOT NULL AND to_regclass('auth.identities') IS NULL",
            kAuthIdentities)) {
    return "auth";
  }
  if (MissesIn(message, "storage") && AddSchema(admin, "storage", kStorage)) return "storage";
  if (MissesIn(message, "supabase_functions") &&
      AddSchema(admin, "supabase_functions", kWebhooks)) {
    return "supabase_functions";
  }
  if (message.starts_with("publication \"supabase_realtime\"") &&
      AddIf(admin, "NOT EXISTS (SELECT FROM pg_publication WHERE pubname = 'supabase_realtime')",
            "CREATE PUBLICATION supabase_realtime")) {
    return "supabase_realtime";
  }
  const bool may_be_extension = MissesIn(message, "extensions") ||
                                message.starts_with("function extensions.") ||
                                (mentioned && message.starts_with("function "));
  return may_be_extension && AddExtensions(admin) ? "extensions" : "";
}

std::string SupplyForFunctions(Connection& admin) {
  const bool named = Holds(admin, R"sql(EXISTS (
      SELECT FROM pg_proc WHERE oid >= 16384
        AND prosrc ~* '\mauth"?\."?(users\M|(uid|jwt|role|email)"?\s*\()'))sql");
  return named && AddAuth(admin) ? "auth" : "";
}

}  // namespace gtest_ctx::db::postgres::supabase
