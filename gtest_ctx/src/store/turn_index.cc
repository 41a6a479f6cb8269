#include "store/turn_index.h"

#include <fmt/format.h>

#include <stdexcept>

#include "base/json.h"
#include "store/turn_json.h"

namespace gtest_ctx::store {

PlanIndex::PlanIndex(const Plan& plan) {
  for (std::size_t i = 0; i < plan.scenarios.size(); ++i)
    scenarios_.emplace(plan.scenarios[i].id, i);
  for (std::size_t i = 0; i < plan.arms.size(); ++i) arms_.emplace(plan.arms[i].name, i);
}

std::optional<PlanIndex::Position> PlanIndex::Find(const std::string& scenario,
                                                   const std::string& arm) const {
  const auto row = scenarios_.find(scenario);
  const auto column = arms_.find(arm);
  if (row == scenarios_.end() || column == arms_.end()) return std::nullopt;
  return Position{row->second, column->second};
}

Turn TurnIndex::Entry::Read() const {
  return decoded ? *decoded : TurnFromJson(journal->Read(place));
}

TurnIndex::TurnIndex(const Plan& plan) : repeats_(plan.repeats), names_(plan) {
  for (const PlannedScenario& scenario : plan.scenarios) {
    scenario_hashes_.push_back(scenario.hash);
    for (const auto& [arm, reason] : scenario.gaps) {
      if (const auto position = names_.Find(scenario.id, arm)) gaps_.insert(*position);
    }
  }
  for (const PlannedArm& arm : plan.arms) {
    arm_hashes_.push_back(arm.prompt_hash + '.' + arm.tools_hash);
  }
}

std::string TurnIndex::Line(const Turn& turn, const std::string& inputs) const {
  const auto position = names_.Find(turn.key.scenario, turn.key.arm);
  if (!position) {
    throw std::invalid_argument(
        fmt::format("{}/{} is not in the run's plan", turn.key.scenario, turn.key.arm));
  }
  Json json = ToJson(turn);
  json["stamp"] = Stamp(*position);
  if (!inputs.empty()) json["inputs"] = inputs;
  return Dump(json);
}

std::vector<std::string> TurnIndex::Load(const Journal& journal,
                                         const std::function<bool(PlanIndex::Position)>& wanted) {
  // A report reads each turn twice more, and most runs are small.
  const bool keeps_turns = journal.size() <= std::int64_t{4} << 20;
  std::vector<std::string> warnings = journal.Scan([&](const Json& json, Place place) {
    Turn turn = TurnFromJson(json);
    const auto position = names_.Find(turn.key.scenario, turn.key.arm);
    if (!position || !wanted(*position) || TextMember(json, "stamp") != Stamp(*position)) return;
    if (turn.key.purpose == Purpose::kMeasuring && turn.key.repeat >= repeats_) return;
    Entry& entry = Add(turn, journal, place);
    entry.inputs = TextMember(json, "inputs");
    if (keeps_turns) entry.decoded = std::make_shared<Turn>(std::move(turn));
  });
  // A resumed run asks every measuring turn again when its inputs change, but may confirm less.
  std::erase_if(entries_, [this](const auto& it) {
    const auto& [position, purpose, repeat, step] = it.first;
    if (purpose != Purpose::kConfirming || it.second.inputs.empty()) return false;
    const auto measuring = entries_.find({position, Purpose::kMeasuring, 0, step});
    return measuring != entries_.end() && measuring->second.journal == it.second.journal &&
           !measuring->second.inputs.empty() && measuring->second.inputs != it.second.inputs;
  });
  return warnings;
}

TurnIndex::Entry& TurnIndex::Add(const Turn& turn, const Journal& journal, Place place) {
  return entries_[KeyOf(turn.key).value()] = {&journal, place, turn.ending != Ending::kNotMeasured,
                                              turn.is_live()};
}

void TurnIndex::AddAsConfirming(const TurnIndex& others) {
  std::map<std::tuple<PlanIndex::Position, Purpose, int>, int> renumbered;
  for (const auto& [key, entry] : others.entries_) {
    if (!entry.live) continue;
    const auto& [position, purpose, repeat, step] = key;
    int unused = 0;
    while (entries_.contains({position, Purpose::kConfirming, unused, 0})) ++unused;
    const int number = renumbered.try_emplace({position, purpose, repeat}, unused).first->second;
    entries_[{position, Purpose::kConfirming, number, step}] = entry;
  }
}

std::optional<TurnIndex::Entry> TurnIndex::Find(const TurnKey& key) const {
  const std::optional<Key> wanted = KeyOf(key);
  const auto found = wanted ? entries_.find(*wanted) : entries_.end();
  if (found == entries_.end()) return std::nullopt;
  return found->second;
}

std::optional<TurnIndex::Key> TurnIndex::KeyOf(const TurnKey& key) const {
  const auto position = names_.Find(key.scenario, key.arm);
  if (!position) return std::nullopt;
  return Key{*position, key.purpose, key.repeat, key.step};
}

std::string TurnIndex::Stamp(PlanIndex::Position position) const {
  return fmt::format("{}.{}{}", scenario_hashes_[position.first], arm_hashes_[position.second],
                     gaps_.contains(position) ? ".gap" : "");
}

}  // namespace gtest_ctx::store
