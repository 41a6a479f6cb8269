// Counts the repeats that broke the upper limit of a budget.
#ifndef GTEST_CTX_GATE_LIMITS_H_
#define GTEST_CTX_GATE_LIMITS_H_

#include <map>
#include <optional>
#include <span>
#include <string>

#include "gate/baseline.h"
#include "gtest_ctx/scenario.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx::gate {

// By the name of the check.
std::map<std::string, double> LimitsOf(const Budget& budget);

// The most that a budget check allows, if it is an upper limit. The check of a turn's ending counts
// as a budget of no unfinished turns.
std::optional<double> LimitOf(const FailedCheck& failure);

// How many repeats have a turn past that limit. Nothing when there is no limit, or no such repeat
// to explain the failure.
std::optional<int> RepeatsOver(const FailedCheck& failure, std::span<const Turn* const> turns);

// The most that one of these turns used of a budget with such a limit. Nothing for latency that
// is not live, which tells only of the machine that ran the tools.
std::optional<double> MostUsed(const FailedCheck& failure, std::span<const Turn* const> turns);

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_LIMITS_H_
