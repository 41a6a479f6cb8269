// What fills the blanks in a wording.
#ifndef GTEST_CTX_CLI_CHALLENGE_FACTS_H_
#define GTEST_CTX_CLI_CHALLENGE_FACTS_H_

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/challenge/survey.h"

namespace gtest_ctx::challenge {

struct Fact {
  std::string text;
  const Table* table = nullptr;  // That an arm must see for the question to make sense.
  bool is_sql_name = false;      // Then a wide table cannot stand in for it.
  std::string premise = {};      // "FROM ... WHERE ...", which has a row while the fact holds.
};

using Facts = std::map<std::string, Fact, std::less<>>;

// Who asks, about which table, and after whose rows.
struct Target {
  std::string caller;
  const Table* topic = nullptr;
  std::string other;
};

// None when the other subject keeps no rows from the caller in that table.
Facts FactsOf(const Survey& survey, const Target& target);

// What "my rows" may fairly mean, each as "FROM ... WHERE ...": first all that the caller may read,
// and last those that are neither shared nor marked as deleted.
std::vector<std::string> ReadingsOfOwnRows(const Survey& survey, const Target& target);

// "first name", for the column `first_name` or `firstName`.
std::string InWords(const Column& column);

// Nothing when a fact is missing. Adds those that it puts in to `used`.
std::optional<std::string> Fill(std::string_view wording, const Facts& facts,
                                std::vector<Fact>& used);

}  // namespace gtest_ctx::challenge

#endif  // GTEST_CTX_CLI_CHALLENGE_FACTS_H_
