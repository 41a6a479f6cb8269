#include "input/json_lines.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <optional>
#include <string>
#include <vector>

#include "tests/support/saved_forms.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::input {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Each line's object, or what is wrong with it.
std::vector<std::string> LinesIn(const std::string& bytes) {
  const test::ScratchFolder folder;
  JsonLines lines(folder.Write("f.jsonl", bytes));
  std::vector<std::string> read;
  while (true) {
    try {
      const std::optional<JsonLine> line = lines.Next();
      if (!line) return read;
      read.push_back(Dump(line->value));
    } catch (const BadInput& error) {
      read.emplace_back(error.what());
    }
  }
}

TEST(JsonLines, ReadsEverySavedFormAlike) {
  const std::string first = fmt::format(R"({{"id":"{}"}})", test::kOtherScripts);
  for (const auto& [form, bytes] : test::SavedForms(first + "\n \n{\"id\": 2}\n")) {
    EXPECT_THAT(LinesIn(bytes), ElementsAre(first, R"({"id":2})")) << form;
  }
}

TEST(JsonLines, ReadsJoinedFiles) {
  EXPECT_THAT(LinesIn("\xEF\xBB\xBF{}\r\n\xEF\xBB\xBF{}\n"), ElementsAre("{}", "{}"));
}

TEST(JsonLines, KeepsEveryDigitOfALongId) {
  EXPECT_THAT(
      LinesIn(R"({"a":98765432109876543210,"b":[-9223372036854775809],"c":"\":1"})"),
      ElementsAre(R"({"a":"98765432109876543210","b":["-9223372036854775809"],"c":"\":1"})"));
}

TEST(JsonLines, NamesEachBadLineAndCarriesOn) {
  EXPECT_THAT(
      LinesIn("{\"a\":\r\n\r\n[1]\r\n{\"a\":1,\"a\":2}\r\n{\"a\":\"\xE9\"}\r\n" +
              std::string(100'000, '[') + "\r\n{}"),
      ElementsAre(HasSubstr("f.jsonl:1: is not valid JSON"),
                  HasSubstr("f.jsonl:3: is not a JSON object"),
                  HasSubstr("f.jsonl:4: has a duplicate key"), HasSubstr("f.jsonl:5: is not UTF-8"),
                  HasSubstr("f.jsonl:6: nests deeper than the limit"), "{}"));
}

TEST(JsonLines, EndsAfterAFileThatCannotBeDecoded) {
  EXPECT_THAT(LinesIn("\xFF\xFE{"), ElementsAre(HasSubstr("starts as UTF-16 but breaks off")));
  EXPECT_THAT(LinesIn(test::AsUtf16("{}\n{}\n", /*big_endian=*/false)),
              ElementsAre(HasSubstr("UTF-16 with no byte order mark")));
}

}  // namespace
}  // namespace gtest_ctx::input
