// The copy of a `url` database, which is played by one on the private server.
#include "db/postgres/look_alike.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>

#include "db/postgres/server.h"
#include "db/source.h"
#include "tests/db/shown.h"

namespace gtest_ctx::db {
namespace {

TEST(LookAlike, SortsAsTheOriginalAndHasItsSettings) {
  const postgres::PrivateDatabase theirs("template0", "LOCALE_PROVIDER icu ICU_LOCALE 'en-US'");
  const std::string login = theirs.server().NewName("sorter");
  postgres::Connection admin(theirs.Address());
  admin.Execute(fmt::format(R"(
      CREATE TABLE words AS SELECT unnest(ARRAY['Zoo', 'ant', 'Bee']) AS word;
      CREATE ROLE {0} LOGIN; GRANT SELECT ON words TO {0};
      ALTER DATABASE {1} SET app.region = 'north';)",
                            login, theirs.name()));
  DatabaseSpec spec;
  spec.url = theirs.server().Url(theirs.name(), login);
  spec.allow_copy = true;
  const auto source = Source::Open(spec, {});
  const Copy copy = source->Filtered({.filters = {}, .subject = "1"});
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_TRUE(copy.sorts_alike);
  EXPECT_EQ(test::Shown(*copy.database, {"SELECT string_agg(word, ' ' ORDER BY word), "
                                         "current_setting('app.region') FROM words"}),
            "ant Bee Zoo,north");
}

TEST(LookAlike, SaysWhenAnotherCollationStandsIn) {
  const postgres::PrivateDatabase theirs("template0", "LOCALE_PROVIDER icu ICU_LOCALE 'en-US'");
  // The session keeps its collation, and now reports one that no machine has.
  postgres::Connection original(theirs.Address());
  original.Execute(
      "BEGIN; UPDATE pg_database SET datlocprovider = 'c', datcollate = 'en_US.elsewhere' "
      "WHERE datname = current_database()");
  const postgres::LookAlike copy = postgres::CreateLookAlike(original);
  EXPECT_FALSE(copy.sorts_alike);
  EXPECT_EQ(postgres::Connection(copy.database->Address()).Execute("SELECT 'a' < 'B'")[0][0], "t");
}

}  // namespace
}  // namespace gtest_ctx::db
