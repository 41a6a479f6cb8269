#include "scope/duckdb/known_keys.h"

#include <fmt/format.h>

#include <array>
#include <functional>
#include <map>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/syntax.h"

namespace gtest_ctx::scope::duckdb {
namespace {

enum class KeyUse {
  kRead,
  kUnread,  // Nothing in it can matter. Marked "~" below.
  kUnset,   // It must be empty, null or false. Marked "!" below.
};
using KeyUses = std::map<std::string, KeyUse, std::less<>>;

// By a node's class, or else its type, or else the key that it is under.
constexpr auto kKeysOfNodes = std::to_array<std::pair<const char*, const char*>>({
    {"subquery", "node ~named_param_map"},
    {"SELECT_NODE",
     "modifiers cte_map select_list from_table where_clause group_expressions ~group_sets "
     "aggregate_handling having ~sample qualify"},
    {"SET_OPERATION_NODE", "modifiers cte_map setop_type setop_all children !left !right"},
    {"RECURSIVE_CTE_NODE", "modifiers cte_map cte_name union_all left right aliases !key_targets"},
    {"cte_map", "map"},
    {"map", "key value"},
    {"value", "aliases materialized query_node !key_targets !payload_aggregates"},
    {"DISTINCT_MODIFIER", "distinct_on_targets"},
    {"ORDER_MODIFIER", "orders"},
    {"ORDER_DEFAULT", "expression null_order"},
    {"ASCENDING", "expression null_order"},
    {"DESCENDING", "expression null_order"},
    {"LIMIT_MODIFIER", "limit offset limit_type"},

    {"EMPTY", "~sample"},
    {"BASE_TABLE",
     "~sample qualified_name catalog_name schema_name table_name column_name_alias !at_clause"},
    {"qualified_name", "path"},
    {"SUBQUERY", "~sample subquery column_name_alias subquery_type comparison_type child"},
    {"JOIN",
     "~sample left right condition join_type ref_type using_columns is_implicit !delim_flipped "
     "!duplicate_eliminated_columns !ranking_expression nearest_count nearest_order_type "
     "!nearest_approx"},
    {"TABLE_FUNCTION", "~sample function column_name_alias with_ordinality"},
    {"EXPRESSION_LIST", "~sample values !expected_names !expected_types"},
    {"PIVOT",
     "~sample source aggregates unpivot_names pivots groups column_name_alias include_nulls"},
    {"pivots", "pivot_expressions unpivot_names entries pivot_enum"},
    {"entries", "star_expr ~values"},
    {"SHOW_REF", "~sample query show_type qualified_name catalog_name schema_name table_name"},

    {"CONSTANT", "literal"},
    {"literal", "kind text"},
    {"COLUMN_REF", "column_names"},
    {"POSITIONAL_REFERENCE", "index"},
    {"PARAMETER", "identifier"},
    {"STAR",
     "relation_name columns expr exclude_list qualified_exclude_list replace_list rename_list"},
    {"qualified_exclude_list", "!catalog !schema table column"},
    {"replace_list", "key value"},
    {"rename_list", "key value"},
    {"key", "!catalog !schema table column"},
    {"COMPARISON", "left right"},
    {"CONJUNCTION", "children"},
    {"OPERATOR", "children"},
    {"BETWEEN", "input lower upper"},
    {"CASE", "case_checks else_expr"},
    {"case_checks", "when_expr then_expr"},
    {"CAST", "child try_cast type_expr"},
    {"TYPE", "qualified_name catalog schema type_name children"},
    {"COLLATE", "child collation"},
    {"LAMBDA", "lhs expr syntax_type"},
    {"FUNCTION",
     "qualified_name catalog schema function_name arguments filter order_bys distinct is_operator "
     "!export_state !is_legacy_function_call"},
    {"arguments", "name expression"},
    {"WINDOW",
     "qualified_name catalog schema function_name arguments filter_expr arg_orders distinct "
     "partitions orders start end start_expr end_expr exclude_clause ignore_nulls has_ignore_nulls "
     "!offset_expr !default_expr !is_legacy_function_call"},
});

const KeyUses* KeysOf(std::string_view kind) {
  static const auto kByKind = [] {
    std::map<std::string_view, KeyUses> by_kind;
    for (const auto& [name, keys] : kKeysOfNodes) {
      const std::string common = " class type alias query_location query_location_length";
      for (const std::string& key : Split(keys + common, ' ')) {
        const KeyUse use = key[0] == '~'   ? KeyUse::kUnread
                           : key[0] == '!' ? KeyUse::kUnset
                                           : KeyUse::kRead;
        by_kind[name][key.substr(use == KeyUse::kRead ? 0 : 1)] = use;
      }
    }
    return by_kind;
  }();
  const auto found = kByKind.find(kind);
  return found == kByKind.end() ? nullptr : &found->second;
}

bool IsUnset(const Tree& value) {
  if (value.is_string()) return value.get_ref<const std::string&>().empty();
  return value.is_boolean() ? !value.get<bool>() : value.empty();
}

}  // namespace

std::optional<std::string> FindUnknownPart(const Tree& statement) {
  std::vector<std::pair<const Tree*, std::string_view>> pending = {{&statement, "subquery"}};
  while (!pending.empty()) {
    auto [node, kind] = pending.back();
    pending.pop_back();
    if (node->is_array()) {
      for (const Tree& item : *node) {
        if (item.is_structured()) pending.emplace_back(&item, kind);
      }
      continue;
    }
    if (const std::string_view own = TextAt(*node, node->contains("class") ? "class" : "type");
        !own.empty()) {
      kind = own;
    }
    const KeyUses* keys = KeysOf(kind);
    if (keys == nullptr) return std::string(kind);
    for (const auto& [key, value] : node->get_ref<const Tree::object_t&>()) {
      const auto use = keys->find(key);
      if (use == keys->end() || (use->second == KeyUse::kUnset && !IsUnset(value))) {
        return fmt::format("'{}' of {}", key, kind);
      }
      if (use->second == KeyUse::kRead && value.is_structured()) pending.emplace_back(&value, key);
    }
  }
  return std::nullopt;
}

}  // namespace gtest_ctx::scope::duckdb
