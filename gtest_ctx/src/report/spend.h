// What some turns consumed. A figure that any of them did not report is unknown, never zero.
#ifndef GTEST_CTX_REPORT_SPEND_H_
#define GTEST_CTX_REPORT_SPEND_H_

#include <chrono>
#include <cstdint>
#include <optional>

#include "gtest_ctx/turn.h"

namespace gtest_ctx::report {

struct Spend {
  std::int64_t turns = 0;
  std::int64_t bytes = 0;  // Of tool results.
  std::chrono::microseconds latency = {};

  // The known part of each figure, and the turns that it lacks.
  Usage reported_usage = {};
  std::int64_t turns_without_usage = 0;
  std::int64_t reported_calls = 0;
  std::int64_t turns_without_calls = 0;
  std::int64_t reported_rows = 0;  // Drawn into context, by tools of every kind.
  std::int64_t turns_without_rows = 0;
  double reported_cost = 0;
  std::int64_t turns_without_cost = 0;

  // Our runner sees every model call, so a turn with none spent nothing. An agent with its
  // `is_external` that lists none has only kept quiet.
  void Add(const Turn& turn, bool is_external);

  std::optional<std::int64_t> tokens(std::int64_t Usage::*part) const;
  std::optional<std::int64_t> total_tokens() const;
  std::optional<std::int64_t> model_calls() const;
  std::optional<std::int64_t> rows() const;
  std::optional<double> cost() const;
  double latency_ms() const;

  // Nothing when the total is unknown or there are no turns.
  std::optional<double> PerTurn(std::optional<double> total) const;
};

// The size of a tool's result as the model saw it, also where it was redacted.
std::int64_t ResultBytes(const ToolCall& call);

double Milliseconds(std::chrono::microseconds time);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_SPEND_H_
