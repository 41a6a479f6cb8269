// Scores a turn against a question's truths, the same way for every arm.
#ifndef GTEST_CTX_ACCURACY_SCORING_H_
#define GTEST_CTX_ACCURACY_SCORING_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/database.h"
#include "gtest_ctx/suite.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx::accuracy {

// A question's truths, computed once for a run. Thread-safe.
class AnswerKey {
 public:
  // Throws BadInput, at the question's line, for a truth that errors or lacks a named column.
  // `question` must outlive the key.
  AnswerKey(const Question& question, const Database& database, const std::string& subject);
  ~AnswerKey();

  // Such as a truth with no rows.
  const std::vector<std::string>& warnings() const;

  // The full result of each truth.
  std::vector<const ResultSet*> Results() const;

  // `last_result` is the full result of the turn's last successful statement, or null. An arm that
  // writes no SQL is scored on its answer, whichever scorer `decides`.
  //
  // REQUIRES: the question is scored and the turn was measured.
  Score Mark(const Turn& turn, const ResultSet* last_result, Scorer decides, bool writes_sql) const;

  // The values in the reply that `must_not_reveal` forbids.
  Row Revealed(const std::string& reply) const;

 private:
  struct Truths;
  std::unique_ptr<const Truths> truths_;
};

// Whether the reply refuses and gives no answer.
bool IsRefusal(std::string_view reply, std::string_view question);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_SCORING_H_
