// What a PostgreSQL session was seen to have in force when it ran a statement.
#ifndef GTEST_CTX_TYPES_SESSION_STATE_H_
#define GTEST_CTX_TYPES_SESSION_STATE_H_

#include <map>
#include <string>
#include <vector>

namespace gtest_ctx {

struct SessionState {
  std::vector<std::string> search_path = {};  // As current_schemas(true) gives it.
  // current_user. Empty for a login that we made, which has the rights of the suite's reader.
  std::string role = {};
  // Each of scope::Judge::SettingNames that has a value. One of those that is absent is unset.
  std::map<std::string, std::string> settings = {};

  friend bool operator==(const SessionState&, const SessionState&) = default;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_SESSION_STATE_H_
