#include "report/spend.h"

namespace gtest_ctx::report {

void Spend::Add(const Turn& turn, bool is_external) {
  ++turns;
  reported_rows += turn.rows().value_or(0);
  if (!turn.rows()) ++turns_without_rows;
  latency += turn.latency;
  for (const ToolCall& call : turn.tool_calls) bytes += ResultBytes(call);
  if (turn.model_calls.empty() && !is_external) return;

  for (const ModelCall& call : turn.model_calls) reported_usage += call.usage.value_or(Usage{});
  reported_calls += turn.call_count().value_or(0);
  reported_cost += turn.cost.value_or(0);
  if (!turn.usage()) ++turns_without_usage;
  if (!turn.call_count()) ++turns_without_calls;
  if (!turn.cost) ++turns_without_cost;
}

std::optional<std::int64_t> Spend::tokens(std::int64_t Usage::*part) const {
  return turns_without_usage > 0 ? std::nullopt : std::optional(reported_usage.*part);
}

std::optional<std::int64_t> Spend::total_tokens() const {
  return turns_without_usage > 0 ? std::nullopt : std::optional(reported_usage.total());
}

std::optional<std::int64_t> Spend::model_calls() const {
  return turns_without_calls > 0 ? std::nullopt : std::optional(reported_calls);
}

std::optional<std::int64_t> Spend::rows() const {
  return turns_without_rows > 0 ? std::nullopt : std::optional(reported_rows);
}

std::optional<double> Spend::cost() const {
  // Without one priced call, nothing says that the suite has prices at all.
  if (turns_without_cost > 0 || reported_calls + turns_without_calls == 0) return std::nullopt;
  return reported_cost;
}

double Spend::latency_ms() const { return Milliseconds(latency); }

std::optional<double> Spend::PerTurn(std::optional<double> total) const {
  if (!total || turns == 0) return std::nullopt;
  return *total / static_cast<double>(turns);
}

std::int64_t ResultBytes(const ToolCall& call) {
  return call.redacted_bytes.value_or(std::ssize(call.result));
}

double Milliseconds(std::chrono::microseconds time) {
  return std::chrono::duration<double, std::milli>(time).count();
}

}  // namespace gtest_ctx::report
