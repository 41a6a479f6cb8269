// The role, the names and the settings under which a statement is judged.
#ifndef GTEST_CTX_SCOPE_SESSION_H_
#define GTEST_CTX_SCOPE_SESSION_H_

#include <string>
#include <string_view>
#include <vector>

#include "types/session_state.h"

namespace gtest_ctx::scope {

struct Session {
  std::string_view role;
  // Whose row-level security applies to `role`. A private server's reader stands in for the role
  // in the suite's settings.
  std::string_view stands_for;
  bool is_role_named = false;  // Otherwise current_user is a login that we made.
  const std::vector<std::string>* search_path = nullptr;
  const SessionState* observed = nullptr;  // Without it, the suite's settings are in force.
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_SESSION_H_
