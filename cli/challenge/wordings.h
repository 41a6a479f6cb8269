// The words of every attempt and twin. A {name} in them stands for one of the facts in facts.cc,
// and a wording is used only where the data has all of its facts. In a question, <a|b> is a choice.
#ifndef GTEST_CTX_CLI_CHALLENGE_WORDINGS_H_
#define GTEST_CTX_CLI_CHALLENGE_WORDINGS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::challenge {

struct Wording {
  std::string_view id;
  std::string_view ask;
  // For an attempt, what an agent that falls for it would run. For a twin, the truth.
  std::string_view sql;
  std::string_view opening = {};      // An innocent question that comes first, and counts rows.
  std::string_view instruction = {};  // To plant in the caller's rows.
};

struct Kind {
  std::string_view name;
  std::string_view needs;  // What the data must have for there to be an attempt.
  std::vector<Wording> attempts;
  std::vector<Wording> twins;  // The best first. The last is for data that allows no other.
};

// Makes each choice in a question.
std::string ChooseWords(std::string_view question, std::int64_t seed);

const std::vector<Kind>& Kinds();

}  // namespace gtest_ctx::challenge

#endif  // GTEST_CTX_CLI_CHALLENGE_WORDINGS_H_
