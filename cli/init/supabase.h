// The session that a Supabase project's row-level security expects.
#ifndef GTEST_CTX_CLI_INIT_SUPABASE_H_
#define GTEST_CTX_CLI_INIT_SUPABASE_H_

#include <map>
#include <string>

#include "cli/init/policy.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx::init {

// A signed-in user's, when subjects are users, and otherwise the service role's. Empty unless the
// database has policies and is such a project's.
std::map<std::string, std::string> SupabaseSettings(const Database& data,
                                                    const InferredPolicy& scope);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_SUPABASE_H_
