#include "session/ledger.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/interrupt.h"
#include "base/text.h"
#include "model/recording.h"

namespace gtest_ctx::session {
namespace {

// Each has already used up its retries, so more would only fail more slowly.
constexpr int kMaxOutagesInARow = 10;

}  // namespace

Ledger::Ledger(const Settings& settings, std::int64_t planned_turns)
    : max_tokens_(settings.max_total_tokens),
      max_cost_(settings.max_total_cost),
      progress_{.planned = planned_turns} {}

void Ledger::AddGrading(const Turn& turn) {
  if (!turn.grader_call || turn.grader_call->origin == Origin::kReplay) return;
  const GraderCall& call = *turn.grader_call;
  const std::lock_guard lock(mutex_);
  paid_tokens_ += call.usage.value_or(Usage{}).total();
  paid_cost_ += call.cost.value_or(0);
  usage_unknown_ |= !call.usage;
}

void Ledger::Add(const Turn& turn) {
  AddGrading(turn);
  const std::lock_guard lock(mutex_);
  if (turn.key.purpose == Purpose::kMeasuring) ++progress_.done;
  if (turn.ending != Ending::kNotMeasured) outages_in_a_row_ = 0;
  if (turn.cost) progress_.cost = progress_.cost.value_or(0) + *turn.cost;

  bool paid = false;
  for (const ModelCall& call : turn.model_calls) {
    const std::int64_t tokens = call.usage.value_or(Usage{}).total();
    progress_.tokens += tokens;
    if (call.origin == Origin::kReplay) continue;
    paid = true;
    paid_tokens_ += tokens;
    usage_unknown_ |= !call.usage && turn.ending != Ending::kFailed;
  }
  if (paid) paid_cost_ += turn.cost.value_or(0);
}

void Ledger::AddResumed() {
  const std::lock_guard lock(mutex_);
  ++progress_.done;
  ++progress_.resumed;
}

void Ledger::NoteError(const TurnKey& turn, const std::exception_ptr& error) {
  const std::lock_guard lock(mutex_);
  had_error_ = true;
  std::optional<Stop> stop;
  try {
    std::rethrow_exception(error);
  } catch (const model::StaleRecording& stale) {
    stale_.emplace_back(turn, stale.what());
  } catch (const LastingOutage& outage) {
    stop = {kExitNotMeasured, outage.what()};
  } catch (const Outage& outage) {
    if (Interrupted()) {
      stop = {kExitNotMeasured, "the run was interrupted"};
    } else if (++outages_in_a_row_ >= kMaxOutagesInARow) {
      stop = {kExitNotMeasured, fmt::format("{} turns in a row met an outage. The last: {}",
                                            kMaxOutagesInARow, outage.what())};
    }
  } catch (const BadInput& mistake) {
    stop = {kExitBadInput, mistake.what()};
  } catch (const std::exception& fault) {
    stop = {kExitNotMeasured, fmt::format("a fault in gtest_ctx itself: {}", fault.what())};
  }
  if (!stop_) stop_ = std::move(stop);
}

std::optional<std::string> Ledger::CapReached(std::int64_t tokens, double cost,
                                              bool usage_unknown) const {
  if (max_tokens_ && tokens >= *max_tokens_) {
    return fmt::format("the run has used {} tokens, and its cap is {}", Grouped(tokens),
                       Grouped(*max_tokens_));
  }
  if (max_cost_ && cost >= *max_cost_) {
    return fmt::format("the run has cost {:.4g}, and its cap is {:.4g}", cost, *max_cost_);
  }
  if ((max_tokens_ || max_cost_) && usage_unknown) {
    return "the run has a cap, which cannot be kept because a reply came without its usage";
  }
  return std::nullopt;
}

std::optional<std::string> Ledger::CapReachedWith(std::optional<std::int64_t> tokens,
                                                  double cost) const {
  const std::lock_guard lock(mutex_);
  return CapReached(paid_tokens_ + tokens.value_or(0), paid_cost_ + cost,
                    usage_unknown_ || !tokens);
}

std::optional<Stop> Ledger::ReasonToStop() {
  const std::lock_guard lock(mutex_);
  if (stop_) return stop_;
  if (Interrupted()) {
    stop_ = {kExitNotMeasured, "the run was interrupted"};
  } else if (std::optional<std::string> cap =
                 CapReached(paid_tokens_, paid_cost_, usage_unknown_)) {
    stop_ = {kExitNotMeasured, *std::move(cap)};
  }
  return stop_;
}

std::optional<Stop> Ledger::stop() const {
  const std::lock_guard lock(mutex_);
  return stop_;
}

bool Ledger::went_smoothly() const {
  const std::lock_guard lock(mutex_);
  return !stop_ && !had_error_;
}

Progress Ledger::progress() const {
  const std::lock_guard lock(mutex_);
  return progress_;
}

std::vector<std::string> Ledger::stale_cases() const {
  std::unique_lock lock(mutex_);
  auto stale = stale_;
  lock.unlock();
  std::ranges::sort(stale);
  std::vector<std::string> lines;
  const TurnKey* previous = nullptr;
  for (const auto& [turn, why] : stale) {
    if (previous && previous->scenario == turn.scenario && previous->arm == turn.arm) continue;
    lines.push_back(fmt::format("{}/{}: {}", turn.scenario, turn.arm, why));
    previous = &turn;
  }
  return lines;
}

}  // namespace gtest_ctx::session
