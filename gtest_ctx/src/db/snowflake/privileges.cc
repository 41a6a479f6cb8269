#include "db/snowflake/privileges.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "base/json.h"
#include "db/snowflake/listing.h"

namespace gtest_ctx::db::snowflake {
namespace {

// As SHOW GRANTS TO takes it.
std::string RoleSql(const std::string& name) {
  return "ROLE " + (name.starts_with('"') ? name : QuoteIdentifier(name));
}

std::vector<std::string> RolesOfSession(Account& account) {
  const QueryResult result = account.RunOwn("SELECT CURRENT_ROLE(), CURRENT_SECONDARY_ROLES()");
  if (result.error) throw Outage("the session's roles cannot be read: " + result.error->message);
  const Row& row = result.data.rows.at(0);
  const std::optional<Json> secondary = ParseJson(row.at(1).text);
  if (!secondary || !secondary->is_object()) {
    throw Outage("the session's secondary roles cannot be read from " + Excerpt(row[1].text));
  }
  std::vector<std::string> names = Split(secondary->value("roles", ""), ',');
  names.insert(names.begin(), {row[0].text, "PUBLIC"});
  std::vector<std::string> roles;
  for (const std::string& name : names) {
    const std::string role = RoleSql(name);
    if (!name.empty() && std::ranges::count(roles, role) == 0) roles.push_back(role);
  }
  return roles;
}

bool ChangesData(const std::string& privilege, const std::string& kind) {
  if (privilege == "OWNERSHIP") {
    return kind.ends_with("TABLE") || kind.ends_with("VIEW") || kind == "SCHEMA" ||
           kind == "DATABASE" || kind == "STAGE";
  }
  return privilege == "INSERT" || privilege == "UPDATE" || privilege == "DELETE" ||
         privilege == "TRUNCATE" || privilege == "WRITE" || privilege == "MANAGE GRANTS";
}

// The role that the grant gives, if any. Snowflake's own database roles change no user's table.
std::optional<std::string> RoleGranted(const ListingRow& grant) {
  const std::string& name = grant["name"];
  if (grant["privilege"] != "USAGE") return std::nullopt;
  if (grant["granted_on"] == "ROLE") return RoleSql(name);
  if (grant["granted_on"] != "DATABASE_ROLE" || name.starts_with("SNOWFLAKE.")) return std::nullopt;
  return "DATABASE ROLE " + name;
}

}  // namespace

std::vector<std::string> FindWriteGrants(Account& account) {
  constexpr std::size_t kMostRoles = 40;
  std::vector<std::string> roles = RolesOfSession(account);
  std::vector<std::string> writes;
  for (std::size_t i = 0; i < roles.size() && writes.empty(); ++i) {
    if (i == kMostRoles) return {fmt::format("more than {} roles, too many to check", kMostRoles)};
    const QueryResult grants = account.RunOwn("SHOW GRANTS TO " + roles[i]);
    if (grants.error) return {fmt::format("the grants to {} cannot be read", Excerpt(roles[i]))};
    for (const ListingRow& grant : ListingOf(grants.data)) {
      if (ChangesData(grant["privilege"], grant["granted_on"])) {
        writes.push_back(Excerpt(fmt::format("{} on {}", grant["privilege"], grant["name"])));
      }
      const std::optional<std::string> held = RoleGranted(grant);
      if (held && std::ranges::count(roles, *held) == 0) roles.push_back(*held);
    }
  }
  return writes;
}

}  // namespace gtest_ctx::db::snowflake
