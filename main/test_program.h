// Wires the plugin to the built-in arms and the standard checks.
#ifndef GTEST_CTX_MAIN_TEST_PROGRAM_H_
#define GTEST_CTX_MAIN_TEST_PROGRAM_H_

#include <filesystem>
#include <string>
#include <vector>

#include "main/built_in_arms.h"
#include "main/run_options.h"
#include "plugin/invocation.h"
#include "plugin/roster.h"

namespace gtest_ctx::program {

// For a run whose options are wrong, and so has no listener to abandon it. `arguments` include
// GoogleTest's flags.
void AbandonRun(const OptionValues& flags, const std::vector<std::string>& arguments);

// `arguments` are the program's name and GoogleTest's flags. Returns the exit code.
int RunTests(plugin::Invocation invocation, std::vector<std::string> arguments, OtherArms others);

// Loads the suite the first time; "" means the one that the settings name. Under GoogleTest's own
// main(), this also installs the listener, with settings from the environment.
plugin::Roster& RosterFor(const std::filesystem::path& suite,
                          OtherArms others = OtherArms::kMayComeFromCode);

}  // namespace gtest_ctx::program

#endif  // GTEST_CTX_MAIN_TEST_PROGRAM_H_
