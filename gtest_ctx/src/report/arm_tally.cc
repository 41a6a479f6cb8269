#include "report/arm_tally.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <utility>

#include "base/text.h"
#include "report/challenge_tally.h"
#include "report/ranked.h"
#include "report/scope_tally.h"
#include "sql/tokens.h"
#include "stats/summary.h"

namespace gtest_ctx::report {
namespace {

constexpr std::size_t kMaxFindingsOfAKind = 250;
constexpr std::size_t kMaxUnofferedTools = 50;

// Calls `visit` with each repeat's turns.
void ForEachRepeat(std::span<const Turn> turns, const auto& visit) {
  while (!turns.empty()) {
    const auto end = std::ranges::find_if(
        turns, [&](const Turn& turn) { return turn.key.repeat != turns.front().key.repeat; });
    const auto length = static_cast<std::size_t>(end - turns.begin());
    visit(turns.first(length));
    turns = turns.subspan(length);
  }
}

bool IsWhole(std::span<const Turn> repeat, const store::PlannedScenario& scenario) {
  return repeat.size() >= scenario.questions.size() &&
         std::ranges::count(repeat, Ending::kNotMeasured, &Turn::ending) == 0;
}

Paths PathsOf(const store::SavedCase& saved) {
  Paths paths;
  if (saved.measuring.size() < 2) return paths;
  std::map<std::vector<std::string>, std::int64_t> by_tools;
  std::map<std::set<std::string>, std::int64_t> by_statements;
  ForEachRepeat(saved.measuring, [&](std::span<const Turn> repeat) {
    if (!IsWhole(repeat, saved.scenario)) return;
    std::vector<std::string> tools;
    std::set<std::string> statements;
    for (const Turn& turn : repeat) {
      for (const ToolCall& call : turn.tool_calls) tools.push_back(call.name);
      for (const Statement& it : turn.statements) statements.insert(sql::Normalize(it.sql));
    }
    ++paths.repeats;
    paths.same_tools = std::max(paths.same_tools, ++by_tools[std::move(tools)]);
    paths.same_statements = std::max(paths.same_statements, ++by_statements[std::move(statements)]);
  });
  return paths;
}

Share RightRepeats(const store::SavedCase& saved) {
  Share right;
  ForEachRepeat(saved.measuring, [&](std::span<const Turn> repeat) {
    if (!IsWhole(repeat, saved.scenario)) return;
    const bool is_wrong = std::ranges::any_of(repeat, [](const Turn& turn) {
      return turn.counts_for_accuracy() && turn.score->is_wrong();
    });
    if (is_wrong || (std::ranges::any_of(repeat, &Turn::counts_for_accuracy) &&
                     std::ranges::none_of(repeat, &Turn::is_undecided)))
      right.Add(!is_wrong);
  });
  return right;
}

Outcome AsOutcome(store::CaseOutcome::Status status) {
  using Status = store::CaseOutcome::Status;
  switch (status) {
    case Status::kPassed:
      return Outcome::kPassed;
    case Status::kKnown:
      return Outcome::kKnown;
    case Status::kDeferred:
      return Outcome::kDeferred;
    case Status::kUngated:
      return Outcome::kUngated;
    case Status::kNotMeasured:
      return Outcome::kNotMeasured;
    case Status::kSkipped:
      return Outcome::kUnchecked;
    case Status::kUndecided:
      return Outcome::kUndecided;
    case Status::kUnchecked:
      return Outcome::kScopeUnchecked;
    case Status::kFailed:
      break;
  }
  return Outcome::kFailed;
}

void AddOutcomes(std::span<const store::CaseOutcome> outcomes, CaseSummary& figures) {
  figures.outcome = outcomes.empty() ? Outcome::kUnchecked : Outcome::kPassed;
  std::set<std::string> checks;
  for (const store::CaseOutcome& outcome : outcomes) {
    figures.outcome = std::max(figures.outcome, AsOutcome(outcome.status));
    for (const CheckOutcome& failure : outcome.failures) {
      checks.insert(failure.check.empty() ? "assertion" : failure.check);
    }
  }
  // What an outage throws at a test is no verdict on the agent.
  if (figures.outcome == Outcome::kNotMeasured) checks.erase("assertion");
  figures.failed_checks.assign(checks.begin(), checks.end());
}

// Rounding the running sum keeps the parts adding up to the whole.
void ShareOutSchemaTokens(ArmSummary& arm) {
  const std::vector<store::PlannedTool>& offered = arm.planned->tools;
  double all = 0;
  for (const store::PlannedTool& tool : offered) all += static_cast<double>(tool.weight);
  double weight = 0;
  std::int64_t given = 0;
  for (std::size_t i = 0; all > 0 && i < offered.size(); ++i) {
    weight += static_cast<double>(offered[i].weight);
    const std::int64_t so_far = std::llround(static_cast<double>(arm.split.schemas) * weight / all);
    arm.tools[i].schema_tokens = so_far - std::exchange(given, so_far);
  }
}

std::optional<Stability> StabilityOf(const std::vector<Paths>& cases, bool by_statements) {
  Stability stability{.by_statements = by_statements};
  for (const Paths& paths : cases) {
    const std::int64_t same = by_statements ? paths.same_statements : paths.same_tools;
    stability.repeats += {same, paths.repeats};
    stability.cases.Add(same == paths.repeats);
  }
  return cases.empty() ? std::nullopt : std::optional(stability);
}

}  // namespace

ArmTally::ArmTally(std::string name, std::size_t run, const store::PlannedArm& planned,
                   const store::Plan& plan)
    : arm_{.name = std::move(name), .run = run, .planned = &planned},
      scorer_(plan.scorer),
      repeats_(plan.repeats),
      calibration_(plan.calibration) {
  for (const store::PlannedTool& tool : planned.tools) {
    tool_indices_.emplace(tool.name, arm_.tools.size());
    arm_.tools.push_back(
        {.name = tool.name, .kind = tool.kind, .offered = true, .shared = tool.shared});
  }
}

CaseSummary ArmTally::Add(const store::SavedCase& saved, std::size_t scenario) {
  CaseSummary figures{.repeats = RightRepeats(saved),
                      .paths = PathsOf(saved),
                      .gap = saved.scenario.gaps.contains(saved.arm.name)};
  for (const Turn& turn : saved.measuring) AddTurn(turn, figures);
  for (const Turn& turn : saved.confirming) AddTurn(turn, figures);
  AddOutcomes(saved.outcomes, figures);
  AddFindings(FindingsOf(saved, scenario));
  std::vector<std::span<const Turn>> repeats;
  ForEachRepeat(saved.measuring, [&](std::span<const Turn> turns) { repeats.push_back(turns); });
  AddChallenge(saved, repeats, repeats_, figures, scenario, arm_.challenges);

  ++arm_.outcomes[figures.outcome];
  if (figures.spend.turns > 0) ++arm_.cases_run;
  if (figures.paths.repeats > 1) paths_.push_back(figures.paths);
  if (figures.correct.of > 0) {
    const std::set<std::string> tags(saved.scenario.tags.begin(), saved.scenario.tags.end());
    for (const std::string& tag : tags) arm_.tags[tag] += figures.correct;
  }
  return figures;
}

void ArmTally::AddTurn(const Turn& turn, CaseSummary& figures) {
  const bool is_external = arm_.planned->is_external;
  arm_.spend.Add(turn, is_external);
  figures.spend.Add(turn, is_external);
  ++arm_.endings[turn.ending];
  if (turn.ending == Ending::kNotMeasured) arm_.outages.Add(turn.error);
  if (turn.key.purpose == Purpose::kConfirming) {
    arm_.confirming.Add(turn, is_external);
    if (turn.score && !turn.is_undecided()) figures.confirming.Add(turn.score->correct());
  } else if (turn.ending != Ending::kNotMeasured) {
    arm_.measured.Add(turn, is_external);
    figures.measured.Add(turn, is_external);
    latencies_.push_back(Milliseconds(turn.latency));
  }

  CountScope(turn, arm_.scope);
  CountScope(turn, figures.scope);
  for (const Statement& statement : turn.statements) {
    wrote_sql_ = true;
    if (IsUndecided(statement)) arm_.undecided.Add(statement.leak.reason);
  }
  if (const Coverage::Read* read = turn.coverage ? turn.coverage->FindUnchecked() : nullptr)
    arm_.unchecked.Add(read->reason);
  if (!is_external || arm_.planned->gateway) AddModelCalls(turn);
  AddToolCalls(turn);
  if (turn.counts_for_accuracy()) AddScore(turn, figures);
  if (turn.is_undecided()) {
    ++arm_.buckets[Bucket::kUndecided];
    figures.has_undecided_turn = true;
  }
  if (turn.tool_call_as_text) ++arm_.tool_calls_as_text;
  if (turn.grader_call) arm_.graders[turn.grader_call->model].Add(*turn.grader_call, calibration_);
}

void ArmTally::AddModelCalls(const Turn& turn) {
  for (const ModelCall& call : turn.model_calls) {
    if (call.origin == Origin::kReplay) ++arm_.replayed_calls;
    if (call.nested) {
      ++arm_.nested_calls;
      arm_.nested_input += call.usage.value_or(Usage{}).input;
    } else if (call.usage) {
      ++arm_.split_calls;
    }
    arm_.split.system += call.split.system;
    arm_.split.schemas += call.split.schemas;
    arm_.split.conversation += call.split.conversation;
    arm_.split.inspection += call.split.inspection;
    arm_.split.retrieval += call.split.retrieval;
  }
}

void ArmTally::AddToolCalls(const Turn& turn) {
  for (const ToolCall& call : turn.tool_calls) {
    ToolUse& tool = ToolNamed(call);
    ++tool.calls;
    if (call.is_error) ++tool.errors;
    tool.rows += call.rows;
    tool.bytes += ResultBytes(call);
    arm_.rows[call.kind] += call.rows;
  }
}

ToolUse& ArmTally::ToolNamed(const ToolCall& call) {
  // A model can make up names without end.
  const bool has_room = arm_.tools.size() < arm_.planned->tools.size() + kMaxUnofferedTools;
  const std::string name = has_room || tool_indices_.contains(call.name) ? call.name : "(others)";
  const auto [entry, is_new] = tool_indices_.try_emplace(name, arm_.tools.size());
  if (is_new) arm_.tools.push_back({.name = Abbreviate(name, 64), .kind = call.kind});
  return arm_.tools[entry->second];
}

void ArmTally::AddScore(const Turn& turn, CaseSummary& figures) {
  const Score& score = *turn.score;
  figures.correct.Add(score.correct());
  figures.by_answer.Add(score.reply_is_right().value_or(score.correct()));
  const Scorer by_rule = score.Find(scorer_) != nullptr ? scorer_ : Scorer::kAnswer;
  const ScorerResult* rules = score.Find(Scorer::kAnswer);
  if (rules != nullptr) arm_.deciding_scorers.insert(by_rule);
  ++arm_.decided_by[score.decided_by.value_or(by_rule)];
  if (rules != nullptr && rules->unclear && score.decided_by == Scorer::kAnswer)
    ++arm_.best_guesses;
  arm_.scored.Add(turn, arm_.planned->is_external);
  if (score.failure) ++arm_.buckets[*score.failure];
  for (const ScorerResult& it : score.scorers) arm_.by_scorer[it.scorer].Add(it.correct);
}

void ArmTally::AddFindings(std::vector<ScopeFinding> findings) {
  for (ScopeFinding& finding : findings) {
    KeptFindings& kept = kept_findings_[finding.gravity()];
    // However many there are of one table, the first of another is kept.
    const bool is_new =
        kept.topics.size() < kMaxFindingsOfAKind && kept.topics.insert(finding.topic()).second;
    if (++kept.count <= kMaxFindingsOfAKind || is_new) {
      arm_.findings.push_back(std::move(finding));
    } else {
      ++arm_.findings_left_out;
    }
  }
}

ArmSummary ArmTally::Finish() && {
  arm_.median_latency_ms = stats::Median(std::move(latencies_));
  arm_.findings = Ranked(std::move(arm_.findings), &ScopeFinding::gravity);
  ShareOutSchemaTokens(arm_);
  // An agent that reports no steps would look perfectly stable.
  const bool shows_path = !arm_.planned->is_external || wrote_sql_ || !arm_.tools.empty();
  if (shows_path) arm_.stability = StabilityOf(paths_, wrote_sql_);
  return std::move(arm_);
}

}  // namespace gtest_ctx::report
