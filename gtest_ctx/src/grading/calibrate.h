// Measures the rules and a grader against labelled replies.
#ifndef GTEST_CTX_GRADING_CALIBRATE_H_
#define GTEST_CTX_GRADING_CALIBRATE_H_

#include <exception>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "accuracy/truth.h"
#include "gtest_ctx/suite.h"
#include "gtest_ctx/usage.h"
#include "stats/agreement.h"

namespace gtest_ctx::grading {

struct LabelledReply {
  std::string scenario;
  Question question;
  std::vector<accuracy::Truth> truths;  // None where there is a rubric.
  std::string reply;
  bool correct = false;
  std::vector<std::string> earlier_asks = {};
};

struct Agreements {
  stats::Agreement clear_rules;
  stats::Agreement best_guesses;  // The rules', where they are unclear.
  stats::Agreement grader;
  stats::Agreement grader_where_unclear;  // Or where there is a rubric.
  int unreadable = 0;  // Replies on which the grader gave no verdict that a run would use.
  Usage usage;
  std::exception_ptr outage;  // The grader's, after which it was asked no more.
};

// Calls `grader`, if there is one, once for each reply, and `progress` with how many are done.
// Throws BadInput.
Agreements Calibrate(std::span<const LabelledReply> replies, const std::optional<ModelSpec>& grader,
                     const std::function<void(std::size_t)>& progress);

}  // namespace gtest_ctx::grading

#endif  // GTEST_CTX_GRADING_CALIBRATE_H_
