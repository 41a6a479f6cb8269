#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/descriptor.h"
#include "base/file.h"
#include "base/text.h"
#include "gate/baseline.h"
#include "gate/changes.h"
#include "gate/gate.h"
#include "gate/observation.h"

namespace gtest_ctx::gate {
namespace {

Baseline ExistingOrEmpty(const std::filesystem::path& file, const store::Plan& plan) {
  std::error_code ignored;
  if (!std::filesystem::exists(file, ignored) || std::filesystem::file_size(file, ignored) == 0) {
    return {plan.suite, {}};
  }
  Baseline baseline = ReadBaseline(file);
  RequireSameSuite(baseline, plan, file);
  return baseline;
}

// Each process of a `ctest -j` may add its cases.
Descriptor LockBaseline(const std::filesystem::path& file) {
  std::error_code ignored;  // Writing says what is wrong.
  std::filesystem::create_directories(file.parent_path(), ignored);
  for (;;) {
    Descriptor lock(::open(file.c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0666));
    struct stat locked {};
    struct stat named {};
    const bool was_replaced = lock && ::flock(lock.get(), LOCK_EX) == 0 &&
                              ::fstat(lock.get(), &locked) == 0 &&
                              ::stat(file.c_str(), &named) == 0 && locked.st_ino != named.st_ino;
    if (!was_replaced) return lock;
  }
}

void DropRemoved(Baseline& baseline, const store::Plan& plan) {
  std::set<std::string_view> declared;
  for (const store::PlannedScenario& scenario : plan.scenarios) declared.insert(scenario.id);
  std::erase_if(baseline.arms, [&](const auto& arm) { return !DeclaresArm(plan, arm.first); });
  for (auto& [name, arm] : baseline.arms) {
    std::erase_if(arm.cases, [&](const auto& it) { return !declared.contains(it.first); });
  }
}

void Reconfigure(ArmRecord& arm, Configuration configuration) {
  if (arm.configuration == configuration) return;
  arm.configuration = std::move(configuration);
  for (auto& [scenario, record] : arm.cases) record.outdated = true;
}

}  // namespace

void UpdateBaseline(const std::filesystem::path& baseline, const store::SavedRun& run) {
  const store::Plan& plan = run.plan();
  const auto refusal = [&](const std::string& reason) {
    return Outage(fmt::format("{}: was not updated, because {}.", baseline.string(), reason));
  };
  if (!run.missing_shards().empty()) {
    throw refusal(
        fmt::format("this is part of a run of {} shards (missing: {}). Run `gtest-ctx report "
                    "--update-baseline` on all of them",
                    plan.shard.total, fmt::join(run.missing_shards(), ", ")));
  }
  std::vector<Observation> cases = Observe(run);
  if (const auto unmeasured = std::ranges::count(cases, false, &Observation::whole)) {
    throw refusal(Counted(unmeasured, "case") + " could not be measured. Run again with --resume");
  }

  const Descriptor lock = LockBaseline(baseline);
  Baseline updated = ExistingOrEmpty(baseline, plan);
  DropRemoved(updated, plan);
  for (const store::PlannedArm& arm : plan.arms) {
    if (std::ranges::count(plan.cases, arm.name, &store::CaseKey::arm) == 0) continue;
    Reconfigure(updated.arms[arm.name], ConfigurationOf(plan, arm));
  }
  for (Observation& seen : cases) {
    updated.arms[seen.key.arm].cases[seen.key.scenario] = std::move(seen.record);
  }
  WriteFileAtomically(baseline, ToText(updated));
}

}  // namespace gtest_ctx::gate
