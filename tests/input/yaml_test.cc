#include <fmt/format.h>
#include <gmock/gmock.h>

#include <filesystem>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "gtest_ctx/config.h"
#include "input/yaml_scalar.h"
#include "input/yaml_tree.h"
#include "tests/support/saved_forms.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::input {
namespace {

using test::ProblemIn;
using testing::ElementsAre;
using testing::HasSubstr;

std::string YamlProblem(const std::string& text) {
  return ProblemIn([&] { Config::Parse(text, "f.yaml").ThrowIfMistaken(); });
}

TEST(Yaml, ReadsEverySavedFormAlike) {
  const test::ScratchFolder folder;
  const std::string clean = fmt::format(
      "{0}: {0}\nblock: |\n  one\n  two\n\nfolded: >-\n  one\n  two\nlist: [a, 'b c']\n",
      test::kOtherScripts);
  const Json expected = {{test::kOtherScripts, test::kOtherScripts},
                         {"block", "one\ntwo\n"},
                         {"folded", "one two"},
                         {"list", {"a", "b c"}}};
  for (const auto& [form, bytes] : test::SavedForms(clean)) {
    EXPECT_EQ(Dump(Config::Load(folder.Write("f.yaml", bytes)).ToJson()), Dump(expected)) << form;
  }
}

TEST(Yaml, KeepsValuesAsTyped) {
  for (const std::string value :
       {"007", "no", "NO", "on", "1e3", "12345678901234567890", "98765432109876543210", "1.50",
        "0x1F", "0o17", "1_000", "12:30", "2026-09-15", ".inf", "+1", "True", "NULL"}) {
    const Config file = Config::Parse(fmt::format("a: {0}\nb: [{0}]\n{0}: c\n", value), "f");
    EXPECT_EQ(file["a"].Text(), value);
    EXPECT_THAT(file["b"].Texts(), ElementsAre(value));
    EXPECT_EQ(file[value].Text(), "c");
  }
}

TEST(Yaml, KeepsIdsAsTypedInJson) {
  const Config list = Config::Parse(
      "[007, no, 1e3, 12345678901234567890, 98765432109876543210, '5', 5, -0.5, 1e-3, true, ~]",
      "f");
  EXPECT_EQ(Dump(list.ToJson()), R"(["007","no","1e3",12345678901234567890,)"
                                 R"("98765432109876543210","5",5,-0.5,0.001,true,null])");
}

TEST(Yaml, TakesQuestionMarksInBraces) {
  const Config file =
      Config::Parse("a: [{b: Why? How?, c: Combien ?}, '?', x?y]\n? d\n: e?\n", "f");
  EXPECT_EQ(Dump(file.ToJson()), R"({"a":[{"b":"Why? How?","c":"Combien ?"},"?","x?y"],"d":"e?"})");
}

TEST(Yaml, DecodesEscapesToUtf8) {
  EXPECT_EQ(Config::Parse(R"("10\_€ \N \xE9 \U0001F600 à")", "f").Text(),
            "10\u00A0€ \xC2\x85 é 😀 à");
}

TEST(Yaml, ResolvesAliasesAndMerges) {
  const Config file =
      Config::Parse("a: &a {x: 1, y: 2}\nb: &b {y: 3, z: 4}\nc: {<<: [*a, *b], x: 0}\nd: *a", "f");
  EXPECT_EQ(Dump(file["c"].ToJson()), R"({"x":0,"y":2,"z":4})");
  EXPECT_EQ(Dump(file["d"].ToJson()), R"({"x":1,"y":2})");
}

TEST(Yaml, NamesTheLineAndTheFix) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"a: 1\nb: 2\na: 3\n", "f.yaml:3: duplicate key 'a', first given on line 1"},
      {"a:\n  - {x: 1, 'x': 2}\n", "f.yaml:2: duplicate key 'x'"},
      {"a: 1\nb: \"open\nc: 3\n", "f.yaml:2: a quote is still open"},
      {"a: 1\nb: 'open\nc: 3\n  ", "f.yaml:2: a quote is still open"},
      {"a: 1\nb: 'open\nc: 3", "f.yaml:2: a quote is still open"},
      {"é: 1\nask: Where is order #5?\n", "f.yaml:2: YAML drops the text from ' #' on"},
      {"a: 1\n\x04\nb: 2\n", "f.yaml:2: holds the control character 0x04"},
      {"a:\n\tb: 1\n", "indent with spaces, not tabs"},
      {"a: \"C:\\data\"\n", "put text with backslashes in single quotes"},
      {"a: 1\nask: Note: this\n", "f.yaml:2: is not valid YAML"},
      {"a: [1, 2\nb: 3\n", "close each quote and bracket"},
      {"```yaml\na: 1\n```\n", "remove the Markdown code fence"},
      {"a:\u00A0x\nb: 1\n", "replace the no-break spaces"},
      {"a: !important\n", "f.yaml:1: YAML reads '!important' as a tag"},
      {"a: {{name}}\n", "f.yaml:1: a key must be text"},
      {"a: 1\n---\nb: 2\n", "f.yaml:3: a second YAML document"},
      {"a: &a [*a]\n", "f.yaml:1: an alias stands inside its own anchor"},
      {"a: {<<: 1}\n", "'<<' merges a map"},
      {",", "a stray comma"}};
  for (const auto& [text, problem] : cases) EXPECT_THAT(YamlProblem(text), HasSubstr(problem));
}

TEST(Yaml, TakesCommentsAndDocumentMarks) {
  EXPECT_EQ(YamlProblem("---\na: two words # 5\nb: 3 #5\nc: 'order #5'\nd: a b #note\n...\n"), "");
}

TEST(Yaml, NestsUpToItsLimitAndNoFurther) {
  const auto nested = [](int depth) { return std::string(depth, '[') + std::string(depth, ']'); };
  EXPECT_EQ(YamlProblem(nested(kMaxYamlDepth)), "");
  for (const std::string& text : {nested(kMaxYamlDepth + 1), std::string(1'000'000, '['),
                                  ReplaceAll(std::string(200'000, '-'), "-", "[)"),
                                  ReplaceAll(std::string(5000, '-'), "-", "- ") + "x",
                                  fmt::format("- &a {}\n- [[*a]]", nested(kMaxYamlDepth - 1))}) {
    EXPECT_THAT(YamlProblem(text), HasSubstr("nests deeper than the limit of 100 levels"));
  }
}

// Written out, either bomb would be larger than any memory, so ending at all is ending quickly.
TEST(Yaml, RefusesAliasBombs) {
  for (const std::string& seed : {std::string("x"), std::string(100'000, 'x')}) {
    std::string bomb = "a0: &a0 " + seed;
    for (int level = 1; level < 20; ++level) {
      bomb += fmt::format("\na{0}: &a{0} [{1}]", level,
                          fmt::join(std::vector(10, fmt::format("*a{}", level - 1)), ", "));
    }
    EXPECT_THAT(YamlProblem(bomb), HasSubstr("limit of 10,000,000 values or 512 MiB"));
  }
}

TEST(Yaml, RefusesAFilePastItsSizeLimit) {
  const test::ScratchFolder folder;
  const std::filesystem::path file = folder.Write("f.yaml", "a: 1\n");
  std::filesystem::resize_file(file, kMaxYamlBytes + 1);
  EXPECT_THAT(ProblemIn([&] { Config::Load(file); }), HasSubstr("the limit of 64 MiB"));
}

TEST(YamlScalar, ReadsBackAsAKeyAValueAndAnItem) {
  const std::vector<std::string> parts = {
      "a",  "null", "no", "7",    " ", ": ", " #",     "1",      "'",     "\"", "\\",
      "\n", "\r",   "\t", "\x01", ",", "[",  "}",      "&",      "*",     "!",  "|",
      "-",  "~",    "<<", "?",    "é", "😀",  "\u00A0", "\u2028", "\uFEFF"};
  std::mt19937 random(1);  // NOLINT: the same cases on every run.
  for (int round = 0; round < 1000; ++round) {
    std::string text;
    for (int i = 0; i < round % 5; ++i) text += parts[random() % parts.size()];
    const Config file = Config::Parse(fmt::format("- {0}: {0}\n- [{0}]\n", YamlScalar(text)), "f");
    ASSERT_EQ(Dump(file.ToJson()),
              Dump(Json::array({Json::object({{text, text}}), Json::array({text})})));
  }
}

TEST(YamlScalar, KeepsWhatLooksLikeAVariable) {
  for (const std::string text : {"${HOME}", "a$${b}", "${"}) {
    const Config file = Config::Parse("key: " + YamlWithoutVariables(text), "f");
    EXPECT_EQ(file["key"].Expanded(), text);
    EXPECT_NO_THROW(file.ThrowIfMistaken());
  }
}

TEST(YamlScalar, WritesSqlThatReadsBack) {
  for (const std::string sql : {R"(SELECT 'a: b', "c" #1)", "SELECT 'é'", "SELECT\n  1"}) {
    EXPECT_EQ(Config::Parse("key: " + YamlSql(sql, 2) + "\n", "f")["key"].Text(), sql);
  }
}

}  // namespace
}  // namespace gtest_ctx::input
