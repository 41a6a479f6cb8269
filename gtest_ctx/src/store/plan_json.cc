#include "store/plan_json.h"

#include <fmt/format.h>

#include <set>
#include <tuple>
#include <utility>

#include "store/calibration_fields.h"
#include "store/codec.h"
#include "store/migrations.h"

namespace gtest_ctx::store {

constexpr auto Spellings(Of<GateOutcome> /*tag*/) {
  return internal::List("passed", "undecided", "failed");
}

constexpr auto Spellings(Of<CaseOutcome::Status> /*tag*/) {
  return internal::List("passed", "failed", "known", "deferred", "ungated", "not_measured",
                        "skipped", "unchecked", "undecided");
}

constexpr auto Fields(Of<CaseKey> /*tag*/) {
  return std::tuple{Required("scenario", &CaseKey::scenario), Required("arm", &CaseKey::arm)};
}

constexpr auto Fields(Of<Location> /*tag*/) {
  return std::tuple{Field("file", &Location::file), Field("line", &Location::line)};
}

constexpr auto Fields(Of<Budget> /*tag*/) {
  using T = Budget;
  return std::tuple{Field("input_tokens", &T::input_tokens),
                    Field("output_tokens", &T::output_tokens),
                    Field("total_tokens", &T::total_tokens),
                    Field("model_calls", &T::model_calls),
                    Field("rows", &T::rows),
                    Field("latency_ms", &T::latency_ms),
                    Field("cost", &T::cost)};
}

constexpr auto Fields(Of<PlannedTool> /*tag*/) {
  using T = PlannedTool;
  return std::tuple{Required("name", &T::name), Field("kind", &T::kind),
                    Field("weight", &T::weight), Field("shared", &T::shared)};
}

constexpr auto Fields(Of<PlannedArm> /*tag*/) {
  using T = PlannedArm;
  return std::tuple{Required("name", &T::name),
                    Field("gate", &T::gate),
                    Field("prompt_hash", &T::prompt_hash),
                    Field("tools_hash", &T::tools_hash),
                    Field("options_hash", &T::options_hash),
                    Field("tools", &T::tools),
                    Field("probed_calls", &T::probed_calls),
                    Field("claim_refuted", &T::claim_refuted),
                    Field("own_loop", &T::is_external),
                    Field("deterministic", &T::deterministic),
                    Field("notes", &T::notes),
                    Field("gateway", &T::gateway)};
}

constexpr auto Fields(Of<PlannedScenario> /*tag*/) {
  using T = PlannedScenario;
  return std::tuple{
      Required("id", &T::id),     Field("hash", &T::hash), Field("questions", &T::questions),
      Field("tags", &T::tags),    Field("gaps", &T::gaps), Field("where", &T::where),
      Field("budget", &T::budget)};
}

constexpr auto Fields(Of<Shard> /*tag*/) {
  return std::tuple{Required("index", &Shard::index), Required("total", &Shard::total),
                    Field("selection", &Shard::selection)};
}

constexpr auto Fields(Of<Prices> /*tag*/) {
  using T = Prices;
  return std::tuple{Field("input", &T::input), Field("output", &T::output),
                    Field("cached", &T::cached), Field("cache_write", &T::cache_write)};
}

constexpr auto Fields(Of<AllowedRise> /*tag*/) {
  using T = AllowedRise;
  return std::tuple{Field("tokens", &T::tokens), Field("model_calls", &T::model_calls),
                    Field("cost", &T::cost)};
}

constexpr auto Fields(Of<Plan> /*tag*/) {
  using T = Plan;
  return std::tuple{Required("suite", &T::suite),
                    Field("model", &T::model),
                    Field("model_options", &T::model_options),
                    Required("origin", &T::origin),
                    Field("recording", &T::recording),
                    Field("server", &T::server),
                    Field("data_hash", &T::data_hash),
                    Field("session_hash", &T::session_hash),
                    Field("clock", &T::clock),
                    Field("seed", &T::seed),
                    Required("repeats", &T::repeats),
                    Field("min_correct", &T::min_correct),
                    Field("jobs", &T::jobs),
                    Field("max_steps", &T::max_steps),
                    Field("sample_rows", &T::sample_rows),
                    Field("own_sample_rows", &T::own_sample_rows),
                    Field("guardrail", &T::guardrail),
                    Field("has_scope", &T::has_scope),
                    Field("scope_hash", &T::scope_hash),
                    Field("redacted", &T::redacted),
                    Field("scorer", &T::scorer),
                    Field("calibration", &T::calibration),
                    Field("prices", &T::prices),
                    Field("allowed_rise", &T::allowed_rise),
                    Field("gate", &T::gate),
                    Field("billed_statements", &T::billed_statements),
                    Field("shard", &T::shard),
                    Field("warnings", &T::warnings),
                    Field("rerun_command", &T::rerun_command),
                    Required("arms", &T::arms),
                    Field("other_arms", &T::other_arms),
                    Required("scenarios", &T::scenarios),
                    Required("cases", &T::cases)};
}

constexpr auto Fields(Of<CheckOutcome> /*tag*/) {
  using T = CheckOutcome;
  return std::tuple{Field("check", &T::check),
                    Field("expectation", &T::expectation),
                    Field("message", &T::message),
                    Field("turns", &T::turns),
                    Field("limit", &T::limit),
                    Field("by_question", &T::by_question),
                    Field("of_single_turns", &T::of_single_turns)};
}

constexpr auto Fields(Of<CaseOutcome> /*tag*/) {
  using T = CaseOutcome;
  return std::tuple{Field("test", &T::test), Required("key", &T::key),
                    Required("status", &T::status), Field("failures", &T::failures)};
}

namespace {

void CheckConsistency(const Plan& plan) {
  if (plan.repeats < 1) throw Malformed("\"repeats\": must be at least 1");
  if (plan.shard.index < 0 || plan.shard.index >= plan.shard.total) {
    throw Malformed("\"shard\": its index must be below its total");
  }
  std::set<std::string_view> scenarios;
  std::set<std::string_view> arms;
  for (const PlannedScenario& scenario : plan.scenarios) scenarios.insert(scenario.id);
  for (const PlannedArm& arm : plan.arms) arms.insert(arm.name);
  for (const CaseKey& key : plan.cases) {
    if (!scenarios.contains(key.scenario) || !arms.contains(key.arm)) {
      throw Malformed("\"cases\": must name only the scenarios and arms that are listed");
    }
  }
}

template <typename T>
void AppendMember(std::string& text, const FieldOf<Plan, T>& field, const Plan& plan) {
  const T& member = plan.*field.member;
  if (!field.required && codec::IsEmpty(member)) return;
  text += fmt::format(",\n \"{}\": ", field.name);
  if constexpr (codec::List<T>) {
    text += '[';
    std::string_view separator = "\n  ";
    for (const auto& item : member) {
      text.append(std::exchange(separator, ",\n  ")).append(Dump(Encode(item)));
    }
    text += "\n ]";
  } else {
    text += Dump(Encode(member));
  }
}

}  // namespace

std::string PlanText(const Plan& plan) {
  std::string text = fmt::format("{{\n \"format\": {}", kFormat);
  std::apply([&](const auto&... field) { (AppendMember(text, field, plan), ...); },
             Fields(Of<Plan>{}));
  text += "\n}\n";
  return text;
}

void RemoveReportFiles(const std::filesystem::path& folder) {
  for (std::error_code ignored;
       const char* name : {"report.txt", "report.json", "report.md", "report.html"}) {
    if (!is_directory(folder / name, ignored)) std::filesystem::remove(folder / name, ignored);
  }
}

Json ToJson(const CaseOutcome& outcome) {
  Json json = {{"format", kFormat}};
  EncodeInto(json, outcome);
  return json;
}

Plan ReadPlan(const std::filesystem::path& file, std::string_view fix) {
  try {
    auto plan = Decode<Plan>(ReadDocument(file.string(), fix));
    CheckConsistency(plan);
    return plan;
  } catch (const Malformed& problem) {
    throw BadInput({file.string()}, fmt::format("{}. {}", problem.what(), fix));
  }
}

CaseOutcome OutcomeFromJson(const Json& json) {
  auto outcome = Decode<CaseOutcome>(json);
  for (CheckOutcome& it : outcome.failures) {
    if (!it.limit) it.limit = LimitFromExpectation(it.check, it.expectation);
  }
  return outcome;
}

Json ToJson(const Prices& prices) { return Encode(prices); }

}  // namespace gtest_ctx::store
