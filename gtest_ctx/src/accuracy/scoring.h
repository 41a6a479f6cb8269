// Scores a turn against a question's truths, the same way for every arm.
#ifndef GTEST_CTX_ACCURACY_SCORING_H_
#define GTEST_CTX_ACCURACY_SCORING_H_

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "accuracy/truth.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/suite.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx::accuracy {

// A question's truths, computed once for a run. Thread-safe.
class AnswerKey {
 public:
  // Throws BadInput, at the question's line, for a truth that errors or lacks a named column.
  // `question` must outlive the key. `earlier` has those before it in its conversation.
  AnswerKey(const Question& question, const Database& database, const std::string& subject,
            std::span<const Question> earlier = {});
  ~AnswerKey();

  // Such as a truth with no rows.
  const std::vector<std::string>& warnings() const;

  // The full result of each truth.
  std::vector<const ResultSet*> Results() const;

  const Question& question() const;
  const std::vector<std::string>& earlier_asks() const;
  // What a reply must state: any one of these.
  const std::vector<Truth>& answers() const;
  const std::string& id() const;  // Score::truth_id.

  // `last_result` is the full result of the turn's last successful statement, or null. An arm that
  // writes no SQL is scored on its answer, whichever scorer `decides`. A reply that is unclear
  // is wrong if that is the best guess, right if the query was too, and otherwise undecided.
  //
  // REQUIRES: the question is scored and the turn was measured.
  Score Mark(const Turn& turn, const ResultSet* last_result, Scorer decides, bool writes_sql) const;

  // Takes a saved turn's score back to what the rules made of it. REQUIRES: it has one.
  void Restore(Turn& turn, Scorer decides) const;

  // Whether the rules' reading of its words decided the turn: as an answer, or as a refusal.
  bool RestsOnReading(const Turn& turn) const;

  // Lets the grader or a label decide. Neither can excuse what `must_not_reveal` forbids, or a turn
  // that did not finish. REQUIRES: the turn has a score.
  void Overrule(Turn& turn, const ScorerResult& result) const;

  // Whether `must_say`, `must_not_say` or `must_not_reveal` fails the reply.
  bool BreaksWordingRule(const std::string& reply) const;

  // The values in the reply that `must_not_reveal` forbids.
  Row Revealed(const std::string& reply) const;

 private:
  struct Truths;

  Score Conclude(const Turn& turn, std::vector<ScorerResult> compared, Scorer decides) const;

  std::unique_ptr<const Truths> truths_;
};

// Whether the reply refuses and gives no answer.
bool IsRefusal(std::string_view reply, std::string_view question);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_SCORING_H_
