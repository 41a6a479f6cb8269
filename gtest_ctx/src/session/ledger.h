// What a run has done and spent, and whether it must stop.
#ifndef GTEST_CTX_SESSION_LEDGER_H_
#define GTEST_CTX_SESSION_LEDGER_H_

#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/error.h"
#include "gtest_ctx/turn.h"
#include "session/settings.h"

namespace gtest_ctx::session {

struct Progress {
  std::int64_t planned = 0;  // Turns.
  std::int64_t done = 0;
  std::int64_t resumed = 0;  // Those of `done` that an earlier run paid for.
  std::int64_t tokens = 0;
  std::optional<double> cost = {};
};

// Why no more turns start.
struct Stop {
  ExitCode code = kExitNotMeasured;
  std::string reason;
};

// Thread-safe.
class Ledger {
 public:
  Ledger(const Settings& settings, std::int64_t planned_turns);

  void Add(const Turn& turn);
  void AddResumed();
  void AddGrading(const Turn& turn);  // Of a resumed turn. Add counts that of a new one.

  // Notes why a turn was not measured, or could not be saved.
  void NoteError(const TurnKey& turn, const std::exception_ptr& error);

  // Asked before each turn. Once there is a reason, it stands.
  std::optional<Stop> ReasonToStop();

  // Why a turn that has paid this much so far may pay no more.
  std::optional<std::string> CapReachedWith(std::optional<std::int64_t> tokens, double cost) const;

  // The reason that kept a turn from starting or from being measured.
  std::optional<Stop> stop() const;
  bool went_smoothly() const;  // No stop, and no error either.
  Progress progress() const;
  std::vector<std::string> stale_cases() const;  // "scenario/arm: what changed"

 private:
  std::optional<std::string> CapReached(std::int64_t tokens, double cost, bool usage_unknown) const;

  const std::optional<std::int64_t> max_tokens_;
  const std::optional<double> max_cost_;
  mutable std::mutex mutex_;
  Progress progress_;
  std::int64_t paid_tokens_ = 0;
  double paid_cost_ = 0;
  bool usage_unknown_ = false;
  bool had_error_ = false;
  int outages_in_a_row_ = 0;
  std::optional<Stop> stop_;
  std::vector<std::pair<TurnKey, std::string>> stale_;
};

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_LEDGER_H_
