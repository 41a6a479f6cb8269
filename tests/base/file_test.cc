#include "base/file.h"

#include <gtest/gtest.h>

#include "gtest_ctx/error.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx {
namespace {

TEST(File, WritesIntoANewFolderAndLeavesNoDraft) {
  const test::ScratchFolder folder;
  WriteFileAtomically(folder / "a/b.txt", "one");
  WriteFileAtomically(folder / "a/b.txt", "two");
  EXPECT_EQ(ReadFile(folder / "a/b.txt"), "two");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "a"), {}), 1);
}

TEST(File, AFolderOrAMissingFileIsBadInput) {
  const test::ScratchFolder folder;
  EXPECT_THROW(ReadFile(folder.path()), BadInput);
  EXPECT_THROW(ReadFile(folder / "missing"), BadInput);
}

}  // namespace
}  // namespace gtest_ctx
