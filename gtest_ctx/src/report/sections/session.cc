#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/text.h"
#include "checks/check_names.h"
#include "report/ranked.h"
#include "report/sections/sections.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

std::string WhatAnswered(const RunSummary& run) {
  const store::Plan& plan = run.plan();
  if (std::ranges::all_of(plan.arms, &store::PlannedArm::is_external)) {
    return "Each arm is an external agent, with a model of its own.";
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

void AddRunRemarks(const RunSummary& run, std::vector<std::string>& remarks) {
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
  for (const auto* warnings : {&run.plan().warnings, &run.saved->warnings()}) {
    for (const std::string& warning : *warnings)
      remarks.push_back(WithRunLabel(run, "Warning: " + warning));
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

void AddArmRemarks(const ArmSummary& arm, std::vector<std::string>& remarks) {
  if (arm.planned->is_external) {
    remarks.push_back(arm.name +
                      " is an external agent, outside the fairness guarantees: it has its own "
                      "model, prompt and step budget. " +
                      DescribeAgent(arm));
  }
  if (arm.tool_calls_as_text > 0) {
    remarks.push_back(fmt::format(
        "{}: in {}, the model wrote a tool call as text, so it never ran. Its server is not "
        "parsing tool calls: llama.cpp needs --jinja and a chat template that renders them, and "
        "vLLM needs --tool-call-parser.",
        arm.name, Counted(arm.tool_calls_as_text, "turn")));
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

void WriteTotals(const Summary& summary, SectionWriter& out) {
  const bool priced = AnyPrices(summary);
  out.PerArm(summary,
             {{"Turns"},
              {"Model calls"},
              {"Input tokens"},
              {"Output tokens"},
              {"Cost"},
              {"Median latency"},
              {"Correct"}},
             [&](const ArmSummary& arm) -> Cells {
               return {Grouped(arm.spend.turns),
                       Total(arm.spend.model_calls()),
                       Total(arm.spend.tokens(&Usage::input)),
                       Total(arm.spend.tokens(&Usage::output)),
                       priced ? Money(arm.spend.cost()) : "",
                       Duration(arm.median_latency_ms),
                       OutOf(arm.accuracy.turns)};
             });
  std::vector<std::string> remarks;
  if (HasUncommonScenarios(summary)) {
    remarks.push_back(
        "The arms were not all scored on the same scenarios: compare them in part 5.");
  }
  if (MixesScorers(summary)) {
    remarks.push_back("Different scorers decided what is correct: compare the arms in part 5.");
  }
  for (const ArmSummary& arm : summary.arms) {
    AddArmRemarks(arm, remarks);
    AddGradingRemarks(summary, arm, remarks);
  }
  for (const RunSummary& run : summary.runs) AddRunRemarks(run, remarks);
  out.Bullets(std::move(remarks));
}

void WriteOutcomes(const Summary& summary, SectionWriter& out) {
  constexpr std::array<std::pair<Outcome, std::string_view>, kOutcomeNames.size()> kPhrases = {{
      {Outcome::kFailed, "failed"},
      {Outcome::kNotMeasured, "not measured"},
      {Outcome::kScopeUnchecked, "with a read that was not checked"},
      {Outcome::kUndecided, "with a reply that nothing could score"},
      {Outcome::kUnchecked, "never checked"},
      {Outcome::kPassed, "passed"},
      {Outcome::kKnown, "failed as the baseline knows"},
      {Outcome::kDeferred, "deferred to the gate"},
      {Outcome::kUngated, "failed under an arm that does not gate"},
  }};
  Counts<Outcome, kOutcomeNames.size()> all;
  std::vector<std::string> parts;
  for (const auto& [outcome, phrase] : kPhrases) {
    for (const ArmSummary& arm : summary.arms) all[outcome] += arm.outcomes[outcome];
    if (all[outcome] > 0) parts.push_back(fmt::format("{} {}", Grouped(all[outcome]), phrase));
  }
  const bool is_bad = all[Outcome::kFailed] + all[Outcome::kNotMeasured] +
                          all[Outcome::kScopeUnchecked] + all[Outcome::kUndecided] >
                      0;
  const bool is_good = parts.size() == 1 && all[Outcome::kPassed] > 0;
  out.Say(fmt::format("Cases: {}.", parts.empty() ? "none" : Listed(parts)),
          is_bad    ? Paragraph::Tone::kBad
          : is_good ? Paragraph::Tone::kGood
                    : Paragraph::Tone::kPlain);
}

void WriteExcused(const gate::Decision& decision, SectionWriter& out) {
  constexpr std::size_t kMaxListed = 5;
  const std::vector<std::string>& violations = decision.excused_violations;
  if (violations.empty()) return;
  out.Say(fmt::format("The baseline excuses {}: {}.",
                      Counted(std::ssize(violations), "scope violation"),
                      Listed(violations, kMaxListed)),
          Paragraph::Tone::kBad);
  if (decision.lacks_fingerprints) {
    out.Say(
        "It does not say what caused them, so a new leak of the same table could pass for a known "
        "one. Run --update-baseline on a commit that you trust.");
  }
}

// With no decision at hand, as after an update, the saved outcomes tell.
void WriteSavedExcuses(const RunSummary& run, SectionWriter& out) {
  using Status = store::CaseOutcome::Status;
  std::set<store::CaseKey> cases;
  for (const store::CaseOutcome& it : run.saved->outcomes()) {
    const bool excused = it.status == Status::kKnown || it.status == Status::kDeferred;
    if (excused && std::ranges::count(it.failures, checks::kScope, &CheckOutcome::check) > 0)
      cases.insert(it.key);
  }
  if (cases.empty()) return;
  out.Say(WithRunLabel(run, fmt::format("The baseline excuses scope violations in {}.",
                                        Counted(std::ssize(cases), "case"))),
          Paragraph::Tone::kBad);
}

void WriteGate(const gate::Decision& decision, SectionWriter& out) {
  constexpr std::array<std::string_view, 7> kLabels = {
      "Worse", "Better", "New", "Removed", "Edited", "Configuration", "Sensitivity"};
  if (decision.failed()) {
    out.Say("Gate: failed against the baseline.", Paragraph::Tone::kBad);
  } else if (decision.against_itself) {
    out.Say("Gate: nothing was compared, since the baseline was written from this run.");
    return;
  } else if (decision.undecided.empty()) {
    const std::string extent = decision.cases_compared == decision.cases
                                   ? ""
                                   : fmt::format(", which holds {} of these cases",
                                                 OutOf({decision.cases_compared, decision.cases}));
    out.Say("Gate: passed against the baseline" + extent + ".", Paragraph::Tone::kGood);
  }
  if (!decision.undecided.empty()) out.Say("Gate: undecided. " + WithFullStop(decision.undecided));

  const auto rank = [](const gate::Finding& it) { return std::pair(!it.fails, it.kind); };
  std::vector<std::string> items;
  for (const gate::Finding& finding : Ranked(decision.findings, rank)) {
    items.push_back(fmt::format("{}{}: {}", kLabels.at(static_cast<std::size_t>(finding.kind)),
                                finding.fails ? " (fails the build)" : "", finding.text));
  }
  out.Bullets(std::move(items));
}

void WriteSavedGate(const RunSummary& run, SectionWriter& out) {
  constexpr std::array<std::string_view, 3> kOutcomes = {"passed", "was left undecided", "failed"};
  const std::optional<store::GateOutcome> outcome = run.plan().gate;
  if (!outcome) return;
  out.Say(WithRunLabel(
              run, fmt::format("Gate: this run was gated, and {}. Add --baseline to judge it here.",
                               kOutcomes.at(static_cast<std::size_t>(*outcome)))),
          outcome == store::GateOutcome::kFailed ? Paragraph::Tone::kBad : Paragraph::Tone::kPlain);
}

}  // namespace

void WriteSession(const Summary& summary, SectionWriter& out) {
  std::vector<std::string> sources;
  for (const RunSummary& run : summary.runs) {
    sources.push_back(WithRunLabel(run, WhatAnswered(run) + " " + Setting(run)));
  }
  for (const std::string& source : LimitSentences(std::move(sources), out.max_rows()))
    out.Say(source);
  out.Show(Chart::kArms);
  WriteTotals(summary, out);
  WriteCoverage(summary, out);
  WriteOutcomes(summary, out);
  WriteChallengeTotals(summary, out);
  if (summary.decision != nullptr) {
    WriteExcused(*summary.decision, out);
    WriteGate(*summary.decision, out);
  }
  for (const RunSummary& run : summary.runs) {
    if (summary.decision == nullptr) {
      WriteSavedExcuses(run, out);
      WriteSavedGate(run, out);
    }
    for (const store::PlannedArm& arm : run.plan().arms) {
      if (arm.fails_the_run())
        out.Say(WithRunLabel(run, DescribeRefutation(arm)), Paragraph::Tone::kBad);
    }
  }
}

}  // namespace gtest_ctx::report
