// Finds the reply that a request got before.
#ifndef GTEST_CTX_GATEWAY_PLAYBACK_H_
#define GTEST_CTX_GATEWAY_PLAYBACK_H_

#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <vector>

#include "gateway/exchange.h"
#include "gateway/request_parts.h"

namespace gtest_ctx::gateway {

// Gives each of one turn's exchanges once, in whatever order they are asked for. Not thread-safe.
class Playback {
 public:
  enum class Match {
    kSame,     // Apart from ids, the current time and the time taken.
    kNearest,  // However it differs.
  };

  explicit Playback(std::vector<Exchange> known);

  // Gives `asked` the number and reply of its match, with new ids in place of those that the reply
  // repeats. Otherwise returns how it differs from the nearest.
  std::optional<std::string> Answer(Exchange& asked, Match match);

  bool is_exhausted() const { return unused_.empty(); }
  // Embeddings are left out, since an agent may cache them.
  std::int64_t unused_model_calls() const;

 private:
  struct Known {
    Exchange exchange;
    std::vector<RequestPart> parts;
  };

  std::list<Known> unused_;
  const bool had_any_;
};

}  // namespace gtest_ctx::gateway

#endif  // GTEST_CTX_GATEWAY_PLAYBACK_H_
