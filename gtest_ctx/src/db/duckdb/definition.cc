#include "db/duckdb/definition.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "gtest_ctx/error.h"
#include "sql/tokens.h"

namespace gtest_ctx::db::duckdb {
namespace {

constexpr std::string_view kGenerated = " GENERATED ALWAYS AS";

// Where `wanted` first stands outside quotes and brackets, or else the text's size.
std::size_t FindOutside(std::string_view text, std::string_view wanted) {
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); at += sql::StepLength(text.substr(at))) {
    if (depth == 0 && text.substr(at).starts_with(wanted)) return at;
    if (text[at] == '(') ++depth;
    if (text[at] == ')') --depth;
  }
  return text.size();
}

[[noreturn]] void RejectDefinition(std::string_view sql) {
  throw BadInput("cannot read the definition " + Excerpt(sql));
}

}  // namespace

TableDefinition::TableDefinition(std::string_view sql, std::size_t columns) {
  std::string_view body = sql.substr(std::min(FindOutside(sql, "(") + 1, sql.size()));
  body = body.substr(0, FindOutside(body, ")"));
  while (!body.empty()) {
    const std::size_t end = FindOutside(body, ",");
    // Before 2.0, a key to the table itself is written as nothing.
    if (const std::string_view item = Trim(body.substr(0, end)); !item.empty()) {
      (columns_.size() < columns ? columns_ : constraints_).emplace_back(item);
    }
    body.remove_prefix(std::min(end + 1, body.size()));
  }
  if (columns_.size() != columns) RejectDefinition(sql);
}

bool TableDefinition::IsGenerated(std::size_t column) const {
  return FindOutside(columns_[column], kGenerated) < columns_[column].size();
}

void TableDefinition::MakeStored(std::size_t column) {
  columns_[column].resize(FindOutside(columns_[column], kGenerated));
}

std::string TableDefinition::Body(Constraints kept) const {
  std::vector<std::string> items = columns_;
  if (kept == Constraints::kNone) {
    for (std::string& column : items) {
      for (const char* constraint : {" NOT NULL", " PRIMARY KEY", " UNIQUE"}) {
        column.resize(FindOutside(column, constraint));
      }
    }
  }
  for (const std::string& constraint : constraints_) {
    const bool is_foreign = FindOutside(constraint, " REFERENCES ") < constraint.size();
    if (kept == Constraints::kAll || (kept == Constraints::kNoForeignKeys && !is_foreign)) {
      items.push_back(constraint);
    }
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

std::string QueryOfView(std::string_view sql) {
  constexpr std::string_view kAs = " AS ";
  const std::size_t at = FindOutside(sql, kAs);
  if (at == sql.size()) RejectDefinition(sql);
  std::string_view query = Trim(sql.substr(at + kAs.size()));
  if (query.ends_with(';')) query.remove_suffix(1);
  return std::string(query);
}

}  // namespace gtest_ctx::db::duckdb
