#include "cli/init/conditions.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/init/names.h"
#include "types/dialect.h"
#include "types/ownership_rule.h"
#include "types/sql_name.h"

namespace gtest_ctx::init {
namespace {

std::string RowOf(Engine engine, const std::vector<std::string>& columns) {
  return columns.size() == 1 ? SqlNamesOn(engine, columns)
                             : "(" + SqlNamesOn(engine, columns) + ")";
}

}  // namespace

bool AreComparable(const Column& left, const Column& right) {
  return left.kind == right.kind && (left.type == "uuid") == (right.type == "uuid");
}

bool IsInAKey(const Table& table, const Column& column) {
  return std::ranges::any_of(table.foreign_keys, [&](const ForeignKey& key) {
    return std::ranges::count(key.columns, column.name) > 0;
  });
}

std::optional<PolymorphicLink> PolymorphicLinkOf(const Table& table) {
  for (const Column& type : table.columns) {
    const Name name(type.name);
    if (type.kind != Value::Kind::kText || !name.EndsIn({"type", "table", "kind"})) continue;
    const std::string stem = name.WithoutLast().Joined();
    for (const Column& id : table.columns) {
      if (Name(id.name).Joined() == stem + " id" && !IsInAKey(table, id))
        return PolymorphicLink{&type, &id};
    }
  }
  return std::nullopt;
}

std::string ConditionWriter::Of(const OwnedTable& rule) const {
  const std::optional<OwnerLink> link = LinkOf(rule);
  if (!link) return SqlNameOn(data_.engine(), SubjectColumn(rule).value()) + " = {subject}";
  return AmongOwn(SqlNameOn(data_.engine(), link->column),
                  SqlNameOn(data_.engine(), link->parent_column),
                  *data_.catalogue().Find(link->parent));
}

std::string ConditionWriter::ReferredToBy(const Table& source, const ForeignKey& key) const {
  return AmongOwn(RowOf(data_.engine(), key.target_columns),
                  SqlNamesOn(data_.engine(), key.columns), source);
}

std::string ConditionWriter::SharesKey(const Table& table, const ForeignKey& key) const {
  return AmongOwn(RowOf(data_.engine(), key.columns), SqlNamesOn(data_.engine(), key.columns),
                  table);
}

ConditionWriter::Kinds ConditionWriter::AboutOwnedRow(const Table& table,
                                                      const PolymorphicLink& link,
                                                      const std::set<std::string>& shared) const {
  constexpr int kMostTypes = 50;
  std::vector<std::string> types = link.type->enum_labels;
  if (types.empty()) {
    const QueryResult found = data_.Run(
        {fmt::format("SELECT DISTINCT {0} FROM {1} WHERE {0} IS NOT NULL ORDER BY 1 LIMIT {2}",
                     QuoteIdentifier(link.type->name), table.Sql(), kMostTypes)});
    for (const Row& row : found.data.rows) types.push_back(row[0].text);
  }
  Kinds kinds;
  for (const std::string& type : types) {
    const Table* parent = OwnedTableOfType(type);
    if (parent == nullptr || shared.contains(parent->label)) {
      kinds.others.push_back(type);
      continue;
    }
    const Column& key = *parent->FindColumn(parent->primary_key.front());
    const bool as_text =
        !AreComparable(*link.id, key) && !DialectOf(data_.engine()).has_dynamic_types;
    const auto value = [&](const Column& column) {
      const bool is_text = column.kind == Value::Kind::kText && column.type != "uuid";
      return as_text && !is_text
                 ? fmt::format("CAST({} AS text)", SqlNameOn(data_.engine(), column.name))
                 : SqlNameOn(data_.engine(), column.name);
    };
    kinds.conditions.push_back(
        fmt::format("({} = {} AND {})", SqlNameOn(data_.engine(), link.type->name),
                    QuoteLiteral(type), AmongOwn(value(*link.id), value(key), *parent)));
  }
  return kinds;
}

std::string ConditionWriter::AmongOwn(const std::string& value, const std::string& selected,
                                      const Table& table) const {
  return fmt::format(
      "{} IN (SELECT {} FROM {} WHERE {})", value, selected, SqlNameOn(data_.engine(), table),
      ReadableOwnershipCondition(policy_, data_.catalogue(), table, "{subject}", data_.engine()));
}

// The type may come with its namespace, as Billing::Invoice or App\Models\Invoice.
const Table* ConditionWriter::OwnedTableOfType(const std::string& type) const {
  for (const Name& name : {Name(type), Name(type.substr(type.find_last_of(":\\.") + 1))}) {
    std::vector<const Table*> found;
    for (const Table& table : data_.catalogue().tables) {
      if (Name(table.name) == name) found.push_back(&table);
    }
    if (found.empty()) continue;
    const bool fits = found.size() == 1 && found.front()->primary_key.size() == 1 &&
                      policy_.FindOwned(*found.front()) != nullptr;
    return fits ? found.front() : nullptr;
  }
  return nullptr;
}

OwnedTable RuleOfAny(const Table& table, const std::vector<std::string>& conditions) {
  return {.table = table.label,
          .column = "",
          .condition = fmt::to_string(fmt::join(conditions, " OR "))};
}

}  // namespace gtest_ctx::init
