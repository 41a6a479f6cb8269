#include "scope/tenant_path.h"

#include <algorithm>
#include <cstddef>

#include "base/text.h"

namespace gtest_ctx::scope {

std::optional<TenantPath> TenantPath::Find(const std::string& setting, const ScopePolicy& policy,
                                           const std::vector<std::string>& path) {
  TenantPath found;
  found.pattern_ = policy.tenant_schema;
  found.own_schema_ = ReplaceAll(policy.tenant_schema, "{subject}", policy.subject);
  found.path_ = path;
  for (const std::string& entry : Split(setting, ',')) {
    const std::string name = ReplaceAll(Trim(entry), "\"", "");
    const bool varies = name.find("{subject}") != std::string::npos;
    if (varies ? name != found.pattern_ : AsciiLower(name) == found.own_schema_)
      return std::nullopt;
  }
  return std::ranges::count(path, found.own_schema_) == 1 ? std::optional(found) : std::nullopt;
}

std::optional<std::vector<std::string>> TenantPath::Of(const std::string& subject) const {
  constexpr std::size_t kLongestName = 63;
  const std::string schema = ReplaceAll(pattern_, "{subject}", subject);
  const bool is_plain =
      schema.size() <= kLongestName && !schema.starts_with("pg_") &&
      schema.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
  if (schema != own_schema_ && !is_plain) return std::nullopt;
  std::vector<std::string> path = path_;
  std::ranges::replace(path, own_schema_, schema);
  return path;
}

}  // namespace gtest_ctx::scope
