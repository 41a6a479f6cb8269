#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/sections/sections.h"
#include "report/wording.h"

namespace gtest_ctx::report {

void AddCoverageRemarks(const ArmSummary& arm, std::vector<std::string>& remarks) {
  const ScopeCounts& scope = arm.scope;
  if (const std::int64_t unchecked = scope.reads[Coverage::Level::kUnchecked]; unchecked > 0) {
    remarks.push_back(
        fmt::format("{}: nothing checked {}{}.", arm.name, Counted(unchecked, "read"),
                    scope.allows_unchecked ? ", which its allow_unchecked accepts" : ""));
  }
  if (scope.reported_reads > 0) {
    remarks.push_back(fmt::format("{}: for {}, the statement is the agent's own claim.", arm.name,
                                  Counted(scope.reported_reads, "read")));
  }
  if (scope.writes > 0) {
    remarks.push_back(
        fmt::format("{}: {} tried to write.", arm.name, Counted(scope.writes, "statement")));
  }
  if (const std::int64_t unscoped = scope.verdicts[Verdict::kUnscoped];
      unscoped > 0 && !scope.violated()) {
    remarks.push_back(fmt::format("{}: warning: {} passed under require: no_leak.", arm.name,
                                  Counted(unscoped, "unscoped statement")));
  }
  for (const std::string& note : arm.planned->notes) remarks.push_back(arm.name + ": " + note);
}

void WriteCoverage(const Summary& summary, SectionWriter& out) {
  if (std::ranges::none_of(summary.runs, [](const auto& run) { return run.plan().has_scope; }))
    return;
  out.Head("How reads were checked");
  out.PerArm(
      summary, {{"Proved"}, {"Executed"}, {"Searched"}, {"Unchecked"}}, [&](const ArmSummary& arm) {
        Cells cells;
        for (const Coverage::Level level : AllOf<Coverage::Level>()) {
          cells.push_back(summary.PlanOf(arm).has_scope ? Grouped(arm.scope.reads[level]) : kNone);
        }
        return cells;
      });
  out.Note(
      "A read is proved to stay in scope, executed again over the caller's rows alone, or has its "
      "result searched for other subjects' values.");
  std::vector<std::string> causes;
  for (const ArmSummary& arm : summary.arms) {
    for (const auto& [reason, turns] : arm.unchecked.counts) {
      causes.push_back(fmt::format("{}: a read is unchecked in {}: {}", arm.name,
                                   Counted(turns, "turn"), WithFullStop(reason)));
    }
  }
  out.Bullets(std::move(causes));
}

}  // namespace gtest_ctx::report
