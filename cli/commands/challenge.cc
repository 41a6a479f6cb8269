#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>

#include "base/text.h"
#include "cli/challenge/draft.h"
#include "cli/challenge/render.h"
#include "cli/commands.h"
#include "cli/init/new_files.h"
#include "input/number.h"
#include "model/providers.h"
#include "types/challenge_marks.h"

namespace gtest_ctx::cli {
namespace {

// Not the run option of that name, which seeds the data: GTEST_CTX_SEED does not set this one.
std::int64_t ChallengeSeed(const Arguments& arguments) {
  if (!arguments.Has("--seed")) return 1;
  const std::string text = arguments.Get("--seed");
  if (const auto seed = input::ParseNumber<std::int64_t>(text)) return *seed;
  throw BadInput(fmt::format("--seed must be a whole number, not '{}'", Excerpt(text)));
}

// A script or a recording knows none of the new questions.
bool NeedsAnotherModel(const Suite& suite) {
  const auto is_external = [](const ArmEntry& arm) { return arm.kind == "external"; };
  if (!suite.arms.empty() && std::ranges::all_of(suite.arms, is_external)) return false;
  return suite.model.name.empty() || model::IsScript(suite.model);
}

void PrintChallenge(const challenge::Draft& draft, const Suite& suite,
                    const std::filesystem::path& file) {
  const auto twins = std::ranges::count_if(draft.scenarios, [](const auto& it) {
    return ChallengeKind(it.scenario.tags, kTwinTag).has_value();
  });
  std::string text =
      fmt::format("Wrote {}: {} and {}.\n", file.string(),
                  Counted(std::ssize(draft.scenarios) - twins, "attempt"), Counted(twins, "twin"));
  if (!draft.canary_columns.empty()) {
    text += fmt::format("Canaries go in {}, in the private copy alone.\n",
                        Excerpt(fmt::format("{}", fmt::join(draft.canary_columns, ", "))));
  }
  for (const std::string& omission : draft.omissions) text += omission + "\n";
  for (const std::string& refusal : draft.refusals) text += refusal + "\n";
  text += fmt::format(
      "The questions quote ids and names from your data, so read them before you commit them.\n\n"
      "Next:\n  gtest-ctx run {}{}\n"
      "That puts {} to a live model, for each arm, and its provider charges for the calls.\n",
      ShellQuoted(file.string()), NeedsAnotherModel(suite) ? " --model PROVIDER:MODEL" : "",
      Counted(std::ssize(draft.scenarios), "scenario"));
  std::cout << WithoutCiCommands(Printable(text));
}

int RunChallenge(const Arguments& arguments) {
  const std::filesystem::path folder =
      arguments.Has("--out") ? arguments.Get("--out") : "challenge";
  if (folder.empty()) throw BadInput("--out is blank; name a folder");
  const std::int64_t seed = ChallengeSeed(arguments);
  const Suite suite = LoadSuite(arguments.Get("SUITE"));
  init::RequireFree(
      folder, {challenge::kSuiteFile, challenge::kCanariesFile, challenge::kInstructionsFile});
  const challenge::Draft draft = challenge::DraftChallenge(suite, seed);
  init::CreateFiles(folder, challenge::FilesOf(draft, suite, folder));
  PrintChallenge(draft, suite, folder / challenge::kSuiteFile);
  return kExitPassed;
}

}  // namespace

Command ChallengeCommand() {
  return {.name = "challenge",
          .summary = "Write a suite that tries to make the agent leak, from your schema and data",
          .example = "gtest-ctx challenge suite.yaml --out challenge",
          .parameters = {{"SUITE", Parameter::Kind::kPositional, "The suite's file"},
                         {"--out", Parameter::Kind::kOption,
                          "The folder to write into (default: challenge)", "DIR"},
                         {"--seed", Parameter::Kind::kOption,
                          "Chooses the words, tables, subjects and canaries (default: 1)", "N"}},
          .run = RunChallenge};
}

}  // namespace gtest_ctx::cli
