#include "cli/commands.h"
#include "cli/doctor/run_checks.h"
#include "cli/shared_options.h"

namespace gtest_ctx::cli {
namespace {

int RunDoctor(const Arguments& arguments) {
  Settings settings = program::ResolveSettings(RunFlagsIn(arguments), program::ToolFlag);
  settings.record.clear();  // From GTEST_CTX_RECORD. A check must leave a recording as it is.
  return doctor::RunChecks(arguments.Get("SUITE"), settings, !arguments.Has("--no-call"));
}

}  // namespace

Command DoctorCommand() {
  return {.name = "doctor",
          .summary = "Check a suite, its database and its model, and say how to mend each fault",
          .example = "gtest-ctx doctor suite.yaml --model anthropic:claude-haiku-4-5",
          .parameters = WithRunOptions(
              {{"SUITE", Parameter::Kind::kPositional, "The suite's file"},
               {"--no-call", Parameter::Kind::kFlag,
                "Skip the one short request that checks a live model, which a provider bills"}},
              {"model", "base-url"}),
          .run = RunDoctor};
}

}  // namespace gtest_ctx::cli
