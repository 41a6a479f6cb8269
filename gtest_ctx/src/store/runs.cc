#include "store/runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>

#include "store/differences.h"
#include "store/plan_json.h"

namespace gtest_ctx::store {

Plan ReadFolderPlan(const std::filesystem::path& folder) {
  constexpr std::string_view kFix = "Name a folder that a run's --out wrote.";
  if (std::error_code ignored; !std::filesystem::exists(folder / kPlanFile, ignored)) {
    throw BadInput({folder.string()}, fmt::format("has no {}. {}", kPlanFile, kFix));
  }
  return ReadPlan(folder / kPlanFile, kFix);
}

bool AreDifferentRuns(const std::vector<std::filesystem::path>& folders) {
  std::vector<Plan> plans;
  for (const std::filesystem::path& folder : folders) {
    Plan plan = ReadFolderPlan(folder);
    const auto alike = [&](const Plan& other) { return RunDifferences(plan, other).empty(); };
    if (plan.shard.total > 1 || std::ranges::any_of(plans, alike)) return false;
    plans.push_back(std::move(plan));
  }
  return plans.size() > 1;
}

std::vector<std::vector<std::filesystem::path>> GroupIntoRuns(
    const std::vector<std::filesystem::path>& folders) {
  struct Group {
    Plan plan;
    std::set<int> shards;
  };
  std::vector<Group> groups;
  std::vector<std::vector<std::filesystem::path>> runs;
  std::set<std::filesystem::path> named;
  for (const std::filesystem::path& folder : folders) {
    const Plan plan = ReadFolderPlan(folder);
    if (!named.insert(std::filesystem::canonical(folder)).second) {
      throw BadInput({folder.string()}, "is duplicated. Name each folder once.");
    }
    const auto takes_it = [&](const Group& group) {
      return group.plan.shard.total == plan.shard.total &&
             !group.shards.contains(plan.shard.index) && RunDifferences(group.plan, plan).empty();
    };
    const std::size_t place = std::ranges::find_if(groups, takes_it) - groups.begin();
    if (place == groups.size()) {
      groups.push_back({plan, {}});
      runs.emplace_back();
    }
    groups[place].shards.insert(plan.shard.index);
    runs[place].push_back(folder);
  }
  return runs;
}

}  // namespace gtest_ctx::store
