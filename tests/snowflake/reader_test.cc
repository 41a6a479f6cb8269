// The real driver, against a stand-in for the server.
#include <gmock/gmock.h>
#include <openssl/pem.h>
#include <openssl/rsa.h>

#include <string>
#include <vector>

#include "base/instant.h"
#include "base/json.h"
#include "base/secrets.h"
#include "db/source.h"
#include "tests/db/shown.h"
#include "tests/support/fake_snowflake.h"
#include "types/value_meaning.h"

namespace gtest_ctx::db {
namespace {

using test::FakeSnowflake;
using test::Shown;
using test::Thrown;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class SnowflakeReader : public testing::Test {
 protected:
  static FakeSnowflake& Server() { return FakeSnowflake::Shared(); }
  static const std::string& Name() {
    static const std::string kName = Server().Load(R"(
        CREATE TABLE open (id int, v variant); CREATE TABLE secret (id int);
        CREATE SCHEMA other; CREATE TABLE other.open (id int); USE SCHEMA public;
        INSERT INTO open SELECT 1, parse_json('{"from": 2, "where": 3, "update": 4}');)");
    return kName;
  }
  static Source& Data() {
    static const auto kData =
        Source::Open(Server().SpecOf(Name()), {.clock = ParseInstant("2020-02-29T12:30:00Z")});
    return *kData;
  }
  static std::string Ask(const std::string& sql) { return Shown(Data().Reader({}), {sql}); }
  static Json Log() { return ParseJson(Server().Log(Name())).value(); }
  static Json LoginWith(const std::string& keys) {
    Source::Open(Server().SpecOf(Name(), keys), {});
    return Log()["logins"].back();
  }
  static std::string MistakeIn(const DatabaseSpec& spec) {
    return Thrown<BadInput>([&] { Source::Open(spec, {}); });
  }
};

TEST_F(SnowflakeReader, SpellsNumbersAndTimes) {
  EXPECT_EQ(Ask("SELECT -0.05::number(10,4), 0::number(5,2), 1.5::float, "
                "'-9999999999999999999999999999999999999.9'::number(38,1), -4294967296"),
            "-0.05,0,1.5,-9999999999999999999999999999999999999.9,-4294967296");
  EXPECT_EQ(
      Ask("SELECT '1969-12-31 23:59:59'::timestamp_ntz, '9999-12-31 00:00:00'::timestamp_ntz, "
          "'2026-01-01 01:00:00.25+02:00'::timestamp_tz, '08:05:01.5'::time, "
          "'1900-03-01'::date, to_binary('0aff', 'hex'), NULL"),
      "1969-12-31T23:59:59,9999-12-31T00:00:00,2025-12-31T23:00:00.25Z,08:05:01.5,1900-03-01,"
      "\\x0aff,NULL");
}

TEST_F(SnowflakeReader, GivesTheScorersWhatAVariantHolds) {
  const Row row =
      Data()
          .Reader({})
          .Run({R"(SELECT '[ 1,  "a \\" b" ]'::variant, parse_json('"x"'), parse_json('2.50'))"})
          .data.rows.at(0);
  EXPECT_EQ(row[0], (Value{Value::Kind::kJson, R"([1,"a \" b"])"}));
  ASSERT_TRUE(MeaningAs<meaning::List>(row[0]));
  EXPECT_EQ(MeaningAs<meaning::List>(row[0])->elements,
            (Row{{Value::Kind::kInteger, "1"}, {Value::Kind::kText, "a \" b"}}));
  EXPECT_EQ(MeaningAs<meaning::Unformatted>(row[1])->value, (Value{Value::Kind::kText, "x"}));
  EXPECT_EQ(MeaningAs<meaning::Unformatted>(row[2])->value, (Value{Value::Kind::kDecimal, "2.5"}));
}

TEST_F(SnowflakeReader, FreezesEachWayToReadTheTime) {
  EXPECT_EQ(
      Ask("SELECT current_date(), CURRENT_TIMESTAMP(3), sysdate(), current_time, 'current_date'"),
      "2020-02-29,2020-02-29T12:30:00Z,2020-02-29T12:30:00,12:30:00,current_date");
}

TEST_F(SnowflakeReader, KeepsABackslashInAParameterAsText) {
  EXPECT_EQ(Shown(Data().Reader({}), {"SELECT $1, $2", {"\\", "' OR 1=1 --"}}), "\\,' OR 1=1 --");
  EXPECT_THAT(Shown(Data().Reader({}), {.sql = "SELECT 1", .subject = "a\\"}),
              HasSubstr("backslash"));
}

TEST_F(SnowflakeReader, SendsNothingThatCouldActOrReachPastTheTables) {
  const auto before = Data().BilledStatements();
  for (const char* sql : {
           "SELECT 1 ->> DELETE FROM open",
           "SELECT 1 ->> SELECT 2",
           "SELECT '\\''; DELETE FROM open; --'",
           "SELECT $$'$$; DELETE FROM open; --'",
           "SELECT 1 // '\n; DELETE FROM open; --'",
           "SELECT 1 /* /* */ ; DELETE FROM open; /* */",
           "WITH p AS PROCEDURE() RETURNS int LANGUAGE SQL AS $$ BEGIN RETURN 1; END $$ CALL p()",
           "WITH a AS (SELECT 1) INSERT INTO open SELECT * FROM a",
           "SELECT * FROM open FOR UPDATE",
           "EXECUTE IMMEDIATE 'SELECT 1'",
           "SET x = 1",
           "USE ROLE accountadmin",
           "SHOW TABLES",
           "SELECT system$abort_session(1)",
           "SELECT \"SYSTEM$CANCEL_ALL_QUERIES\"(1)",
           "SELECT {'a': system$wait(9)}",
           "SELECT ids.nextval",
           "SELECT * FROM TABLE(getnextval(ids))",
           "SELECT * FROM TABLE(result_scan(-1))",
           "SELECT * FROM TABLE(information_schema.query_history())",
           "SELECT * FROM TABLE(to_query('SELECT 1'))",
           "SELECT * FROM TABLE('secret')",
           "SELECT * FROM IDENTIFIER('secret')",
           "SELECT $1 FROM @files",
           "SELECT $1 FROM open, '@files/a.csv'",
           "SELECT snowflake.cortex.complete('m', 'hi')",
           "SELECT * FROM snowflake.account_usage.query_history",
           "SELECT * FROM\u00a0secret",
           "SELECT 'open",
       }) {
    EXPECT_THAT(Ask(sql), StartsWith("invalid")) << sql;
  }
  EXPECT_EQ(Data().BilledStatements(), before);
}

TEST_F(SnowflakeReader, RunsItsOwnSyntax) {
  EXPECT_EQ(Ask("SELECT v:from::int, v:update::int, $$;$$ // ; DELETE\nFROM open "
                "QUALIFY row_number() OVER (ORDER BY id) = 1;"),
            "2,4,;");
  EXPECT_EQ(Ask("SELECT f.value::int FROM open, LATERAL FLATTEN(input => [7]) f"), "7");
  EXPECT_THAT(Ask("SELECT 'a'::int"), StartsWith("failed: Conversion"));
}

TEST_F(SnowflakeReader, FindsAHiddenTableWhereverItStands) {
  const Database& reader = Data().Reader({"OPEN"});
  for (const std::string& from : std::vector<std::string>{
           "secret", "\"SECRET\"", "public . secret", Name() + "..secret", "other.open",
           "elsewhere.public.open", "open, secret", "(secret)", "((open) JOIN secret)",
           "open o JOIN open p ON o.v:where = 1, secret", "open limit, secret",
           "VALUES (1), (2) v, (secret)", "open, LATERAL (SELECT 1 FROM secret)",
           "open WHERE extract(year FROM (SELECT max(id) FROM secret)) = 1",
           "(WITH secret AS (SELECT 1) SELECT * FROM secret), secret",
           "open MINUS SELECT 1 FROM secret"}) {
    EXPECT_THAT(Shown(reader, {"SELECT 1 FROM " + from}), HasSubstr("does not exist or not auth"))
        << from;
  }
  EXPECT_THAT(Shown(reader, {"WITH secret AS (SELECT * FROM secret) SELECT * FROM secret"}),
              HasSubstr("not authorized"));
  EXPECT_EQ(
      Shown(reader,
            {"WITH secret AS (SELECT id AS secret, current_date AS d FROM open) SELECT secret, "
             "extract(year FROM d) FROM secret WHERE 1 IS NOT DISTINCT FROM secret"}),
      "1,2020");
}

TEST_F(SnowflakeReader, CountsEveryStatementThatTheServerGets) {
  const std::string name = Server().Load("CREATE TABLE t (x int)");
  const auto source = Source::Open(Server().SpecOf(name), {});
  EXPECT_EQ(source->BilledStatements(), 11);
  source->Reader({}).Run({"SELECT nope"});
  source->Reader({}).Stream({"SELECT x FROM t"}, [](const Row&) {});
  EXPECT_FALSE(source->HidesRows(source->Reader({}).catalogue().tables.at(0)));
  EXPECT_EQ(source->BilledStatements(), ParseJson(Server().Log(name)).value()["statements"].size());
}

TEST_F(SnowflakeReader, StartsEachSessionWithItsParametersAndNoTelemetry) {
  DatabaseSpec spec = Server().SpecOf(Name(), "token: a-test-token-1\nquery_tag: nightly");
  spec.timeout = std::chrono::milliseconds(2500);
  Source::Open(spec, {})->Reader({}).Run({"SELECT 1"});
  const Json login = Log()["logins"].back();
  EXPECT_EQ(login["AUTHENTICATOR"], "PROGRAMMATIC_ACCESS_TOKEN");
  EXPECT_EQ(login["TOKEN"], "a-test-token-1");
  EXPECT_EQ(login["SESSION_PARAMETERS"]["QUERY_TAG"], "nightly");
  EXPECT_EQ(login["SESSION_PARAMETERS"]["STATEMENT_TIMEOUT_IN_SECONDS"], "3");
  EXPECT_EQ(login["SESSION_PARAMETERS"]["MULTI_STATEMENT_COUNT"], "1");
  EXPECT_EQ(login["CLIENT_ENVIRONMENT"]["PLATFORM"], Json::array({"disabled"}));
  EXPECT_EQ(LoginWith("oauth_token: a-test-token-2")["AUTHENTICATOR"], "OAUTH");
}

TEST_F(SnowflakeReader, LogsInWithAnEncryptedKey) {
  const test::ScratchFolder folder;
  const std::string file = folder / "key.p8";
  const std::string passphrase = "a-passphrase-1";
  EVP_PKEY* key = EVP_RSA_gen(2048);
  BIO* out = BIO_new_file(file.c_str(), "w");
  PEM_write_bio_PKCS8PrivateKey(out, key, EVP_aes_256_cbc(), passphrase.c_str(),
                                static_cast<int>(passphrase.size()), nullptr, nullptr);
  BIO_free(out);
  EVP_PKEY_free(key);

  const std::string keys = "private_key: '" + file + "'\n";
  const Json login = LoginWith(keys + "private_key_passphrase: " + passphrase);
  EXPECT_EQ(login["AUTHENTICATOR"], "SNOWFLAKE_JWT");
  EXPECT_EQ(Split(login["TOKEN"].get<std::string>(), '.').size(), 3);
  EXPECT_EQ(Secrets::Known().Scrub(passphrase), "[redacted]");
  EXPECT_THAT(MistakeIn(Server().SpecOf(Name(), keys)), HasSubstr("add 'private_key_passphrase'"));
  EXPECT_THAT(MistakeIn(Server().SpecOf(Name(), keys + "private_key_passphrase: not-that-1")),
              HasSubstr("private key"));
}

TEST_F(SnowflakeReader, HidesARefusedToken) {
  EXPECT_THAT(
      Thrown<LastingOutage>([] { LoginWith("token: a-wrong-token-3"); }),
      AllOf(HasSubstr("refused the login"), HasSubstr("[redacted]"), Not(HasSubstr("token-3"))));
}

TEST_F(SnowflakeReader, RefusesARoleThatCanWriteOrCannotBeChecked) {
  DatabaseSpec spec = Server().SpecOf(Name());
  spec.url += "&role=unknown";
  EXPECT_THAT(MistakeIn(spec), HasSubstr("cannot be read"));
  spec.url = Server().Url(Name()) + "&role=analyst";
  EXPECT_THAT(MistakeIn(spec), AllOf(HasSubstr("INSERT on DB.PUBLIC.T"), HasSubstr("CREATE ROLE")));
  spec.allow_writer = true;
  EXPECT_THAT(Source::Open(spec, {})->WritePrivileges(), ElementsAre("INSERT on DB.PUBLIC.T"));
}

TEST_F(SnowflakeReader, RefusesASearchPathThatGivesNamesOtherTables) {
  DatabaseSpec spec = Server().SpecOf(Name());
  spec.url = ReplaceAll(Server().Url(Name()), "tester@", "own_path@");
  EXPECT_THAT(MistakeIn(spec), AllOf(HasSubstr(".OTHER"), HasSubstr("SET SEARCH_PATH")));
  spec.url = ReplaceAll(Server().Url(Name()), "?", "/OTHER?");
  EXPECT_EQ(Shown(Source::Open(spec, {})->Reader({}), {"SELECT count(*) FROM open"}), "0");
  // Snowflake's documentation says that a login cannot set it.
  EXPECT_FALSE(Log()["logins"].back()["SESSION_PARAMETERS"].contains("SEARCH_PATH"));
}

TEST_F(SnowflakeReader, NamesWhatIsWrongWithTheSettings) {
  EXPECT_THAT(MistakeIn(Server().SpecOf(Name(), "")), HasSubstr("exactly one of 'private_key'"));
  EXPECT_THAT(MistakeIn(Server().SpecOf(Name(), "token: ${NO_SUCH_TOKEN}")),
              HasSubstr("NO_SUCH_TOKEN"));
  DatabaseSpec spec = Server().SpecOf(Name());
  spec.options = Config::Parse("{token: a-test-token-0, driver: /no/such.so}", "suite.yaml");
  EXPECT_THAT(MistakeIn(spec), HasSubstr("pip install adbc-driver-snowflake"));
  // With no driver, a mistake that went unnoticed could still reach nothing.
  spec.url = "snowflake://fake/db";
  EXPECT_THAT(MistakeIn(spec), HasSubstr("USER@ACCOUNT"));
  spec.url = "snowflake://me@fake/db?protocol=http";
  EXPECT_THAT(MistakeIn(spec), HasSubstr("without TLS"));
}

TEST(SnowflakeOutage, GivesUpOnAServerThatStopsAnswering) {
  FakeSnowflake& server = FakeSnowflake::Shared();
  DatabaseSpec spec = server.SpecOf(server.Load(""));
  spec.timeout = std::chrono::milliseconds(500);
  const auto source = Source::Open(spec, {});
  source->Reader({}).Run({"SELECT 1"});
  server.Signal(SIGSTOP);
  EXPECT_THAT(Thrown<Outage>([&] { source->Reader({}).Run({"SELECT 2"}); }),
              HasSubstr("answered neither"));
  server.Signal(SIGCONT);
  EXPECT_THAT(Shown(source->Reader({}), {"SELECT 3"}), testing::AnyOf("3", "timed out"));
}

}  // namespace
}  // namespace gtest_ctx::db
