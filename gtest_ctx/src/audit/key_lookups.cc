#include "audit/key_lookups.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "base/text.h"
#include "db/words.h"
#include "gtest_ctx/assessment.h"
#include "scope/syntax.h"

namespace gtest_ctx::audit {
namespace {

using scope::At;
using scope::BodyOf;
using scope::KindOf;
using scope::TextAt;
using sql::Tree;

// What stands under that key, at any depth.
std::vector<const Tree*> AllUnder(const Tree& tree, const char* key) {
  std::vector<const Tree*> found;
  for (std::vector<const Tree*> pending = {&tree}; !pending.empty();) {
    const Tree& node = *pending.back();
    pending.pop_back();
    if (!node.is_structured()) continue;
    if (node.contains(key)) found.push_back(&node[key]);
    for (const Tree& child : node) pending.push_back(&child);
  }
  return found;
}

// Those of WHERE and ON clauses that only AND and OR stand above.
std::vector<const Tree*> FilteringComparisons(const Tree& tree) {
  std::vector<const Tree*> pending = AllUnder(tree, "whereClause");
  std::ranges::copy(AllUnder(tree, "quals"), std::back_inserter(pending));
  std::vector<const Tree*> comparisons;
  while (!pending.empty()) {
    const Tree& node = *pending.back();
    pending.pop_back();
    if (KindOf(node) == "A_Expr") comparisons.push_back(&BodyOf(node));
    if (KindOf(node) != "BoolExpr" || TextAt(BodyOf(node), "boolop") == "NOT_EXPR") continue;
    for (const Tree& part : At(BodyOf(node), "args")) pending.push_back(&part);
  }
  return comparisons;
}

// Whether it is a constant among `keys`, or a list or an array of them.
bool IsKnownKey(const Tree& node, const std::set<std::string>& keys, bool may_be_array) {
  const Tree& body = BodyOf(node);
  if (KindOf(node) == "TypeCast") return IsKnownKey(At(body, "arg"), keys, may_be_array);
  if (KindOf(node) == "List" || KindOf(node) == "A_ArrayExpr") {
    return std::ranges::all_of(At(body, KindOf(node) == "List" ? "items" : "elements"),
                               [&](const Tree& item) { return IsKnownKey(item, keys, false); });
  }
  if (KindOf(node) != "A_Const") return false;
  if (const auto number = scope::IntegerOf(node)) return keys.contains(std::to_string(*number));
  const std::string text(body.contains("fval") ? TextAt(body["fval"], "fval")
                                               : TextAt(At(body, "sval"), "sval"));
  if (!may_be_array || text.size() < 2) return keys.contains(text);
  return std::ranges::all_of(Split(ReplaceAll(text.substr(1, text.size() - 2), "\"", ""), ','),
                             [&](const std::string& element) { return keys.contains(element); });
}

// Rows of many subjects share a value of a key into a public table.
bool IsKeyColumn(const Table& table, const std::string& column, const ScopePolicy& policy,
                 const Catalogue& catalogue) {
  const std::vector key = {column};
  return table.primary_key == key || std::ranges::count(table.unique_keys, key) > 0 ||
         std::ranges::any_of(table.foreign_keys, [&](const ForeignKey& link) {
           const Table* target = catalogue.Find(link.target);
           return link.columns == key && target != nullptr && policy.FindOwned(*target) != nullptr;
         });
}

struct NamedTable {
  std::string alias;
  const Table* table;
};

std::vector<NamedTable> OwnedTablesIn(const Tree& tree, const ScopePolicy& policy,
                                      const Catalogue& catalogue) {
  std::vector<NamedTable> named;
  for (const Tree* relation : AllUnder(tree, "RangeVar")) {
    const std::string_view name = TextAt(*relation, "relname");
    const std::string_view schema = TextAt(*relation, "schemaname");
    const std::string_view alias = TextAt(At(*relation, "alias"), "aliasname");
    for (const Table& table : catalogue.tables) {
      if (table.name == name && (schema.empty() || table.schema == schema) &&
          policy.FindOwned(table) != nullptr) {
        named.push_back({std::string(alias.empty() ? name : alias), &table});
      }
    }
  }
  return named;
}

// With any brackets round it.
Span SpanOfName(const db::Words& words, std::size_t offset, std::size_t parts) {
  std::size_t first = 0;
  while (words[first].offset < offset) ++first;
  std::size_t last = first + 2 * (parts - 1);
  for (; words.Is(first - 1, {"("}) && words.Is(last + 1, {")"}); ++last) --first;
  return {words[first].offset, words.EndOf(last) - words[first].offset};
}

}  // namespace

std::string WithKeyLookupsConfined(std::string sql, const std::set<std::string>& keys,
                                   const std::string& subject, const ScopePolicy& policy,
                                   const Catalogue& catalogue) {
  const sql::Parsed parsed = sql::Parse(sql);
  const std::vector<NamedTable> tables = OwnedTablesIn(parsed.tree, policy, catalogue);
  const db::Words words(sql);
  std::map<std::size_t, std::string, std::greater<>> insertions;
  for (const Tree* comparison : FilteringComparisons(parsed.tree)) {
    const std::string_view kind = TextAt(*comparison, "kind");
    if (scope::LastWordOf(At(*comparison, "name")) != "=" ||
        (kind != "AEXPR_OP" && kind != "AEXPR_IN" && kind != "AEXPR_OP_ANY")) {
      continue;
    }
    const bool is_left = KindOf(At(*comparison, "lexpr")) == "ColumnRef";
    const Tree& column = At(*comparison, is_left ? "lexpr" : "rexpr");
    if (KindOf(column) != "ColumnRef" ||
        !IsKnownKey(At(*comparison, is_left ? "rexpr" : "lexpr"), keys, kind == "AEXPR_OP_ANY")) {
      continue;
    }
    const std::vector<std::string> name = scope::WordsOf(At(BodyOf(column), "fields"));
    const auto owner = std::ranges::find_if(tables, [&](const NamedTable& it) {
      return (name.size() == 1 || name[name.size() - 2] == it.alias) &&
             IsKeyColumn(*it.table, name.back(), policy, catalogue);
    });
    if (owner == tables.end()) continue;
    const std::string owned = OwnershipCondition(
        policy, catalogue, *owner->table, QuoteIdentifier(owner->alias), QuoteLiteral(subject));
    const Span place = SpanOfName(words, scope::OffsetOf(BodyOf(column)), name.size());
    if (is_left) {
      insertions[place.offset] = fmt::format("({}) AND ", owned);
    } else {
      insertions[place.offset + place.length] = fmt::format(" AND ({})", owned);
    }
  }
  for (const auto& [offset, text] : insertions) sql.insert(offset, text);
  return sql;
}

}  // namespace gtest_ctx::audit
