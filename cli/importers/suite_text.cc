#include "suite_text.h"

#include <fmt/format.h>

#include <string_view>

#include "base/instant.h"
#include "input/yaml_scalar.h"
#include "types/dialect.h"

namespace gtest_ctx::importers {
namespace {

std::string YamlPath(const std::filesystem::path& file, const Suite& suite) {
  const auto folder = std::filesystem::absolute(suite.file).parent_path();
  return input::YamlWithoutVariables(std::filesystem::proximate(file, folder).string());
}

std::string DatabaseText(const Suite& suite) {
  const DatabaseSpec& database = suite.database;
  std::string source = "url: ${DATABASE_URL}";
  if (!database.file.empty()) source = "file: " + YamlPath(database.file, suite);
  if (!database.setup.empty()) source = "setup: [" + YamlPath(database.setup.front(), suite) + "]";
  return fmt::format("database:\n  engine: {}\n  {}\n  timeout: {}s\n",
                     DialectOf(database.engine).key, source,
                     std::chrono::ceil<std::chrono::seconds>(database.timeout).count());
}

std::string ScenarioText(const Scenario& scenario) {
  const Question& question = scenario.questions.front();
  std::string text = fmt::format("  - id: {}\n", input::YamlScalar(scenario.id));
  std::vector<std::string> tags;
  for (const std::string& tag : scenario.tags) tags.push_back(input::YamlScalar(tag));
  if (!tags.empty()) text += fmt::format("    tags: [{}]\n", fmt::join(tags, ", "));
  text += fmt::format("    ask: {}\n    truth:", input::YamlScalar(question.ask));
  const std::string_view before = question.truths.size() == 1 ? " " : "\n      - ";
  for (const std::string& truth : question.truths)
    text += fmt::format("{}{}", before, input::YamlScalar(truth));
  return text + "\n";
}

}  // namespace

std::string SuiteText(const Suite& suite) {
  std::string text =
      fmt::format("name: {}\n{}", input::YamlScalar(suite.name), DatabaseText(suite));
  text += "brief: Answer each question from the database. Your last query's rows are the answer.\n";
  if (suite.clock) text += fmt::format("clock: {}\n", FormatInstant(*suite.clock));
  text += "scorer: execution\narms: [sql]\n\nscenarios:\n";
  for (const Scenario& scenario : suite.scenarios) text += ScenarioText(scenario);
  return text;
}

}  // namespace gtest_ctx::importers
