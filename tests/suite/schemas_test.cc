// The JSON Schemas for editors, and the reference, against the loaders.
#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "arms/src/semantic/glossary.h"
#include "base/environment.h"
#include "base/file.h"
#include "base/json.h"
#include "base/process.h"
#include "entities/entities.h"
#include "model/options.h"
#include "suite/load.h"
#include "tests/suite/suite_texts.h"
#include "tests/support/saved_forms.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx {
namespace {

namespace fs = std::filesystem;
using test::SourcePath;
using test::SuiteWith;

std::string Python() {
  std::string given = Environment("GTEST_CTX_TEST_PYTHON");
  if (!given.empty()) return given;
  return std::string(Trim(RunProcess({.command = {SourcePath("scripts/python-env")}}).output));
}

void LoadSuiteAndModel(const fs::path& file) {
  LoadSuite(file, [](const Suite& suite) { model::ReadOptions(suite.model.options); });
}

class SchemaTest : public testing::Test {
 protected:
  SchemaTest() { folder_.Write("a.sql", ""); }

  void Good(const fs::path& file) { is_good_[file] = true; }
  void GoodText(const std::string& text) { is_good_[Save(text)] = true; }
  void BadText(const std::string& text) { is_good_[Save(text)] = false; }

  fs::path Save(const std::string& text) const {
    return folder_.Write(std::to_string(is_good_.size()) + ".yaml", text);
  }

  void ExpectBothAgree(const std::string& schema,
                       const std::function<void(const fs::path&)>& load) {
    Json documents = Json::array();
    for (const auto& entry : is_good_) documents.push_back(Config::Load(entry.first).ToJson());
    const ProcessResult python = RunProcess(
        {.command = {Python(), SourcePath("tests/suite/validate.py"), SourcePath(schema)}},
        Dump(documents));
    ASSERT_TRUE(python.ok()) << python.errors;
    const std::vector<std::string> verdicts = Split(Trim(python.output), '\n');
    ASSERT_EQ(verdicts.size(), is_good_.size());
    auto verdict = verdicts.begin();
    for (const auto& entry : is_good_) {
      SCOPED_TRACE(ReadFile(entry.first));
      const std::string problem = test::ProblemIn([&] { load(entry.first); });
      EXPECT_EQ(problem.empty(), entry.second) << "The loader: " << problem;
      EXPECT_EQ(*verdict == "valid", entry.second) << "The schema: " << *verdict;
      ++verdict;
    }
  }

  void GoodIfBundled(const std::string& name) {
    Good(SourcePath("tests/formats/v1/suite") / name);
    for (const auto& folder : fs::directory_iterator(SourcePath("scenarios"))) {
      if (fs::exists(folder.path() / name)) Good(folder.path() / name);
    }
  }

 private:
  test::ScratchFolder folder_;
  std::map<fs::path, bool> is_good_;
};

TEST_F(SchemaTest, AgreesOnSuites) {
  GoodIfBundled("suite.yaml");
  Good(SourcePath("tests/corpora/scope/suite.yaml"));
  Good(SourcePath("examples/mcp-server/suite.yaml"));
  Good(SourcePath("examples/langchain-agent/suite.yaml"));
  for (const std::string& text : test::GoodSuites()) GoodText(text);
  for (const test::BadSuite& bad : test::MisshapenSuites()) BadText(bad.text);
  BadText(SuiteWith("model: {name: a, temprature: 0}"));
  BadText(SuiteWith("model: {name: a, top_p: 2}"));
  ExpectBothAgree("docs/suite.schema.json", LoadSuiteAndModel);
}

TEST_F(SchemaTest, AgreesOnGlossaries) {
  GoodIfBundled("glossary.yaml");
  GoodText("version: 1\ntables: {a: {grain: b}}");
  for (const char* text :
       {"version: 1", "terms: {a: {definition: b}}", "version: 1\nterms: {a: b}",
        "version: 1\nterms: {a: {sql: b}}", "version: 1\nterms: {a: {definition: b, synonym: c}}",
        "version: 1\ntables: {a: {columns: [b]}}", "format: 2\nversion: 1\ntables: {a: {}}"}) {
    BadText(text);
  }
  ExpectBothAgree("docs/glossary.schema.json",
                  [](const fs::path& file) { const arms::Glossary glossary(Config::Load(file)); });
}

TEST_F(SchemaTest, AgreesOnEntityModels) {
  GoodIfBundled("entities.yaml");
  for (const char* entity :
       {"", "a: {}", "a: {fields: {}}", "a: {fields: {b: string}}", "a: {fields: {b: {column: c}}}",
        "a: {fields: {b: text}, order: up}", "a: {fields: {b: text}, keys: b}",
        "a: {fields: {b: text}, relationships: {c: {via: b}}}"}) {
    BadText(std::string("entities: {") + entity + "}");
  }
  ExpectBothAgree("docs/entities.schema.json", entities::Load);
}

// The loader lists a map's keys when it meets one that is like none of them.
TEST_F(SchemaTest, HasEveryKeyOfTheLoaderAndSoDoesTheReference) {
  const std::string stray = "zzzzzzzz: 1";
  const std::map<std::string, std::vector<std::string>> places = {
      {SuiteWith(stray), {""}},
      {test::SuiteWithDatabase(stray + ", engine: snowflake"), {"/$defs/database"}},
      {test::SuiteWithScenario(stray), {"/$defs/scenario", "/$defs/question"}},
      {SuiteWith("scope: {" + stray + "}"), {"/$defs/scope"}},
      {SuiteWith("model: {" + stray + "}"), {"/$defs/model"}},
      {SuiteWith("budget: {" + stray + "}"), {"/$defs/budget"}},
      {SuiteWith("prices: {" + stray + "}"), {"/properties/prices"}},
      {SuiteWith("allowed_rise: {" + stray + "}"), {"/properties/allowed_rise"}}};
  const Json schema = Json::parse(ReadFile(SourcePath("docs/suite.schema.json")));
  const std::string reference = ReadFile(SourcePath("docs/suite.md"));
  for (const auto& place : places) {
    std::vector<std::string> keys;
    for (const std::string& path : place.second) {
      for (const auto& item : schema.at(Json::json_pointer(path + "/properties")).items()) {
        keys.push_back(item.key());
        EXPECT_NE(reference.find("`" + item.key() + "`"), std::string::npos) << item.key();
      }
    }
    const std::string lead = "the keys here are ";
    const std::string problem = test::ProblemIn([&] { LoadSuiteAndModel(Save(place.first)); });
    const std::string listed = Split(problem.substr(problem.find(lead) + lead.size()), '\n').at(0);
    EXPECT_THAT(Split(ReplaceAll(listed, " ", ""), ','), testing::UnorderedElementsAreArray(keys));
  }
}

}  // namespace
}  // namespace gtest_ctx
