#include "cli/doctor/run_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "cli/doctor/check_log.h"
#include "cli/doctor/data_checks.h"
#include "cli/doctor/model_check.h"
#include "main/built_in_arms.h"
#include "session/model_choice.h"
#include "suite/load.h"

namespace gtest_ctx::doctor {
namespace {

// The loader leaves ${NAME} where a variable is not set.
bool IsUnfilled(const std::string& value) { return value.find("${") != std::string::npos; }

bool LacksValue(const DatabaseSpec& spec) {
  return IsUnfilled(spec.url) || std::ranges::any_of(spec.settings, [](const auto& setting) {
           return IsUnfilled(setting.second);
         });
}

bool DataLacksValue(const Suite& suite) {
  return LacksValue(suite.database) || (suite.scope && IsUnfilled(suite.scope->subject)) ||
         std::ranges::any_of(
             suite.arms,
             [](const ArmEntry& arm) { return arm.database && LacksValue(*arm.database); }) ||
         std::ranges::any_of(suite.scenarios, IsUnfilled, &Scenario::subject);
}

// A Config shares its file's list of mistakes, so whoever reads it next would report them again.
void ForgetMistakes(Config& options) {
  options = options ? Config::Parse(Dump(options.ToJson()), options.where().file) : Config();
}

struct LoadedSuite {
  std::optional<Suite> suite = {};
  bool lacks_variables = false;
};

// A suite whose only mistakes are unset variables can still have its other parts checked.
LoadedSuite LoadAsFarAsPossible(const std::filesystem::path& file, CheckLog& log) {
  LoadedSuite loaded;
  try {
    LoadSuite(file, [&](const Suite& read) { loaded.suite = read; });
    loaded.suite = program::LoadCheckedSuite(file, program::OtherArms::kMayComeFromCode);
  } catch (const BadInput& error) {
    bool only_unset_variables = true;
    for (const BadInput& mistake : error.mistakes()) {
      only_unset_variables &= mistake.cause() == ErrorCause::kMissingSetting;
      for (const std::string& line : Split(mistake.what(), '\n'))
        log.Fail("suite", FaultOf(mistake), line);
    }
    if (!loaded.suite || !only_unset_variables) return {};
    ForgetMistakes(loaded.suite->model.options);
    for (ArmEntry& arm : loaded.suite->arms) ForgetMistakes(arm.options);
    loaded.lacks_variables = true;
    return loaded;
  }
  const Suite& suite = *loaded.suite;
  const std::string contents =
      fmt::format("{} has {} and {}", Excerpt(suite.name), Counted(std::ssize(suite.arms), "arm"),
                  Counted(std::ssize(suite.scenarios), "scenario"));
  if (suite.arms.empty() || suite.scenarios.empty()) {
    log.Warn("suite", contents + "; a run needs both, from the file or from C++");
  } else {
    log.Ok("suite", contents);
  }
  return loaded;
}

}  // namespace

ExitCode RunChecks(const std::filesystem::path& file, const Settings& settings, bool call_model) {
  CheckLog log;
  const LoadedSuite loaded = LoadAsFarAsPossible(file, log);
  if (!loaded.suite) {
    log.Skip("the rest", "mend the suite first");
    return log.Close();
  }

  const Suite& suite = *loaded.suite;
  const ModelSpec model = session::ModelSpecOf(suite, settings);
  if (loaded.lacks_variables && DataLacksValue(suite)) {
    log.Skip("database", "it needs a variable that is not set, as does every check of the data");
  } else {
    CheckData(suite, model, log);
  }
  if (loaded.lacks_variables && (IsUnfilled(model.name) || IsUnfilled(model.base_url))) {
    log.Skip("model", "it needs a variable that is not set");
  } else {
    CheckModel(suite, settings, call_model, log);
  }
  const ModelSpec& grader = suite.grader.model;
  if (!IsUnfilled(grader.name) && !IsUnfilled(grader.base_url)) CheckGrader(suite, call_model, log);
  return log.Close();
}

}  // namespace gtest_ctx::doctor
