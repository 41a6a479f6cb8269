#include "model/accounting.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include "model/estimate.h"

namespace gtest_ctx::model {
namespace {

constexpr std::array kSplitParts = {&InputSplit::system, &InputSplit::schemas,
                                    &InputSplit::conversation, &InputSplit::inspection,
                                    &InputSplit::retrieval};

std::int64_t Sum(const InputSplit& split) {
  std::int64_t sum = 0;
  for (const auto part : kSplitParts) sum += split.*part;
  return sum;
}

InputSplit Plus(InputSplit split, const InputSplit& more) {
  for (const auto part : kSplitParts) split.*part += more.*part;
  return split;
}

// Follows a conversation's context as it grows. Each reported input measures what was added since
// the one before, so an estimate only ever divides one such addition.
class ContextLedger {
 public:
  ContextLedger(std::string_view system, std::span<const ToolSpec> tools)
      : added_{.system = system.empty() ? 0 : kTokensAroundMessage + EstimateTokens(system),
               .schemas = EstimateSchemas(tools),
               .conversation = kTokensAroundMessage} {}

  // The split of each of the turn's model calls.
  std::vector<InputSplit> Follow(const Turn& turn) {
    added_.conversation += kTokensAroundMessage + EstimateTokens(turn.question);
    std::vector<InputSplit> splits;
    for (const ModelCall& call : turn.model_calls) {
      const int index = static_cast<int>(splits.size());
      if (call.nested) {
        splits.push_back({.conversation = call.usage ? call.usage->input : 0});
        continue;
      }
      const bool measured = call.usage && call.usage->input > 0;
      splits.push_back(measured ? Measure(call.usage->input) : InputSplit{});
      AddReply(turn, index);
    }
    return splits;
  }

 private:
  InputSplit Measure(std::int64_t input) {
    const std::int64_t growth = input - Sum(measured_);
    if (Sum(measured_) == 0) {
      measured_ = SplitFirstInput(input);
    } else if (growth > 0) {
      measured_ = Plus(measured_, SplitGrowth(growth));
    } else {  // The server dropped something, such as earlier reasoning.
      measured_ = SplitReducedInput(input);
    }
    added_ = {};
    reply_ = {};
    return measured_;
  }

  // Prose is estimated well. Schemas are not, since each provider renders them its own way, so
  // they take what the prose leaves, unless that is too little to believe.
  InputSplit SplitFirstInput(std::int64_t input) const {
    InputSplit split = added_;
    split.conversation += reply_.estimate;
    const std::int64_t left = input - (Sum(split) - split.schemas);
    if (split.schemas == 0 || left < split.schemas / 4) return Apportion(input, split);
    split.schemas = left;
    return split;
  }

  // The model's own reply was counted as output, so only the rest needs dividing.
  InputSplit SplitGrowth(std::int64_t growth) const {
    // Some providers carry reasoning forward and some drop it; the growth shows which.
    const std::int64_t visible = reply_.usage.output - reply_.usage.reasoning;
    const bool carried = growth - visible - Sum(added_) > reply_.usage.reasoning / 2;
    const std::int64_t said = carried ? reply_.usage.output : visible;
    if (said <= 0 || growth - said < Sum(added_) / 4) {
      return Apportion(growth, Plus(added_, {.conversation = reply_.estimate}));
    }
    return Plus(Apportion(growth - said, added_), {.conversation = said});
  }

  InputSplit SplitReducedInput(std::int64_t input) const {
    const InputSplit fixed{.system = measured_.system, .schemas = measured_.schemas};
    InputSplit rest = Plus(Plus(measured_, added_), {.conversation = reply_.estimate});
    if (input <= Sum(fixed)) return Apportion(input, rest);
    rest.system = rest.schemas = 0;
    return Plus(fixed, Apportion(input - Sum(fixed), rest));
  }

  // Adds what the call said and the results that it asked for.
  void AddReply(const Turn& turn, int index) {
    const ModelCall& call = turn.model_calls[static_cast<std::size_t>(index)];
    // A reply before an unmeasured call is left to its estimate.
    added_.conversation += reply_.estimate + kTokensAroundMessage;
    reply_ = {.estimate = EstimateTokens(call.text), .usage = call.usage.value_or(Usage{})};
    for (const ToolCall& tool : turn.tool_calls) {
      if (tool.asked_by != index) continue;
      reply_.estimate += EstimateCall(tool.name, tool.arguments);
      std::int64_t& part = tool.kind == ToolKind::kRetrieval    ? added_.retrieval
                           : tool.kind == ToolKind::kInspection ? added_.inspection
                                                                : added_.conversation;
      part += kTokensAroundMessage + EstimateTokens(tool.result);
    }
  }

  struct Reply {
    std::int64_t estimate = 0;
    Usage usage = {};
  };

  InputSplit measured_;  // The last reported input.
  InputSplit added_;     // Estimates of what has come since, apart from `reply_`.
  Reply reply_;          // The model's latest.
};

}  // namespace

// Rounding the running sum keeps the total exact.
InputSplit Apportion(std::int64_t total, const InputSplit& weights) {
  const auto all = static_cast<double>(Sum(weights));
  if (all == 0) return {.conversation = total};
  InputSplit shares;
  std::int64_t weight = 0;
  std::int64_t given = 0;
  for (const auto part : kSplitParts) {
    weight += weights.*part;
    const double fraction = static_cast<double>(weight) / all;
    shares.*part = std::llround(static_cast<double>(total) * fraction) - given;
    given += shares.*part;
  }
  return shares;
}

void SplitInput(Turn& turn, std::span<const Turn> earlier, std::string_view system,
                std::span<const ToolSpec> tools) {
  ContextLedger ledger(system, tools);
  for (const Turn& previous : earlier) ledger.Follow(previous);
  const std::vector<InputSplit> splits = ledger.Follow(turn);
  for (std::size_t i = 0; i < splits.size(); ++i) turn.model_calls[i].split = splits[i];
}

double Cost(const Usage& usage, const Prices& prices) {
  const auto charge = [](std::int64_t tokens, double price) {
    return static_cast<double>(tokens) * price;
  };
  return (charge(usage.input - usage.cached - usage.cache_write, prices.input) +
          charge(usage.cached, prices.cached.value_or(prices.input)) +
          charge(usage.cache_write, prices.cache_write.value_or(prices.input)) +
          charge(usage.output, prices.output)) /
         1e6;
}

}  // namespace gtest_ctx::model
