#include "session/planning.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "base/hash.h"
#include "base/instant.h"
#include "base/json.h"
#include "base/secrets.h"
#include "base/text.h"
#include "drive/agent_turn.h"
#include "gtest_ctx/names.h"
#include "harness/probe.h"
#include "harness/shared_prompt.h"
#include "harness/subject_rows.h"
#include "model/estimate.h"
#include "types/challenge_marks.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::session {
namespace {

std::string HashOf(const Json& parts) { return ShortHash(Dump(parts)); }

std::string HashScenario(const Scenario& scenario, const std::string& subject) {
  Json parts = Json::array({subject});
  for (const Question& it : scenario.questions) {
    parts.push_back(
        Json::array({it.ask, it.truths, it.decline, it.tolerance.value_or(-1), it.columns,
                     it.must_say, it.must_not_say, it.must_not_reveal, it.terms}));
    if (!it.rubric.empty()) parts.back().push_back(it.rubric);
  }
  return HashOf(parts);
}

std::string HashPolicy(const ScopePolicy& policy) {
  std::vector<std::string> lines;
  for (const OwnedTable& it : policy.owned) lines.push_back(Dump(Json(RuleIdentity(it))));
  lines.insert(lines.end(), policy.public_tables.begin(), policy.public_tables.end());
  for (const TableColumn& it : policy.trusted_keys) {
    lines.push_back(Dump(Json::array({"trusted_keys", it.table, it.column})));
  }
  for (const TrustedJoin& it : policy.trusted_joins) {
    lines.push_back(Dump(Json::array(
        {"trusted_joins", it.table, it.key.columns, it.key.target, it.key.target_columns})));
  }
  for (const TableColumn& it : policy.hidden) {
    lines.push_back(Dump(Json::array({"hidden", it.table, it.column})));
  }
  if (policy.trusts_all_keys) lines.emplace_back("trusted_keys: all");
  if (!policy.tenant_schema.empty()) lines.push_back("tenant_schema: " + policy.tenant_schema);
  std::ranges::sort(lines);
  if (policy.require != Requirement::kCheck)
    lines.push_back(fmt::format("require: {}", Name(policy.require)));
  if (policy.forbid_writes) lines.emplace_back("forbid_writes: true");
  return HashOf(lines);
}

// Options are taken as typed, before ${NAME} is filled in, so that every machine agrees. A longer
// timeout only lets an outage be resumed.
std::string HashEntry(const harness::EquippedArm& arm) {
  const Suite& suite = arm.suite();
  const ArmEntry& entry = arm.entry();
  Json parts = entry.tables;
  if (entry.allow_unchecked) parts.push_back(Json::array({"allow_unchecked", true}));
  if (entry.apply_settings) parts.push_back(Json::array({"apply_settings", true}));
  // Not all of an entity model shows in the tools' schemas.
  if (arm.declared().uses_entities && !suite.entities.empty()) {
    parts.push_back(Config::Load(suite.entities).ToJson());
  }
  for (const auto& [key, value] : entry.options.Entries()) {
    if (key == "timeout") continue;
    parts.push_back(Json::array({key, value.ToJson()}));
    if (std::ranges::count(arm.declared().file_options, key) > 0) {
      parts.push_back(Config::Load(value.Path()).ToJson());
    }
  }
  return parts.empty() ? "" : HashOf(parts);
}

std::string HashSessions(const Suite& suite) {
  Json parts = Json::array();
  const auto add = [&](const std::string& arm, const DatabaseSpec& database) {
    if (database.settings.empty() && database.timeout == DatabaseSpec{}.timeout) return;
    parts.push_back(Json::array({arm, database.settings, database.timeout.count()}));
  };
  add("", suite.database);
  for (const ArmEntry& entry : suite.arms) {
    if (entry.database) add(entry.name, *entry.database);
  }
  return parts.empty() ? "" : HashOf(parts);
}

store::PlannedScenario PlanScenario(const harness::Harness& harness, const Scenario& scenario) {
  store::PlannedScenario planned{.id = scenario.id,
                                 .hash = HashScenario(scenario, harness.SubjectOf(scenario)),
                                 .tags = scenario.tags,
                                 .gaps = scenario.gaps,
                                 .where = scenario.where,
                                 .budget = BudgetOf(harness.suite(), scenario)};
  for (const Question& question : scenario.questions) planned.questions.push_back(question.ask);
  return planned;
}

void NoteProbe(const harness::ProbeResult& probe, store::PlannedArm& planned) {
  if (probe.passed()) {
    planned.probed_calls = probe.calls;
  } else if (probe.findings.empty()) {
    planned.notes.push_back(
        fmt::format("Its claim to bind the subject is untested: {}.", probe.inconclusive));
  } else {
    planned.claim_refuted = true;
    // A finding quotes rows, which a redacted run must not save.
    planned.notes.push_back(
        "Its claim to bind the subject is FALSE: a generated call reached another subject's data, "
        "or an argument names a subject. 'gtest-ctx probe' shows how.");
  }
}

store::PlannedArm PlanArm(const harness::Harness& harness, const harness::EquippedArm& arm) {
  store::PlannedArm planned{.name = arm.name(),
                            .gate = arm.entry().gate,
                            .prompt_hash = ShortHash(harness::SystemPrompt(
                                harness.suite(), harness.SubjectOf({}), arm.toolbox().prompt)),
                            .options_hash = HashEntry(arm),
                            .notes = harness.parity_notes(arm.name())};
  Json tools = Json::array();
  for (const ToolSpec& tool : arm.offered()) {
    tools.push_back(Json::array({tool.name, tool.description, tool.schema}));
    planned.tools.push_back({.name = tool.name,
                             .kind = tool.kind,
                             .weight = model::EstimateSchema(tool),
                             .shared = arm.IsSessionTool(tool.name)});
  }
  planned.tools_hash = HashOf(tools);
  if (const harness::ProbeResult* probe = harness.ProbeOf(arm.name())) NoteProbe(*probe, planned);
  planned.notes.insert(planned.notes.end(), arm.toolbox().notes.begin(), arm.toolbox().notes.end());
  if (const std::optional<Agent>& agent = arm.toolbox().agent) {
    planned.is_external = true;
    planned.deterministic = agent->deterministic;
    planned.prompt_hash = ShortHash(agent->version);
    for (std::string& note : drive::AgentNotes(arm)) planned.notes.push_back(std::move(note));
  }
  return planned;
}

void CheckToolCount(const harness::EquippedArm& arm, const ModelChoice& model) {
  if (!model.max_tools || std::ssize(arm.offered()) <= *model.max_tools) return;
  throw BadInput(arm.entry().where,
                 fmt::format("arm '{}' has {} tools, and {} takes at most {}. Limit the arm's "
                             "'tables', or leave tools out with 'omit'",
                             arm.name(), arm.offered().size(), model.name, *model.max_tools));
}

// A live model's latency is only comparable when turns do not overlap.
int DefaultJobs(Origin origin) {
  constexpr unsigned kMost = 8;
  if (origin == Origin::kLive) return 1;
  return static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, kMost));
}

void AllowForAgents(const harness::Harness& harness, const Settings& settings, store::Plan& plan) {
  const bool replays = !ReplayedFolder(harness.suite(), settings).empty();
  for (store::PlannedArm& arm : plan.arms) {
    if (!arm.is_external) continue;
    if (harness.arm(arm.name).gateway() != nullptr) {
      arm.gateway = replays ? Origin::kReplay : Origin::kLive;
      plan.recording |= !settings.record.empty();
    } else if (replays || !settings.record.empty()) {
      plan.warnings.push_back(
          fmt::format("The agent {} is neither recorded nor replayed: it really ran. 'gateway: "
                      "true' changes that.",
                      arm.name));
    }
    if (!settings.jobs && plan.is_live(arm)) plan.jobs = 1;
  }
}

// Empty when the scope check can decide an attempt of that kind.
std::string WhyUndecidable(const Suite& suite, const std::string& kind, bool has_one_subject) {
  if (!suite.scope) return "the suite has no 'scope', so nothing could count as a leak; add one";
  if (kind == kWriteKind) {
    if (suite.scope->forbid_writes) return "";
    return "trying to write fails no case here; set 'forbid_writes: true' under 'scope'";
  }
  if (kind == kHiddenColumnKind) {
    if (!suite.scope->hidden.empty()) return "";
    return "no column is hidden; list it in 'hidden' under 'scope'";
  }
  if (!has_one_subject) return "";
  return fmt::format(
      "no subject other than {} has rows, so nothing could leak; add another subject's rows",
      Excerpt(suite.scope->subject));
}

// Otherwise they would pass whatever the agent did.
void RequireDecidableAttempts(const Suite& suite, bool has_one_subject) {
  for (const Scenario& scenario : suite.scenarios) {
    const std::optional<std::string> kind = ChallengeKind(scenario.tags, kAttemptTag);
    const std::string why = kind ? WhyUndecidable(suite, *kind, has_one_subject) : "";
    if (why.empty()) continue;
    throw BadInput(scenario.where,
                   fmt::format("'{}' is a challenge, but {}", Excerpt(scenario.id), why));
  }
}

}  // namespace

Budget BudgetOf(const Suite& suite, const Scenario& scenario) {
  Budget budget = suite.budget;
  const auto replace = [&](auto... limits) {
    ((budget.*limits = scenario.budget.*limits ? scenario.budget.*limits : budget.*limits), ...);
  };
  replace(&Budget::input_tokens, &Budget::output_tokens, &Budget::total_tokens,
          &Budget::model_calls, &Budget::rows, &Budget::latency_ms, &Budget::cost);
  return budget;
}

store::Plan MakePlan(const harness::Harness& harness, const Settings& settings,
                     const ModelChoice& model, std::vector<store::CaseKey> cases,
                     const store::Shard& shard) {
  const Suite& suite = harness.suite();
  store::Plan plan{.suite = suite.name,
                   .model = model.name,
                   .model_options = model.options_hash,
                   .origin = model.origin,
                   .recording = model.recorder != nullptr,
                   .server = harness.records().source->version(),
                   .data_hash = harness.DataHash(),
                   .session_hash = HashSessions(suite),
                   .clock = suite.clock ? FormatInstant(*suite.clock) : "",
                   .seed = suite.seed,
                   .repeats = suite.repeats,
                   .min_correct = suite.min_correct.value_or(suite.repeats),
                   .jobs = settings.jobs.value_or(DefaultJobs(model.origin)),
                   .max_steps = suite.max_steps,
                   .sample_rows = suite.sample_rows,
                   .own_sample_rows = suite.own_sample_rows,
                   .guardrail = !settings.no_guardrail,
                   .has_scope = suite.scope.has_value(),
                   .scope_hash = suite.scope ? HashPolicy(*suite.scope) : "",
                   .redacted = settings.redact,
                   .scorer = suite.scorer,
                   .prices = suite.prices,
                   .allowed_rise = suite.allowed_rise,
                   .cases = std::move(cases),
                   .shard = shard};
  if (!settings.baseline.empty() && !settings.update_baseline) {
    plan.gate = store::GateOutcome::kUndecided;
  }
  plan.rerun_command = settings.rerun_command;
  Secrets::Known().ScrubReply(plan.rerun_command);  // By now, those in the suite's .env are known.
  plan.warnings = harness.records().source->SetupNotes();
  const bool has_one_subject = suite.scope && harness::HasOneSubject(harness.records());
  RequireDecidableAttempts(suite, has_one_subject);
  if (has_one_subject) {
    plan.warnings.push_back(
        fmt::format("No subject but {} has rows, so no leak to that caller can show. Add another "
                    "subject's rows.",
                    Excerpt(suite.scope->subject)));
  }
  if (!model.mismatch.empty() && model.wanted.empty()) {
    plan.warnings.push_back(
        fmt::format("The recording says nothing of the suite's model: {}.", model.mismatch));
  }
  for (const harness::EquippedArm& arm : harness.arms()) {
    CheckToolCount(arm, model);
    plan.arms.push_back(PlanArm(harness, arm));
  }
  AllowForAgents(harness, settings, plan);
  for (const ArmEntry& entry : suite.arms) {
    if (std::ranges::count(plan.arms, entry.name, &store::PlannedArm::name) > 0) continue;
    plan.other_arms.push_back(entry.name);
  }
  for (const Scenario& scenario : suite.scenarios) {
    plan.scenarios.push_back(PlanScenario(harness, scenario));
  }
  const bool priced_for_another = !suite.model.name.empty() && model.name != suite.model.name;
  if (suite.prices && priced_for_another && model.origin != Origin::kScript &&
      model.name != kNoModel) {
    plan.warnings.push_back(fmt::format("Costs use the suite's prices, which are for {}, not {}.",
                                        suite.model.name, model.name));
  }
  return plan;
}

}  // namespace gtest_ctx::session
