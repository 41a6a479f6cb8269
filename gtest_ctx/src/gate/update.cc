#include "gate/update.h"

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
#include "gate/changes.h"
#include "gate/exit_code.h"
#include "gate/violations.h"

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

// A line for each violation that the cases would add.
std::string ListAdded(const AcceptedViolations& accepted, const std::vector<Observation>& cases) {
  constexpr int kMaxListed = 40;
  std::string lines;
  int count = 0;
  for (const Observation& seen : cases) {
    for (const std::string& violation : accepted.AddedBy(seen)) {
      if (++count > kMaxListed) return lines + "\n  …";
      lines +=
          "\n  " + Printable(fmt::format("{}/{}: {}", seen.key.scenario, seen.key.arm, violation));
    }
  }
  return lines;
}

}  // namespace

AcceptedViolations::AcceptedViolations(const std::filesystem::path& baseline,
                                       const store::Plan& plan)
    : baseline_(ExistingOrEmpty(baseline, plan)) {}

std::vector<std::string> AcceptedViolations::AddedBy(const Observation& now) const {
  const CaseRecord none;
  const CaseRecord* before = baseline_.Find(now.key);
  return NewViolations({before != nullptr ? *before : none, now});
}

std::string UpdateBaseline(const std::filesystem::path& baseline, const store::SavedRun& run,
                           NewViolationsAre policy) {
  const store::Plan& plan = run.plan();
  std::vector<Observation> cases = Observe(run);
  if (policy == NewViolationsAre::kRefused) {
    if (const std::string added = ListAdded({baseline, plan}, cases); !added.empty()) {
      return fmt::format("{}: was not updated, because it would gain scope violations:{}",
                         baseline.string(), added);
    }
  }
  const auto refusal = [&](const std::string& reason) {
    return Outage(fmt::format("{}: was not updated, because {}.", baseline.string(), reason));
  };
  if (!run.missing_shards().empty()) {
    throw refusal(
        fmt::format("this is part of a run of {} shards (missing: {}). Run `gtest-ctx report "
                    "--update-baseline` on all of them",
                    plan.shard.total, fmt::join(run.missing_shards(), ", ")));
  }
  if (const auto unmeasured = std::ranges::count(cases, false, &Observation::whole)) {
    throw refusal(Counted(unmeasured, "case") + " could not be measured. Run again with --resume");
  }
  if (const auto undecided = std::ranges::count(cases, true, &Observation::has_undecided_turn)) {
    throw refusal(fmt::format("a reply could not be scored in {}. {}", Counted(undecided, "case"),
                              kRemedyForUndecided));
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
  return "";
}

}  // namespace gtest_ctx::gate
