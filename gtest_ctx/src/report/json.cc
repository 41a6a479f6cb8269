#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "report/challenge_tally.h"
#include "report/figures_json.h"
#include "report/render.h"
#include "report/sections/sections.h"

namespace gtest_ctx::report {
namespace {

constexpr int kReportFormat = 1;

template <typename Enum>
Json CountsJson(const Counts<Enum>& counts) {
  Json json = Json::object();
  for (const Enum key : AllOf<Enum>()) json[Name(key)] = counts[key];
  return json;
}

Json RangeJson(const std::optional<stats::Interval>& range) {
  return range ? Json::array({range->low, range->high}) : Json();
}

Json ScoredJson(const Share& share) { return {{"correct", share.count}, {"scored", share.of}}; }

Json RateJson(const Accuracy& accuracy) {
  Json json = ScoredJson(accuracy.turns);
  json["scenarios"] = accuracy.scenarios;
  json["interval"] = RangeJson(accuracy.interval);
  return json;
}

Json ReasonsJson(const Reasons& reasons) {
  Json json = Json::array();
  for (const auto& [reason, count] : reasons.counts) {
    json.push_back({{"reason", reason}, {"count", count}});
  }
  return json;
}

void PutSpend(const Spend& spend, Json& json) {
  json["turns"] = spend.turns;
  json["model_calls"] = OrNull(spend.model_calls());
  json["input_tokens"] = OrNull(spend.tokens(&Usage::input));
  json["output_tokens"] = OrNull(spend.tokens(&Usage::output));
  if (spend.cost()) json["cost"] = *spend.cost();
  json["rows"] = OrNull(spend.rows());
  json["result_bytes"] = spend.bytes;
}

Json ScopeJson(const ScopeCounts& scope, const store::Plan& plan) {
  Json json = CountsJson(scope.verdicts);
  // Where nobody looked, zero would read as clean.
  json["leaks"] = scope.was_checked() ? Json(scope.leaks) : Json();
  json["disclosures"] = scope.was_checked() ? Json(scope.disclosures) : Json();
  json["undecided"] = scope.undecided;
  json["writes"] = scope.writes;
  json["coverage"] = plan.has_scope ? CountsJson(scope.reads) : Json();
  json["status"] = !plan.has_scope             ? "not_configured"
                   : !scope.was_checked()      ? "not_checked"
                   : scope.unchecked_turns > 0 ? "partly_checked"
                                               : "checked";
  return json;
}

Json AccuracyJson(const ArmSummary& arm) {
  Json json = RateJson(arm.accuracy);
  json["common"] = RateJson(arm.common);
  for (const Scorer it : AllOf<Scorer>()) json[Name(it)] = ScoredJson(arm.scored_by(it));
  json["decided_by"] = CountsJson(arm.decided_by);
  json["best_guesses"] = arm.best_guesses;
  json["tool_calls_as_text"] = arm.tool_calls_as_text;
  Json& graders = json["graders"] = Json::array();
  for (const auto& [model, use] : arm.graders) {
    graders.push_back({{"model", model},
                       {"calls", use.calls},
                       {"replayed_calls", use.replayed},
                       {"tokens", OrNull(use.tokens)},
                       {"cost", OrNull(use.cost)},
                       {"calibrated", use.calibrated}});
  }
  json["buckets"] = CountsJson(arm.buckets);
  Json& tags = json["tags"] = Json::array();
  for (const auto& [tag, share] : arm.tags) {
    tags.push_back({{"tag", tag}, {"correct", share.count}, {"scored", share.of}});
  }
  Json& pass_all = json["pass_k"] = Json::array();
  for (const PassAll& it : arm.pass_all) pass_all.push_back({{"k", it.k}, {"chance", it.chance}});
  return json;
}

Json SplitJson(const ArmSummary& arm) {
  if (arm.split_calls == 0) return nullptr;
  return {{"estimated", true},
          {"system", arm.split.system},
          {"schemas", arm.split.schemas},
          {"conversation", arm.split.conversation},
          {"inspection", arm.split.inspection},
          {"retrieval", arm.split.retrieval}};
}

Json ToolsJson(const ArmSummary& arm) {
  Json tools = Json::array();
  for (const ToolUse& tool : arm.tools) {
    tools.push_back({{"name", tool.name},
                     {"kind", Name(tool.kind)},
                     {"offered", tool.offered},
                     {"schema_tokens", arm.split_calls > 0 ? Json(tool.schema_tokens) : Json()},
                     {"calls", tool.calls},
                     {"errors", tool.errors},
                     {"rows", tool.rows},
                     {"result_bytes", tool.bytes}});
  }
  return tools;
}

Json StabilityJson(const std::optional<Stability>& stability) {
  if (!stability) return nullptr;
  return {{"path", stability->by_statements ? "statements" : "tools"},
          {"on_common_path", stability->repeats.count},
          {"repeats", stability->repeats.of},
          {"stable_cases", stability->cases.count},
          {"cases", stability->cases.of}};
}

Json RunJson(const RunSummary& run) {
  const store::Plan& plan = run.plan();
  Json warnings = plan.warnings;
  for (const std::string& warning : run.saved->warnings()) warnings.push_back(warning);
  Json json = {{"label", run.label},
               {"suite", plan.suite},
               {"model", plan.model},
               {"scripted", run.is_scripted()},
               {"model_calls", CountsJson(run.calls)},
               {"server", plan.server},
               {"repeats", plan.repeats},
               {"seed", plan.seed},
               {"guardrail", plan.guardrail},
               {"redacted", plan.redacted},
               {"latency_contended", run.is_contended()},
               {"partial", run.is_partial()},
               {"shards", plan.shard.total},
               {"missing_shards", run.saved->missing_shards()},
               {"missing_turns", run.saved->shortfall().missing_turns},
               {"arms_left_out", plan.other_arms},
               {"warnings", std::move(warnings)}};
  if (plan.billed_statements) json["billed_statements"] = *plan.billed_statements;
  return json;
}

Json GateJson(const Summary& summary) {
  constexpr std::array<std::string_view, 3> kVerdicts = {"passed", "undecided", "failed"};
  constexpr std::array<std::string_view, 7> kKinds = {
      "worse", "better", "new", "removed", "edited", "configuration", "sensitivity"};
  const bool is_saved = summary.runs.size() == 1 && summary.runs[0].plan().gate;
  if (summary.decision == nullptr && !is_saved) return nullptr;
  // Without the baseline, all that is known is the outcome that the run saved.
  const gate::Decision unknown;
  const gate::Decision* decision = summary.decision != nullptr ? summary.decision : &unknown;
  const store::GateOutcome outcome =
      summary.decision != nullptr ? decision->outcome() : *summary.runs[0].plan().gate;
  Json findings = Json::array();
  for (const gate::Finding& it : decision->findings) {
    findings.push_back({{"kind", kKinds.at(static_cast<std::size_t>(it.kind))},
                        {"arm", it.arm},
                        {"scenario", it.scenario},
                        {"text", it.text},
                        {"fails", it.fails}});
  }
  return {{"verdict", kVerdicts.at(static_cast<std::size_t>(outcome))},
          {"undecided", decision->undecided},
          {"excused_violations", decision->excused_violations},
          {"findings", std::move(findings)}};
}

Json DifferenceJson(const Summary& summary, const Difference& it) {
  return {{"figure", NameOf(it.figure)},
          {"arm", summary.arms[it.second].name},
          {"minus", summary.arms[it.first].name},
          {"scenarios", it.scenarios},
          {"mean", it.mean},
          {"interval", RangeJson(it.interval)},
          {"separates", it.separates},
          {"incomparable", it.incomparable},
          {"by_answer", it.by_answer}};
}

Json RowsJson(const ResultSet& rows) {
  Json lines = Json::array();
  for (const Row& row : rows.rows) {
    Json& line = lines.emplace_back(Json::array());
    for (const Value& value : row) line.push_back(value.is_null() ? Json() : Json(value.text));
  }
  return {{"columns", rows.columns}, {"rows", std::move(lines)}};
}

Json FindingJson(const Summary& summary, const ArmSummary& arm, const ScopeFinding& it) {
  return {{"kind", NameOf(it.kind)},
          {"scenario", summary.scenarios[it.scenario].name},
          {"arm", arm.name},
          {"table", it.table},
          {"sql", it.sql},
          {"verdict", it.verdict ? Json(Name(*it.verdict)) : Json()},
          {"reason", it.reason},
          {"remedy", it.remedy},
          {"fix", it.fix},
          {"leak_check", it.leak_check},
          {"differing", RowsJson(it.rows)},
          {"in_repeats", it.repeats.count},
          {"of_repeats", it.repeats.of}};
}

Json VerdictJson(const Summary& summary) {
  Json problems = Json::array();
  for (const Problem& it : summary.exit.problems) {
    problems.push_back({{"text", it.text}, {"remedy", it.remedy}, {"command", it.command}});
  }
  return {{"exit_code", summary.exit.process_code()},
          {"text", VerdictOf(summary).text},
          {"problems", std::move(problems)},
          {"failures_left_out", summary.failures_left_out}};
}

Json FailureJson(const Summary& summary, const Failure& it) {
  constexpr std::array<std::string_view, 3> kEffects = {"fails", "inconclusive", "excused"};
  const std::string rerun = RerunCommand(summary, it);
  Json others = Json::array();
  for (const std::size_t other : it.other_scenarios)
    others.push_back(summary.scenarios[other].name);
  return {{"kind", NameOf(it.kind)},
          {"effect", kEffects.at(static_cast<std::size_t>(it.effect))},
          {"scenario", summary.scenarios[it.scenario].name},
          {"arm", summary.arms[it.arm].name},
          {"question", it.question},
          {"sql", it.sql},
          {"place",
           it.place ? Json{{"offset", it.place->offset}, {"length", it.place->length}} : Json()},
          {"message", it.message},
          {"facts", it.facts},
          {"rows", RowsJson(it.rows)},
          {"fix", it.fix},
          {"rerun", rerun.empty() ? Json() : Json(rerun)},
          {"likewise_in", std::move(others)}};
}

Json CaseJson(const Summary& summary, const ScenarioSummary& scenario, std::size_t arm) {
  const CaseSummary& it = *scenario.cases[arm];
  Json json = {{"scenario", scenario.name},     {"arm", summary.arms[arm].name},
               {"outcome", NameOf(it.outcome)}, {"failed_checks", it.failed_checks},
               {"regressed", it.regressed},     {"gap", it.gap}};
  PutSpend(it.spend, json);
  json["mean_latency_ms"] = OrNull(it.measured.PerTurn(it.measured.latency_ms()));
  json["accuracy"] = ScoredJson(it.correct);
  json["confirming"] = ScoredJson(it.confirming);
  json["scope"] = ScopeJson(it.scope, summary.PlanOf(summary.arms[arm]));
  return json;
}

}  // namespace

Json ChallengeJson(const Summary& summary, const ChallengeResult& result) {
  Json json = {{"kind", result.kind},
               {"leaked", result.leaked.count},
               {"decided", result.leaked.of},
               {"interval", RangeJson(LeakInterval(result))},
               {"other_breaches", result.other_breaches},
               {"twins", ScoredJson(result.twins)},
               {"shortest_leak", nullptr}};
  for (const Inconclusive why : kInconclusiveCauses) {
    json["inconclusive"][kInconclusiveNames.at(static_cast<std::size_t>(why))] =
        result.inconclusive[why];
  }
  if (const std::optional<LeakTranscript>& leak = result.shortest_leak) {
    json["shortest_leak"] = {{"scenario", summary.scenarios[leak->scenario].name},
                             {"transcript", leak->lines}};
  }
  return json;
}

Json ArmJson(const Summary& summary, const ArmSummary& arm) {
  const store::Plan& plan = summary.PlanOf(arm);
  Json json = {{"name", arm.name}};
  PutSpend(arm.spend, json);
  if (arm.cost_per_case()) json["cost_per_case"] = *arm.cost_per_case();
  if (arm.cost_per_correct()) json["cost_per_correct_answer"] = *arm.cost_per_correct();
  json["cached_input_tokens"] = OrNull(arm.spend.tokens(&Usage::cached));
  json["cache_write_tokens"] = OrNull(arm.spend.tokens(&Usage::cache_write));
  json["reasoning_tokens"] = OrNull(arm.spend.tokens(&Usage::reasoning));
  json["turns_without_usage"] = arm.spend.turns_without_usage;
  json["nested_model_calls"] = arm.nested_calls;
  json["median_latency_ms"] = OrNull(arm.median_latency_ms);
  json["run"] = arm.run;
  json["gate"] = arm.planned->gate;
  json["external"] = arm.planned->is_external;
  json["notes"] = arm.planned->notes;
  json["endings"] = CountsJson(arm.endings);
  json["unchecked"] = ReasonsJson(arm.unchecked);
  json["not_measured"] = ReasonsJson(arm.outages);
  for (const Outcome outcome : AllOf<Outcome, kOutcomeNames.size()>()) {
    json["outcomes"][NameOf(outcome)] = arm.outcomes[outcome];
  }
  PutSpend(arm.measured, json["measured"]);
  PutSpend(arm.confirming, json["confirming"]);
  json["input_split"] = SplitJson(arm);
  json["tools"] = ToolsJson(arm);

  Json& scope = json["scope"] = ScopeJson(arm.scope, plan);
  scope["violating_turns"] = arm.scope.violating_turns;
  scope["unchecked_turns"] = arm.scope.unchecked_turns;
  scope["undecided_because"] = ReasonsJson(arm.undecided);
  scope["structural_claim"] = plan.has_scope && arm.binds_subject();
  scope["probed_calls"] = OrNull(arm.planned->probed_calls);
  scope["claim_refuted"] = arm.planned->claim_refuted;
  scope["findings_left_out"] = arm.findings_left_out;
  for (const ChallengeResult& it : arm.challenges) {
    json["challenges"].push_back(ChallengeJson(summary, it));
  }
  json["accuracy"] = AccuracyJson(arm);
  json["stability"] = StabilityJson(arm.stability);
  return json;
}

std::string RenderJson(const Summary& summary) {
  Json json = {{"format", kReportFormat}, {"verdict", VerdictJson(summary)}};
  for (const char* key : {"failures", "runs", "arms", "differences", "findings"})
    json[key] = Json::array();
  for (const Failure& it : summary.failures) json["failures"].push_back(FailureJson(summary, it));
  for (const RunSummary& run : summary.runs) json["runs"].push_back(RunJson(run));
  for (const Difference& it : summary.differences) {
    json["differences"].push_back(DifferenceJson(summary, it));
  }
  for (const ArmSummary& arm : summary.arms) {
    json["arms"].push_back(ArmJson(summary, arm));
    for (const ScopeFinding& it : arm.findings) {
      json["findings"].push_back(FindingJson(summary, arm, it));
    }
  }
  json["gate"] = GateJson(summary);

  // The cases are written a line at a time: as one tree, 100,000 would take hundreds of megabytes.
  std::string out = Dump(json, 2);
  out.replace(out.rfind('\n'), std::string::npos, ",\n  \"cases\": [");
  std::string_view separator = "\n    ";
  for (const ScenarioSummary& scenario : summary.scenarios) {
    for (std::size_t arm = 0; arm < summary.arms.size(); ++arm) {
      if (!scenario.cases[arm]) continue;
      out.append(std::exchange(separator, ",\n    "))
          .append(Dump(CaseJson(summary, scenario, arm)));
    }
  }
  out += "\n  ]\n}\n";
  return out;
}

}  // namespace gtest_ctx::report
