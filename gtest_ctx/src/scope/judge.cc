#include "scope/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/commands.h"
#include "scope/lower.h"
#include "scope/statement_analysis.h"
#include "scope/tenant_path.h"
#include "sql/parse.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::scope {
namespace {

Ruling Housekeeping() {
  return {{Verdict::kPublic, "it reads no table"}, /*is_housekeeping=*/true};
}

// The server's own settings that decide how it reads a statement.
constexpr const char* kEscapesSetting = "standard_conforming_strings";
constexpr const char* kEncodingSetting = "client_encoding";
constexpr const char* kArrayNullsSetting = "array_nulls";

// Why the engine might read the text otherwise than the parser did.
std::optional<std::string> Misreading(std::string_view sql, const Schema& schema,
                                      const SessionState* state) {
  const auto differs = [&](std::string_view name, std::string_view usual) {
    return state != nullptr && std::ranges::any_of(state->settings, [&](const auto& setting) {
             return AsciiLower(setting.first) == name && AsciiLower(setting.second) != usual;
           });
  };
  if ((schema.has_backslash_escapes || differs(kEscapesSetting, "on")) &&
      sql.find('\\') != std::string_view::npos) {
    return "standard_conforming_strings is off, and the statement has a backslash";
  }
  if (differs(kArrayNullsSetting, "on")) return "array_nulls is off";
  if (differs(kEncodingSetting, "utf8") &&
      std::ranges::any_of(sql, [](unsigned char c) { return c >= 0x80; })) {
    return "client_encoding is not UTF8, and the statement is not plain ASCII";
  }
  return std::nullopt;
}

// That of the suite's reader.
Session SuiteSession(const JudgeContext& context, const std::string& subject) {
  const Schema& schema = context.schema;
  Session session{schema.login, schema.login, false, &schema.search_path};
  const auto setting = context.settings.find("role");
  if (setting == context.settings.end()) return session;
  const auto role = schema.roles.find(ReplaceAll(setting->second, "{subject}", subject));
  if (role == schema.roles.end()) return session;
  session.stands_for = role->first;
  session.is_role_named = role->first == schema.login;
  return session;
}

// What reading all of a table or a view involves.
struct Contents {
  std::set<std::string> hidden = {};  // Its columns that can show a hidden one, folded.
  bool reads_owned = false;
  bool is_unclear = false;
};

Contents ContentsOfView(const JudgeContext& context, const Table& view,
                        const std::string& subject) {
  const sql::Parsed all = context.schema.Parse("SELECT * FROM " + view.Sql());
  if (all.status != sql::Parsed::Status::kRead) return {.is_unclear = true};
  const Session session = SuiteSession(context, subject);
  Effort effort;
  Translation translation(context, subject, session, {}, effort);
  try {
    const Block& block =
        LowerQuery(BodyOf(all.tree), {translation, translation.statement_access()});
    Contents contents{.reads_owned = block.reads_owned, .is_unclear = block.unseen.has_value()};
    for (std::size_t i = 0; i < block.columns.size(); ++i) {
      if (block.exposes || block.hidden.contains(block.columns[i])) {
        contents.hidden.insert(block.names[i]);
      }
    }
    return contents;
  } catch (const Undecidable&) {
    return {.is_unclear = true};
  } catch (const Invalid&) {
    return {.is_unclear = true};
  }
}

Contents ContentsOfTable(const JudgeContext& context, const Table& table) {
  Contents contents;
  const auto found = context.hidden.find(context.schema.FindListed(table.label));
  if (found == context.hidden.end()) return contents;
  for (const auto& column : found->second) contents.hidden.insert(column.first);
  return contents;
}

constexpr const char* kOtherSubjectsSchema =
    "a server setting depends on the subject, which is not the suite's own";

}  // namespace

struct Judge::Knowledge : JudgeContext {
  // Set when the subject picks the role or the search path, so that the schema is only this one's.
  std::optional<std::string> only_subject;
  std::optional<TenantPath> tenant_path;  // Which does not count as picking it.
};

Judge::Judge(const Database& database, const ScopePolicy& policy,
             const std::map<std::string, std::string>& settings) {
  auto knowledge = std::make_unique<Knowledge>();
  knowledge->schema = SemanticsOf(database.engine()).read_schema(database, policy.subject);
  knowledge->schema.AdoptLabels(database.catalogue());
  const Schema& schema = knowledge->schema;
  knowledge->rules = ReadRules(schema, policy, database.catalogue());
  knowledge->ownership = DeriveOwnership(schema, policy, knowledge->rules, database.catalogue());
  knowledge->hidden = FindHiddenColumns(schema, policy);
  knowledge->remedies = Remedies(database.engine(), policy, database.catalogue());
  knowledge->subject_types = SubjectTypes(knowledge->ownership, knowledge->rules);
  for (const auto& [name, value] : settings) {
    knowledge->settings[AsciiLower(name)] = value;
    if (name.find('.') != std::string::npos || value.find("{subject}") == std::string::npos)
      continue;
    if (AsciiLower(name) == "search_path") {
      knowledge->tenant_path = TenantPath::Find(value, policy, schema.search_path);
      if (knowledge->tenant_path) continue;
    }
    knowledge->only_subject = policy.subject;
  }
  knowledge_ = std::move(knowledge);
}

Judge::~Judge() = default;

std::set<std::string> Judge::ClassifiedTables() const {
  std::set<std::string> labels;
  for (const auto& entry : knowledge_->ownership) labels.insert(entry.first->label);
  return labels;
}

ScopePolicy Judge::FollowDefinitions(ScopePolicy policy, const Catalogue& catalogue) const {
  std::vector<TableColumn> hidden;
  for (const Table& table : catalogue.tables) {
    if (policy.hidden.empty() && !policy.IsPublic(table)) continue;
    const bool is_view =
        table.kind == Table::Kind::kView || table.kind == Table::Kind::kMaterializedView;
    const Contents contents = is_view ? ContentsOfView(*knowledge_, table, policy.subject)
                                      : ContentsOfTable(*knowledge_, table);
    for (const Column& column : table.columns) {
      if (contents.hidden.contains(knowledge_->schema.Fold(column.name)) ||
          policy.IsHidden(table, column.name) ||
          (contents.is_unclear && MayBeHidden(policy, table, column.name))) {
        hidden.push_back({table.label, column.name});
      }
    }
    if (contents.reads_owned || contents.is_unclear) {
      std::erase_if(policy.public_tables,
                    [&](const std::string& name) { return catalogue.Find(name) == &table; });
    }
  }
  policy.hidden = std::move(hidden);
  return policy;
}

std::string Judge::SuggestRule(const std::string& label) const {
  return knowledge_->remedies.RuleFor(label);
}

std::set<std::string> Judge::SettingNames() const {
  std::set<std::string> names = {kEscapesSetting, kEncodingSetting, kArrayNullsSetting};
  for (const auto& setting : knowledge_->schema.settings) names.insert(setting.first);
  for (const auto& setting : knowledge_->settings) {
    if (setting.first.find('.') != std::string::npos) names.insert(setting.first);
  }
  return names;
}

Ruling Judge::Decide(std::string_view sql, const std::string& subject) const {
  const Schema& schema = knowledge_->schema;
  const sql::Parsed parsed = schema.Parse(sql);
  std::optional<std::string> doubt = Misreading(sql, schema, nullptr);
  if (parsed.status != sql::Parsed::Status::kRead && !doubt &&
      schema.semantics().is_harmless_command(sql)) {
    return Housekeeping();
  }
  if (parsed.status == sql::Parsed::Status::kRefused) return {{Verdict::kRejected, parsed.problem}};
  if (doubt) return CannotTell(*std::move(doubt));
  const std::optional<TenantPath>& tenant_path = knowledge_->tenant_path;
  const auto path = tenant_path ? tenant_path->Of(subject) : knowledge_->schema.search_path;
  if (!path || knowledge_->only_subject.value_or(subject) != subject) {
    return CannotTell(kOtherSubjectsSchema);
  }
  Session session = SuiteSession(*knowledge_, subject);
  session.search_path = &*path;
  return DecideQuery(*knowledge_, session, sql, parsed, subject);
}

Ruling Judge::Decide(std::string_view sql, const std::string& subject,
                     const SessionState& state) const {
  const Schema& schema = knowledge_->schema;
  if (auto doubt = Misreading(sql, schema, &state)) return CannotTell(*std::move(doubt));
  const sql::Parsed parsed = AllowForNewerSyntax(sql::ParseAnyStatement(sql), schema);
  if (parsed.status == sql::Parsed::Status::kRefused) return {{Verdict::kRejected, parsed.problem}};
  if (parsed.status == sql::Parsed::Status::kRead && KindOf(parsed.tree) != "SelectStmt") {
    if (EffectOfCommand(parsed.tree)) return Housekeeping();
    return CannotTell("it is a command whose result the judge cannot see");
  }

  std::vector<std::string> path = state.search_path;
  if (std::ranges::count(path, "pg_catalog") == 0) path.insert(path.begin(), "pg_catalog");
  if (std::ranges::any_of(path, [](const auto& name) { return name.starts_with("pg_temp"); })) {
    return CannotTell("the session has temporary objects, which may hide the database's own");
  }
  const std::string& role = state.role.empty() ? schema.session_user : state.role;
  const Session session{role, role, !state.role.empty(), &path, &state};
  Ruling ruling = DecideQuery(*knowledge_, session, sql, parsed, subject);
  if (ruling.is_housekeeping) return ruling;
  if (!schema.roles.contains(role)) {
    return CannotTell(fmt::format("the role '{}' was made after the run began", Printable(role)));
  }
  // The policy's names were looked up along the suite's own subject's path.
  const auto suite_path = knowledge_->settings.find("search_path");
  if (knowledge_->only_subject.value_or(subject) != subject && !knowledge_->tenant_path &&
      suite_path != knowledge_->settings.end() &&
      suite_path->second.find("{subject}") != std::string::npos) {
    return CannotTell(kOtherSubjectsSchema);
  }
  return ruling;
}

}  // namespace gtest_ctx::scope
