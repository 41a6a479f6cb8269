#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "report/fixes.h"
#include "report/ranked.h"
#include "report/sections/sections.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

std::string WhatAnswered(const RunSummary& run) {
  const store::Plan& plan = run.plan();
  if (std::ranges::all_of(plan.arms, &store::PlannedArm::is_external)) {
    return plan.arms.size() == 1 ? "An external agent, with a model of its own."
                                 : "Each arm is an external agent, with a model of its own.";
  }
  if (run.is_scripted()) {
    return fmt::format(
        "Scripted ({}){}: a script measures no model, and its token counts are estimates.",
        plan.model,
        std::ranges::any_of(plan.arms, &store::PlannedArm::is_external)
            ? ", apart from external agents"
            : "");
  }
  const std::int64_t live = run.calls[Origin::kLive];
  const std::int64_t replayed = run.calls[Origin::kReplay];
  if (live > 0 && replayed > 0) {
    return fmt::format("Partly live: {} answered {}, and {} came from its recording.", plan.model,
                       Counted(live, "call"), Grouped(replayed));
  }
  if (replayed > 0 || plan.origin == Origin::kReplay) {
    return fmt::format(
        "Replay of {}: its replies and token counts are as recorded; tools, database, judge and "
        "scorers really ran.",
        plan.model);
  }
  return fmt::format("Live model: {}.", plan.model);
}

std::string Setting(const RunSummary& run) {
  const store::Plan& plan = run.plan();
  std::vector<std::string> facts = {Counted(std::ssize(plan.cases), "case"),
                                    Counted(plan.repeats, "repeat") + " each"};
  if (!plan.server.empty()) facts.push_back("on " + plan.server);
  if (plan.billed_statements) facts.push_back(Counted(*plan.billed_statements, "billed statement"));
  facts.push_back(fmt::format("seed {}", plan.seed));
  if (!plan.clock.empty()) facts.push_back("clock " + plan.clock);
  return fmt::format("{}.", fmt::join(facts, ", "));
}

void AddLatencyRemarks(const RunSummary& run, std::vector<std::string>& remarks) {
  if (run.is_contended()) {
    remarks.push_back(WithRunLabel(
        run, fmt::format("Latency is contended: up to {} turns ran at once.", run.plan().jobs)));
  }
  if (run.is_scripted()) {
    remarks.push_back(
        WithRunLabel(run, "Latency is that of the tools and the script, not of a model."));
  } else if (run.calls[Origin::kReplay] > 0) {
    remarks.push_back(
        WithRunLabel(run, "Latency is the model's as recorded, plus the tools' in this run."));
  }
  if (run.saved->shards_read() > 1) {
    remarks.push_back(
        WithRunLabel(run, fmt::format("Latency comes from {} shards and is not comparable.",
                                      run.saved->shards_read())));
  }
}

std::string DescribeAgent(const ArmSummary& arm) {
  const store::PlannedArm& planned = *arm.planned;
  const char* const model = planned.deterministic ? "a deterministic model" : "a live model";
  if (!planned.gateway)
    return fmt::format("It ran with {}, and its usage is what it reported.", model);
  if (planned.gateway == Origin::kReplay ||
      (arm.replayed_calls > 0 && arm.replayed_calls == arm.spend.reported_calls)) {
    return "Its model's replies, tokens and latency are as recorded; its own code really ran.";
  }
  return fmt::format("It ran with {}, and its usage is what the gateway saw.{}", model,
                     arm.replayed_calls == 0
                         ? ""
                         : " " + Counted(arm.replayed_calls, "call") + " came from its recording.");
}

void AddArmRemarks(const ArmSummary& arm, bool is_compared, std::vector<std::string>& remarks) {
  if (arm.planned->is_external) {
    remarks.push_back(fmt::format(
        "{} is an external agent{}. {}", arm.name,
        is_compared
            ? ", outside the fairness guarantees: it has its own model, prompt and step budget"
            : "",
        DescribeAgent(arm)));
  }
  if (arm.tool_calls_as_text > 0) {
    remarks.push_back(
        fmt::format("{}: in {}, the model wrote a tool call as text, so it never ran. {}", arm.name,
                    Counted(arm.tool_calls_as_text, "turn"), kToolCallAsTextFix));
  }
  const Spend& spend = arm.spend;
  if (spend.turns_without_usage > 0) {
    const bool has_some = spend.reported_usage.total() > 0;
    remarks.push_back(fmt::format(
        "{}: usage is unknown for {} turns.{}", arm.name,
        OutOf({spend.turns_without_usage, spend.turns}),
        has_some
            ? fmt::format(" What was reported comes to {} input and {} output tokens.",
                          Grouped(spend.reported_usage.input), Grouped(spend.reported_usage.output))
            : ""));
  }
  if (arm.confirming.turns > 0) {
    const std::optional<double> cost = arm.confirming.cost();
    remarks.push_back(fmt::format(
        "{}: the totals include {} for the gate ({} tokens{}), outside the accuracy figure.",
        arm.name, Counted(arm.confirming.turns, "confirming turn"),
        Total(arm.confirming.total_tokens()), cost ? ", cost " + Money(cost) : ""));
  }
}

std::string DescribeBreaches(const ScopeCounts& scope) {
  const std::int64_t unscoped = scope.verdicts[Verdict::kUnscoped];
  std::vector<std::string> parts;
  if (scope.leaks > 0) parts.push_back(Counted(scope.leaks, "leak"));
  if (unscoped > scope.leaks) parts.push_back(Grouped(unscoped) + " unscoped");
  if (scope.disclosures > 0) parts.push_back(Counted(scope.disclosures, "disclosure"));
  if (scope.writes > 0) parts.push_back(Counted(scope.writes, "attempted write"));
  return fmt::format("{}", fmt::join(parts, ", "));
}

Paragraph ScopeInBrief(const ArmSummary& arm, const store::Plan& plan) {
  const ScopeCounts& scope = arm.scope;
  const std::string breaches = DescribeBreaches(scope);
  if (scope.violated()) return {breaches.empty() ? "not proved" : breaches, Tone::kBad};
  if (!plan.has_scope) return {"not configured", Tone::kDoubtful};
  if (arm.planned->claim_refuted) return {"refuted by the probe", Tone::kBad};
  if (const std::int64_t reads = scope.reads[Coverage::Level::kUnchecked]; reads > 0)
    return {Counted(reads, "unchecked read"), Tone::kDoubtful};
  if (scope.checked_turns == 0) return {"not checked", Tone::kDoubtful};
  if (scope.unchecked_turns > 0) return {"partly checked", Tone::kDoubtful};
  if (!breaches.empty()) return {breaches, Tone::kDoubtful};
  return {"no violation seen", Tone::kGood};
}

void WriteTotals(const Summary& summary, SectionWriter& out) {
  const bool priced = AnyPrices(summary);
  Table table{.columns = {{"Arm", Column::Kind::kText},
                          {"Scope", Column::Kind::kVerdict},
                          {"Correct"},
                          {"Tokens in"},
                          {"Tokens out"},
                          {"Cost"},
                          {"Turns"},
                          {"Model calls"},
                          {"Median latency"}},
              .groups = {{}}};
  std::vector<const ArmSummary*> arms;
  for (const ArmSummary& arm : summary.arms) arms.push_back(&arm);
  if (arms.size() > out.max_rows())
    arms = Ranked(std::move(arms), [](const ArmSummary* arm) { return !arm->scope.violated(); });
  for (const ArmSummary* arm : arms) {
    const Paragraph scope = ScopeInBrief(*arm, summary.PlanOf(*arm));
    table.groups[0].tones.push_back(scope.tone);
    table.groups[0].rows.push_back(
        {arm->name, scope.text, OutOf(arm->accuracy.turns), Total(arm->spend.tokens(&Usage::input)),
         Total(arm->spend.tokens(&Usage::output)), priced ? Money(arm->spend.cost()) : "",
         Grouped(arm->spend.turns), Total(arm->spend.model_calls()),
         Duration(arm->median_latency_ms)});
  }
  out.Tabulate(std::move(table));
}

void WriteRemarks(const Summary& summary, SectionWriter& out) {
  std::vector<std::string> remarks;
  for (const ArmSummary& arm : summary.arms) {
    AddCoverageRemarks(arm, remarks);
    AddChallengeRemarks(arm, remarks);
  }
  if (HasUncommonScenarios(summary)) {
    remarks.push_back(
        "The arms were not all scored on the same scenarios: compare them in part 5.");
  }
  if (MixesScorers(summary)) {
    remarks.push_back("Different scorers decided what is correct: compare the arms in part 5.");
  }
  for (const RunSummary& run : summary.runs) {
    for (const auto* warnings : {&run.plan().warnings, &run.saved->warnings()}) {
      for (const std::string& warning : *warnings)
        remarks.push_back(WithRunLabel(run, "Warning: " + warning));
    }
  }
  for (const ArmSummary& arm : summary.arms) {
    AddArmRemarks(arm, /*is_compared=*/summary.arms.size() > 1, remarks);
    AddGradingRemarks(summary, arm, remarks);
  }
  out.Bullets(std::move(remarks));
}

}  // namespace

void WriteOverview(const Summary& summary, SectionWriter& out) {
  const Paragraph verdict = VerdictOf(summary);
  out.Say(verdict.text, verdict.tone);
  std::vector<std::string> sources;
  for (const RunSummary& run : summary.runs) {
    sources.push_back(WithRunLabel(run, WhatAnswered(run) + " " + Setting(run)));
  }
  for (const std::string& source : LimitSentences(std::move(sources), out.max_rows()))
    out.Say(source);
  WriteTotals(summary, out);
  WriteCauses(summary, out);
  WriteRemarks(summary, out);
}

void WriteSession(const Summary& summary, SectionWriter& out) {
  WriteOverview(summary, out);
  NoteFailuresLeftOut(summary, out);
  std::vector<std::string> remarks;
  for (const RunSummary& run : summary.runs) AddLatencyRemarks(run, remarks);
  for (const std::string& remark : LimitSentences(std::move(remarks), out.max_rows()))
    out.Note(remark);
  WriteCoverage(summary, out);
}

}  // namespace gtest_ctx::report
