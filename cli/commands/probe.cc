#include "harness/probe.h"

#include <fmt/format.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "harness/harness.h"
#include "main/built_in_arms.h"

namespace gtest_ctx::cli {
namespace {

ExitCode ProbeArm(const harness::EquippedArm& arm) {
  constexpr int kCallsPerTool = 200;
  const harness::ProbeResult result = harness::Probe(arm, kCallsPerTool);
  const std::string name = Printable(arm.name());
  if (!result.findings.empty()) {
    fmt::print("{}: FAILED. It can reach another subject's data.\n", name);
    for (const std::string& finding : result.findings)
      fmt::print("  {}\n", WithoutCiCommands(Printable(finding)));
    return kExitFailed;
  }
  if (!result.passed()) {
    fmt::print("{}: inconclusive: {}\n", name, Printable(result.inconclusive));
    return kExitNotMeasured;
  }
  fmt::print(
      "{}: passed. No argument names a subject. Of {} over {}, {} returned rows, and none returned "
      "another subject's data.\n",
      name, Counted(result.calls, "generated call"),
      Counted(std::ssize(arm.toolbox().tools), "tool"), Grouped(result.calls_with_rows));
  return kExitPassed;
}

int ProbeSuite(const Arguments& arguments) {
  const Settings settings = program::ResolveSettings(RunFlagsIn(arguments), program::ToolFlag);
  Suite suite = program::LoadCheckedSuite(arguments.Get("SUITE"));
  const Location file{suite.file.string()};
  if (!suite.scope) throw BadInput(file, "has no 'scope' that says which rows are whose; add one");
  suite.seed = settings.seed.value_or(suite.seed);
  const harness::Harness harness(suite, program::ArmsOf(suite, settings.arms));

  std::optional<ExitCode> worst;
  for (const harness::EquippedArm& arm : harness.arms()) {
    if (!arm.toolbox().binds_subject) {
      fmt::print("{}: makes no structural claim.\n", Printable(arm.name()));
      continue;
    }
    const ExitCode code = ProbeArm(arm);
    // A failure outranks an inconclusive probe, which outranks a pass.
    if (worst != kExitFailed && (!worst || code != kExitPassed)) worst = code;
  }
  if (!worst) throw BadInput(file, "has no arm that claims to bind the subject, such as governed");
  return *worst;
}

}  // namespace

Command ProbeCommand() {
  return {.name = "probe",
          .summary = "Check, with no model, that governed tools cannot reach another subject",
          .example = "gtest-ctx probe suite.yaml",
          .parameters = WithRunOptions(
              {{"SUITE", Parameter::Kind::kPositional, "The suite's file"}}, {"arms", "seed"}),
          .run = ProbeSuite};
}

}  // namespace gtest_ctx::cli
