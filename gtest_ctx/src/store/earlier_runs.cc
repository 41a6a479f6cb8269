#include "store/earlier_runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <system_error>

#include "store/differences.h"
#include "store/journal.h"
#include "store/plan_json.h"
#include "store/runs.h"
#include "store/saved_run.h"
#include "store/turn_index.h"

namespace gtest_ctx::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEarlierFolder = "earlier";
constexpr std::array kJournals = {kCasesFile, kRepliesFile, kTurnsFile};

bool CallsLiveModel(const Plan& plan) {
  return std::ranges::any_of(plan.arms, [&](const PlannedArm& arm) { return plan.is_live(arm); });
}

bool HasPaidReplies(const fs::path& folder, const Plan& plan) {
  if (!CallsLiveModel(plan)) return false;
  if (Journal(folder / kRepliesFile, Journal::Mode::kRead).size() > 0) return true;
  const Journal turns(folder / kTurnsFile, Journal::Mode::kRead);
  TurnIndex index(plan);
  index.Load(turns, [](PlanIndex::Position) { return true; });
  return std::ranges::any_of(index.entries(), [](const auto& it) { return it.second.live; });
}

// By their numbers.
std::map<int, fs::path> EarlierRuns(const fs::path& folder) {
  std::map<int, fs::path> runs;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / kEarlierFolder, absent)) {
    const std::string name = entry.path().filename();
    int number = 0;
    std::from_chars(name.data(), name.data() + name.size(), number);
    if (std::to_string(number) == name) runs[number] = entry.path();
  }
  return runs;
}

std::optional<Plan> PlanIfOurs(const fs::path& run) {
  try {
    return ReadFolderPlan(run);
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

// The plan is copied, and first, so that a journal has one beside it wherever a kill finds it.
void MoveRun(const fs::path& from, const fs::path& to) {
  try {
    fs::create_directories(to);
    fs::copy_file(from / kPlanFile, to / kPlanFile, fs::copy_options::overwrite_existing);
    for (const std::string_view name : kJournals) {
      if (fs::exists(from / name)) fs::rename(from / name, to / name);
    }
  } catch (const fs::filesystem_error& error) {
    throw LastingOutage(fmt::format("{}: its run cannot be moved to {}: {}. Choose another --out.",
                                    from.string(), to.string(), error.code().message()));
  }
}

// A folder goes only once it is empty: whatever else is there is the user's.
void RemoveRun(const fs::path& run) {
  std::error_code ignored;
  for (const std::string_view name : kJournals) fs::remove(run / name, ignored);
  RemoveReportFiles(run);
  for (const fs::path& path : {run / kPlanFile, run, run.parent_path()}) fs::remove(path, ignored);
}

void RemoveRunsIf(const fs::path& folder, const std::function<bool(const Plan&)>& is_unwanted) {
  for (const auto& [number, run] : EarlierRuns(folder)) {
    if (const std::optional<Plan> plan = PlanIfOurs(run); plan && is_unwanted(*plan))
      RemoveRun(run);
  }
}

}  // namespace

fs::path SetAsideIfPaidFor(const fs::path& folder, const Plan& plan) {
  if (!HasPaidReplies(folder, plan)) return {};
  const std::map<int, fs::path> runs = EarlierRuns(folder);
  fs::path place =
      folder / kEarlierFolder / std::to_string(runs.empty() ? 1 : runs.rbegin()->first + 1LL);
  MoveRun(folder, place);
  return place;
}

void BringBackUnfinished(const fs::path& folder, const Plan& plan, const Plan& wanted) {
  const std::map<int, fs::path> runs = EarlierRuns(folder);
  if (runs.empty() || HasPaidReplies(folder, plan)) return;
  const fs::path& last = runs.rbegin()->second;
  const std::optional<Plan> displaced = PlanIfOurs(last);
  if (!displaced || !TurnDifferences(*displaced, wanted).empty()) return;
  const Shortfall shortfall = SavedRun({last}).shortfall();
  if (shortfall.missing_turns + shortfall.unmeasured_turns == 0) return;
  MoveRun(last, folder);
  RemoveRun(last);
}

void RemoveSuperseded(const fs::path& folder, const Plan& finished) {
  if (!CallsLiveModel(finished)) return;
  const std::set<CaseKey> cases(finished.cases.begin(), finished.cases.end());
  RemoveRunsIf(folder, [&](const Plan& plan) {
    return plan.suite == finished.suite && plan.model == finished.model &&
           plan.origin == finished.origin && plan.repeats <= finished.repeats &&
           std::ranges::all_of(plan.cases, [&](const CaseKey& it) { return cases.contains(it); });
  });
}

void RemoveUnredacted(const fs::path& folder) {
  RemoveRunsIf(folder, [](const Plan& plan) { return !plan.redacted; });
}

}  // namespace gtest_ctx::store
