// What the names of tables and columns suggest. Every rule that rests on one is marked for review.
#ifndef GTEST_CTX_CLI_INIT_NAMES_H_
#define GTEST_CTX_CLI_INIT_NAMES_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/catalogue.h"

namespace gtest_ctx::init {

// The words of "apiKeys", "api_keys" or "API::Key", in lower case and in the singular.
class Name {
 public:
  explicit Name(std::string_view name);

  bool Has(std::initializer_list<std::string_view> choices) const;
  bool EndsIn(std::initializer_list<std::string_view> choices) const;
  // Whether it has these words one after the other, as "first name".
  bool HasPhrase(std::initializer_list<std::string_view> choices) const;

  Name WithoutLast() const;
  std::string Joined(std::string_view separator = " ") const;

  friend bool operator==(const Name&, const Name&) = default;

 private:
  std::vector<std::string> words_;
};

bool IsAboutPeople(const Table& table);
// Whether it seems to hold tenants, their files or a record of what they did.
bool IsAboutTenants(const Table& table);
// Whether its rows say who belongs to a team, a workspace or the like.
bool ListsMembers(const Table& table);
// Whether it is what they belong to, rather than a list such as of roles or countries.
bool IsTeamOf(const Table& members, const Table& table);
// Whether it has a column such as `task_id` for `v1_tasks`, whatever their keys are.
bool MayReferTo(const Table& table, const Table& target);
// Whether it says who did something to a row, as created_by does, and not whose the row is.
bool NamesAnActor(const std::string& column);
// Whether it seems to hold money, or another quantity that people add up.
bool NamesAnAmount(const std::string& column);
bool LooksSecret(const Table& table, const Column& column);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_NAMES_H_
