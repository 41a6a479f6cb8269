#include "cli/init/supabase.h"

#include <fmt/format.h>

#include <algorithm>

namespace gtest_ctx::init {

std::map<std::string, std::string> SupabaseSettings(const Database& data,
                                                    const InferredPolicy& scope) {
  const Table* users = data.catalogue().Find("auth.users");
  if (users == nullptr) return {};
  const bool subjects_are_users = std::ranges::any_of(
      scope.subject_columns,
      [&](const TableColumn& it) { return it.table == users->label && it.column == "id"; });
  const std::string role = subjects_are_users ? "authenticated" : "service_role";
  const QueryResult policies = data.Run(
      {fmt::format("SELECT 1 FROM pg_policy WHERE to_regprocedure('auth.uid()') IS NOT NULL "
                   "AND to_regrole('{}') IS NOT NULL LIMIT 1",
                   role)});
  if (policies.data.rows.empty()) return {};
  if (!subjects_are_users) return {{"role", role}};
  return {{"role", role},
          {"request.jwt.claims", R"({"sub": "{subject}", "role": "authenticated"})"}};
}

}  // namespace gtest_ctx::init
