// One call from an agent to its model, as it went over the wire.
#ifndef GTEST_CTX_GATEWAY_EXCHANGE_H_
#define GTEST_CTX_GATEWAY_EXCHANGE_H_

#include <chrono>
#include <optional>
#include <string>

#include "gateway/operation.h"
#include "gtest_ctx/json_fwd.h"
#include "gtest_ctx/model.h"

namespace gtest_ctx::gateway {

struct Exchange {
  int number = -1;  // Unique within its turn, once it is recorded.
  Operation operation = {};
  std::string request = {};  // JSON, less keys and the database's address.
  std::chrono::sys_seconds sent_at = {};

  int status = 0;  // 0 when it got no reply.
  std::string content_type = {};
  std::string reply = {};
  std::optional<std::int64_t> input_tokens = {};  // Where only a header gave them.
  std::chrono::microseconds latency = {};
  Origin origin = Origin::kLive;
};

// Nothing when there is no reply, or it is unfinished or in another format. A request that the
// provider refused gives a failure that used no tokens.
std::optional<ModelReply> ReadReply(const Exchange& exchange);

// Without its number.
Json ToJson(const Exchange& exchange);
// Throws std::exception when it is damaged. The origin is kReplay.
Exchange ExchangeFromJson(const Json& json);

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_EXCHANGE_H_
