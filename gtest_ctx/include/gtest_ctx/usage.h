// Token counts, in one convention for every provider.
#ifndef GTEST_CTX_USAGE_H_
#define GTEST_CTX_USAGE_H_

#include <cstdint>

namespace gtest_ctx {

struct Usage {
  std::int64_t input = 0;        // All input, cached or not, counted once.
  std::int64_t output = 0;       // All output, reasoning included.
  std::int64_t cached = 0;       // The part of `input` read from a cache.
  std::int64_t cache_write = 0;  // The part of `input` written to a cache.
  std::int64_t reasoning = 0;    // The part of `output` spent on reasoning.

  std::int64_t total() const { return input + output; }

  Usage& operator+=(const Usage& other) {
    input += other.input;
    output += other.output;
    cached += other.cached;
    cache_write += other.cache_write;
    reasoning += other.reasoning;
    return *this;
  }
  friend bool operator==(const Usage&, const Usage&) = default;
};

// Where a call's input tokens went. The parts are estimates; their sum is the reported input.
struct InputSplit {
  std::int64_t system = 0;
  std::int64_t schemas = 0;
  std::int64_t conversation = 0;
  std::int64_t inspection = 0;
  std::int64_t retrieval = 0;

  friend bool operator==(const InputSplit&, const InputSplit&) = default;
};

// What produced a model's reply.
enum class Origin { kLive, kReplay, kScript };

}  // namespace gtest_ctx

#endif  // GTEST_CTX_USAGE_H_
