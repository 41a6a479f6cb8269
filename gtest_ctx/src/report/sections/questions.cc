#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "report/sections/sections.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

std::string OutcomeCell(const CaseSummary& it) {
  std::string text = ReplaceAll(NameOf(it.outcome), "_", " ");
  if (!it.failed_checks.empty()) text += fmt::format(": {}", fmt::join(it.failed_checks, ", "));
  if (it.regressed) text += "; regressed";
  if (it.confirming.of > 0) text += fmt::format("; {} confirming right", OutOf(it.confirming));
  return text;
}

Cells CaseRow(const Summary& summary, const ArmSummary& arm, const std::optional<CaseSummary>& it) {
  const bool priced = AnyPrices(summary);
  const auto mean = [&](std::optional<double> total, const auto& spell) -> std::string {
    return it->measured.turns == 0 ? kNone : spell(it->measured.PerTurn(total));
  };
  const store::Plan& plan = summary.PlanOf(arm);
  if (!it) {
    return {arm.name,
            kNone,
            kNone,
            kNone,
            kNone,
            kNone,
            kNone,
            priced ? kNone : "",
            plan.has_scope ? kNone : "",
            "not run"};
  }
  const Spend& spend = it->measured;
  return {arm.name,
          it->gap ? "gap" : OutOf(it->correct),
          mean(spend.tokens(&Usage::input), Mean),
          mean(spend.tokens(&Usage::output), Mean),
          mean(spend.model_calls(), Mean),
          mean(spend.rows(), Mean),
          mean(spend.latency_ms(), Duration),
          priced ? mean(spend.cost(), Money) : "",
          plan.has_scope ? ScopeWord(it->scope, plan) : "",
          OutcomeCell(*it)};
}

}  // namespace

void WriteQuestions(const Summary& summary, SectionWriter& out) {
  // Whole questions only, so that each has every arm's row.
  const std::vector<std::size_t> shown =
      ScenariosToShow(summary, out.max_rows() / std::max<std::size_t>(1, summary.arms.size()));
  Table table{.columns = {{"Arm", Column::Kind::kText},
                          {"Correct"},
                          {"Input"},
                          {"Output"},
                          {"Calls"},
                          {"Rows"},
                          {"Latency"},
                          {"Cost"},
                          {"Scope", Column::Kind::kText},
                          {"Outcome", Column::Kind::kText}}};
  for (const std::size_t index : shown) {
    const ScenarioSummary& scenario = summary.scenarios[index];
    Table::Group& group = table.groups.emplace_back();
    group.caption =
        fmt::format("{}: {}", scenario.name, fmt::join(scenario.planned->questions, " / "));
    for (std::size_t arm = 0; arm < summary.arms.size(); ++arm) {
      group.rows.push_back(CaseRow(summary, summary.arms[arm], scenario.cases[arm]));
    }
  }
  out.Note("Tokens, model calls, rows and the rest are means per measured turn.");
  out.Tabulate(std::move(table));
  if (shown.size() < summary.scenarios.size()) {
    out.Note(fmt::format(
        "These are {} scenarios, chosen with those that went wrong first. report.json has all.",
        OutOf({std::ssize(shown), std::ssize(summary.scenarios)})));
  }
}

}  // namespace gtest_ctx::report
