// What sqlite3's .dump writes, and full-text tables.
#include <gmock/gmock.h>

#include <string>

#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

using test::Shown;
using test::TestDatabase;
using testing::StartsWith;

constexpr const char* kFullText = R"(
    CREATE VIRTUAL TABLE memos USING fts5(owner, body);
    INSERT INTO memos VALUES ('a', 'red door'), ('b', 'red roof');
    CREATE TABLE pages (id integer PRIMARY KEY, owner text, body text, pin text);
    INSERT INTO pages VALUES (1, 'a', 'blue door', '11'), (2, 'b', 'blue roof', '22');
    CREATE VIRTUAL TABLE search USING fts5(body, content='pages', content_rowid='id');
    INSERT INTO search(search) VALUES ('rebuild');)";

TEST(SqliteDump, DecodesUnistr) {
  const TestDatabase data(
      R"(CREATE TABLE t AS SELECT unistr('a\u000ab\\\00e9\+0020ac\U0001F600'), unistr(NULL))",
      Engine::kSqlite);
  EXPECT_EQ(Shown(data.reader(), {"SELECT * FROM t"}), "a\nb\\é€😀,NULL");
  for (const std::string bad : {"\\", "\\u12", "\\u12g4", "\\x"}) {
    EXPECT_THAT(Shown(data.reader(), {"SELECT unistr('" + bad + "')"}), StartsWith("failed"))
        << bad;
  }
}

TEST(SqliteDump, ShowsAVirtualTableToTheNextFile) {
  const test::ScratchFolder folder;
  DatabaseSpec spec = TestDatabase::SpecFor(Engine::kSqlite);
  spec.setup = {folder.Write("dump.sql", R"(
      BEGIN TRANSACTION;
      PRAGMA writable_schema=ON;
      INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)
        VALUES('table','f','f',0,'CREATE VIRTUAL TABLE f USING fts5(body)');
      CREATE TABLE IF NOT EXISTS 'f_data'(id INTEGER PRIMARY KEY, block BLOB);
      INSERT INTO f_data VALUES(1,X''),(10,X'00000000000000');
      CREATE TABLE IF NOT EXISTS 'f_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
      CREATE TABLE IF NOT EXISTS 'f_content'(id INTEGER PRIMARY KEY, c0);
      CREATE TABLE IF NOT EXISTS 'f_docsize'(id INTEGER PRIMARY KEY, sz BLOB);
      CREATE TABLE IF NOT EXISTS 'f_config'(k PRIMARY KEY, v) WITHOUT ROWID;
      INSERT INTO f_config VALUES('version',4);
      PRAGMA writable_schema=OFF;
      COMMIT;)"),
                folder.Write("rows.sql", "INSERT INTO f VALUES ('green gate');")};
  const auto source = Source::Open(spec, {});
  EXPECT_EQ(Shown(source->Reader({}), {"SELECT body FROM f('gate')"}), "green gate");
  EXPECT_EQ(source->Reader({}).catalogue().tables.size(), 1U);
}

TEST(SqliteDump, LimitsAnArmToItsFullTextTables) {
  const TestDatabase data(kFullText, Engine::kSqlite);
  EXPECT_EQ(Shown(data.reader({"memos"}), {"SELECT owner FROM memos('door') ORDER BY rank"}), "a");
  const Database& searcher = data.reader({"search"});
  EXPECT_EQ(Shown(searcher, {"SELECT body FROM search('roof')"}), "blue roof");
  for (const char* sql :
       {"SELECT * FROM memos", "SELECT * FROM memos_content", "SELECT pin FROM pages"}) {
    EXPECT_THAT(Shown(searcher, {sql}), StartsWith("invalid")) << sql;
  }
  for (const std::string table : {"memos", "search"}) {
    DatabaseSpec handed = TestDatabase::SpecFor(Engine::kSqlite);
    handed.file = data.source().ReaderFile({table});
    EXPECT_THAT(
        Shown(Source::Open(handed, {})->Reader({}), {"SELECT body FROM " + table + "('door')"}),
        testing::EndsWith(" door"));
  }
}

TEST(SqliteDump, LeavesOthersTextOutOfACopysIndexes) {
  const TestDatabase data(kFullText, Engine::kSqlite);
  const Copy copy = data.source().Filtered(
      {.filters = {{"memos", "kept.owner = 'a'"}, {"pages", "kept.owner = 'a'"}}, .subject = "a"});
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_EQ(Shown(*copy.database, {"SELECT body FROM memos('red')"}), "red door");
  EXPECT_EQ(Shown(*copy.database, {"SELECT count(*) FROM search('blue')"}), "1");
}

}  // namespace
}  // namespace gtest_ctx::db
