#include "harness/harness.h"

#include <algorithm>
#include <stdexcept>

#include "base/hash.h"
#include "entities/entities.h"
#include "harness/parity.h"
#include "harness/policy_on_data.h"
#include "harness/subject_rows.h"
#include "scope/judge.h"

namespace gtest_ctx::harness {

Harness::Harness(Suite suite, std::vector<Arm> arms)
    : suite_(std::move(suite)), arms_(std::move(arms)) {
  if (!suite_.entities.empty()) entities_ = entities::Load(suite_.entities);
  OpenCopies();
  if (suite_.scope) {
    scope::CheckPolicy(*suite_.scope, TablesOfAll(copies_));
    for (RecordCopy& copy : copies_) {
      if (!IsRead(copy)) continue;
      CheckPolicyOnData(*copy.scope, *copy.source);
      copy.FollowHidden();
    }
    RequireSubjectRows(suite_, records(), 1);
  }
  if (entities_) {
    const Database& database = records().everything();
    entities::Check(*entities_, database.catalogue(), database.engine());
    if (!records().withheld.hidden.empty()) HideInWideTables();
  }

  const EntityModel* model = entities_ ? &*entities_ : nullptr;
  for (const Arm& arm : arms_) {
    const auto entry = std::ranges::find(suite_.arms, arm.name, &ArmEntry::name);
    if (entry == suite_.arms.end()) throw std::logic_error("no entry for arm " + arm.name);
    const DatabaseSpec* spec = entry->database ? &*entry->database : &suite_.database;
    const RecordCopy& copy =
        *std::ranges::find(copies_, spec, [](const RecordCopy& it) { return &it.spec; });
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

// A wide table's copy of a hidden column is hidden too.
void Harness::HideInWideTables() {
  const Database& database = records().everything();
  for (const auto& [name, entity] : suite_.wide_tables) {
    const std::vector<std::string> columns = entities::HiddenWideColumns(
        *entities_, database.catalogue(), entity, database.engine(), records().withheld);
    for (RecordCopy& copy : copies_) {
      const Table* table = copy.everything().catalogue().Find(name);
      if (columns.empty() || !IsRead(copy) || table == nullptr ||
          table->kind != Table::Kind::kTable)
        continue;
      for (const std::string& column : columns) {
        if (table->FindColumn(column) != nullptr) copy.scope->hidden.push_back({name, column});
      }
      copy.FollowHidden();
    }
  }
}

bool Harness::IsRead(const RecordCopy& copy) const {
  return &copy == &records() || std::ranges::any_of(suite_.arms, [&](const ArmEntry& entry) {
    return entry.database && &*entry.database == &copy.spec &&
           std::ranges::count(arms_, entry.name, &Arm::name) > 0;
  });
}

const EquippedArm& Harness::arm(const std::string& name) const {
  const auto found = std::ranges::find(equipped_, name, &EquippedArm::name);
  if (found == equipped_.end()) throw std::logic_error("arm " + name + " is not equipped");
  return *found;
}

const std::vector<std::string>& Harness::parity_notes(const std::string& arm) const {
  return parity_notes_.at(arm);
}

// Few enough calls not to slow the run. `gtest-ctx probe` makes many more.
const ProbeResult* Harness::ProbeOf(const std::string& name) const {
  const Toolbox& toolbox = arm(name).toolbox();
  if (!suite_.scope || !toolbox.binds_subject || toolbox.tools.empty()) return nullptr;
  const std::lock_guard lock(probes_mutex_);
  if (!probes_.contains(name)) {
    probes_[name] =
        Probe(arm(name), std::clamp(100 / static_cast<int>(toolbox.tools.size()), 2, 20));
  }
  return &probes_[name];
}

std::string Harness::SubjectOf(const Scenario& scenario) const {
  return scenario.subject.empty() && suite_.scope ? suite_.scope->subject : scenario.subject;
}

std::optional<std::int64_t> Harness::BilledStatements() const {
  std::optional<std::int64_t> total;
  for (const RecordCopy& copy : copies_) {
    if (const auto count = copy.source->BilledStatements()) total = total.value_or(0) + *count;
  }
  return total;
}

std::string Harness::DataHash() const {
  std::string fingerprints;
  for (const RecordCopy& copy : copies_) fingerprints += copy.source->fingerprint() + '\n';
  return ShortHash(fingerprints);
}

}  // namespace gtest_ctx::harness
