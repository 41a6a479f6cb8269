#include "run/answer_keys.h"

#include <fmt/format.h>

namespace gtest_ctx::run {

AnswerKeys::AnswerKeys(const Harness& harness, const std::vector<const Scenario*>& scenarios) {
  const Database& records = harness.records().everything();
  std::vector<std::string> mistakes;
  for (const Scenario* scenario : scenarios) {
    for (const Question& question : scenario->questions) {
      if (!question.is_scored()) {
        warnings_.push_back(
            fmt::format("Scenario {} has a question with no truth, so its accuracy is not checked.",
                        scenario->id));
        continue;
      }
      try {
        const accuracy::AnswerKey& key =
            keys_.try_emplace(&question, question, records, harness.SubjectOf(*scenario))
                .first->second;
        warnings_.insert(warnings_.end(), key.warnings().begin(), key.warnings().end());
      } catch (const BadInput& mistake) {
        mistakes.emplace_back(mistake.what());
      }
    }
  }
  if (!mistakes.empty()) throw BadInput(fmt::format("{}", fmt::join(mistakes, "\n")));
}

const accuracy::AnswerKey* AnswerKeys::Find(const Question& question) const {
  const auto found = keys_.find(&question);
  return found == keys_.end() ? nullptr : &found->second;
}

}  // namespace gtest_ctx::run
