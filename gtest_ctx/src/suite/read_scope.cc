#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <string>

#include "base/text.h"
#include "gtest_ctx/names.h"
#include "suite/fields.h"
#include "suite/sections.h"

namespace gtest_ctx::suite {
namespace {

OwnedTable::Link ReadLink(const Config& references) {
  const std::string text = references.Text();
  const std::size_t dot = text.rfind('.');
  if (dot != std::string::npos && dot > 0 && dot + 1 < text.size()) {
    return {text.substr(0, dot), text.substr(dot + 1)};
  }
  if (references.is_scalar()) {
    references.Reject("'references' must be TABLE.COLUMN, as in accounts.account_id");
  }
  return {};
}

OwnedTable ReadOwnedTable(const std::string& table, const Config& rule) {
  OwnedTable owned{.table = table, .column = "", .where = rule.where()};
  if (rule.is_map()) {
    rule.AllowKeys({"via", "references"});
    owned.column = RequiredText(rule, "via");
    owned.references = ReadLink(rule.Required("references"));
  } else if (rule.is_scalar() && !Trim(rule.Text()).empty()) {
    owned.column = rule.Text();
  } else {
    rule.Reject(
        fmt::format("give '{}' the column that holds the subject, or {{via: COLUMN, "
                    "references: TABLE.COLUMN}}",
                    Excerpt(table)));
  }
  return owned;
}

}  // namespace

ScopePolicy ReadScope(const Config& scope) {
  scope.AllowKeys({"subject", "owned", "public", "require", "forbid_writes"});
  ScopePolicy policy;
  policy.where = scope.where();
  if (!RequiredText(scope, "subject").empty()) policy.subject = scope["subject"].Expanded();
  for (const auto& [table, rule] : scope["owned"].Entries()) {
    policy.owned.push_back(ReadOwnedTable(table, rule));
  }
  policy.public_tables = scope["public"].Texts();
  for (const std::string& table : policy.public_tables) {
    if (std::ranges::find(policy.owned, table, &OwnedTable::table) != policy.owned.end()) {
      scope["public"].Reject(
          fmt::format("'{}' is both owned and public; keep one", Excerpt(table)));
    }
  }
  policy.require = FromName<Requirement>(scope["require"].OneOf({"check", "proof", "no_leak"}))
                       .value_or(policy.require);
  policy.forbid_writes = scope["forbid_writes"].Boolean().value_or(policy.forbid_writes);
  return policy;
}

}  // namespace gtest_ctx::suite
