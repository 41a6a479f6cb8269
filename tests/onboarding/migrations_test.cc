#include "cli/init/migrations.h"

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "gtest_ctx/error.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::init {
namespace {

using testing::ElementsAre;

std::vector<std::string> PatternsFor(const std::vector<std::string>& sources) {
  std::vector<std::string> patterns;
  for (const SetupEntry& entry : SetupEntriesFor(sources)) patterns.push_back(entry.pattern);
  return patterns;
}

TEST(Migrations, FindsAFoldersLayoutAndLeavesOutRollbacks) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> layouts = {
      {{"1_a.sql", "2_clean_up.sql"}, "*.sql"},
      {{"1_a.up.sql", "1_a.down.sql"}, "*[._-]up.sql"},
      {{"1_a/up.sql", "1_a/down.sql"}, "*/up.sql"},
      {{"migrations/1_a/migration.sql", "seed.sql"}, "*/migration.sql"},
      {{"V1__a.sql", "U1__a.sql"}, "V[0-9]*__*.sql"}};
  for (const auto& [files, pattern] : layouts) {
    const test::ScratchFolder folder;
    for (const std::string& file : files) folder.Write(file, "SELECT 1;");
    EXPECT_THAT(PatternsFor({folder.path()}), ElementsAre(pattern));
  }
}

TEST(Migrations, RestoresAGlobOnlyIfItMatchesTheSameFiles) {
  const test::ScratchFolder folder;
  const std::string two = folder.Write("m/2_a.sql", "");
  const std::string ten = folder.Write("m/10_b.sql", "");
  const std::string rows = folder.Write("rows.sql", "");
  EXPECT_THAT(PatternsFor({ten, two, rows}), ElementsAre("*.sql", ""));
  EXPECT_THAT(PatternsFor({two, rows}), ElementsAre("", ""));
  EXPECT_THAT(SetupEntriesFor({folder / "m/*.sql"}).front().Files(), ElementsAre(two, ten));
}

TEST(Migrations, RefusesWhatWouldLoadWrongly) {
  const test::ScratchFolder folder;
  EXPECT_THROW(SetupEntriesFor({folder.path()}), BadInput);
  EXPECT_THROW(SetupEntriesFor({folder / "*.sql"}), BadInput);
  folder.Write("1.sql", "-- migrate:up\nCREATE TABLE t ();\n-- migrate:down\nDROP TABLE t;");
  EXPECT_THAT([&] { SetupEntriesFor({folder.path()}); },
              testing::ThrowsMessage<BadInput>(testing::HasSubstr("undoes")));
}

}  // namespace
}  // namespace gtest_ctx::init
