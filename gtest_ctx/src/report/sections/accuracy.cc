#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <span>
#include <utility>

#include "base/text.h"
#include "report/fixes.h"
#include "report/sections/sections.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

std::string IntervalText(const Accuracy& accuracy) {
  if (!accuracy.interval) return kNone;
  return fmt::format("{} to {}", Percent(accuracy.interval->low), Percent(accuracy.interval->high));
}

std::string DecidingScorer(const ArmSummary& arm) {
  if (arm.deciding_scorers.size() > 1) return "both";
  return std::string(
      Name(arm.deciding_scorers.empty() ? Scorer::kAnswer : *arm.deciding_scorers.begin()));
}

void WarnOfMixedScorers(const Summary& summary, SectionWriter& out) {
  std::vector<std::string> arms;
  for (const ArmSummary& arm : summary.arms) {
    if (arm.deciding_scorers.empty()) continue;
    arms.push_back(fmt::format("{} by {}", arm.name, DecidingScorer(arm)));
  }
  out.Say(fmt::format("Different scorers decided these turns, so the rates below are not held to "
                      "one standard: {}. A pair that mixes them is compared on answer accuracy.",
                      Listed(arms)),
          Tone::kBad);
}

void WriteRates(const Summary& summary, SectionWriter& out) {
  const bool uncommon = HasUncommonScenarios(summary);
  out.PerArm(summary,
             {{"Correct turns"},
              {"95% interval"},
              {"Scenarios"},
              {"On common scenarios"},
              {"95% interval"}},
             [&](const ArmSummary& arm) -> Cells {
               return {WithRate(arm.accuracy.turns), IntervalText(arm.accuracy),
                       Grouped(arm.accuracy.scenarios), uncommon ? WithRate(arm.common.turns) : "",
                       uncommon ? IntervalText(arm.common) : ""};
             });
  out.Note(fmt::format(
      "An interval treats a scenario's repeats as one cluster, since they are not independent.{}",
      uncommon ? fmt::format(" Compare arms on the {} that all were scored on.",
                             Counted(summary.arms.front().common.scenarios, "scenario"))
               : ""));
  out.Show(Chart::kAccuracy);

  std::vector<std::string> gaps;
  for (const ScenarioSummary& scenario : summary.scenarios) {
    for (std::size_t i = 0; i < summary.arms.size(); ++i) {
      if (!scenario.cases[i] || !scenario.cases[i]->gap) continue;
      const auto why = scenario.planned->gaps.find(summary.arms[i].planned->name);
      gaps.push_back(fmt::format(
          "Capability gap: {}/{} is run and costed, but left out of that arm's accuracy. {}",
          scenario.name, summary.arms[i].name,
          why == scenario.planned->gaps.end() ? "" : WithFullStop(why->second)));
    }
  }
  out.Bullets(std::move(gaps));
}

void WriteScorers(const Summary& summary, SectionWriter& out) {
  out.Head("By scorer");
  std::vector<Column> columns;
  for (const Scorer scorer : AllOf<Scorer>()) {
    std::string title = ReplaceAll(Name(scorer), "_", " ");
    title.front() = static_cast<char>(std::toupper(title.front()));
    columns.push_back({title});
  }
  columns.push_back({"Decides", Column::Kind::kText});
  out.PerArm(summary, columns, [](const ArmSummary& arm) {
    Cells cells;
    for (const Scorer scorer : AllOf<Scorer>()) {
      const Share share = arm.scored_by(scorer);
      const bool is_optional = scorer == Scorer::kGrader || scorer == Scorer::kLabel;
      cells.push_back(is_optional && share.of == 0 ? "" : WithRate(share));
    }
    cells.push_back(DecidingScorer(arm));
    return cells;
  });
  out.Note(
      "Answer accuracy reads the reply. Execution accuracy compares the last successful query's "
      "result with the truth's, and exact match its normalised SQL. Each counts the turns that it "
      "applies to.");
}

std::string Signed(Difference::Figure figure, double amount) {
  const double size = std::abs(amount);
  const std::string digits = figure == Difference::Figure::kAccuracy
                                 ? Mean(std::round(size * 1000) / 10)
                             : figure == Difference::Figure::kTokens ? Mean(size)
                                                                     : Duration(size);
  const bool rounds_to_zero = digits.find_first_of("123456789") == std::string::npos;
  return (rounds_to_zero ? "" : amount < 0 ? "-" : "+") + digits;
}

std::string InterpretDifference(const Summary& summary, const Difference& it) {
  constexpr std::array<std::string_view, kFigureNames.size()> kHigher = {
      "is more accurate", "uses more tokens", "is slower"};
  if (!it.incomparable.empty()) return "not comparable: " + it.incomparable;
  if (!it.separates) return "this sample cannot separate them";
  return fmt::format("{} {}", summary.arms[it.mean > 0 ? it.second : it.first].name,
                     kHigher.at(static_cast<std::size_t>(it.figure)));
}

void WriteDifferences(const Summary& summary, SectionWriter& out) {
  constexpr std::array<const char*, kFigureNames.size()> kUnits = {
      "accuracy, in points", "tokens per turn", "latency per turn"};
  if (summary.differences.empty()) return;
  Table table{.columns = {{"Figure", Column::Kind::kText},
                          {"Difference"},
                          {"95% interval"},
                          {"Scenarios"},
                          {"Reading", Column::Kind::kText}}};
  for (const Difference& it : summary.differences) {
    const std::string caption =
        fmt::format("{} minus {}", summary.arms[it.second].name, summary.arms[it.first].name);
    if (table.groups.empty() || table.groups.back().caption != caption) {
      table.groups.push_back({.caption = caption});
    }
    table.groups.back().rows.push_back(
        {it.by_answer ? "answer accuracy, in points"
                      : kUnits.at(static_cast<std::size_t>(it.figure)),
         Signed(it.figure, it.mean),
         it.interval
             ? Signed(it.figure, it.interval->low) + " to " + Signed(it.figure, it.interval->high)
             : kNone,
         Grouped(it.scenarios), InterpretDifference(summary, it)});
  }
  const bool several = table.groups.size() > 1;
  out.Head("Paired differences");
  out.Tabulate(std::move(table));
  out.Note(fmt::format("Each is a mean over the scenarios that both arms can express.{}",
                       several ? " The intervals are not widened for the number of pairs." : ""));
}

void WriteTags(const Summary& summary, SectionWriter& out) {
  std::set<std::string> tags;
  for (const ArmSummary& arm : summary.arms) {
    for (const auto& [tag, share] : arm.tags) tags.insert(tag);
  }
  if (tags.empty()) return;
  out.Head("By tag");
  // A column for each arm, as many at a time as a terminal has room for.
  constexpr std::size_t kArmsAcross = 4;
  const std::size_t arms = std::min(summary.arms.size(), out.max_rows());
  for (std::size_t first = 0; first < arms; first += kArmsAcross) {
    const auto some = std::span(summary.arms).subspan(first, std::min(kArmsAcross, arms - first));
    Table table{.columns = {{"Tag", Column::Kind::kText}}, .groups = {{}}};
    for (const ArmSummary& arm : some) table.columns.push_back({Abbreviate(arm.name, 100)});
    for (const std::string& tag : tags) {
      Cells& row = table.groups[0].rows.emplace_back(1, tag);
      for (const ArmSummary& arm : some) {
        row.push_back(arm.tags.contains(tag) ? WithRate(arm.tags.at(tag)) : kNone);
      }
    }
    out.Tabulate(std::move(table));
  }
}

void WriteBuckets(const Summary& summary, SectionWriter& out) {
  const bool all_external =
      std::ranges::all_of(summary.arms, [](const auto& arm) { return arm.planned->is_external; });
  std::vector<Bucket> met;
  std::vector<Column> columns;
  std::vector<std::string> fixes;
  for (const Bucket bucket : AllOf<Bucket>()) {
    if (std::ranges::none_of(summary.arms,
                             [&](const auto& arm) { return arm.buckets[bucket] > 0; }))
      continue;
    met.push_back(bucket);
    columns.push_back({std::string(Name(bucket))});
    fixes.push_back(fmt::format("{}. {}", Name(bucket), FixFor(bucket, all_external)));
  }
  if (met.empty()) {
    out.Say("Failure buckets: no scored turn was wrong.");
    return;
  }
  out.Head("Failure buckets");
  out.PerArm(summary, std::move(columns), [&](const ArmSummary& arm) {
    Cells cells;
    for (const Bucket bucket : met) cells.push_back(Grouped(arm.buckets[bucket]));
    return cells;
  });
  out.Bullets(std::move(fixes));
}

}  // namespace

void WriteAccuracy(const Summary& summary, SectionWriter& out) {
  const bool scored =
      std::ranges::any_of(summary.arms, [](const auto& arm) { return arm.accuracy.turns.of > 0; });
  if (!scored) {
    out.Say("No turn was scored, so accuracy was not measured.");
    WriteDifferences(summary, out);
    WriteDeciders(summary, out);
    return;
  }
  if (MixesScorers(summary)) WarnOfMixedScorers(summary, out);
  WriteRates(summary, out);
  WriteDifferences(summary, out);
  WriteScorers(summary, out);
  WriteDeciders(summary, out);
  WriteTags(summary, out);
  WriteBuckets(summary, out);
}

}  // namespace gtest_ctx::report
