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

// `problem` is for a value that is not TABLE.COLUMN.
TableColumn ReadTableColumn(const Config& name, std::string_view problem) {
  const std::string text = name.Text();
  const std::size_t dot = text.rfind('.');
  if (dot != std::string::npos && dot > 0 && dot + 1 < text.size()) {
    return {text.substr(0, dot), text.substr(dot + 1), name.where()};
  }
  if (name.is_scalar()) name.Reject(problem);
  return {};
}

// A list, or one.
std::vector<TableColumn> ReadTableColumns(const Config& names, std::string_view problem) {
  std::vector<TableColumn> columns;
  for (const Config& name : names.is_scalar() ? std::vector{names} : names.Items()) {
    columns.push_back(ReadTableColumn(name, problem));
  }
  return columns;
}

OwnedTable ReadOwnedTable(const std::string& table, const Config& rule) {
  OwnedTable owned{.table = table, .column = "", .where = rule.where()};
  if (rule.is_map()) rule.AllowKeys({"via", "references", "where"});
  if (rule.is_map() && rule["where"]) {
    owned.condition = RequiredText(rule, "where");
    if (rule["via"] || rule["references"]) {
      rule.Reject("a rule has 'where' or 'via', not both: write the link as a subquery in 'where'");
    }
  } else if (rule.is_map()) {
    owned.column = RequiredText(rule, "via");
    const TableColumn key =
        ReadTableColumn(rule.Required("references"),
                        "'references' must be TABLE.COLUMN, as in accounts.account_id");
    owned.references = {key.table, key.column};
  } else if (rule.is_scalar() && !Trim(rule.Text()).empty()) {
    owned.column = rule.Text();
  } else {
    rule.Reject(
        fmt::format("give '{}' the column that holds the subject, or {{via: COLUMN, "
                    "references: TABLE.COLUMN}}, or {{where: CONDITION}}",
                    Excerpt(table)));
  }
  return owned;
}

TrustedJoin ReadTrustedJoin(const std::string& name, const Config& target) {
  constexpr std::string_view kProblem =
      "each of 'trusted_joins' is TABLE.COLUMN: TABLE.COLUMN, as in bills.client_id: clients.id, "
      "or has a list of such targets";
  const std::size_t dot = name.rfind('.');
  if (dot == std::string::npos || !target.is_scalar()) {
    target.Reject(kProblem);
    return {};
  }
  const TableColumn key = ReadTableColumn(target, kProblem);
  return {name.substr(0, dot), {{name.substr(dot + 1)}, key.table, {key.column}}, target.where()};
}

std::string ReadTenantSchema(const Config& pattern) {
  if (pattern.is_map()) {  // As YAML reads a bare {subject}.
    pattern.Reject("put the value of 'tenant_schema' in quotes, as in \"{subject}\"");
    return "";
  }
  std::string text = pattern.Text();
  const std::size_t place = text.find("{subject}");
  if (pattern.is_scalar() && (place == std::string::npos || place != text.rfind("{subject}"))) {
    pattern.Reject("'tenant_schema' must have {subject} once, as in \"tenant_{subject}\"");
  }
  return text;
}

}  // namespace

ScopePolicy ReadScope(const Config& scope) {
  scope.AllowKeys({"subject", "owned", "public", "trusted_keys", "trusted_joins", "hidden",
                   "tenant_schema", "require", "forbid_writes"});
  ScopePolicy policy;
  policy.where = scope.where();
  if (!RequiredText(scope, "subject").empty()) policy.subject = scope["subject"].Expanded();
  for (const auto& [table, rule] : scope["owned"].Entries()) {
    policy.owned.push_back(ReadOwnedTable(table, rule));
  }
  const Config keys = scope["trusted_keys"];
  policy.trusts_all_keys = keys.is_scalar() && keys.Text() == "all";
  if (!policy.trusts_all_keys) {
    policy.trusted_keys = ReadTableColumns(
        keys, "'trusted_keys' is 'all', or a list of TABLE.COLUMN, as in [bills.client_id]");
  }
  for (const auto& [name, targets] : scope["trusted_joins"].Entries()) {
    for (const Config& target : targets.is_list() ? targets.Items() : std::vector{targets}) {
      policy.trusted_joins.push_back(ReadTrustedJoin(name, target));
    }
  }
  policy.hidden = ReadTableColumns(
      scope["hidden"], "each entry of 'hidden' must be TABLE.COLUMN, as in people.password_hash");
  policy.tenant_schema = ReadTenantSchema(scope["tenant_schema"]);
  policy.public_tables = scope["public"].Texts();
  for (const std::string& table : policy.public_tables) {
    if (std::ranges::find(policy.owned, table, &OwnedTable::table) != policy.owned.end()) {
      scope["public"].Reject(
          fmt::format("'{}' is both owned and public; keep one", Excerpt(table)));
    }
  }
  policy.require =
      FromName<Requirement>(NotBlank(scope, "require").OneOf({"check", "proof", "no_leak"}))
          .value_or(policy.require);
  policy.forbid_writes = NotBlank(scope, "forbid_writes").Boolean().value_or(policy.forbid_writes);
  return policy;
}

}  // namespace gtest_ctx::suite
