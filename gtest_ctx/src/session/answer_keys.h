// The truths of a run's scenarios, computed before any model is paid for.
#ifndef GTEST_CTX_SESSION_ANSWER_KEYS_H_
#define GTEST_CTX_SESSION_ANSWER_KEYS_H_

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "accuracy/scoring.h"
#include "harness/harness.h"

namespace gtest_ctx::session {

class AnswerKeys {
 public:
  // Throws one BadInput that lists every truth with a mistake.
  AnswerKeys(const harness::Harness& harness, const std::vector<const Scenario*>& scenarios);

  // Null for a question that has nothing to score.
  const accuracy::AnswerKey* Find(const Question& question) const;

  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  std::map<const Question*, std::optional<accuracy::AnswerKey>> keys_;
  std::vector<std::string> warnings_;
};

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_ANSWER_KEYS_H_
