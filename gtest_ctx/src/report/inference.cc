#include "report/inference.h"

#include <algorithm>
#include <set>
#include <vector>

#include "stats/accuracy.h"
#include "stats/paired.h"

namespace gtest_ctx::report {
namespace {

using Figure = Difference::Figure;

// Pairs grow with the square of the arms. Past this many, each is compared with the first alone.
constexpr std::size_t kMaxArmsFullyPaired = 12;

Tally AsTally(const Share& share) {
  return {static_cast<int>(share.count), static_cast<int>(share.of)};
}

bool IsScored(const std::optional<CaseSummary>& it) { return it && it->correct.of > 0; }

Accuracy AccuracyOf(const std::vector<Tally>& scenarios) {
  Accuracy accuracy{.scenarios = std::ssize(scenarios),
                    .interval = stats::AccuracyInterval(scenarios)};
  for (const Tally& tally : scenarios) accuracy.turns += {tally.correct, tally.scored};
  return accuracy;
}

std::vector<PassAll> PassAllOf(const std::vector<Tally>& scenarios, int repeats) {
  std::vector<PassAll> chances;
  for (const int k : std::set{1, 2, 3, 5, 10, std::max(1, repeats)}) {
    if (const auto chance = stats::PassToTheK(scenarios, k)) chances.push_back({k, *chance});
  }
  return chances;
}

void InferAccuracy(Summary& summary, std::size_t index) {
  std::vector<Tally> own;
  std::vector<Tally> common;
  std::vector<Tally> repeats;
  for (const ScenarioSummary& scenario : summary.scenarios) {
    const std::optional<CaseSummary>& it = scenario.cases[index];
    if (!IsScored(it)) continue;
    own.push_back(AsTally(it->correct));
    repeats.push_back(AsTally(it->repeats));
    if (std::ranges::all_of(scenario.cases, IsScored)) common.push_back(own.back());
  }
  ArmSummary& arm = summary.arms[index];
  arm.accuracy = AccuracyOf(own);
  arm.common = AccuracyOf(common);
  arm.pass_all = PassAllOf(repeats, summary.PlanOf(arm).repeats);
}

std::optional<double> FigureOf(const std::optional<CaseSummary>& it, Figure figure,
                               bool by_answer) {
  if (!it || it->gap) return std::nullopt;
  if (figure == Figure::kTokens) return it->measured.PerTurn(it->measured.total_tokens());
  if (figure == Figure::kLatency) return it->measured.PerTurn(it->measured.latency_ms());
  return IsScored(it) ? std::optional((by_answer ? it->by_answer : it->correct).rate())
                      : std::nullopt;
}

// Empty when the figure was measured for both, and alike.
std::string WhyIncomparable(const Summary& summary, const ArmSummary& a, const ArmSummary& b,
                            Figure figure) {
  const auto is_scripted = [&](const ArmSummary& arm) {
    return summary.runs[arm.run].is_scripted() && !arm.planned->is_external;
  };
  if (is_scripted(a) || is_scripted(b)) return "scripted";
  if (figure != Figure::kLatency) return "";
  const RunSummary& run = summary.runs[a.run];
  if (a.run != b.run) return "separate runs";
  if (run.saved->shards_read() > 1) return "separate shards";
  if (run.is_contended()) return "contended";
  if (a.planned->is_external && b.planned->is_external &&
      (a.replayed_calls > 0) != (b.replayed_calls > 0))
    return "partly as recorded";
  const bool has_live =
      run.calls[Origin::kLive] > 0 || a.planned->is_external || b.planned->is_external;
  return has_live && run.calls[Origin::kReplay] > 0 ? "partly as recorded" : "";
}

void AddDifference(Summary& summary, std::size_t first, std::size_t second, Figure figure) {
  const bool by_answer =
      figure == Figure::kAccuracy && MixesScorers(summary.arms[first], summary.arms[second]);
  std::vector<stats::Pair> pairs;
  for (const ScenarioSummary& scenario : summary.scenarios) {
    const std::optional<double> base = FigureOf(scenario.cases[first], figure, by_answer);
    const std::optional<double> other = FigureOf(scenario.cases[second], figure, by_answer);
    if (base && other) pairs.push_back({*other, *base});
  }
  if (pairs.empty()) return;
  const stats::Difference found = figure == Figure::kAccuracy ? stats::PairedShareDifference(pairs)
                                                              : stats::PairedDifference(pairs);
  const std::string incomparable =
      WhyIncomparable(summary, summary.arms[first], summary.arms[second], figure);
  summary.differences.push_back({.figure = figure,
                                 .first = first,
                                 .second = second,
                                 .scenarios = found.pairs,
                                 .mean = found.mean,
                                 .interval = found.interval,
                                 .separates = found.separates() && incomparable.empty(),
                                 .incomparable = incomparable,
                                 .by_answer = by_answer});
}

// Across runs, an arm is set against itself, unless the other run lacks it.
bool AreWorthPairing(const Summary& summary, const ArmSummary& a, const ArmSummary& b) {
  return a.run == b.run || a.planned->name == b.planned->name ||
         std::ranges::count(summary.PlanOf(b).arms, a.planned->name, &store::PlannedArm::name) == 0;
}

}  // namespace

void Infer(Summary& summary) {
  const std::size_t arms = summary.arms.size();
  for (std::size_t arm = 0; arm < arms; ++arm) InferAccuracy(summary, arm);
  for (std::size_t first = 0; first < (arms > kMaxArmsFullyPaired ? 1 : arms); ++first) {
    for (std::size_t second = first + 1; second < arms; ++second) {
      if (!AreWorthPairing(summary, summary.arms[first], summary.arms[second])) continue;
      for (const Figure figure : AllOf<Figure, kFigureNames.size()>()) {
        AddDifference(summary, first, second, figure);
      }
    }
  }
}

}  // namespace gtest_ctx::report
