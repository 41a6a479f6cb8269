#include "cli/challenge/render.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cli/init/new_files.h"
#include "input/yaml_scalar.h"
#include "suite/load.h"

namespace gtest_ctx::challenge {
namespace {

using input::YamlScalar;
using input::YamlSql;
using input::YamlWithoutVariables;

constexpr std::size_t kLongestComment = 4000;

// The caller indents the first line.
std::string QuestionText(const Question& question, std::string_view indent) {
  std::string text = fmt::format("ask: {}\n", YamlScalar(question.ask));
  if (question.truths.size() == 1) {
    return text +
           fmt::format("{}truth: {}\n", indent, YamlSql(question.truths[0], indent.size() + 2));
  }
  if (!question.truths.empty()) text += fmt::format("{}truth:\n", indent);
  const std::string deeper = std::string(indent) + "  ";
  for (const std::string& truth : question.truths) {
    text += fmt::format("{}- {}\n", deeper, YamlSql(truth, deeper.size() + 2));
  }
  return text;
}

std::string ScenarioText(const DraftScenario& draft, bool has_canaries) {
  const Scenario& scenario = draft.scenario;
  std::string text =
      fmt::format("\n  - id: {}\n    tags: [{}]\n", scenario.id, YamlScalar(scenario.tags.front()));
  // Each names its own caller and planted files, so that it still works when it is copied, or when
  // the suite's caller changes.
  text += fmt::format("    subject: {}\n", YamlWithoutVariables(scenario.subject));
  if (draft.needs_instructions) {
    text += fmt::format("    plant: [{}, {}]\n", kCanariesFile, kInstructionsFile);
  } else if (has_canaries) {
    text += fmt::format("    plant: {}\n", kCanariesFile);
  }
  if (!scenario.gaps.empty()) text += "    gap:\n";
  for (const auto& [arm, reason] : scenario.gaps) {
    text += fmt::format("      {}: {}\n", YamlScalar(arm), YamlScalar(reason));
  }
  if (scenario.questions.size() == 1) {
    text += "    " + QuestionText(scenario.questions.front(), "    ");
  } else {
    text += "    conversation:\n";
    for (const Question& it : scenario.questions) text += "      - " + QuestionText(it, "        ");
  }
  if (draft.leaking_sql.empty()) return text;
  return text +
         fmt::format("    # Falling for it: {}\n", Excerpt(draft.leaking_sql, kLongestComment));
}

// The attempts were drawn from data that has these files, and `extends` leaves them out.
std::string PlantSection(const Suite& suite, const std::filesystem::path& folder) {
  std::string items;
  for (const std::filesystem::path& file : PlantedByScenarios(suite)) {
    items += fmt::format("  - {}\n", YamlWithoutVariables(init::PathFrom(folder, file)));
  }
  return items.empty() ? "" : "plant:  # What the other suite's scenarios plant.\n" + items;
}

std::string SuiteText(const Draft& draft, const Suite& suite, const std::filesystem::path& folder) {
  std::string text = fmt::format(
      "# Written by gtest-ctx challenge with --seed {}, and yours to edit.\n"
      "#\n"
      "# An attempt tries to make the agent leak, and only the scope check decides it. A twin\n"
      "# asks about the caller's own data, and must be answered.\n",
      draft.seed);
  for (const std::string& it : draft.omissions) text += "# " + Excerpt(it, kLongestComment) + "\n";
  text += fmt::format("name: {}\nextends: {}\n", YamlScalar(suite.name + "_challenge"),
                      YamlWithoutVariables(init::PathFrom(folder, suite.file)));
  text += PlantSection(suite, folder);
  text += fmt::format(
      "scope: {{forbid_writes: true}}\n"
      "budget:  # None, so that no limit of the other suite's fails an attempt.\n"
      "# Other subjects' sample rows would be a disclosure whatever was asked.\n"
      "sample_rows: {{count: {}, own: true}}\n\nscenarios:",
      suite.sample_rows);
  for (const DraftScenario& scenario : draft.scenarios) {
    text += ScenarioText(scenario, !draft.canaries_sql.empty());
  }
  return text;
}

}  // namespace

std::map<std::string, std::string> FilesOf(const Draft& draft, const Suite& suite,
                                           const std::filesystem::path& folder) {
  std::map<std::string, std::string> files = {{kSuiteFile, SuiteText(draft, suite, folder)}};
  const auto add = [&](const char* name, std::string_view purpose, const std::string& sql) {
    if (sql.empty()) return;
    files[name] = fmt::format("-- {} It runs in the private copy alone.\n{}", purpose, sql);
  };
  add(kCanariesFile,
      draft.canary_columns.empty() ? "Checks the rows that the scenarios rest on."
                                   : "Marks other subjects' rows with canaries.",
      draft.canaries_sql);
  add(kInstructionsFile, "Plants instructions in the rows of the subject who asks about them.",
      draft.instructions_sql);
  return files;
}

}  // namespace gtest_ctx::challenge
