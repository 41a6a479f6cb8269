// One line of a recording: a request's hashes and the model's reply.
#ifndef GTEST_CTX_MODEL_EXCHANGE_H_
#define GTEST_CTX_MODEL_EXCHANGE_H_

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/json_fwd.h"
#include "gtest_ctx/model.h"

namespace gtest_ctx::model {

// A call's place within its case.
struct CallSlot {
  Purpose purpose = Purpose::kMeasuring;
  int repeat = 0;
  int step = 0;
  int call = 0;

  friend auto operator<=>(const CallSlot&, const CallSlot&) = default;
};

// Hashes of a request's parts, kept apart so that a mismatch can say which one changed.
struct RequestHashes {
  bool nested = false;
  std::string prompt = {};
  std::string tools = {};
  std::string history = {};              // The messages up to the model's latest.
  std::vector<std::string> latest = {};  // Each message since: a question, or tools' results.

  friend bool operator==(const RequestHashes&, const RequestHashes&) = default;
};

struct Exchange {
  CallSlot slot = {};
  RequestHashes request = {};
  ModelReply reply = {};
};

CallSlot SlotOf(const ModelRequest& request);
CallSlot TurnOf(CallSlot slot);  // Its turn's first call.
Json SlotToJson(const CallSlot& slot);
// Throws std::exception when it is damaged.
CallSlot SlotFromJson(const Json& json);

RequestHashes HashRequest(const ModelRequest& request);

// Such as "the prompt changed". REQUIRES: `request` does not hash to `recorded`.
std::string DescribeChange(const RequestHashes& recorded, const ModelRequest& request);

std::string FormatExchange(const Exchange& exchange);
// Nothing when the line is damaged. The reply's origin is kReplay, or kScript if it was that.
std::optional<Exchange> ParseExchange(std::string_view line);
std::optional<CallSlot> SlotOfExchange(std::string_view line);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_EXCHANGE_H_
