#include "store/fingerprint.h"

#include <algorithm>
#include <set>
#include <vector>

#include "base/hash.h"
#include "sql/parse.h"
#include "sql/tokens.h"

namespace gtest_ctx::store {
namespace {

// A LIMIT's number stays in the shape: it is no row's value, and a larger one reads more.
bool PrecedesRowCount(std::string_view shape) {
  return std::ranges::any_of(std::vector{" limit", " offset", " first", " next"},
                             [&](const char* word) { return shape.ends_with(word); });
}

// Its tokens, with "?" for a literal, a parameter or a list of them.
std::string ShapeOf(std::string_view statement) {
  using Kind = sql::Token::Kind;
  std::string normal = sql::Normalize(statement);
  const std::optional<std::vector<sql::Token>> tokens = sql::Scan(normal);
  if (!tokens) return normal;
  std::string shape;
  for (const sql::Token& token : *tokens) {
    const bool is_value = token.kind == Kind::kString || token.kind == Kind::kParameter ||
                          (token.kind == Kind::kNumber && !PrecedesRowCount(shape));
    if (is_value && shape.ends_with("? ,")) {
      shape.resize(shape.size() - 2);
    } else {
      shape.append(" ").append(is_value ? "?" : token.text);
    }
  }
  return shape;
}

// Of a list such as schema.table.column.
std::string LastName(const sql::Tree& parts) {
  const sql::Tree& last = parts.back();
  return last.contains("String") ? last.at("String").value("sval", "") : "*";
}

// Whether the item of the query's ORDER BY is only the label of one of its outputs.
bool SortsByLabel(const sql::Tree& query, const sql::Tree& item) {
  const sql::Tree& key = item.at("SortBy").at("node");
  if (!key.contains("ColumnRef") || !query.contains("targetList")) return false;
  const sql::Tree& parts = key.at("ColumnRef").at("fields");
  return parts.size() == 1 && std::ranges::any_of(query.at("targetList"), [&](const sql::Tree& it) {
           return it.at("ResTarget").value("name", "") == LastName(parts);
         });
}

// What a rewording keeps: not the aliases, order or joins, but the columns and functions.
std::set<std::string> NamesIn(const sql::Tree& statement) {
  std::set<std::string> names;
  if (!statement.at("SelectStmt").contains("limitCount")) names.insert("(no limit)");
  std::vector<const sql::Tree*> pending = {&statement};
  while (!pending.empty()) {
    const sql::Tree& node = *pending.back();
    pending.pop_back();
    for (const auto& member : node.items()) {
      const sql::Tree& value = member.value();
      if (member.key() == "ColumnRef") names.insert(LastName(value.at("fields")));
      if (member.key() == "FuncCall") names.insert(LastName(value.at("funcname")) + "()");
      if (member.key() == "sortClause") {
        for (const sql::Tree& item : value) {
          if (!SortsByLabel(node, item)) pending.push_back(&item);
        }
      } else if (value.is_structured()) {
        pending.push_back(&value);
      }
    }
  }
  return names;
}

}  // namespace

Fingerprint FingerprintOf(const Statement& statement) {
  if (statement.redacted_fingerprint) return *statement.redacted_fingerprint;
  Fingerprint print{.shape = ShortHash(ShapeOf(statement.sql))};
  const sql::Parsed parsed = sql::Parse(statement.sql);
  if (parsed.status != sql::Parsed::Status::kRead) {
    print.names = {HashName(print.shape)};  // So that no other statement passes for a rewording.
    return print;
  }
  for (const std::string& name : NamesIn(parsed.tree)) print.names.push_back(HashName(name));
  std::ranges::sort(print.names);
  return print;
}

std::string HashName(std::string_view name) { return ShortHash(name).substr(0, 8); }

}  // namespace gtest_ctx::store
