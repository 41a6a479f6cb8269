// Where a DuckDB database comes from: setup files, or a file of the user's.
#include <fcntl.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <memory>
#include <string>

#include "base/descriptor.h"
#include "base/file.h"
#include "db/source.h"
#include "sql/duckdb/connection.h"
#include "tests/db/shown.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::db {
namespace {

using test::Shown;
using test::Thrown;
using testing::ElementsAre;
using testing::HasSubstr;

class DuckDbSetup : public testing::Test {
 protected:
  std::unique_ptr<Source> Load(const std::string& sql, std::int64_t seed = 1) const {
    DatabaseSpec spec;
    spec.engine = Engine::kDuckDb;
    spec.setup = {folder_.Write("setup.sql", sql)};
    return Source::Open(spec, {.seed = seed});
  }

  std::unique_ptr<Source> OpenFile() const {
    DatabaseSpec spec;
    spec.engine = Engine::kDuckDb;
    spec.file = file_;
    return Source::Open(spec, {});
  }

  void MakeFile(const std::string& sql) const {
    using sql::duckdb::Instance;
    sql::duckdb::Connection(Instance(file_, Instance::Mode::kWrite)).Execute(sql);
  }

  test::ScratchFolder folder_;
  const std::filesystem::path file_ = folder_ / "my shop.duckdb";
};

TEST_F(DuckDbSetup, LoadsCsvAndParquetFromBesideTheSetupFile) {
  folder_.Write("a.csv", "n\n1\n2\n");
  MakeFile("COPY (SELECT 4 AS n) TO " + QuoteLiteral((folder_ / "b.parquet").string()));
  const std::string sql = R"(
      CREATE TABLE t AS FROM 'a.csv';
      COPY t FROM 'a.csv' (HEADER);
      INSERT INTO t FROM read_parquet(['*.parquet']);
      INSERT INTO t FROM read_csv('a' || '.csv');
      CREATE TABLE names AS SELECT 'a.csv' AS name;
      CREATE VIEW raw AS FROM 'b.parquet';
      CREATE VIEW doubled AS SELECT 2 * n FROM raw;)";
  const std::unique_ptr<Source> source = Load(sql);
  const Database& reader = source->Reader({});
  EXPECT_EQ(Shown(reader, {"SELECT sum(n), (FROM names), (FROM doubled) FROM t"}), "13,a.csv,8");
  EXPECT_EQ(reader.catalogue().Find("doubled")->kind, Table::Kind::kView);
  EXPECT_THAT(source->SetupNotes(), ElementsAre(HasSubstr("'raw' reads files")));

  EXPECT_EQ(Load(sql)->fingerprint(), source->fingerprint());
  folder_.Write("a.csv", "n\n1\n3\n");
  EXPECT_NE(Load(sql)->fingerprint(), source->fingerprint());
  EXPECT_THAT(Thrown<BadInput>([&] { Load("SELECT 1;\nFROM 'absent.csv'"); }),
              testing::AllOf(HasSubstr("setup.sql:2"), HasSubstr("absent.csv")));
}

TEST_F(DuckDbSetup, NoticesAChangeAtTheEndOfALargeDataFile) {
  std::string rows = "word\n";
  for (int i = 0; i < 5000; ++i) rows += std::string(1000, 'x') + "\n";
  const auto fingerprint = [&](const char* last_row) {
    folder_.Write("a.csv", rows + last_row);
    return Load("CREATE TABLE t AS FROM 'a.csv'")->fingerprint();
  };
  EXPECT_NE(fingerprint("a\n"), fingerprint("b\n"));
}

TEST_F(DuckDbSetup, SaysWhereADataFileBelongs) {
  MakeFile("CREATE TABLE t (n int)");
  const auto error = [](const std::filesystem::path& file) {
    DatabaseSpec spec;
    spec.engine = Engine::kDuckDb;
    spec.setup = {file};
    return Thrown<BadInput>([&] { Source::Open(spec, {}); });
  };
  EXPECT_THAT(error(file_), HasSubstr("is a DuckDB database, not SQL; give it as 'file'"));
  EXPECT_THAT(error(folder_.Write("a.csv", "n\n1\n")), HasSubstr("AS FROM 'a.csv'"));
}

TEST_F(DuckDbSetup, SeedsRandom) {
  const auto drawn = [&](std::int64_t seed) {
    return Shown(Load("CREATE TABLE t AS SELECT random()", seed)->Reader({}), {"FROM t"});
  };
  EXPECT_EQ(drawn(3), drawn(3));
  EXPECT_NE(drawn(3), drawn(-4));
}

TEST_F(DuckDbSetup, NeverWritesAFileOrBesideIt) {
  const std::string csv = QuoteLiteral(folder_.Write("a.csv", "n\n1\n").string());
  MakeFile(
      "CREATE TABLE t AS FROM range(3) r(n); CREATE VIEW v AS FROM \"my shop\".main.t;"
      "CREATE VIEW outside AS FROM " +
      csv);
  const std::string before = ReadFile(file_);
  const std::unique_ptr<Source> source = OpenFile();
  EXPECT_EQ(Shown(source->Reader({}), {"SELECT count(*) FROM v"}), "3");
  EXPECT_THAT(source->SetupNotes(), ElementsAre(HasSubstr("'outside' is left out")));
  const Copy copy = source->Filtered({.filters = {{"t", "kept.n = 1"}}});
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_EQ(Shown(*copy.database, {"FROM v"}), "1");
  EXPECT_NE(source->ReaderFile({}), file_);
  EXPECT_FALSE(source->TryWrites());
  EXPECT_TRUE(ReadFile(file_) == before);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder_.path()), {}), 2);
  EXPECT_THAT(Thrown<BadInput>([&] { MakeFile("DROP VIEW v"); }), HasSubstr("lock"));
}

TEST_F(DuckDbSetup, SaysWhenAWriterHasTheFile) {
  MakeFile("CREATE TABLE t (n int)");
  const Descriptor writer(::open(file_.c_str(), O_RDWR | O_CLOEXEC));
  struct flock whole = {};
  whole.l_type = F_WRLCK;
  ASSERT_EQ(::fcntl(writer.get(), F_OFD_SETLK, &whole), 0);
  EXPECT_THAT(Thrown<BadInput>([&] { OpenFile(); }), HasSubstr("has it open for writing"));
}

TEST_F(DuckDbSetup, RefusesAFileOfAnotherKind) {
  folder_.Write("my shop.duckdb", "CREATE  DUCK");
  EXPECT_THAT(Thrown<BadInput>([&] { OpenFile(); }), HasSubstr("is not a DuckDB database"));
}

}  // namespace
}  // namespace gtest_ctx::db
