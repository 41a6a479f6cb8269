// A database given by `url`, played by one on the private server.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "db/postgres/server.h"
#include "db/source.h"
#include "tests/db/shown.h"

namespace gtest_ctx::db {
namespace {

using test::Shown;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class ByUrl : public testing::Test {
 protected:
  static const postgres::PrivateDatabase& Theirs() {
    static const postgres::PrivateDatabase kDatabase;
    [[maybe_unused]] static const auto kLoaded =
        postgres::Connection(kDatabase.Address()).Execute(R"(
        CREATE TABLE orders (tenant int, total int, twice int GENERATED ALWAYS AS (total * 2) STORED)
          PARTITION BY LIST (tenant);
        CREATE TABLE orders_rest PARTITION OF orders DEFAULT;
        CREATE TABLE rates (rate int);
        CREATE TABLE salaries (amount int);
        CREATE VIEW payroll AS SELECT sum(amount) FROM salaries;
        CREATE VIEW recent AS SELECT now(), sum(total) FROM orders;
        INSERT INTO orders VALUES (1, 10), (2, 20);
        INSERT INTO rates VALUES (3);
        CREATE ROLE url_reader LOGIN;
        GRANT SELECT ON orders, rates, payroll, recent TO url_reader;
        CREATE ROLE url_editors;
        GRANT UPDATE (rate) ON rates TO url_editors;
        CREATE ROLE url_editor LOGIN NOINHERIT IN ROLE url_editors;)");
    return kDatabase;
  }

  static DatabaseSpec SpecFor(const std::string& login) {
    DatabaseSpec spec;
    spec.url = Theirs().server().Url(Theirs().name(), login + ":s3cret");
    return spec;
  }

  template <typename Error>
  static std::string OpeningFails(const DatabaseSpec& spec) {
    std::string message = test::Thrown<Error>([&] { Source::Open(spec, {}); });
    EXPECT_THAT(message, Not(HasSubstr("s3cret")));
    return message;
  }
};

TEST_F(ByUrl, TellsItsFailuresApart) {
  EXPECT_THAT(OpeningFails<LastingOutage>(SpecFor("stranger")), HasSubstr("rejected the login"));
  DatabaseSpec spec = SpecFor("url_reader");
  spec.url += "1";  // Names another socket in the same folder.
  EXPECT_THAT(OpeningFails<Outage>(spec), StartsWith("cannot reach the database"));
  for (const char* url : {"mysql://u:s3cret@h/d", "postgresql://u:s3cret%zz@h/d",
                          "postgresql://u:a@s3cret@h/d", "postgresql://u:s3cret/x@h/d", "s3cret"}) {
    spec.url = url;
    EXPECT_THAT(OpeningFails<BadInput>(spec), HasSubstr("not a PostgreSQL URL")) << url;
  }
}

TEST_F(ByUrl, RefusesALoginThatCanWrite) {
  EXPECT_THAT(OpeningFails<BadInput>(SpecFor("postgres")),
              AllOf(HasSubstr("it is a superuser"), HasSubstr("GRANT SELECT ON ALL TABLES")));
  EXPECT_THAT(OpeningFails<BadInput>(SpecFor("url_editor")), HasSubstr("it can change rates"));
  DatabaseSpec spec = SpecFor("postgres");
  spec.allow_writer = true;
  const auto source = Source::Open(spec, {});
  EXPECT_FALSE(source->TryWrites());
  for (const char* sql :
       {"DELETE FROM rates", "SELECT set_config('transaction_read_only', NULL, true)",
        "SELECT query_to_xml('SELECT lo_create(0)', false, true, '')",
        "SELECT query_to_xml('SELECT lo_' || 'create(0)', false, true, '')",
        R"(SELECT U&"lo_cre\0061te"(0))"}) {
    EXPECT_THAT(Shown(source->Reader({}), {sql}), StartsWith("invalid")) << sql;
  }
}

TEST_F(ByUrl, ShowsOnlyWhatTheLoginAndTheArmMaySee) {
  const auto source = Source::Open(SpecFor("url_reader"), {});
  EXPECT_EQ(source->Reader({}).catalogue().Find("salaries"), nullptr);
  const Database& limited = source->Reader({"rates"});
  EXPECT_EQ(Shown(limited, {"SELECT rate AS orders FROM rates"}), "3");
  for (const char* sql : {"TABLE orders", "SELECT (SELECT count(*) FROM public.orders) FROM rates",
                          "SELECT query_to_xml('TABLE orders', false, true, '')",
                          "SELECT table_to_xml('orders', false, true, '')"}) {
    EXPECT_THAT(Shown(limited, {sql}), StartsWith("invalid: permission denied")) << sql;
  }
  EXPECT_THAT(Shown(limited, {"SELECT query_to_xml('TABLE rates', false, true, '')"}),
              HasSubstr("<rate>3"));
  EXPECT_THAT(source->UnfrozenClockReads(), testing::ElementsAre("view recent"));
  EXPECT_THAT(source->Filtered({.filters = {}, .subject = "1"}).why_not, HasSubstr("allow_copy"));
  EXPECT_EQ(source->Unrestricted(), nullptr);
}

TEST_F(ByUrl, MirrorsTheFilteredRowsWhenAllowed) {
  DatabaseSpec spec = SpecFor("url_reader");
  spec.allow_copy = true;
  const auto source = Source::Open(spec, {});
  const Copy copy =
      source->Filtered({.filters = {{"orders", "kept.tenant = '2'"}}, .subject = "2"});
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_TRUE(copy.is_mirror);
  EXPECT_EQ(Shown(*copy.database, {"SELECT twice, rate, sum FROM orders, rates, recent"}),
            "40,3,20");
  EXPECT_THAT(Shown(*copy.database, {"TABLE payroll"}), StartsWith("invalid"));
  EXPECT_EQ(Shown(source->Reader({}), {"SELECT count(*) FROM orders"}), "2");
}

TEST_F(ByUrl, HandsNoWriterToAnotherProgram) {
  DatabaseSpec spec = SpecFor("url_editor");
  spec.allow_writer = true;
  EXPECT_THAT(test::Thrown<BadInput>([&] { Source::Open(spec, {})->Watch({}); }),
              AllOf(HasSubstr("this login can write"), Not(HasSubstr("s3cret"))));
  const auto source = Source::Open(SpecFor("url_reader"), {});
  const auto login = source->Watch({});
  EXPECT_THAT(login->Url(std::nullopt), Not(HasSubstr("s3cret")));
  EXPECT_EQ(postgres::Connection(login->Url(std::nullopt)).Execute("SELECT current_user")[0][0],
            "url_reader");
  EXPECT_THAT(login->TakeStatements({}), testing::SizeIs(1));
}

}  // namespace
}  // namespace gtest_ctx::db
