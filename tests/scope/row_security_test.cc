// The ways in which row-level security policies name the caller.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "tests/scope/judge_fixture.h"

namespace gtest_ctx::scope {
namespace {

constexpr const char* kMe = "aaaaaaaa-0000-4000-8000-000000000001";
constexpr const char* kOther = "aaaaaaaa-0000-4000-8000-000000000002";

constexpr const char* kAuth = R"(
  CREATE SCHEMA auth;
  CREATE TABLE seats (person uuid NOT NULL, team int NOT NULL);
  CREATE FUNCTION auth.jwt() RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(current_setting('request.jwt.claim', true), ''),
                    nullif(current_setting('request.jwt.claims', true), ''))::jsonb $$;
  CREATE FUNCTION auth.uid() RETURNS uuid LANGUAGE sql STABLE AS $$
    SELECT coalesce(nullif(current_setting('request.jwt.claim.sub', true), ''),
                    auth.jwt() ->> 'sub')::uuid $$;
  CREATE FUNCTION auth.role() RETURNS text STABLE RETURN auth.jwt() ->> 'role';
  CREATE FUNCTION auth.claim(name text) RETURNS text STABLE RETURN auth.jwt() ->> name;
  CREATE FUNCTION me_if(flag int) RETURNS uuid STRICT RETURN auth.uid();
  CREATE FUNCTION me_coded() RETURNS uuid LANGUAGE plpgsql STABLE AS $$
    BEGIN RETURN current_setting('app.me'); END; $$;
  CREATE FUNCTION me_or_other() RETURNS uuid LANGUAGE plpgsql STABLE AS $$
    BEGIN RETURN auth.uid(); EXCEPTION WHEN OTHERS THEN RETURN auth.jwt() ->> 'boss'; END $$;
  CREATE FUNCTION is_me(who uuid) RETURNS bool LANGUAGE plpgsql SECURITY DEFINER
    SET search_path = '' SET row_security = off AS 'BEGIN RETURN who = auth.uid(); END';
  CREATE FUNCTION my_seats() RETURNS SETOF uuid LANGUAGE plpgsql SECURITY DEFINER
    AS 'BEGIN RETURN QUERY SELECT person FROM seats WHERE person = auth.uid(); END';
  CREATE FUNCTION all_seats() RETURNS SETOF uuid LANGUAGE plpgsql SECURITY DEFINER
    AS 'BEGIN RETURN QUERY SELECT person FROM seats; END';
  CREATE FUNCTION me_assigned() RETURNS uuid LANGUAGE plpgsql AS $$
    DECLARE me text; BEGIN me := auth.claim('sub'); RETURN nullif(me, '')::uuid; END $$;
  CREATE FUNCTION my_team() RETURNS int LANGUAGE plpgsql SECURITY DEFINER AS $$
    DECLARE found_team int;
    BEGIN SELECT team INTO found_team FROM seats WHERE person = auth.uid(); RETURN found_team; END $$;
  CREATE FUNCTION any_team() RETURNS int LANGUAGE plpgsql SECURITY DEFINER AS $$
    DECLARE v int; BEGIN SELECT INTO v team FROM seats; RETURN v; END $$;
  CREATE FUNCTION my_teams() RETURNS int[] LANGUAGE plpgsql SECURITY DEFINER AS $$
    BEGIN RETURN ARRAY(SELECT team FROM seats WHERE person = auth.uid()); END $$;
  CREATE FUNCTION teams_of(who uuid) RETURNS bigint[] LANGUAGE sql SECURITY DEFINER AS $$
    SELECT coalesce(array_agg(team), '{}') FROM seats WHERE person = who $$;
  CREATE FUNCTION gathered_teams() RETURNS int[] LANGUAGE plpgsql SECURITY DEFINER AS $$
    DECLARE ids int[];
    BEGIN SELECT array_agg(team) INTO ids FROM seats WHERE person = auth.uid();
    RETURN coalesce(ids, ARRAY[]::int[]); END $$;
  CREATE FUNCTION teams_or_first() RETURNS int[] LANGUAGE sql SECURITY DEFINER AS $$
    SELECT coalesce(array_agg(team), '{1}') FROM seats WHERE person = auth.uid() $$;
  CREATE FUNCTION rounded_teams() RETURNS real[] LANGUAGE sql AS 'SELECT my_teams()';
)";

DatabaseSpec SignedIn() {
  DatabaseSpec spec;
  spec.settings = {
      {"app.me", "{subject}"},
      {"request.jwt.claims",
       fmt::format(R"({{"sub": "{{subject}}", "role": "member", "boss": "{}", "none": null, )"
                   R"("meta": {{"org": "{{subject}}", "admin": false}}}})",
                   kOther)}};
  return spec;
}

TEST(ScopeJudgeOnPolicies, FindsTheCallerAsPeopleWriteIt) {
  const std::vector<test::ExpectedVerdict> policies = {
      {"scoped", "who = auth.uid()"},
      {"scoped", "who = (SELECT auth.uid())"},
      {"scoped", "who::text = current_setting('request.jwt.claims', true)::json ->> 'sub'"},
      {"scoped", "who = ((SELECT auth.jwt()) -> 'meta' ->> 'org')::uuid"},
      {"scoped", "who = (auth.jwt() #>> '{meta,org}')::uuid"},
      {"scoped", "who = auth.uid() OR auth.role() = 'service_role'"},
      {"scoped", "who = auth.uid() OR (auth.jwt() -> 'meta' ->> 'admin')::bool"},
      {"scoped", "who = auth.uid() OR who::text = auth.jwt() ->> 'missing'"},
      {"scoped",
       "who = nullif(coalesce(current_setting('app.old', true), auth.jwt() ->> 'sub'), '')::uuid"},
      {"scoped", "who = coalesce(current_setting('app.old', true)::uuid, auth.uid())"},
      {"scoped", "who = coalesce(auth.uid(), who)"},
      {"scoped", "who = me_coded()"},
      {"scoped", "is_me(who)"},
      {"scoped", "who IN (SELECT my_seats())"},
      {"unscoped", "who IN (SELECT all_seats())"},
      {"unscoped", "who = (auth.jwt() ->> 'boss')::uuid"},
      {"unscoped", "who = auth.uid() OR auth.role() = 'member'"},
      {"unscoped", "who = auth.uid() OR auth.jwt() ->> 'none' IS NULL"},
      {"unscoped", "who = coalesce((auth.jwt() ->> 'boss')::uuid, auth.uid())"},
      {"unscoped", "who = coalesce((auth.jwt() ->> 'missing')::uuid, who)"},
      {"unscoped", "who = coalesce(me_if(NULL), who)"},
      {"unscoped", "who = coalesce((SELECT auth.uid() WHERE random() > 1), who)"},
      {"unscoped", "who = coalesce(current_setting('app.me', NULL)::uuid, who)"},
      {"unscoped", "who = coalesce(nullif(current_setting('app.me'), who::text)::uuid, who)"},
      // The suite does not give this setting, so whoever does may give any value.
      {"unscoped", "who = nullif(current_setting('app.old', true), '')::uuid"},
      {"cannot_tell", "who = me_or_other()"},
      {"scoped", "who = auth.claim('sub')::uuid"},
      {"unscoped", "who = auth.claim('sub')::uuid OR who = auth.claim('boss')::uuid"},
      {"scoped", "who = me_assigned()"},
      {"scoped", "who = ANY (string_to_array(current_setting('app.me'), ',')::uuid[])"},
      {"unscoped", "who::text = ANY (string_to_array(current_setting('app.me') || ',x', ','))"},
      // What is not worked out is not accused.
      {"cannot_tell", "who::text = split_part(current_setting('app.me'), ':', 1)"},
      {"cannot_tell", "auth.jwt() -> 'sub' ? who::text"},
      {"cannot_tell", "who = auth.uid() OR current_user = 'postgres'"},
      // Membership.
      {"scoped", "team IN (SELECT team FROM seats WHERE person = auth.uid())"},
      {"scoped", "team = my_team()"},
      {"scoped", "team = ANY (my_teams())"},
      {"scoped", "team = ANY ((SELECT my_teams())::int[])"},
      {"scoped", "team = ANY (teams_of(auth.uid()))"},
      {"scoped", "team = ANY (gathered_teams())"},
      {"unscoped", "team = any_team()"},
      {"unscoped", "team = ANY (teams_of(who))"},
      {"unscoped", "team = ANY (teams_or_first())"},
      {"unscoped", "team = ANY (rounded_teams())"},
      {"unscoped", "team = ANY (coalesce(my_teams(), ARRAY[]::real[]))"},
      {"unscoped", "team = ANY (my_teams() || 1)"},
      {"unscoped", "team = ALL (my_teams())"},
      {"unscoped", "team <> ANY (my_teams())"},
      {"unscoped", "NOT team = ANY (my_teams())"},
  };
  std::string setup = kAuth;
  ScopePolicy policy{.subject = kMe, .owned = {{"seats", "person"}}};
  for (std::size_t i = 0; i < policies.size(); ++i) {
    setup += fmt::format(R"(
        CREATE TABLE t{0} (who uuid NOT NULL, team int NOT NULL);
        ALTER TABLE t{0} ENABLE ROW LEVEL SECURITY;
        CREATE POLICY p ON t{0} USING ({1});)",
                         i, policies[i].sql);
    OwnedTable& rule = policy.owned.emplace_back(OwnedTable{fmt::format("t{}", i), "who"});
    if (policies[i].sql.find("team") != std::string::npos) {
      rule = {rule.table, "team", OwnedTable::Link{"seats", "team"}};
    }
  }
  const test::JudgeFixture fixture(setup, policy, SignedIn());
  for (std::size_t i = 0; i < policies.size(); ++i) {
    SCOPED_TRACE(policies[i].sql);
    fixture.Expect({{policies[i].verdict, fmt::format("TABLE t{}", i)}});
  }
  fixture.Expect({
      {"scoped", fmt::format("SELECT set_config('app.me', '{}', true), * FROM t0", kMe)},
      {"unscoped", "SELECT set_config('request.jwt.claim.sub', who::text, true) FROM t0"},
  });
}

// A random expression of type text.
std::string RandomClaim(std::mt19937& random, int depth) {
  static const std::vector<std::string> kLeaves = {"auth.uid()::text",
                                                   "current_setting('app.me')",
                                                   "current_setting('app.old', true)",
                                                   "(auth.jwt() ->> 'boss')",
                                                   "(auth.jwt() ->> 'none')",
                                                   "(auth.jwt() #>> '{meta,org}')",
                                                   "(auth.jwt() ->> 'absent')",
                                                   "me_if(NULL)::text",
                                                   "me_coded()::text",
                                                   "me_assigned()::text",
                                                   "auth.claim('boss')",
                                                   "auth.claim('absent')",
                                                   "''::text",
                                                   "who"};
  if (depth == 0 || random() % 5 == 0) return kLeaves[random() % kLeaves.size()];
  const std::string a = RandomClaim(random, depth - 1);
  const std::string b = RandomClaim(random, depth - 1);
  static const std::vector<std::string_view> kForms = {
      "coalesce({0}, {1})", "coalesce({0}, {1}, who)",     "nullif({0}, {1})", "nullif({0}, '')",
      "(SELECT {0})",       "(SELECT {0} WHERE {1} > '')", "{0}::uuid::text"};
  return fmt::format(fmt::runtime(kForms[random() % kForms.size()]), a, b);
}

TEST(ScopeJudgeOnPolicies, NoClearedMixOfSettingsAdmitsAnotherSubject) {
  const test::JudgeFixture fixture(
      kAuth + fmt::format("CREATE TABLE notes (who text NOT NULL);"
                          "INSERT INTO notes VALUES ('{}'), ('{}'), ('');"
                          "CREATE POLICY p ON notes USING "
                          "(current_setting('app.old', true) = '');",
                          kMe, kOther),
      {.subject = kMe, .owned = {{"notes", "who"}}}, SignedIn());
  int with_rows = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    std::mt19937 random(seed);
    const std::string sql = "SELECT who FROM notes WHERE who = " + RandomClaim(random, 3);
    if (fixture.Decide(sql).verdict != Verdict::kScoped) continue;
    for (const Row& row : fixture.data().reader().Run({.sql = sql, .subject = kMe}).data.rows) {
      EXPECT_EQ(row[0].text, kMe) << sql;
      ++with_rows;
    }
  }
  EXPECT_GT(with_rows, 60);
}

TEST(ScopeJudgeOnPolicies, DoesNotGuessWhatARoleThatADumpOnlyNamesMayDo) {
  const test::JudgeFixture fixture(R"(
      CREATE TABLE bills (who text NOT NULL);
      ALTER TABLE bills ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
      CREATE POLICY p ON bills USING (who = current_setting('app.me'));
      CREATE VIEW every_bill AS TABLE bills;
      ALTER TABLE bills OWNER TO only_named;
      ALTER VIEW every_bill OWNER TO only_named;)",
                                   {.subject = "ann", .owned = {{"bills", "who"}}}, SignedIn());
  fixture.Expect({
      {"scoped", "TABLE bills"},
      {"cannot_tell", "TABLE every_bill", "CREATE ROLE"},
      {"scoped", "SELECT * FROM every_bill WHERE who = 'ann'"},
  });
  EXPECT_TRUE(fixture.Decide("TABLE every_bill").guesses_role);
  const SessionState as_owner{{"public"}, "only_named", {{"app.me", "ann"}}};
  EXPECT_TRUE(fixture.judge().Decide("TABLE bills", "ann", as_owner).guesses_role);
}

TEST(ScopeJudgeOnPolicies, CountsThePoliciesOfTheRoleInTheSettings) {
  DatabaseSpec spec = SignedIn();
  spec.settings["role"] = "signed_in";
  const test::JudgeFixture fixture(
      R"(
      CREATE ROLE signed_in; CREATE ROLE back_office;
      CREATE TABLE own (who text NOT NULL);
      CREATE TABLE wide (who text NOT NULL);
      ALTER TABLE own ENABLE ROW LEVEL SECURITY;
      ALTER TABLE wide ENABLE ROW LEVEL SECURITY;
      CREATE POLICY p ON own TO signed_in USING (who = current_setting('app.me'));
      CREATE POLICY q ON own TO back_office USING (true);
      CREATE POLICY p ON wide TO signed_in USING (true);
      CREATE TABLE its (who text NOT NULL);
      ALTER TABLE its ENABLE ROW LEVEL SECURITY, OWNER TO signed_in;
      CREATE POLICY p ON its USING (who = current_setting('app.me'));)",
      {.subject = "ann", .owned = {{"own", "who"}, {"wide", "who"}, {"its", "who"}}}, spec);
  fixture.Expect({{"scoped", "TABLE own"}, {"unscoped", "TABLE wide"}, {"unscoped", "TABLE its"}});
}

}  // namespace
}  // namespace gtest_ctx::scope
