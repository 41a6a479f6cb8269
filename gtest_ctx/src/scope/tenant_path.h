// A search path on which the subject picks nothing but its own schema.
#ifndef GTEST_CTX_SCOPE_TENANT_PATH_H_
#define GTEST_CTX_SCOPE_TENANT_PATH_H_

#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::scope {

class TenantPath {
 public:
  // Nothing unless `setting` is such a path. `path` is what it gives for the policy's subject.
  static std::optional<TenantPath> Find(const std::string& setting, const ScopePolicy& policy,
                                        const std::vector<std::string>& path);

  // Nothing for a subject that the server might not read as a part of one name.
  std::optional<std::vector<std::string>> Of(const std::string& subject) const;

 private:
  std::string pattern_;
  std::string own_schema_;
  std::vector<std::string> path_;
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_TENANT_PATH_H_
