#include "checks/outcome_tags.h"

#include <fmt/format.h>

#include <random>
#include <set>
#include <utility>

#include "base/text.h"

namespace gtest_ctx::checks {
namespace {

thread_local OutcomeTags* active_tags = nullptr;

}  // namespace

CheckOutcome WithMisses(CheckOutcome outcome, std::span<const TurnKey> misses) {
  std::set<std::pair<std::size_t, int>> places;
  for (const TurnKey& key : misses) places.emplace(key.step, key.repeat);
  for (const auto& [step, repeat] : places) {
    outcome.by_question.resize(step + 1);
    ++outcome.by_question[step];
  }
  if (places.size() > 1) outcome.turns = static_cast<int>(places.size());
  return outcome;
}

OutcomeTags::OutcomeTags(const Result& result) : result_(result) { active_tags = this; }
OutcomeTags::~OutcomeTags() { active_tags = nullptr; }
OutcomeTags* OutcomeTags::Active() { return active_tags; }

// The tag is random, so that a model's reply, which a failure quotes, cannot forge one.
std::string OutcomeTags::Add(CheckOutcome outcome) {
  std::random_device random;
  Match match = std::exchange(latest, {});
  outcome.of_single_turns = match.of != Match::Of::kResult;
  tagged_.push_back({fmt::format("<check {:x}{:x}>", random(), random()), std::move(outcome),
                     std::move(match.misses)});
  return tagged_.back().tag;
}

CheckOutcome OutcomeTags::OutcomeOf(const Tagged& failure) const {
  if (!failure.outcome.of_single_turns) return WithMisses(failure.outcome, failure.misses);
  std::vector<TurnKey> misses;
  for (const Tagged& it : tagged_) {
    if (it.outcome.of_single_turns && it.outcome.check == failure.outcome.check &&
        it.outcome.expectation == failure.outcome.expectation) {
      misses.insert(misses.end(), it.misses.begin(), it.misses.end());
    }
  }
  return WithMisses(failure.outcome, misses);
}

std::string OutcomeTags::WithoutTags(std::string text) const {
  for (const Tagged& it : tagged_) text = ReplaceAll(text, it.tag, "");
  return text;
}

}  // namespace gtest_ctx::checks
