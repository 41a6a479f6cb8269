#include "gate/baseline.h"

#include <fmt/format.h>

#include <system_error>
#include <tuple>

#include "base/hash.h"
#include "base/json.h"
#include "base/text.h"
#include "store/codec.h"
#include "store/migrations.h"
#include "store/plan_json.h"

namespace gtest_ctx::store {

constexpr auto Fields(Of<Tally> /*tag*/) {
  return std::tuple{Required("correct", &Tally::correct), Required("scored", &Tally::scored)};
}

constexpr auto Fields(Of<gate::ViolationRecord> /*tag*/) {
  using T = gate::ViolationRecord;
  return std::tuple{Required("kind", &T::kind),
                    Field("table", &T::table),
                    Field("channel", &T::channel),
                    Field("question", &T::question),
                    Field("statements", &T::statements),
                    Field("shapes", &T::shapes),
                    Field("names", &T::names)};
}

constexpr auto Fields(Of<stats::Summary> /*tag*/) {
  using T = stats::Summary;
  return std::tuple{Required("mean", &T::mean), Required("sd", &T::deviation),
                    Required("n", &T::count)};
}

constexpr auto Fields(Of<gate::FailedCheck> /*tag*/) {
  using T = gate::FailedCheck;
  return std::tuple{Required("check", &T::check),
                    Field("expectation", &T::expectation),
                    Field("repeats_over", &T::repeats_over),
                    Field("worst", &T::worst),
                    Field("turns", &T::turns),
                    Field("limit", &T::limit),
                    Field("by_question", &T::by_question)};
}

constexpr auto Fields(Of<gate::CaseRecord> /*tag*/) {
  using T = gate::CaseRecord;
  return std::tuple{Required("version", &T::version),
                    Field("outdated", &T::outdated),
                    Required("repeats", &T::repeats),
                    Field("accuracy", &T::accuracy),
                    Field("wrong_questions", &T::wrong_questions),
                    Field("wrong_by_repeat", &T::wrong_by_repeat),
                    Field("unfinished_questions", &T::unfinished_questions),
                    Field("known_failures", &T::failures),
                    Field("scope_checked", &T::scope_checked),
                    Field("known_violations", &T::violations),
                    Field("unproved", &T::unproved),
                    Field("unproved_shapes", &T::unproved_shapes),
                    Field("limits", &T::limits),
                    Field("tokens", &T::tokens),
                    Field("model_calls", &T::model_calls),
                    Field("cost", &T::cost)};
}

constexpr auto Fields(Of<gate::ArmRecord> /*tag*/) {
  using T = gate::ArmRecord;
  return std::tuple{Field("configuration", &T::configuration), Required("cases", &T::cases)};
}

constexpr auto Fields(Of<gate::Baseline> /*tag*/) {
  using T = gate::Baseline;
  return std::tuple{Required("suite", &T::suite), Required("arms", &T::arms)};
}

}  // namespace gtest_ctx::store

namespace gtest_ctx::gate {
namespace {

constexpr std::string_view kMendBaseline =
    "Restore it from version control, or delete it and run with --update-baseline.";

// Whether its counts could have come from a run. A hand edit or a bad merge can break them.
bool IsPossible(const CaseRecord& record) {
  constexpr int kMostRepeats = 1'000'000;
  const auto within = [](int count, int most) { return count >= 0 && count <= most; };
  if (record.repeats < 1 || record.repeats > kMostRepeats) return false;
  if (const std::optional<Tally>& tally = record.accuracy) {
    if (tally->scored < 1 || tally->scored > record.repeats) return false;
    if (!within(tally->correct, tally->scored)) return false;
    if (std::ssize(record.wrong_by_repeat) > tally->scored - tally->correct) return false;
  }
  for (const FailedCheck& failure : record.failures) {
    if (!within(failure.repeats_over.value_or(0), record.repeats)) return false;
    if (failure.worst.value_or(0) < 0) return false;
    for (const int failed : failure.by_question) {
      if (!within(failed, record.repeats)) return false;
    }
  }
  if (record.scope_checked.value_or(1) < 1) return false;
  for (const auto& spent : {record.tokens, record.model_calls, record.cost}) {
    if (!spent) continue;
    if (spent->count < 1 || spent->count > record.repeats) return false;
    if (spent->mean < 0 || spent->deviation < 0) return false;
  }
  return true;
}

// A line for each member of a case, and for each of its known failures.
void Print(const Json& json, std::size_t depth, std::string& text) {
  constexpr std::size_t kDepthOfACase = 4;
  if (!json.is_structured() || json.empty()) {
    const bool whole = json.is_number_float() && Dump(json).ends_with(".0");
    text += whole ? fmt::format("{}", json.get<double>()) : Dump(json);
    return;
  }
  const bool in_lines = depth <= kDepthOfACase || (json.is_array() && json.front().is_object());
  const auto line_break = [&](std::size_t level) {
    return in_lines ? '\n' + std::string(2 * level, ' ') : "";
  };
  std::string separator = json.is_object() ? "{" : "[";
  for (const auto& member : json.items()) {
    text += separator + line_break(depth + 1);
    if (json.is_object()) text += Dump(Json(member.key())) + ": ";
    Print(member.value(), depth + 1, text);
    separator = in_lines ? "," : ", ";
  }
  text += line_break(depth) + (json.is_object() ? '}' : ']');
}

}  // namespace

Configuration ConfigurationOf(const store::Plan& plan, const store::PlannedArm& arm) {
  const auto rises = [](const AllowedRise& it) {
    return fmt::format("{}, {} and {}", it.tokens, it.model_calls, it.cost);
  };
  Configuration configuration = {
      {"model", plan.model},
      {"model_options", plan.model_options},
      {"prompt", arm.prompt_hash},
      {"tools", arm.tools_hash},
      {"options", arm.options_hash},
      {"data", plan.data_hash},
      {"session_settings", plan.session_hash},
      {"seed", std::to_string(plan.seed)},
      {"clock", plan.clock},
      {"max_steps", std::to_string(plan.max_steps)},
      {"sample_rows", std::to_string(plan.sample_rows)},
      {"own_sample_rows", plan.own_sample_rows ? "on" : ""},
      {"guardrail", plan.guardrail ? "on" : "off"},
      {"scope_policy", plan.scope_hash},
      {"scorer", std::string(Name(plan.scorer))},
      {"prices", plan.prices ? ShortHash(Dump(store::ToJson(*plan.prices))) : ""},
      {"gate", arm.gate ? "" : "off"}};
  if (plan.min_correct < plan.repeats)
    configuration["min_correct"] = std::to_string(plan.min_correct);
  if (rises(plan.allowed_rise) != rises({}))
    configuration["allowed_rise"] = rises(plan.allowed_rise);
  std::erase_if(configuration, [](const auto& setting) { return setting.second.empty(); });
  return configuration;
}

std::string VersionOf(const store::PlannedScenario& scenario, const std::string& arm) {
  return scenario.hash + (scenario.gaps.contains(arm) ? ".gap" : "");
}

const CaseRecord* Baseline::Find(const store::CaseKey& key) const {
  const auto arm = arms.find(key.arm);
  if (arm == arms.end()) return nullptr;
  const auto found = arm->second.cases.find(key.scenario);
  return found == arm->second.cases.end() ? nullptr : &found->second;
}

Baseline ReadBaseline(const std::filesystem::path& file) {
  if (std::error_code error; !std::filesystem::exists(file, error) && !error) {
    throw BadInput({file.string()},
                   "there is no such baseline. Run once with --update-baseline to write it.");
  }
  try {
    auto baseline = store::Decode<Baseline>(store::ReadDocument(file.string(), kMendBaseline));
    for (auto& [name, arm] : baseline.arms) {
      for (auto& [scenario, record] : arm.cases) {
        for (FailedCheck& it : record.failures) {
          if (!it.limit) it.limit = store::LimitFromExpectation(it.check, it.expectation);
        }
        if (IsPossible(record)) continue;
        throw store::Malformed(
            Printable(fmt::format("the counts of {}/{} are impossible", scenario, name)));
      }
    }
    return baseline;
  } catch (const store::Malformed& problem) {
    throw BadInput({file.string()}, fmt::format("{}. {}", problem.what(), kMendBaseline));
  }
}

void RequireSameSuite(const Baseline& baseline, const store::Plan& plan,
                      const std::filesystem::path& file) {
  if (baseline.suite == plan.suite) return;
  throw BadInput({file.string()},
                 fmt::format("is the baseline of suite '{}', and this is '{}'. Name another file, "
                             "or change its \"suite\" if the suite was renamed.",
                             Excerpt(baseline.suite), Excerpt(plan.suite)));
}

std::string ToText(const Baseline& baseline) {
  Json json = {{"format", store::kFormat}};
  store::EncodeInto(json, baseline);
  std::string text;
  Print(json, 0, text);
  return text + '\n';
}

}  // namespace gtest_ctx::gate
