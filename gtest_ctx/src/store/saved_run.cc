#include "store/saved_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "store/differences.h"
#include "store/journal.h"
#include "store/plan_json.h"
#include "store/runs.h"
#include "store/turn_index.h"

namespace gtest_ctx::store {

using Position = PlanIndex::Position;

struct ShardFolder {
  std::filesystem::path path;
  std::set<Position> cases;
};

struct MergedShards {
  Plan plan;
  std::map<int, ShardFolder> folders;  // By the shard's index.
};

namespace {

constexpr std::size_t kLongestMessage = 1000;

void CheckBelongs(const MergedShards& merged, const std::filesystem::path& folder,
                  const Plan& plan) {
  const std::string first = merged.folders.begin()->second.path.string();
  if (plan.shard.total == 1 && merged.plan.shard.total == 1) {
    throw BadInput({folder.string()},
                   fmt::format("is a whole run, as is {}, so merging them would duplicate cases. "
                               "Add --compare to see separate runs side by side.",
                               first));
  }
  std::vector<std::string> changes = RunDifferences(merged.plan, plan);
  if (plan.shard.total != merged.plan.shard.total) {
    changes.push_back(fmt::format("the number of shards ({}, then {})", merged.plan.shard.total,
                                  plan.shard.total));
  }
  if (plan.shard.total == merged.plan.shard.total &&
      plan.shard.selection != merged.plan.shard.selection) {
    changes.emplace_back(
        "their tests or their --gtest_filter, so some tests may have run in no shard");
  }
  if (!changes.empty()) {
    throw BadInput(
        {folder.string()},
        fmt::format("shard {} of {} does not match {}. They differ in {}. Run every "
                    "shard from the same commit with the same options.",
                    plan.shard.index, plan.shard.total, first, fmt::join(changes, "; ")));
  }
  if (const auto twin = merged.folders.find(plan.shard.index); twin != merged.folders.end()) {
    throw BadInput(
        {folder.string()},
        fmt::format("shard {} of {} is duplicated: {} holds it too. Name each shard once.",
                    plan.shard.index, plan.shard.total, twin->second.path.string()));
  }
}

void AddSentences(std::vector<std::string>& sentences, const std::vector<std::string>& more) {
  const std::set<std::string> known(sentences.begin(), sentences.end());
  for (const std::string& sentence : more) {
    if (!known.contains(sentence)) sentences.push_back(sentence);
  }
}

// Takes in what may differ between the shards of one run.
void Absorb(Plan& merged, const Plan& shard) {
  merged.shard.index = std::min(merged.shard.index, shard.shard.index);
  merged.jobs = std::max(merged.jobs, shard.jobs);
  merged.gate = std::max(merged.gate, shard.gate);
  if (shard.billed_statements) {
    merged.billed_statements = merged.billed_statements.value_or(0) + *shard.billed_statements;
  }
  AddSentences(merged.warnings, shard.warnings);
  if (shard.server != merged.server) {
    AddSentences(merged.warnings, {"The shards ran on different database servers."});
  }
  for (std::size_t i = 0; i < merged.arms.size(); ++i) {
    AddSentences(merged.arms[i].notes, shard.arms[i].notes);
    // A claim that any shard could not uphold is not made.
    merged.arms[i].probed_calls = std::min(merged.arms[i].probed_calls, shard.arms[i].probed_calls);
    merged.arms[i].claim_refuted |= shard.arms[i].claim_refuted;
  }
}

MergedShards MergeShards(const std::vector<std::filesystem::path>& folders) {
  if (folders.empty()) throw BadInput("Name at least one folder that a run's --out wrote.");
  MergedShards merged;
  std::set<Position> cases;
  std::set<Position> shared;
  for (const std::filesystem::path& folder : folders) {
    Plan plan = ReadFolderPlan(folder);
    if (!merged.folders.empty()) CheckBelongs(merged, folder, plan);
    ShardFolder& shard = merged.folders[plan.shard.index] = {.path = folder};
    const PlanIndex names(plan);
    for (const CaseKey& key : plan.cases) shard.cases.insert(*names.Find(key.scenario, key.arm));
    for (const Position& position : shard.cases) {
      if (!cases.insert(position).second) shared.insert(position);
    }
    if (merged.folders.size() == 1) {
      merged.plan = std::move(plan);
    } else {
      Absorb(merged.plan, plan);
    }
  }
  if (!shared.empty()) {  // GoogleTest shards by test, and several tests can share a case.
    merged.plan.warnings.push_back(
        fmt::format("{} ran in more than one shard. The first shard's turns measure, and live "
                    "turns of the others count as confirming.",
                    Counted(std::ssize(shared), "case")));
  }
  const std::size_t in_suite = merged.plan.scenarios.size() * merged.plan.arms.size();
  if (folders.size() > 1 && std::ssize(folders) == merged.plan.shard.total &&
      cases.size() < in_suite) {
    merged.plan.warnings.push_back(
        fmt::format("The shards' tests cover {} of the suite's {}.", cases.size(),
                    Counted(static_cast<std::int64_t>(in_suite), "case")));
  }
  merged.plan.cases.clear();
  for (const auto& [row, column] : cases) {
    merged.plan.cases.push_back({merged.plan.scenarios[row].id, merged.plan.arms[column].name});
  }
  return merged;
}

}  // namespace

struct SavedRun::Contents : MergedShards {
  explicit Contents(const std::vector<std::filesystem::path>& paths)
      : MergedShards(MergeShards(paths)), names(plan), turns(plan) {
    std::multimap<Position, CaseOutcome> ordered;
    std::set<Position> loaded;
    for (const auto& [index, folder] : folders) {
      LoadOutcomes(folder, LoadTurns(folder, loaded), ordered);
      loaded.insert(folder.cases.begin(), folder.cases.end());
    }
    for (auto& [position, outcome] : ordered) outcomes.push_back(std::move(outcome));
    for (const CaseKey& key : plan.cases) {
      const Position position = PositionOf(key);
      if (!ordered.contains(position)) ++shortfall.unchecked_cases;
      CountMissingTurns(position);
    }
    for (const auto& [key, entry] : turns.entries()) shortfall.unmeasured_turns += !entry.measured;
  }

  Position PositionOf(const CaseKey& key) const { return *names.Find(key.scenario, key.arm); }

  // Returns the cases that this shard asked of a live model again, after an earlier one had.
  std::set<Position> LoadTurns(const ShardFolder& folder, const std::set<Position>& loaded) {
    const Journal& journal = journals.emplace_back(folder.path / kTurnsFile, Journal::Mode::kRead);
    const auto is_again = [&](Position it) {
      return folder.cases.contains(it) && loaded.contains(it);
    };
    AddSentences(warnings, turns.Load(journal, [&](Position it) {
      return folder.cases.contains(it) && !is_again(it);
    }));
    std::set<Position> redrawn;
    if (std::ranges::none_of(folder.cases, is_again)) return redrawn;

    // They were paid for, and a violation counts wherever it happened.
    TurnIndex again(plan);
    again.Load(journal, is_again);
    turns.AddAsConfirming(again);
    for (const auto& [key, entry] : again.entries()) {
      if (entry.live) redrawn.insert(std::get<Position>(key));
    }
    return redrawn;
  }

  void LoadOutcomes(const ShardFolder& folder, const std::set<Position>& redrawn,
                    std::multimap<Position, CaseOutcome>& ordered) {
    const Journal journal(folder.path / kCasesFile, Journal::Mode::kRead);
    AddSentences(warnings, journal.Scan([&](const Json& json, Place) {
      CaseOutcome outcome = OutcomeFromJson(json);
      const auto position = names.Find(outcome.key.scenario, outcome.key.arm);
      if (!position || !folder.cases.contains(*position)) return;
      outcome.of_other_turns = redrawn.contains(*position);
      for (CheckOutcome& failure : outcome.failures) {
        failure.message = Abbreviate(failure.message, kLongestMessage);
      }
      ordered.emplace(*position, std::move(outcome));
    }));
  }

  void CountMissingTurns(Position position) {
    const auto first = turns.entries().lower_bound({position, Purpose::kMeasuring, 0, 0});
    const auto last = turns.entries().lower_bound({position, Purpose::kConfirming, 0, 0});
    const std::int64_t steps =
        std::max<std::int64_t>(1, std::ssize(plan.scenarios[position.first].questions));
    shortfall.missing_turns +=
        std::max<std::int64_t>(0, steps * plan.repeats - std::distance(first, last));
  }

  PlanIndex names;
  std::deque<Journal> journals;
  TurnIndex turns;
  std::vector<CaseOutcome> outcomes;
  Shortfall shortfall;
  std::vector<std::string> warnings;
};

SavedRun::SavedRun(const std::vector<std::filesystem::path>& folders)
    : contents_(std::make_unique<const Contents>(folders)) {}

SavedRun::~SavedRun() = default;

const Plan& SavedRun::plan() const { return contents_->plan; }
const std::vector<CaseOutcome>& SavedRun::outcomes() const { return contents_->outcomes; }
int SavedRun::shards_read() const { return static_cast<int>(contents_->folders.size()); }
const Shortfall& SavedRun::shortfall() const { return contents_->shortfall; }
const std::vector<std::string>& SavedRun::warnings() const { return contents_->warnings; }

std::vector<int> SavedRun::missing_shards() const {
  std::vector<int> missing;
  for (int index = 0; index < plan().shard.total; ++index) {
    if (!contents_->folders.contains(index)) missing.push_back(index);
  }
  return missing;
}

void SavedRun::ForEachCase(const std::function<void(const SavedCase&)>& visit) const {
  const auto& entries = contents_->turns.entries();
  auto entry = entries.begin();
  auto outcome = outcomes().begin();
  for (const CaseKey& key : plan().cases) {
    const Position position = contents_->PositionOf(key);
    std::vector<Turn> measuring;
    std::vector<Turn> confirming;
    for (; entry != entries.end() && std::get<Position>(entry->first) == position; ++entry) {
      Turn turn = entry->second.Read();
      std::tie(std::ignore, turn.key.purpose, turn.key.repeat, std::ignore) = entry->first;
      (turn.key.purpose == Purpose::kMeasuring ? measuring : confirming).push_back(std::move(turn));
    }
    const auto first = outcome;
    while (outcome != outcomes().end() && outcome->key == key) ++outcome;
    visit({plan().scenarios[position.first], plan().arms[position.second], measuring, confirming,
           std::span(outcomes()).subspan(first - outcomes().begin(), outcome - first)});
  }
}

}  // namespace gtest_ctx::store
