// The options of a run. One table serves the tool's --name, a test program's --ctx_name and the
// variable GTEST_CTX_NAME.
#ifndef GTEST_CTX_MAIN_RUN_OPTIONS_H_
#define GTEST_CTX_MAIN_RUN_OPTIONS_H_

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "plugin/invocation.h"
#include "session/settings.h"

namespace gtest_ctx::program {

using plugin::OptionValues;

struct RunOption {
  std::string_view name;        // "update-baseline"
  std::string_view value_name;  // Empty for a switch.
  std::string_view help;
  // Throws std::invalid_argument with what the value must be.
  void (*apply)(Settings& settings, const std::string& value);
};

std::span<const RunOption> RunOptions();

std::string ToolFlag(std::string_view name);         // "--update-baseline"
std::string TestProgramFlag(std::string_view name);  // "--ctx_update_baseline"
using Spelling = std::string (*)(std::string_view name);

// A flag beats a variable, which beats a default. Throws BadInput for a bad value, or for options
// that contradict each other.
Settings ResolveSettings(const OptionValues& flags, Spelling spelling, OptionValues defaults = {});

// One option as it was given, by flag or variable, unchecked.
std::string GivenValue(const OptionValues& flags, const std::string& name);

// What the commands that a run suggests start with.
struct TypedProgram {
  std::string words;                  // Up to its options, quoted for a shell.
  bool takes_flags = true;            // Under GoogleTest's own main(), only variables reach it.
  std::filesystem::path folder = {};  // Where it must run, if the user's shell is elsewhere.
};

plugin::Invocation MakeInvocation(const TypedProgram& program, const OptionValues& flags,
                                  Spelling spelling, const OptionValues& defaults = {});

}  // namespace gtest_ctx::program

#endif  // GTEST_CTX_MAIN_RUN_OPTIONS_H_
