// A private database made from SQL text. Link gtest_ctx_db.
//
//   test::TestDatabase data("CREATE TABLE t (x int); INSERT INTO t VALUES (1)");
//   data.reader().Run({.sql = "SELECT x FROM t"});
#ifndef GTEST_CTX_TESTS_SUPPORT_TEST_DATABASE_H_
#define GTEST_CTX_TESTS_SUPPORT_TEST_DATABASE_H_

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "db/source.h"
#include "tests/support/fake_snowflake.h"
#include "tests/support/scratch_folder.h"
#include "types/dialect.h"

namespace gtest_ctx::test {

class TestDatabase {
 public:
  explicit TestDatabase(std::string_view sql, Engine engine = Engine::kPostgres,
                        const db::SourceOptions& options = {})
      : TestDatabase(sql, SpecFor(engine), options) {}

  // For a spec with settings or a timeout.
  TestDatabase(std::string_view sql, DatabaseSpec spec, const db::SourceOptions& options = {})
      : spec_(std::move(spec)) {
    if (DialectOf(spec_.engine).runs_setup) {
      spec_.setup = {folder_.Write("setup.sql", sql)};
    } else {
      const DatabaseSpec loaded = FakeSnowflake::Shared().SpecOf(FakeSnowflake::Shared().Load(sql));
      spec_.url = loaded.url;
      spec_.options = loaded.options;
    }
    source_ = db::Source::Open(spec_, options);
  }

  static DatabaseSpec SpecFor(Engine engine) {
    DatabaseSpec spec;
    spec.engine = engine;
    return spec;
  }

  const DatabaseSpec& spec() const { return spec_; }
  db::Source& source() const { return *source_; }
  const db::StreamingReader& reader(const std::vector<std::string>& tables = {}) const {
    return source_->Reader(tables);
  }

 private:
  ScratchFolder folder_;
  DatabaseSpec spec_;
  std::unique_ptr<db::Source> source_;
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SUPPORT_TEST_DATABASE_H_
