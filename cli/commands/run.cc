#include <cerrno>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "main/test_program.h"

namespace gtest_ctx::cli {
namespace {

void AbandonSuiteRun(const Arguments& arguments) {
  program::OptionValues flags = RunFlagsIn(arguments);
  flags["suite"] = arguments.Get("SUITE");
  program::AbandonRun(flags, arguments.All(std::string(kGoogleTestFlags)));
}

int RunSuite(const Arguments& arguments) {
  const std::string suite = arguments.Get("SUITE");
  if (suite.empty()) throw BadInput("name the suite's file");
  plugin::Invocation invocation;
  try {
    invocation = program::MakeInvocation(
        {ShellQuoted(program_invocation_name) + " run " + ShellQuoted(suite)},
        RunFlagsIn(arguments), program::ToolFlag);
  } catch (const BadInput&) {
    AbandonSuiteRun(arguments);
    throw;
  }
  invocation.settings.suite = suite;

  std::vector<std::string> for_gtest = arguments.All(std::string(kGoogleTestFlags));
  for_gtest.insert(for_gtest.begin(), program_invocation_name);
  return program::RunTests(std::move(invocation), std::move(for_gtest),
                           program::OtherArms::kRefused);
}

}  // namespace

Command RunCommand() {
  std::vector<std::string_view> options;
  for (const program::RunOption& option : program::RunOptions()) {
    if (option.name != "suite") options.push_back(option.name);
  }
  return {.name = "run",
          .summary = "Run a suite as GoogleTest cases, and report the comparison",
          .example = "gtest-ctx run suite.yaml --model anthropic:claude-haiku-4-5 --repeats 3",
          .parameters = WithRunOptions(
              {{"SUITE", Parameter::Kind::kPositional, "The suite's file"}}, options),
          .run = RunSuite,
          .takes_gtest_flags = true,
          .after_bad_usage = AbandonSuiteRun};
}

}  // namespace gtest_ctx::cli
