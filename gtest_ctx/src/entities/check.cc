#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "entities/column_type.h"
#include "entities/entities.h"
#include "entities/names.h"
#include "types/dialect.h"

namespace gtest_ctx::entities {
namespace {

// A wide table would round such a column, and two arms would then read different amounts.
bool HasMoreThanTwoPlaces(const Column& column) {
  const std::size_t comma = column.type.rfind(',');
  if (comma == std::string::npos) return false;
  const std::string_view places = Trim(std::string_view(column.type).substr(comma + 1));
  return places != "0)" && places != "1)" && places != "2)";
}

bool CanHold(const Column& column, Field::Type type, const Dialect& dialect) {
  using Type = Field::Type;
  const Type natural = NaturalType(column);
  // SQLite lets a column go without a type.
  if (type == natural || column.type.empty()) return true;
  switch (type) {
    case Type::kDecimal:
    case Type::kEpochMs:
      return natural == Type::kInteger;
    case Type::kMoney:
      return natural == Type::kInteger ||
             (natural == Type::kDecimal && !HasMoreThanTwoPlaces(column));
    case Type::kBoolean:
      return dialect.has_dynamic_types && natural == Type::kInteger;
    case Type::kDate:
    case Type::kTimestamp:
    case Type::kJson:
      return dialect.has_dynamic_types && natural == Type::kText;
    default:
      return false;
  }
}

// What is wrong, or "".
std::string Disagreement(const Field& field, const Table& table, const Dialect& dialect) {
  const Column* column = table.FindColumn(field.column);
  if (column == nullptr) {
    return fmt::format("the table '{}' has no column '{}'{}", table.label, field.column,
                       DidYouMean(field.column, NamesOf(table.columns)));
  }
  if (!CanHold(*column, field.type, dialect)) {
    return fmt::format("'{}' is declared {}, but its column in '{}' is {}: use 'type: {}'",
                       field.name, TypeName(field.type), table.label, column->type,
                       TypeName(NaturalType(*column)));
  }
  if (column->enum_labels.empty()) return "";
  for (const std::string& value : field.values) {
    if (std::ranges::count(column->enum_labels, value) > 0) continue;
    return fmt::format("'{}' lists the value '{}', but its column in '{}' allows only {}",
                       field.name, value, table.label, fmt::join(column->enum_labels, ", "));
  }
  return "";
}

}  // namespace

void Check(const EntityModel& model, const Catalogue& catalogue, Engine engine) {
  std::vector<std::string> labels;
  for (const Table& table : catalogue.tables) labels.push_back(table.label);
  std::vector<BadInput> mistakes;
  const auto note = [&](const Location& where, const std::string& problem) {
    if (!problem.empty()) mistakes.emplace_back(where, Printable(problem));
  };
  for (const Entity& entity : model.entities) {
    const Table* table = catalogue.Find(entity.table);
    if (table == nullptr) {
      note(entity.where, fmt::format("the database has no table '{}'{}: set 'table' under '{}'",
                                     entity.table, DidYouMean(entity.table, labels), entity.name));
      continue;
    }
    for (const Field& field : entity.fields) {
      note(field.where, Disagreement(field, *table, DialectOf(engine)));
    }
  }
  if (!mistakes.empty()) throw BadInput::Listing(std::move(mistakes));
}

}  // namespace gtest_ctx::entities
