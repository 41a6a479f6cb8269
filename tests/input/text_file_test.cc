#include "input/text_file.h"

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "tests/support/saved_forms.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::input {
namespace {

using std::string_literals::operator""s;
using test::ProblemIn;
using testing::HasSubstr;

TEST(TextFile, ReadsEverySavedFormAsTheSameText) {
  const std::string clean = "a\n" + std::string(test::kOtherScripts);
  for (const auto& [form, bytes] : test::SavedForms(clean + "\n")) {
    EXPECT_EQ(Trim(WithUnixLineEnds(DecodeText(bytes, "f"))), clean) << form;
  }
}

TEST(TextFile, NamesWhatAFileIsWhenItIsNotText) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"ok\ncaf\xE9\n", "f:2: is not UTF-8 (byte 0xE9), but perhaps Windows-1252"},
      {"ok\n\xED\xA0\x80", "f:2: is not UTF-8"},
      {"ok\n\nx\0"s, "f:3: holds a NUL byte"},
      {"\xFF\xFEx\0\n\0y"s, "f:2: starts as UTF-16 but breaks off"},
      {"\xFF\xFE\x3D\xD8x\0"s, "f:1: starts as UTF-16 but breaks off"},
      {test::AsUtf16("a: 1", /*big_endian=*/false), "UTF-16 with no byte order mark"},
      {test::AsUtf16("a: 1", /*big_endian=*/true), "UTF-16 with no byte order mark"},
      {"\xFF\xFE\0\0x\0\0\0"s, "f: is UTF-32"},
      {"\x1F\x8B\x08", "gzip"},
      {"PK\x03\x04", "workbook"},
      {"PGDMP\x01", "pg_restore"},
      {"SQLite format 3\0"s, "is a SQLite database"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(ProblemIn([&] { DecodeText(bad.first, "f"); }), HasSubstr(bad.second));
  }
}

TEST(TextFile, SaysWhyAFileCannotBeRead) {
  const test::ScratchFolder folder;
  EXPECT_THAT(ProblemIn([&] { ReadText(folder / "absent"); }),
              HasSubstr("absent: cannot be read: No such file"));
  EXPECT_THAT(ProblemIn([&] { ReadText(folder.path()); }), HasSubstr("Is a directory"));
}

TEST(TextFile, ReadsUpToItsLimitAndNoFurther) {
  constexpr std::size_t kLimit = std::size_t{1} << 20U;
  const test::ScratchFolder folder;
  EXPECT_EQ(ReadText(folder.Write("full", std::string(kLimit, 'x')), kLimit).size(), kLimit);
  EXPECT_THAT(
      ProblemIn([&] { ReadText(folder.Write("big", std::string(kLimit + 1, 'x')), kLimit); }),
      HasSubstr("is larger than the limit of 1 MiB"));
}

}  // namespace
}  // namespace gtest_ctx::input
