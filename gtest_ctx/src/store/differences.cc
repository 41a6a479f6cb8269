#include "store/differences.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <tuple>

#include "base/text.h"
#include "gtest_ctx/names.h"
#include "store/plan_json.h"

namespace gtest_ctx::store {
namespace {

class DifferenceList {
 public:
  void Note(bool differs, std::string what) {
    if (differs) phrases_.push_back(std::move(what));
  }

  template <typename T>
  void Show(const T& first, const T& second, std::string_view what) {
    Note(first != second, Printable(fmt::format("{} ({}, then {})", what, first, second)));
  }

  std::vector<std::string> Take() { return std::move(phrases_); }

 private:
  std::vector<std::string> phrases_;
};

std::string_view OnOrOff(bool on) { return on ? "on" : "off"; }

void CompareTurns(const Plan& a, const Plan& b, DifferenceList& list) {
  list.Show(a.suite, b.suite, "the suite");
  list.Show(a.model, b.model, "the model");
  list.Note(a.model_options != b.model_options, "the model's options");
  list.Show(Name(a.origin), Name(b.origin), "the source of replies");
  list.Note(a.data_hash != b.data_hash, "the data");
  list.Note(a.session_hash != b.session_hash, "the database's session settings");
  list.Show(a.seed, b.seed, "the seed");
  list.Note(a.clock != b.clock, "the clock");
  list.Show(a.max_steps, b.max_steps, "the step budget");
  list.Show(a.sample_rows, b.sample_rows, "the sample rows");
  list.Show(OnOrOff(a.own_sample_rows), OnOrOff(b.own_sample_rows), "sample_rows.own");
  list.Show(OnOrOff(a.guardrail), OnOrOff(b.guardrail), "the guardrail");
  list.Note(a.has_scope != b.has_scope || a.scope_hash != b.scope_hash, "the scope policy");
  list.Show(OnOrOff(a.redacted), OnOrOff(b.redacted), "redaction");
  list.Show(Name(a.scorer), Name(b.scorer), "the scorer");
  list.Note(a.prices != b.prices, "the prices");
  for (const PlannedArm& arm : a.arms) {
    const auto other = std::ranges::find(b.arms, arm.name, &PlannedArm::name);
    if (other == b.arms.end()) continue;
    list.Note(arm.prompt_hash != other->prompt_hash, "the prompt of arm " + Printable(arm.name));
    list.Note(arm.gateway != other->gateway,
              "the source of replies for arm " + Printable(arm.name));
    list.Note(arm.tools_hash != other->tools_hash, "the tools of arm " + Printable(arm.name));
    list.Note(arm.options_hash != other->options_hash, "the options of arm " + Printable(arm.name));
  }
}

}  // namespace

std::vector<std::string> TurnDifferences(const Plan& first, const Plan& second) {
  DifferenceList list;
  CompareTurns(first, second, list);
  return list.Take();
}

std::vector<std::string> RunDifferences(const Plan& first, const Plan& second) {
  const auto arm = [](const PlannedArm& it) { return std::tie(it.name, it.gate); };
  const auto scenario = [](const PlannedScenario& it) { return std::tie(it.id, it.hash, it.gaps); };
  const auto rise = [](const AllowedRise& it) {
    return std::tie(it.tokens, it.model_calls, it.cost);
  };
  DifferenceList list;
  CompareTurns(first, second, list);
  list.Note(!std::ranges::equal(first.arms, second.arms, {}, arm, arm), "the arms");
  list.Note(!std::ranges::equal(first.scenarios, second.scenarios, {}, scenario, scenario),
            "the scenarios");
  list.Note(!std::ranges::equal(first.scenarios, second.scenarios, {}, &PlannedScenario::budget,
                                &PlannedScenario::budget),
            "the budgets");
  list.Show(first.repeats, second.repeats, "the repeats");
  list.Show(first.min_correct, second.min_correct, "the repeats that must be right");
  list.Note(rise(first.allowed_rise) != rise(second.allowed_rise), "the allowed rise");
  return list.Take();
}

}  // namespace gtest_ctx::store
