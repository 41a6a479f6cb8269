#include "session/turn_inputs.h"

#include <fmt/format.h>

#include <system_error>
#include <vector>

#include "base/file.h"
#include "base/hash.h"
#include "base/secrets.h"
#include "db/source.h"
#include "model/case_file.h"
#include "session/code_hash.h"

namespace gtest_ctx::session {
namespace {

std::vector<std::string> CommandOf(const harness::EquippedArm& arm) {
  std::vector<std::string> words;
  const Config& options = arm.entry().options;
  if (!options.is_map() || !options["command"].is_list()) return words;
  for (const Config& word : options["command"].Items()) {
    if (word.is_scalar()) words.push_back(word.Expanded());
  }
  return words;
}

std::filesystem::path FolderOf(const harness::EquippedArm& arm) {
  const Config& options = arm.entry().options;
  const std::filesystem::path of_suite = harness::FolderOfArm(arm.suite(), arm.entry());
  return options.is_map() && options["folder"].is_scalar() ? of_suite / options["folder"].Expanded()
                                                           : of_suite;
}

// The plan has these as typed, before ${NAME} is filled in. A new credential is no change.
std::string FilledInOptions(const harness::EquippedArm& arm) {
  const Config& options = arm.entry().options;
  if (!options.is_map()) return "";
  Secrets secrets = Secrets::Known();
  std::vector<std::string> values = CommandOf(arm);
  const auto add = [&](const std::string& name, const Config& value) {
    if (value.is_scalar()) secrets.AddSetting(name, values.emplace_back(value.Expanded()));
  };
  add("url", options["url"]);
  if (options["env"].is_map()) {
    for (const auto& [name, value] : options["env"].Entries()) add(name, value);
  }
  return secrets.Scrub(fmt::format("{}", fmt::join(values, "\n")));
}

std::string HashSetupCode(const DatabaseSpec& database) {
  return HashCode(database.setup_command, std::filesystem::path(database.where.file).parent_path());
}

}  // namespace

TurnInputs::TurnInputs(const harness::Harness& harness, const AnswerKeys& answers,
                       std::filesystem::path replayed)
    : answers_(answers), replayed_(std::move(replayed)) {
  const std::string setup = HashSetupCode(harness.suite().database);
  for (const harness::EquippedArm& arm : harness.arms()) {
    std::string& code = code_of_arm_[arm.name()] = setup;
    code += HashCode(CommandOf(arm), FolderOf(arm)) + FilledInOptions(arm);
    if (const auto& own = arm.entry().database) code += HashSetupCode(*own);
  }
}

std::string TurnInputs::HashOf(const TurnKey& key, const Question& question) const {
  const std::lock_guard lock(mutex_);
  std::string& hash = known_[{&question, key.arm}];
  if (!hash.empty()) return hash;
  std::string parts = code_of_arm_.at(key.arm);
  if (const accuracy::AnswerKey* answers = answers_.Find(question)) {
    for (const ResultSet* rows : answers->Results()) parts += db::FingerprintRows(*rows);
  }
  if (!replayed_.empty()) {
    const std::filesystem::path file = replayed_ / model::CaseFileName(key.scenario, key.arm);
    if (std::error_code ignored; std::filesystem::exists(file, ignored)) parts += ReadFile(file);
  }
  return hash = ShortHash(parts);
}

}  // namespace gtest_ctx::session
