#include "gate/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace gtest_ctx::gate {
namespace {

// A live agent may show no statement now and then, so it counts only if lost in every turn.
bool LostScope(const CaseRecord& before, const Observation& now) {
  if (!before.scope_checked) return false;
  if (!now.record.scope_checked) return true;
  return !now.live && before.version == now.record.version &&
         std::int64_t{*now.record.scope_checked} * before.repeats <
             std::int64_t{*before.scope_checked} * now.record.repeats;
}

template <auto Figure>
bool LostFigure(const CaseRecord& before, const Observation& now) {
  return before.*Figure && !(now.record.*Figure);
}

struct Loss {
  std::string_view what;
  bool (*happened)(const CaseRecord& before, const Observation& now);
};

constexpr std::array kLosses = {
    Loss{"accuracy is no longer scored", LostFigure<&CaseRecord::accuracy>},
    Loss{"scope is no longer checked", LostScope},
    Loss{"tokens are no longer reported", LostFigure<&CaseRecord::tokens>},
    Loss{"model calls are no longer reported", LostFigure<&CaseRecord::model_calls>},
    Loss{"cost is no longer known", LostFigure<&CaseRecord::cost>},
};

}  // namespace

void JudgeCoverage(const Baseline& baseline, const std::string& arm,
                   std::span<const Observation> cases, ArmFindings& findings) {
  const auto leaves_undecided = [&](bool Observation::*flag, std::string_view what) {
    const auto count = std::ranges::count_if(
        cases, [&](const Observation& it) { return it.key.arm == arm && it.*flag; });
    if (count == 0) return false;
    findings.LeaveUndecided(
        "", fmt::format("{} in {}, which no baseline excuses", what, Counted(count, "case")));
    return true;
  };
  if (leaves_undecided(&Observation::has_unchecked_read, "a read was not checked") ||
      leaves_undecided(&Observation::has_undecided_turn, "a reply could not be scored"))
    return;
  for (const Loss& loss : kLosses) {
    std::vector<std::string_view> scenarios;
    for (const Observation& now : cases) {
      if (now.key.arm != arm || !now.whole || now.always_failed) continue;
      const CaseRecord* before = baseline.Find(now.key);
      if (before != nullptr && loss.happened(*before, now)) scenarios.push_back(now.key.scenario);
    }
    if (scenarios.empty()) continue;
    findings.LeaveUndecided(
        "", fmt::format("{} in {}, such as {}; restore that, or accept it with --update-baseline",
                        loss.what, Counted(std::ssize(scenarios), "case"), scenarios.front()));
  }
}

}  // namespace gtest_ctx::gate
