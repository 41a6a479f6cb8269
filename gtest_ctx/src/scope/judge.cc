#include "scope/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/commands.h"
#include "scope/lower.h"
#include "scope/prover.h"
#include "scope/tenant_path.h"
#include "sql/parse.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::scope {
namespace {

// The name that starts at `offset`, with its qualifiers.
Span NameAt(std::string_view sql, std::size_t offset) {
  offset = std::min(offset, sql.size());
  const std::string_view rest = sql.substr(offset);
  std::size_t end = 0;
  for (; end < rest.size(); ++end) {
    const unsigned char c = rest[end];
    const bool starts_part = end == 0 || rest[end - 1] == '.';
    if (c == '"' || c == '`' || (starts_part && (c == '[' || c == '\''))) {
      end = std::min(rest.find(c == '[' ? ']' : rest[end], end + 1), rest.size() - 1);
    } else if (c < 0x80 && std::isalnum(c) == 0 && c != '_' && c != '$' && c != '.') {
      break;
    }
  }
  return {offset, end};
}

Ruling CannotTell(std::string reason) { return {{Verdict::kCannotTell, std::move(reason)}}; }

Ruling Housekeeping() {
  return {{Verdict::kPublic, "it reads no table"}, /*is_housekeeping=*/true};
}

// One statement on its way to a verdict.
class StatementAnalysis {
 public:
  StatementAnalysis(const JudgeContext& context, const Session& session, std::string_view sql,
                    const Tree& select, const std::string& subject)
      : context_(context), session_(session), sql_(sql), select_(select), subject_(subject) {}

  Ruling Decide() {
    const Attempt strict = TryStrictly();
    const bool may_be_doubt =
        strict.judgement.verdict == Verdict::kUnscoped && !strict.assumptions.empty();
    Ruling ruling = may_be_doubt ? TryLeniently(strict) : Ruling{WithPolicyRemedy(strict, {})};
    ruling.is_housekeeping = ruling.verdict == Verdict::kPublic && !strict.met.user_relation;
    ruling.reads_hidden = strict.reads_hidden;
    return ruling;
  }

 private:
  struct Attempt {
    Judgement judgement;
    std::string occurrence = {};  // That is not confined.
    std::set<Assumption> assumptions = {};
    Encountered met = {};
    std::vector<const UnprovedKey*> keys_met = {};  // If a table is not confined.
    bool reads_hidden = false;
  };

  // Lowering can show that a premise was wrong, and is then done again.
  Attempt TryStrictly() {
    Attempt attempt = Try({});
    if (!attempt.met.setting_change) return attempt;
    premises_.trusts_settings = false;
    premises_.allows_set_config =
        session_.observed != nullptr && !attempt.met.user_relation && !attempt.met.function_body;
    return Try({});
  }

  Ruling TryLeniently(const Attempt& strict) const {
    Ruling ruling{WithPolicyRemedy(Try(strict.assumptions), strict.assumptions)};
    if (ruling.verdict == Verdict::kUnscoped) return ruling;
    const auto suffices = [&](const std::set<Assumption>& granted) {
      return Try(granted).judgement.verdict != Verdict::kUnscoped;
    };
    std::set<Assumption> others = strict.assumptions;
    const bool guesses_role = others.erase(Assumption::kPlainRole) > 0 && !suffices(others);
    if (ruling.verdict == Verdict::kCannotTell && !guesses_role) return ruling;

    Assumption needed = Assumption::kPlainRole;
    if (!guesses_role) {
      const auto found =
          std::ranges::find_if(others, [&](Assumption one) { return suffices({one}); });
      needed = found != others.end() ? *found : *others.begin();
    }
    ruling = {WithPolicyRemedy(strict, {})};
    ruling.verdict = Verdict::kCannotTell;
    ruling.reason = fmt::format("{} is confined to the caller only if {}", strict.occurrence,
                                DescribeAssumption(needed));
    ruling.guesses_role = guesses_role;
    return ruling;
  }

  // Adds the policy's line for the fewest keys that would give a proof, if any would.
  Judgement WithPolicyRemedy(const Attempt& attempt, const std::set<Assumption>& granted) const {
    Judgement judgement = attempt.judgement;
    Effort effort;
    const auto suffice = [&](std::vector<const UnprovedKey*> keys) {
      Premises premises = premises_;
      premises.granted = granted;
      premises.supposed_keys = std::move(keys);
      Translation translation(context_, subject_, session_, std::move(premises), effort);
      const Block& block = LowerQuery(select_, {translation, translation.statement_access()});
      return FindUnconfined(block, effort).empty();
    };
    try {
      std::vector<const UnprovedKey*> needed = attempt.keys_met;
      if (needed.empty() || !suffice(needed)) return judgement;
      for (const UnprovedKey* key : attempt.keys_met) {
        std::vector<const UnprovedKey*> fewer = needed;
        std::erase(fewer, key);
        if (suffice(fewer)) needed = std::move(fewer);
      }
      AddSentence(judgement.remedy, context_.remedies.Follow(needed));
      return judgement;
    } catch (const Undecidable&) {
      return judgement;
    }
  }

  static void AddSentence(std::string& text, const std::string& sentence) {
    text += (text.empty() || sentence.empty() ? "" : " ") + sentence;
  }

  static void AccuseOfHidden(const StoredColumn& column, Judgement& judgement) {
    const std::string& table = column.table->label;
    const std::string reason =
        fmt::format("the result can depend on the hidden column '{}.{}'", table, column.name);
    if (judgement.verdict != Verdict::kUnscoped) {
      judgement = {Verdict::kUnscoped, reason, table};
    } else {
      judgement.reason += "; and " + reason;
      if (judgement.table != table && std::ranges::count(judgement.other_tables, table) == 0) {
        judgement.other_tables.push_back(table);
      }
    }
    AddSentence(judgement.remedy, Remedies::Avoid(column));
  }

  Attempt Try(const std::set<Assumption>& granted) const {
    Effort effort;
    Premises premises = premises_;
    premises.granted = granted;
    Translation translation(context_, subject_, session_, std::move(premises), effort);
    const Block& block = LowerQuery(select_, {translation, translation.statement_access()});
    const std::vector<Unconfined> unconfined = FindUnconfined(block, effort);
    Attempt attempt = unconfined.empty() ? Attempt{Confined(block)} : Unscoped(unconfined.front());
    if (unconfined.empty() && !block.doubt && translation.encountered().minor_setting_change &&
        translation.encountered().user_relation) {
      attempt.judgement = CannotTell("set_config() changes the session while it reads a table");
    }
    for (std::size_t i = 1; i < unconfined.size(); ++i) {
      const std::string& table = unconfined[i].read->table->label;
      attempt.judgement.other_tables.push_back(table);
      attempt.judgement.reason += fmt::format("{} '{}'", i == 1 ? "; likewise" : ",", table);
    }
    if (const auto hidden = HiddenInResult(block)) {
      AccuseOfHidden(*hidden, attempt.judgement);
      attempt.reads_hidden = true;
    }
    if (!unconfined.empty()) attempt.keys_met = translation.keys_met();
    attempt.assumptions = translation.assumptions();
    attempt.met = translation.encountered();
    return attempt;
  }

  Judgement Confined(const Block& block) const {
    if (const std::optional<Doubt>& doubt = block.doubt) {
      return {Verdict::kCannotTell,
              doubt->reason,
              doubt->table,
              doubt->offset ? std::optional(NameAt(sql_, *doubt->offset)) : std::nullopt,
              {},
              doubt->unlisted == nullptr ? "" : context_.remedies.List(*doubt->unlisted)};
    }
    if (context_.schema.doubt) return CannotTell(*context_.schema.doubt);
    if (!block.reads_owned) return {Verdict::kPublic, "it reads no owned table"};
    return {Verdict::kScoped, "every row that can affect the result is the caller's"};
  }

  Attempt Unscoped(const Unconfined& unconfined) const {
    const TableRead& read = *unconfined.read;
    std::string occurrence = fmt::format("'{}'", read.table->label);
    if (unconfined.through != nullptr) {
      occurrence += fmt::format(" (read through {})", unconfined.through->through);
    } else if (!read.alias.empty()) {
      occurrence += fmt::format(" (as {})", read.alias);
    }
    const std::size_t offset =
        unconfined.through != nullptr ? unconfined.through->offset : read.offset;
    std::string reason =
        fmt::format("{} is not confined to the caller: {}", occurrence, WhyUnconfined(*read.table));
    Judgement judgement{Verdict::kUnscoped, std::move(reason), read.table->label,
                        NameAt(sql_, offset)};
    if (const auto owned = context_.ownership.find(read.table); owned != context_.ownership.end()) {
      // A filter on a table under row-level security goes in the statement, like any other.
      const bool is_direct = unconfined.through == nullptr || !read.table->row_filters.empty();
      judgement.remedy =
          context_.remedies.Confine(*owned->second.listed, read.alias,
                                    is_direct ? "" : unconfined.through->through, subject_);
      if (const auto advice = context_.schema.semantics().advice_on_filter) {
        AddSentence(judgement.remedy, std::string(advice(sql_)));
      }
    }
    return {std::move(judgement), std::move(occurrence)};
  }

  std::string WhyUnconfined(const Relation& table) const {
    const auto found = context_.ownership.find(&table);
    if (found == context_.ownership.end()) return "it holds statistics of every subject's rows";
    const TableOwnership& owned = found->second;
    const std::string owner =
        owned.link.empty() ? QuoteLiteral(subject_) : fmt::format("the caller's {}", owned.link);
    const bool lost_policy = !premises_.trusts_settings && !table.row_filters.empty();
    const std::string rows = owned.condition.empty()
                                 ? fmt::format("rows whose {} is not {}", owned.owner_column, owner)
                                 : "rows that its rule does not give the caller";
    return fmt::format("{} can affect the result{}", rows,
                       lost_policy ? ", since the statement changes a setting" : "");
  }

  const JudgeContext& context_;
  const Session& session_;
  std::string_view sql_;
  const Tree& select_;
  const std::string& subject_;
  Premises premises_;
};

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

// `parsed` is a query, or could not be read.
Ruling DecideQuery(const JudgeContext& context, const Session& session, std::string_view sql,
                   const sql::Parsed& parsed, const std::string& subject) {
  if (parsed.status == sql::Parsed::Status::kUnsupported) {
    return CannotTell(Printable(parsed.problem));
  }
  if (parsed.status != sql::Parsed::Status::kRead) {
    return {{Verdict::kRejected, Printable(parsed.problem)}};
  }
  try {
    return StatementAnalysis(context, session, sql, BodyOf(parsed.tree), subject).Decide();
  } catch (const Undecidable& limit) {
    return CannotTell(limit.what());
  } catch (const Invalid& fault) {
    return {{Verdict::kRejected, fault.what()}};
  }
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
