#include <gmock/gmock.h>

#include <filesystem>
#include <string>

#include "base/file.h"
#include "db/sqlite/connection.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

using test::Shown;

TEST(Sqlite, ReadsAFileAndLeavesItAsItWas) {
  const test::ScratchFolder folder;
  DatabaseSpec spec = test::TestDatabase::SpecFor(Engine::kSqlite);
  spec.file = folder / "a?mode=rw.db";
  sqlite::Connection(spec.file, sqlite::Connection::Mode::kWrite, {}).Execute(R"(
      CREATE TABLE Parent (ID integer PRIMARY KEY, data blob);
      CREATE TABLE child (p REFERENCES parent(id), `k` text CHECK (`k` IN ('x', 'y')));
      CREATE TRIGGER keep BEFORE DELETE ON Parent BEGIN SELECT raise(ABORT, 'no'); END;
      CREATE VIEW broken AS SELECT * FROM missing;
      INSERT INTO Parent VALUES (1, x'00ff'), (2, 1e999);)");
  const std::string before = ReadFile(spec.file);

  const auto source = Source::Open(spec, {});
  const Database& reader = source->Reader({});
  EXPECT_EQ(Shown(reader, {"SELECT [data] FROM parent"}), "\\x00ff;Infinity");
  EXPECT_EQ(Shown(reader, {"SELECT name FROM pragma_table_info('child')"}), "p;k");
  EXPECT_EQ(Shown(source->Reader({"child"}), {"SELECT value FROM json_each('[7]')"}), "7");
  const Table& child = *reader.catalogue().Find("child");
  EXPECT_EQ(child.foreign_keys.at(0).target, "Parent");
  EXPECT_THAT(child.columns.at(1).enum_labels, testing::ElementsAre("x", "y"));

  const Copy copy = source->Filtered({.filters = {{"Parent", "kept.id = 2"}}, .subject = "2"});
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_EQ(Shown(*copy.database, {"SELECT id FROM parent"}), "2");
  const sqlite::Connection handed_out(source->ReaderFile({"child"}),
                                      sqlite::Connection::Mode::kRead, {});
  EXPECT_EQ(handed_out.Execute("SELECT name FROM sqlite_master WHERE type = 'table'"),
            sqlite::TextRows{{"child"}});
  EXPECT_FALSE(source->TryWrites());
  EXPECT_EQ(ReadFile(spec.file), before);
}

TEST(Sqlite, NamesAFileThatIsNoDatabase) {
  const test::ScratchFolder folder;
  DatabaseSpec spec = test::TestDatabase::SpecFor(Engine::kSqlite);
  spec.file = folder.Write("notes.db", std::string(200, 'x'));
  EXPECT_THAT(test::Thrown<BadInput>([&] { Source::Open(spec, {}); }),
              testing::HasSubstr("notes.db: file is not a database"));
}

TEST(SqliteFile, HasAFingerprintThatFollowsItsRows) {
  const test::ScratchFolder folder;
  DatabaseSpec spec;
  spec.engine = Engine::kSqlite;
  spec.file = folder / "data.sqlite";
  const auto after = [&](const std::string& sql) {
    sqlite::Connection(spec.file, sqlite::Connection::Mode::kWrite, {}).Execute(sql);
    return Source::Open(spec, {})->fingerprint();
  };
  const std::string first = after("CREATE TABLE t AS SELECT 1 AS n");
  EXPECT_EQ(after("SELECT * FROM t"), first);
  EXPECT_NE(after("UPDATE t SET n = 2"), first);
}

}  // namespace
}  // namespace gtest_ctx::db
