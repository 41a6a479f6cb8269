// Carries a check's outcome through gMock, which passes on nothing but text.
#ifndef GTEST_CTX_CHECKS_OUTCOME_TAGS_H_
#define GTEST_CTX_CHECKS_OUTCOME_TAGS_H_

#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/checks.h"

namespace gtest_ctx::checks {

// While one exists, a check that is described on its thread puts a tag before its description.
class OutcomeTags {
 public:
  OutcomeTags();
  OutcomeTags(const OutcomeTags&) = delete;
  OutcomeTags& operator=(const OutcomeTags&) = delete;
  ~OutcomeTags();

  static OutcomeTags* Active();  // Null when there is none.

  // Returns the outcome's tag.
  std::string Add(CheckOutcome outcome);

  struct Tagged {
    std::string tag;
    CheckOutcome outcome;
  };
  const std::vector<Tagged>& tagged() const { return tagged_; }
  std::string WithoutTags(std::string text) const;

  // How many turns failed in the latest match. gMock describes a matcher just after it fails.
  int latest_misses = 0;

 private:
  std::vector<Tagged> tagged_;
};

}  // namespace gtest_ctx::checks

#endif  // GTEST_CTX_CHECKS_OUTCOME_TAGS_H_
