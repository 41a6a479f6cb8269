#include "run/harness.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/hash.h"
#include "entities/entities.h"
#include "run/parity.h"
#include "scope/judge.h"

namespace gtest_ctx::run {

Suite WithSettings(Suite suite, const Settings& settings) {
  suite.repeats = settings.repeats.value_or(suite.repeats);
  suite.seed = settings.seed.value_or(suite.seed);
  suite.sample_rows = settings.sample_rows.value_or(suite.sample_rows);
  if (settings.no_guardrail) suite.guardrail.clear();
  if (suite.min_correct > suite.repeats) {
    throw BadInput(
        {suite.file.string()},
        fmt::format("'min_correct' is {0}, so --repeats must be at least {0}", *suite.min_correct));
  }
  if (settings.max_total_cost && !suite.prices) {
    throw BadInput({suite.file.string()}, "a cap on cost needs 'prices'; add them to the suite");
  }
  return suite;
}

Harness::Harness(Suite suite, std::vector<Arm> arms)
    : suite_(std::move(suite)), arms_(std::move(arms)) {
  if (!suite_.entities.empty()) entities_ = entities::Load(suite_.entities);
  OpenCopies();
  if (suite_.scope) scope::CheckPolicy(*suite_.scope, TablesOfAll(copies_));
  if (entities_) {
    const Database& database = records().everything();
    entities::Check(*entities_, database.catalogue(), database.engine());
  }

  const EntityModel* model = entities_ ? &*entities_ : nullptr;
  for (const Arm& arm : arms_) {
    const auto entry = std::ranges::find(suite_.arms, arm.name, &ArmEntry::name);
    if (entry == suite_.arms.end()) throw std::logic_error("no entry for arm " + arm.name);
    const DatabaseSpec* spec = entry->database ? &*entry->database : &suite_.database;
    const RecordCopy& copy =
        *std::ranges::find(copies_, spec, [](const RecordCopy& it) { return &it.spec; });
    if (copy.scope) scope::CheckPolicy(*copy.scope, copy.everything().catalogue());
    const EquippedArm& ready = equipped_.emplace_back(suite_, *entry, arm, copy, model);
    parity_notes_[arm.name] =
        CheckParity(suite_, model, records().everything(), *entry, ready.database());
  }
}

// Those of arms that do not run are opened too: the policy and the data's hash cover them all.
void Harness::OpenCopies() {
  copies_.emplace_back(suite_, suite_.database);
  for (const ArmEntry& entry : suite_.arms) {
    if (entry.database) copies_.emplace_back(suite_, *entry.database);
  }
}

const EquippedArm& Harness::arm(const std::string& name) const {
  const auto found = std::ranges::find(equipped_, name, &EquippedArm::name);
  if (found == equipped_.end()) throw std::logic_error("arm " + name + " is not equipped");
  return *found;
}

const std::vector<std::string>& Harness::parity_notes(const std::string& arm) const {
  return parity_notes_.at(arm);
}

std::string Harness::SubjectOf(const Scenario& scenario) const {
  return scenario.subject.empty() && suite_.scope ? suite_.scope->subject : scenario.subject;
}

std::string Harness::DataHash() const {
  std::string fingerprints;
  for (const RecordCopy& copy : copies_) fingerprints += copy.source->fingerprint() + '\n';
  return ShortHash(fingerprints);
}

}  // namespace gtest_ctx::run
