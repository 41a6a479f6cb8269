// Replies that come in pieces.
#ifndef GTEST_CTX_GATEWAY_STREAMS_H_
#define GTEST_CTX_GATEWAY_STREAMS_H_

#include <optional>
#include <string>
#include <string_view>

#include "gateway/operation.h"
#include "gtest_ctx/json_fwd.h"

namespace gtest_ctx::gateway {

// Server-sent events, or Bedrock's binary frames.
bool IsStream(std::string_view content_type);
// Whether a change to its bytes would make it unreadable.
bool HasChecksums(std::string_view content_type);

// The body that the same call would have given unstreamed. Nothing when the stream is unfinished
// or ends in an error.
std::optional<Json> AssembleStream(Api api, std::string_view bytes);

// Chat Completions leaves the usage out of a stream unless it is asked for. Asks, and returns
// whether the agent had not.
bool AskForUsage(Api api, Json& request);

// Takes out of a stream the event that AskForUsage added.
class UsageFilter {
 public:
  // Returns the events that `bytes` completes.
  std::string Pass(std::string_view bytes);
  std::string Finish() { return std::move(unfinished_); }

 private:
  std::string unfinished_;
};

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_STREAMS_H_
