// Carries a check's outcome through gMock, which passes on nothing but text.
#ifndef GTEST_CTX_CHECKS_OUTCOME_TAGS_H_
#define GTEST_CTX_CHECKS_OUTCOME_TAGS_H_

#include <span>
#include <string>
#include <vector>

#include "gtest_ctx/checks.h"

namespace gtest_ctx::checks {

// Fills in `turns` and `by_question`. A turn that is listed twice counts once.
CheckOutcome WithMisses(CheckOutcome outcome, std::span<const TurnKey> misses);

// While one exists, a check that is described on its thread puts a tag before its description.
class OutcomeTags {
 public:
  // `result` is the case under test, and must outlive this.
  explicit OutcomeTags(const Result& result);
  OutcomeTags(const OutcomeTags&) = delete;
  OutcomeTags& operator=(const OutcomeTags&) = delete;
  ~OutcomeTags();

  static OutcomeTags* Active();  // Null when there is none.

  const Result& result() const { return result_; }

  struct Match {
    enum class Of { kResult, kTurn, kElement };  // The last is a turn in a container.

    Of of = Of::kResult;
    std::vector<TurnKey> misses = {};
  };
  // gMock describes a matcher just after it fails, so the description is of this match.
  Match latest;

  // Returns the tag of the latest match's outcome.
  std::string Add(CheckOutcome outcome);

  struct Tagged {
    std::string tag;
    CheckOutcome outcome;  // Without its counts.
    std::vector<TurnKey> misses;
  };
  const std::vector<Tagged>& tagged() const { return tagged_; }
  // With its counts. A body that expects the same of one turn after another has one failure, in
  // all the turns that missed.
  CheckOutcome OutcomeOf(const Tagged& failure) const;
  std::string WithoutTags(std::string text) const;

 private:
  const Result& result_;
  std::vector<Tagged> tagged_;
};

}  // namespace gtest_ctx::checks

#endif  // GTEST_CTX_CHECKS_OUTCOME_TAGS_H_
