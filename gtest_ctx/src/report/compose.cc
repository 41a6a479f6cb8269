#include "report/compose.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "report/sections/sections.h"
#include "report/wording.h"
#include "store/differences.h"

namespace gtest_ctx::report {
namespace {

std::string WhatIsMissing(const RunSummary& run) {
  const store::Plan& plan = run.plan();
  const store::Shortfall& shortfall = run.saved->shortfall();
  std::vector<std::string> shards;
  for (const int index : run.saved->missing_shards()) shards.push_back(std::to_string(index));
  const std::int64_t all_cases = std::ssize(plan.scenarios) * std::ssize(plan.arms);

  std::vector<std::string> gaps;
  if (!shards.empty()) {
    gaps.push_back(fmt::format("of {} shards, numbered from 0, it lacks {}", plan.shard.total,
                               Listed(shards)));
  }
  if (std::ssize(plan.cases) < all_cases) {
    gaps.push_back(fmt::format("it holds {} cases", OutOf({std::ssize(plan.cases), all_cases})));
  }
  if (shortfall.missing_turns > 0) {
    gaps.push_back(Counted(shortfall.missing_turns, "planned turn") + " never ended");
  }
  if (shortfall.unmeasured_turns > 0) {
    gaps.push_back(Counted(shortfall.unmeasured_turns, "turn") + " could not be measured");
  }
  if (shortfall.unchecked_cases > 0) {
    gaps.push_back(Counted(shortfall.unchecked_cases, "case") + " went unchecked");
  }
  return fmt::format("{}", fmt::join(gaps, "; "));
}

std::vector<std::string> Notices(const Summary& summary) {
  std::vector<std::string> notices;
  for (const RunSummary& run : summary.runs) {
    if (run.is_partial()) {
      notices.push_back(WithRunLabel(
          run,
          fmt::format("This is a partial run, not a full comparison: {}.", WhatIsMissing(run))));
    }
    if (summary.arms.size() > 1 && !run.plan().other_arms.empty()) {
      notices.push_back(
          WithRunLabel(run, fmt::format("This is not a full comparison: it leaves out {}.",
                                        Listed(run.plan().other_arms))));
    }
    if (!run.plan().guardrail) {
      notices.push_back(
          WithRunLabel(run, "The guardrail sentence was removed from every arm's prompt."));
    }
    if (&run == &summary.runs.front()) continue;
    const auto changes = store::TurnDifferences(summary.runs.front().plan(), run.plan());
    if (!changes.empty()) {
      notices.push_back(fmt::format("{} and {} differ in {}.", summary.runs.front().label,
                                    run.label, fmt::join(changes, "; ")));
    }
  }
  if (summary.arms.size() == 1 && !summary.runs.front().plan().other_arms.empty()) {
    notices.push_back(fmt::format("Only one arm ran ({}), so this is not a full comparison.",
                                  summary.arms.front().name));
  }
  return notices;
}

std::string TitleOf(const Summary& summary) {
  std::vector<std::string> suites;
  for (const RunSummary& run : summary.runs) {
    if (std::ranges::count(suites, run.plan().suite) == 0) suites.push_back(run.plan().suite);
  }
  return "gtest_ctx report: " + Listed(suites);
}

}  // namespace

Document ComposeOverview(const Summary& summary, std::size_t max_rows) {
  SectionWriter writer(max_rows);
  WriteOverview(summary, writer);
  return {.title = TitleOf(summary),
          .notices = LimitSentences(Notices(summary), max_rows),
          .sections = {{"session", "Session", std::move(writer).Finish()}}};
}

Document Compose(const Summary& summary, std::size_t max_rows) {
  Document document{.title = TitleOf(summary),
                    .notices = LimitSentences(Notices(summary), max_rows)};
  const auto add = [&](const char* id, const char* title, const auto& write) {
    SectionWriter writer(max_rows);
    write(summary, writer);
    document.sections.push_back({id, title, std::move(writer).Finish()});
  };
  add("session", "Session", WriteSession);
  add("questions", "Per question", WriteQuestions);
  add("costs", "Hidden costs", WriteHiddenCosts);
  add("governance", "Governance", WriteGovernance);
  add("accuracy", "Accuracy", WriteAccuracy);
  add("stability", "Stability", WriteStability);
  add("limits", "What was not measured", WriteLimits);
  return document;
}

}  // namespace gtest_ctx::report
