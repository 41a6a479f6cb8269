// A tool's reply, less the words that change from call to call, such as a duration or an id.
#ifndef GTEST_CTX_ASSESS_STEADY_REPLY_H_
#define GTEST_CTX_ASSESS_STEADY_REPLY_H_

#include <optional>
#include <string>
#include <vector>

namespace gtest_ctx::assess {

class SteadyReply {
 public:
  explicit SteadyReply(const std::string& reply);

  // Takes another reply over the same rows. False when the two do not line up word for word.
  bool AllowFor(const std::optional<std::string>& control);

  bool Matches(const std::optional<std::string>& reply) const;

 private:
  std::vector<std::string> words_;  // Empty where it varies.
};

}  // namespace gtest_ctx::assess

#endif  // GTEST_CTX_ASSESS_STEADY_REPLY_H_
