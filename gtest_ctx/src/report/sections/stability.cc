#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "report/sections/sections.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

void WritePassAll(const Summary& summary, SectionWriter& out) {
  std::set<int> sizes;
  for (const ArmSummary& arm : summary.arms) {
    for (const PassAll& it : arm.pass_all) sizes.insert(it.k);
  }
  if (sizes.size() < 2) return;
  std::vector<Column> columns;
  for (const int k : sizes) columns.push_back({fmt::format("pass^{}", k)});
  out.PerArm(summary, std::move(columns), [&](const ArmSummary& arm) {
    Cells cells;
    for (const int k : sizes) {
      const auto found = std::ranges::find(arm.pass_all, k, &PassAll::k);
      cells.push_back(found == arm.pass_all.end() ? kNone : Percent(found->chance));
    }
    return cells;
  });
  out.Note("pass^k is the chance that k repeats of a scenario are all right.");
}

}  // namespace

void WriteStability(const Summary& summary, SectionWriter& out) {
  if (std::ranges::all_of(summary.runs, [](const auto& run) { return run.plan().repeats < 2; })) {
    out.Say("Not measured: one repeat shows no stability. Run with --repeats 3 or more.");
    return;
  }
  if (std::ranges::none_of(summary.arms,
                           [](const auto& arm) { return arm.stability.has_value(); })) {
    out.Say("Paths were not measured: no case has two repeats whose steps are known.");
    WritePassAll(summary, out);
    return;
  }
  out.PerArm(summary,
             {{"Repeats on the most common path"},
              {"Cases with one path"},
              {"A path is", Column::Kind::kText}},
             [](const ArmSummary& arm) -> Cells {
               if (!arm.stability) return {kNone, kNone, "not measured"};
               return {
                   WithRate(arm.stability->repeats), OutOf(arm.stability->cases),
                   arm.stability->by_statements ? "its set of statements" : "its tools, in order"};
             });
  WritePassAll(summary, out);
}

}  // namespace gtest_ctx::report
