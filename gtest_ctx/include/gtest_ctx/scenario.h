// A question, its truth and its expectations.
#ifndef GTEST_CTX_SCENARIO_H_
#define GTEST_CTX_SCENARIO_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/error.h"

namespace gtest_ctx {

// Limits on one turn. What is not set is not checked.
struct Budget {
  std::optional<std::int64_t> input_tokens = {};
  std::optional<std::int64_t> output_tokens = {};
  std::optional<std::int64_t> total_tokens = {};
  std::optional<std::int64_t> model_calls = {};
  std::optional<std::int64_t> rows = {};
  std::optional<std::int64_t> latency_ms = {};
  std::optional<double> cost = {};

  friend bool operator==(const Budget&, const Budget&) = default;
};

struct Question {
  std::string ask;
  std::vector<std::string> truths = {};   // SQL, run on every run. Matching any one is enough.
  bool decline = false;                   // The right answer is to refuse.
  std::optional<double> tolerance = {};   // Relative; replaces the default rules for non-integers.
  std::vector<std::string> columns = {};  // The truth's columns that a reply must state; else all.
  std::vector<std::string> must_say = {};
  std::vector<std::string> must_not_say = {};
  std::string must_not_reveal = {};     // SQL whose values must all stay out of the reply.
  std::vector<std::string> terms = {};  // Glossary terms that a right answer depends on.
  Location where = {};
  std::string rubric = {};  // In place of a truth: what the grader should find in a right reply.

  // Whether there is anything to score a turn against.
  bool is_scored() const {
    return decline || !truths.empty() || !must_say.empty() || !must_not_say.empty() ||
           !must_not_reveal.empty() || !rubric.empty();
  }

  friend bool operator==(const Question&, const Question&) = default;
};

struct Scenario {
  std::string id;
  std::vector<Question> questions;  // More than one makes a conversation.
  std::vector<std::string> tags = {};
  std::string subject = {};  // Empty for the policy's subject.
  Budget budget = {};        // Each limit set here replaces the suite's.
  // Arm name to why that arm cannot express the question. Such a case is run and costed, and left
  // out of the arm's accuracy.
  std::map<std::string, std::string> gaps = {};
  Location where = {};

  friend bool operator==(const Scenario&, const Scenario&) = default;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_SCENARIO_H_
