#include <gmock/gmock.h>

#include <string>

#include "db/postgres/connection.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

using test::Shown;
using test::TestDatabase;

constexpr const char* kAda = "00000000-0000-0000-0000-00000000000a";

constexpr const char* kSupabaseMigration = R"(
    ALTER DEFAULT PRIVILEGES REVOKE EXECUTE ON FUNCTIONS FROM PUBLIC;
    BEGIN;
    CREATE TABLE todos (salt bytea DEFAULT gen_random_bytes(4), task text,
                        id uuid DEFAULT extensions.uuid_generate_v4(), owner uuid REFERENCES auth.users);
    COMMIT;
    ALTER TABLE todos ENABLE ROW LEVEL SECURITY;
    CREATE POLICY own ON todos TO authenticated USING (owner = auth.uid());
    CREATE POLICY folder ON storage.objects USING ((storage.foldername(name))[1] = auth.uid()::text);
    ALTER PUBLICATION supabase_realtime ADD TABLE todos;
    CREATE TRIGGER hook AFTER INSERT ON todos FOR EACH ROW
      EXECUTE FUNCTION supabase_functions.http_request('http://127.0.0.1', 'POST');
    INSERT INTO auth.users (id) VALUES ('00000000-0000-0000-0000-00000000000a'), (gen_random_uuid());
    INSERT INTO auth.identities (user_id, provider) SELECT id, 'email' FROM auth.users;
    INSERT INTO todos (task, owner) SELECT 'water', id FROM auth.users;)";

DatabaseSpec AsSupabaseRole(const std::string& role) {
  DatabaseSpec spec;
  spec.settings = {{"role", role},
                   {"request.jwt.claims", R"({"sub": "{subject}", "email": "a@b"})"}};
  return spec;
}

TEST(Supabase, StandsInForThePlatform) {
  const TestDatabase data(kSupabaseMigration, AsSupabaseRole("authenticated"));
  EXPECT_EQ(Shown(data.reader(), {.sql = "SELECT owner, auth.email(), auth.jwt() ->> 'email', "
                                         "length(digest(task, 'md5')) FROM todos",
                                  .subject = kAda}),
            std::string(kAda) + ",a@b,a@b,16");
  EXPECT_EQ(Shown(data.reader(), {"SELECT storage.foldername(n), storage.filename(n), "
                                  "storage.extension(n) FROM concat('a/b/c.png') n"}),
            "{a,b},c.png,png");
  EXPECT_THAT(data.source().SetupNotes(), testing::ElementsAre(testing::HasSubstr("auth")));
  const Copy copy = data.source().Filtered({.filters = {{"todos", "false"}}, .subject = kAda});
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_EQ(Shown(*copy.database, {.sql = "SELECT count(*) FROM todos", .subject = kAda}), "0");
}

TEST(Supabase, ShowsTheServiceRoleEveryRow) {
  const TestDatabase data(kSupabaseMigration, AsSupabaseRole("service_role"));
  const std::string sql = "SELECT count(*) FROM todos";
  EXPECT_EQ(Shown(data.reader(), {.sql = sql, .subject = kAda}), "2");
  EXPECT_EQ(postgres::Connection(data.source().Watch({})->Url("")).Execute(sql)[0][0], "2");
}

TEST(Supabase, SuppliesWhatOnlyAFunctionsBodyNames) {
  const TestDatabase data(
      "CREATE FUNCTION me() RETURNS uuid LANGUAGE plpgsql AS 'BEGIN RETURN auth.uid(); END'");
  EXPECT_EQ(Shown(data.reader(), {"SELECT me()"}), "NULL");
}

TEST(Supabase, LeavesASetupsOwnAuthSchemaAlone) {
  const std::string own = "CREATE SCHEMA auth; CREATE TABLE auth.logins (id int);";
  const TestDatabase data(own);
  EXPECT_THAT(data.source().SetupNotes(), testing::IsEmpty());
  EXPECT_THAT(test::Thrown<BadInput>([&] { const TestDatabase more(own + "TABLE auth.users"); }),
              testing::HasSubstr("\"auth.users\" does not exist"));
}

}  // namespace
}  // namespace gtest_ctx::db
