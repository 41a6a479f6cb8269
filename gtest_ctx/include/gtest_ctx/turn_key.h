// What identifies a turn in recordings, saved runs and baselines.
#ifndef GTEST_CTX_TURN_KEY_H_
#define GTEST_CTX_TURN_KEY_H_

#include <compare>
#include <string>

namespace gtest_ctx {

enum class Purpose {
  kMeasuring,
  kConfirming,  // An extra turn that the gate asked for. Costed, but outside the accuracy figure.
};

struct TurnKey {
  std::string scenario = {};
  std::string arm = {};
  Purpose purpose = Purpose::kMeasuring;
  int repeat = 0;  // From 0, for each purpose.
  int step = 0;    // Which question of the conversation, from 0.

  friend auto operator<=>(const TurnKey&, const TurnKey&) = default;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TURN_KEY_H_
