#include "scope/facts.h"

#include <algorithm>
#include <utility>

namespace gtest_ctx::scope {

Facts::Facts(std::size_t variables, BlockInference& inference, Effort& effort)
    : inference_(inference), effort_(effort), marks_(variables), watchers_(variables) {
  effort_.Spend(variables);
}

void Facts::Assume(const std::vector<Condition>& conditions) {
  for (const Condition& condition : conditions) Assume(condition);
}

void Facts::Assume(const Condition& condition) {
  if (const auto* all = std::get_if<AllOf>(&condition.rule)) {
    Assume(all->parts);
  } else if (const auto* has = std::get_if<Has>(&condition.rule)) {
    Add(has->var, has->marks);
  } else {
    rules_.push_back({&condition});
    Watch(condition, rules_.size() - 1);
    Wake(rules_.size() - 1);
  }
}

void Facts::Add(Var var, Marks marks) {
  if ((marks & ~marks_[var]) == 0) return;
  earlier_marks_.push_back({var, marks_[var]});
  marks_[var] |= marks;
  constexpr Marks kContradiction = kNotNull | kCaller | kStranger;
  if ((marks_[var] & kContradiction) == kContradiction) impossible_ = true;
  effort_.Spend(watchers_[var].size());
  for (const std::size_t rule : watchers_[var]) {
    if (rule >= first_own_rule_ || WakesInSupposition(rule, var)) Wake(rule);
  }
}

bool Facts::Settle() {
  const Effort::Level level(effort_);
  while (!impossible_) {
    auto* const queue = std::ranges::find_if(agenda_, [](const auto& q) { return !q.empty(); });
    if (queue == agenda_.end()) return true;
    const std::size_t rule = queue->front();
    queue->pop_front();
    Apply(rule);
  }
  return false;
}

Signature Facts::Of(const Use& use) const {
  const std::size_t parameters = use.block->parameters.size();
  Signature known(parameters + use.block->columns.size());
  for (std::size_t i = 0; i < use.arguments.size(); ++i) known[i] = Of(use.arguments[i]);
  for (std::size_t i = 0; i < use.columns.size(); ++i) known[parameters + i] = Of(use.columns[i]);
  return known;
}

template <typename Look>
bool Facts::Suppose(const Condition& condition, const Look& look) {
  const std::size_t changes = earlier_marks_.size();
  const std::size_t watches = watched_.size();
  const std::size_t outer_first_rule = std::exchange(first_own_rule_, rules_.size());
  Agenda outer_agenda = std::exchange(agenda_, {});

  ++suppositions_;
  Assume(condition);
  const bool possible = Settle();
  --suppositions_;
  if (possible) look(changes);

  for (const auto& queue : agenda_) {
    for (const std::size_t rule : queue) rules_[rule].ignores_changes = false;
  }
  for (; earlier_marks_.size() > changes; earlier_marks_.pop_back()) {
    marks_[earlier_marks_.back().var] = earlier_marks_.back().marks;
  }
  for (; watched_.size() > watches; watched_.pop_back()) watchers_[watched_.back()].pop_back();
  rules_.resize(std::exchange(first_own_rule_, outer_first_rule));
  agenda_ = std::move(outer_agenda);
  impossible_ = false;
  return possible;
}

std::optional<Signature> Facts::Supposing(const Condition& condition, const Use& use) {
  std::optional<Signature> known;
  Suppose(condition, [&](std::size_t /*first_change*/) { known = Of(use); });
  return known;
}

std::vector<std::vector<Signature>> Facts::Splits(const Use& use) {
  std::vector<std::vector<Signature>> splits;
  for (const Rule& rule : std::vector<Rule>(rules_)) {  // A supposition adds to them.
    const auto* cases = std::get_if<AnyOf>(&rule.condition->rule);
    if (cases == nullptr) continue;
    splits.emplace_back();
    for (const Condition& part : cases->parts) {
      if (auto known = Supposing(part, use)) splits.back().push_back(*std::move(known));
    }
  }
  return splits;
}

void Facts::Watch(const Condition& condition, std::size_t rule) {
  if (const auto* all = std::get_if<AllOf>(&condition.rule)) {
    for (const Condition& part : all->parts) Watch(part, rule);
  } else if (const auto* any = std::get_if<AnyOf>(&condition.rule)) {
    for (const Condition& part : any->parts) Watch(part, rule);
  } else if (const auto* has = std::get_if<Has>(&condition.rule)) {
    Watch(has->var, rule);
  } else if (const auto* implies = std::get_if<Implies>(&condition.rule)) {
    Watch(implies->premise.var, rule);
  } else if (const auto* passes = std::get_if<Passes>(&condition.rule)) {
    Watch(passes->from, rule);
  } else {
    const Use& use = std::get<Yields>(condition.rule).use;
    for (const Var var : use.arguments) Watch(var, rule);
    for (const Var var : use.columns) Watch(var, rule);
  }
}

void Facts::Watch(Var var, std::size_t rule) {
  effort_.Spend(1);
  if (!watchers_[var].empty() && watchers_[var].back() == rule) return;
  watchers_[var].push_back(rule);
  watched_.push_back(var);
}

// Splitting every earlier rule into cases within every case would take exponential time.
bool Facts::WakesInSupposition(std::size_t rule, Var changed) const {
  const auto* cases = std::get_if<AnyOf>(&rules_[rule].condition->rule);
  constexpr int kDeepestLookup = 3;
  return cases == nullptr ||
         (cases->is_lookup && cases->defines == changed && suppositions_ <= kDeepestLookup) ||
         (suppositions_ == 1 && (cases->defines == changed || cases->is_nested));
}

void Facts::Wake(std::size_t rule) {
  const auto& kind = rules_[rule].condition->rule;
  const Cost cost = std::holds_alternative<AnyOf>(kind)    ? kCases
                    : std::holds_alternative<Yields>(kind) ? kSubquery
                                                           : kCheap;
  if (rules_[rule].ignores_changes) return;
  rules_[rule].ignores_changes = true;
  agenda_.at(cost).push_back(rule);
}

void Facts::Apply(std::size_t rule) {
  const auto& kind = rules_[rule].condition->rule;
  if (const auto* implies = std::get_if<Implies>(&kind)) {
    if ((implies->premise.marks & ~Of(implies->premise.var)) == 0) {
      Add(implies->conclusion.var, implies->conclusion.marks);
    }
  } else if (const auto* passes = std::get_if<Passes>(&kind)) {
    Add(passes->to, Of(passes->from) & passes->marks);
  } else if (const auto* yields = std::get_if<Yields>(&kind)) {
    Apply(yields->use);
  } else if (ApplyCases(std::get<AnyOf>(kind)) && rule >= first_own_rule_) {
    return;  // Its one case speaks for it from now on.
  }
  rules_[rule].ignores_changes = false;
}

void Facts::Apply(const Use& use) {
  const std::optional<Signature> found = inference_.Infer(*use.block, Of(use));
  if (!found) {
    impossible_ = true;
    return;
  }
  const std::size_t parameters = use.block->parameters.size();
  for (std::size_t i = 0; i < use.arguments.size(); ++i) Add(use.arguments[i], (*found)[i]);
  for (std::size_t i = 0; i < use.columns.size(); ++i)
    Add(use.columns[i], (*found)[parameters + i]);
}

bool Facts::ApplyCases(const AnyOf& cases) {
  std::vector<Has> common;  // What every possible case so far adds.
  std::vector<const Condition*> possible;
  for (const Condition& part : cases.parts) {
    const bool can_hold = Suppose(part, [&](std::size_t first_change) {
      for (std::size_t i = first_change; possible.empty() && i < earlier_marks_.size(); ++i) {
        common.push_back({earlier_marks_[i].var, ~earlier_marks_[i].marks});
      }
      for (Has& gain : common) gain.marks &= Of(gain.var);
      std::erase_if(common, [](const Has& gain) { return gain.marks == 0; });
    });
    if (can_hold) possible.push_back(&part);
    if (possible.size() > 1 && common.empty()) break;
  }
  if (possible.empty()) impossible_ = true;
  for (const Has& gain : common) Add(gain.var, gain.marks);
  if (possible.size() == 1) Assume(*possible.front());
  return possible.size() == 1;
}

}  // namespace gtest_ctx::scope
