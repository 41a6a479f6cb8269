#include "scope/remedies.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/json.h"
#include "base/text.h"
#include "scope/spelling.h"
#include "types/dialect.h"
#include "types/ownership_rule.h"
#include "types/sql_name.h"
#include "types/tenant_schema.h"
#include "types/trusted_key.h"

namespace gtest_ctx::scope {
namespace {

// The judge may keep a name in lower case, whichever case the engine folds it to.
std::string SqlNameOfFolded(Engine engine, const std::string& name) {
  return SqlNameOn(engine, DialectOf(engine).folds_names_to_upper_case ? AsciiUpper(name) : name);
}

std::string WhereRule(const std::vector<std::string>& cases) {
  return fmt::format("{{where: {}}}", Dump(Json(fmt::format("{}", fmt::join(cases, " OR ")))));
}

}  // namespace

std::string Remedies::Confine(const Relation& listed, const std::string& alias,
                              const std::string& through, const std::string& subject) const {
  const std::string text = Cached({{&listed}, QuoteIdentifier(alias) + through},
                                  [&] { return ComposeConfine(listed, alias, through); });
  return ReplaceAll(text, kSubjectSpelling, QuoteLiteral(subject));
}

std::string Remedies::Follow(const std::vector<const UnprovedKey*>& keys) const {
  return Cached({{keys.begin(), keys.end()}, ""}, [&] { return ComposeFollow(keys); });
}

std::string Remedies::Cached(CacheKey key, const std::function<std::string()>& compose) const {
  constexpr std::size_t kMostKept = 4096;
  const std::lock_guard lock(cache_->mutex);
  std::map<CacheKey, std::string>& texts = cache_->texts;
  if (const auto found = texts.find(key); found != texts.end()) return found->second;
  if (texts.size() == kMostKept) texts.clear();
  return texts[std::move(key)] = compose();
}

std::string Remedies::ComposeConfine(const Relation& listed, const std::string& alias,
                                     const std::string& through) const {
  const std::string_view literal = kSubjectSpelling;
  const Table* table = Find(listed);
  const OwnedTable* rule = table == nullptr ? nullptr : policy_.FindOwned(*table);
  if (rule == nullptr) return "";
  if (IsTenantTable(policy_, *table)) {
    return fmt::format("Read only the schema of the caller, {}.", literal);
  }
  std::string predicate = ReadableOwnershipCondition(policy_, catalogue_, *table, literal, engine_);
  if (!alias.empty() && KindOfRule(*rule) == RuleKind::kCondition) {
    predicate =
        OwnershipCondition(policy_, catalogue_, *table, SqlNameOfFolded(engine_, alias), literal);
  } else if (!alias.empty()) {
    predicate = SqlNameOfFolded(engine_, alias) + "." + predicate;
  }
  return fmt::format("Add `{}` where {} reads '{}'{}.", predicate,
                     through.empty() ? "the statement" : through, table->label,
                     through.starts_with("the view")
                         ? ", or filter the view on a column that shows the owner"
                         : "");
}

std::string Remedies::ComposeFollow(const std::vector<const UnprovedKey*>& keys) const {
  std::vector<std::string> to_trust;
  std::vector<std::string> steps;
  std::map<std::string, std::vector<std::string>> widened;
  for (const UnprovedKey* key : keys) {
    const Table* table = catalogue_.Find(key->table);
    const Table* target = Find(*key->keys.table);
    if (table == nullptr || target == nullptr) return "";
    if (key->kind == UnprovedKey::Kind::kUntrusted) {
      to_trust.push_back(key->table + "." + key->name);
      continue;
    }
    if (key->kind == UnprovedKey::Kind::kUndeclared) {
      if (key->target.empty()) continue;
      steps.push_back(
          fmt::format("add `{}.{}: {}` under scope.trusted_joins", key->table, key->name,
                      key->target.starts_with(kAnyTable) ? Dump(Json(key->target)) : key->target));
      continue;
    }
    std::vector<std::string>& cases = widened[target->label];
    if (cases.empty()) {
      cases.push_back(
          ReadableOwnershipCondition(policy_, catalogue_, *target, "{subject}", engine_));
    }
    cases.push_back(PointedTo(*table, key->name, key->keys.table->columns[key->keys.column].name));
  }
  if (!to_trust.empty()) {
    steps.push_back(fmt::format("add `{}` to scope.trusted_keys", fmt::join(to_trust, ", ")));
  }
  for (const auto& [label, cases] : widened) {
    steps.push_back(fmt::format("write `{}: {}` under scope.owned", label, WhereRule(cases)));
  }
  if (steps.empty()) return "";
  return fmt::format("If the statement is right, {}.", fmt::join(steps, ", and "));
}

std::string Remedies::List(const Relation& unlisted) const {
  const std::string rule = RuleFor(unlisted.label);
  if (!rule.empty()) return fmt::format("Add `{}: {}` under scope.owned.", unlisted.label, rule);
  return fmt::format(
      "Add `{0}: COLUMN` under scope.owned or, if every caller may read it, `{0}` to scope.public.",
      unlisted.label);
}

std::string Remedies::RuleFor(const std::string& label) const {
  return Cached({{}, label}, [&] {
    const Table* table = catalogue_.Find(label);
    return table == nullptr ? "" : ComposeRule(*table);
  });
}

std::string Remedies::Avoid(const StoredColumn& hidden) {
  return fmt::format(
      "Name the columns that are needed, and neither show, filter nor sort by '{1}'. If the "
      "statement is right, take `{0}.{1}` out of scope.hidden.",
      hidden.table->label, hidden.name);
}

const Table* Remedies::Find(const Relation& relation) const {
  const Table* table = catalogue_.Find(relation.id.schema + "." + relation.id.name);
  return table != nullptr ? table : catalogue_.Find(relation.label);
}

std::string Remedies::PointedTo(const Table& table, const std::string& column,
                                const std::string& target_column) const {
  return fmt::format("{} IN (SELECT {} FROM {} WHERE {})", SqlNameOfFolded(engine_, target_column),
                     SqlNameOn(engine_, column), SqlNameOn(engine_, table),
                     ReadableOwnershipCondition(policy_, catalogue_, table, "{subject}", engine_));
}

// Whether several subjects may own one row, as several organisations may have one user. Owning
// such a row should not give a subject every row that refers to it.
bool Remedies::MayBeShared(const Table& owned) const {
  return std::ranges::any_of(RuleChain(policy_, catalogue_, owned), [&](const OwnedTable* rule) {
    const std::optional<OwnerLink> link = LinkOf(*rule);
    const Table* parent = link ? catalogue_.Find(link->parent) : nullptr;
    if (parent == nullptr) return KindOfRule(*rule) == RuleKind::kCondition;
    const std::vector<std::string> key = {link->parent_column};
    return parent->primary_key != key && std::ranges::count(parent->unique_keys, key) == 0;
  });
}

// By a column that holds the subject in other tables, by a key to an owned table, or else by the
// keys that owned tables have to it.
std::string Remedies::ComposeRule(const Table& unlisted) const {
  for (const OwnedTable& rule : policy_.owned) {
    const std::optional<std::string> column = SubjectColumn(rule);
    if (column && *column != "id" && unlisted.FindColumn(*column) != nullptr) return *column;
  }
  const auto link = [](const std::string& column, const Table& table, const std::string& other) {
    return fmt::format("{{via: {}, references: {}.{}}}", column, table.label, other);
  };
  for (const auto& [table, key, target, is_join] : KeysOfTable(catalogue_, unlisted)) {
    if (key->columns.size() == 1 && policy_.FindOwned(*target) != nullptr &&
        !MayBeShared(*target)) {
      return link(key->columns.front(), *target, key->target_columns.front());
    }
  }
  std::vector<std::string> cases;
  std::string reversed;
  for (const Table& owned : catalogue_.tables) {
    for (const auto& [table, key, target, is_join] : KeysOfTable(catalogue_, owned)) {
      if (target != &unlisted || key->columns.size() > 1 || policy_.FindOwned(owned) == nullptr) {
        continue;
      }
      cases.push_back(PointedTo(owned, key->columns.front(), key->target_columns.front()));
      reversed = link(key->target_columns.front(), owned, key->columns.front());
    }
  }
  return cases.size() > 1 ? WhereRule(cases) : reversed;
}

}  // namespace gtest_ctx::scope
