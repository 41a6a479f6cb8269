#include "main/test_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "base/environment.h"
#include "base/text.h"
#include "gmock/gmock.h"
#include "gtest_ctx/main.h"
#include "main/run_options.h"
#include "main/standard_checks.h"
#include "plugin/listener.h"
#include "plugin/standard_cases.h"

namespace gtest_ctx {
namespace program {
namespace {

OptionValues& BuiltInFiles() {
  static OptionValues files;
  return files;
}

// Empty when the shell is here too. CTest changes folder, and leaves PWD as the shell set it.
std::filesystem::path FolderToEnter() {
  std::error_code ignored;
  const std::filesystem::path here = std::filesystem::current_path(ignored);
  return std::filesystem::equivalent(here, Environment("PWD"), ignored) ? "" : here;
}

plugin::Invocation TestProgramInvocation(const OptionValues& flags, bool takes_flags) {
  return MakeInvocation({ShellQuoted(program_invocation_name), takes_flags, FolderToEnter()}, flags,
                        TestProgramFlag, BuiltInFiles());
}

// Moves the --ctx_ flags out of `arguments`.
OptionValues TakeFlags(std::vector<std::string>& arguments) {
  OptionValues flags;
  std::erase_if(arguments, [&](const std::string& argument) {
    const std::size_t equals = argument.find('=');
    const std::string flag = "--" + ReplaceAll(argument.substr(0, equals), "-", "_").erase(0, 2);
    for (const RunOption& option : RunOptions()) {
      if (!argument.starts_with("--") || flag != TestProgramFlag(option.name)) continue;
      if (equals == std::string::npos && !option.value_name.empty()) {
        throw BadInput(fmt::format("{0} needs a value: {0}={1}", flag, option.value_name));
      }
      flags[std::string(option.name)] =
          equals == std::string::npos ? "true" : argument.substr(equals + 1);
      return true;
    }
    return false;
  });
  return flags;
}

void PrintFlags() {
  fmt::print("\ngtest_ctx's flags. Each is also a variable: GTEST_CTX_MODEL for --ctx_model.\n");
  for (const RunOption& option : RunOptions()) {
    fmt::print("  {}{}{}\n      {}.\n", TestProgramFlag(option.name),
               option.value_name.empty() ? "" : "=", option.value_name, option.help);
  }
}

// Returns the arguments that GoogleTest did not take. It keeps pointers to none of them.
std::vector<std::string> InitGoogleTest(std::vector<std::string> arguments) {
  std::vector<char*> pointers;
  for (std::string& argument : arguments) pointers.push_back(argument.data());
  int count = static_cast<int>(pointers.size());
  pointers.push_back(nullptr);
  testing::InitGoogleMock(&count, pointers.data());
  return {pointers.begin() + 1, pointers.begin() + count};
}

[[noreturn]] void RefuseArgument(const std::string& argument) {
  std::vector<std::string> flags;
  for (const RunOption& option : RunOptions()) flags.push_back(TestProgramFlag(option.name));
  throw BadInput(fmt::format("unknown argument '{}'{}; --help lists the flags", Excerpt(argument),
                             DidYouMean(argument.substr(0, argument.find('=')), flags)));
}

}  // namespace

plugin::Roster& RosterFor(const std::filesystem::path& suite, OtherArms others) {
  plugin::Listener* listener = plugin::Listener::Installed();
  if (listener == nullptr)
    listener = &plugin::Listener::Install(TestProgramInvocation({}, /*takes_flags=*/false));
  const std::filesystem::path& file = suite.empty() ? listener->invocation().settings.suite : suite;
  if (file.empty()) {
    throw BadInput("no suite is named; pass one to Cases(), gtest_ctx_add_suite or --ctx_suite");
  }

  std::optional<plugin::Roster>& roster = listener->roster();
  if (!roster) {
    roster.emplace(LoadCheckedSuite(file, others));
    for (const ArmEntry& entry : roster->suite().arms) {
      if (std::optional<Arm> arm = BuiltInArm(entry)) roster->AddArm(*std::move(arm));
    }
  }
  std::error_code ignored;
  const std::filesystem::path& loaded = roster->suite().file;
  if (file != loaded && !std::filesystem::equivalent(file, loaded, ignored)) {
    throw BadInput(fmt::format("a test program runs one suite, and this one names both {} and {}",
                               loaded.string(), file.string()));
  }
  return *roster;
}

void AbandonRun(const OptionValues& flags, const std::vector<std::string>& arguments) {
  constexpr std::string_view kOutputFlag = "--gtest_output=";
  if (std::ranges::count(arguments, "--gtest_list_tests") > 0) return;
  std::string output = GTEST_FLAG_GET(output);
  for (const std::string& argument : arguments) {
    if (argument.starts_with(kOutputFlag)) output = argument.substr(kOutputFlag.size());
  }
  Settings settings{.suite = GivenValue(flags, "suite"), .out = GivenValue(flags, "out")};
  if (settings.suite.empty()) settings.suite = BuiltInFiles()["suite"];
  plugin::AbandonRun(settings, output);
}

int RunTests(plugin::Invocation invocation, std::vector<std::string> arguments, OtherArms others) {
  plugin::Listener& listener = plugin::Listener::Install(std::move(invocation));
  const Settings& settings = listener.invocation().settings;
  const std::vector<std::string> unknown = InitGoogleTest(std::move(arguments));
  if (!unknown.empty()) RefuseArgument(unknown.front());

  if (!settings.suite.empty()) {
    plugin::Roster& roster = RosterFor(settings.suite, others);
    for (const ArmEntry& entry : roster.suite().arms) {
      if (!roster.HasArm(entry.name)) throw BadInput(entry.where, NoSuchKind(entry));
    }
    plugin::RegisterStandardCases(roster, settings.arms, StandardChecks);
  }
  return listener.RunAllTests();
}

}  // namespace program

int Main(int argc, char** argv) {
  std::vector<std::string> arguments(argv, argv + argc);
  program::OptionValues flags;
  try {
    if (std::ranges::count(arguments, "--help") + std::ranges::count(arguments, "-h") > 0) {
      program::InitGoogleTest({arguments.front(), "--help"});
      program::PrintFlags();
      return kExitPassed;
    }
    flags = program::TakeFlags(arguments);
    return program::RunTests(program::TestProgramInvocation(flags, /*takes_flags=*/true), arguments,
                             program::OtherArms::kMayComeFromCode);
  } catch (const std::exception&) {
    if (plugin::Listener::Installed() == nullptr) program::AbandonRun(flags, arguments);
    return plugin::ReportException();
  }
}

bool internal::SetBuiltInFiles(const char* suite, const char* baseline) {
  program::BuiltInFiles() = {{"suite", suite}, {"baseline", baseline}};
  return true;
}

}  // namespace gtest_ctx
