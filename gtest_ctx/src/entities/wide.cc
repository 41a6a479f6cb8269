#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "entities/entities.h"
#include "entities/names.h"
#include "types/dialect.h"

namespace gtest_ctx::entities {
namespace {

struct WideColumn {
  std::string name;
  std::string alias;  // Of the table that it comes from.
  const Field* field;
  const Table* table;
};

struct WideLayout {
  const Entity* root;
  std::vector<WideColumn> columns;
  std::string from;
};

// Only a relationship that leads to one record can be joined without repeating the root's rows.
bool LeadsToOne(const Relationship& relationship, const Entity& target, const Table& table) {
  std::vector<std::string> columns;
  for (const std::string& name : relationship.references) {
    columns.push_back(target.FindField(name)->column);
  }
  const auto covers = [](const std::vector<std::string>& all, const std::vector<std::string>& key) {
    return !key.empty() && std::ranges::all_of(key, [&](const std::string& name) {
      return std::ranges::count(all, name) > 0;
    });
  };
  return covers(relationship.references, target.key) || covers(columns, table.primary_key) ||
         std::ranges::any_of(table.unique_keys,
                             [&](const auto& key) { return covers(columns, key); });
}

void Join(WideLayout& layout, const Relationship& relationship, const Entity& target,
          const Table& table) {
  const std::string alias =
      fmt::format("t{}", &relationship - layout.root->relationships.data() + 1);
  std::vector<std::string> equalities;
  for (std::size_t i = 0; i < relationship.via.size(); ++i) {
    equalities.push_back(
        fmt::format("{}.{} = t0.{}", alias,
                    QuoteIdentifier(target.FindField(relationship.references[i])->column),
                    QuoteIdentifier(layout.root->FindField(relationship.via[i])->column)));
  }
  layout.from +=
      fmt::format(" LEFT JOIN {} AS {} ON {}", table.Sql(), alias, fmt::join(equalities, " AND "));
  const std::string prefix = relationship.name + "_";
  for (const Field& field : target.fields) {
    if (std::ranges::count(relationship.references, field.name) > 0) continue;
    std::string name = field.name.starts_with(prefix) ? field.name : prefix + field.name;
    while (std::ranges::count(layout.columns, name, &WideColumn::name) > 0) name = prefix + name;
    layout.columns.push_back({name, alias, &field, &table});
  }
}

WideLayout LayOut(const EntityModel& model, const Catalogue& catalogue, const std::string& entity,
                  Engine engine) {
  const Entity* root = model.Find(entity);
  if (root == nullptr) {
    throw BadInput(fmt::format("'wide_tables' names the entity '{}', but there is none{}",
                               Excerpt(entity), DidYouMean(entity, NamesOf(model.entities))));
  }
  Check(model, catalogue, engine);
  const Table* own = catalogue.Find(root->table);
  WideLayout layout{root, {}, own->Sql() + " AS t0"};
  for (const Field& field : root->fields) layout.columns.push_back({field.name, "t0", &field, own});
  for (const Relationship& relationship : root->relationships) {
    const Entity& target = *model.Find(relationship.to);
    const Table& table = *catalogue.Find(target.table);
    if (LeadsToOne(relationship, target, table)) Join(layout, relationship, target, table);
  }
  return layout;
}

// As a numeric(20,0) may.
bool MayPassBigint(std::string_view type) {
  return type.starts_with("numeric") || type.starts_with("decimal") || type.ends_with("hugeint") ||
         type == "ubigint" || type == "bignum";
}

// "" keeps the column's own type.
std::string_view WideType(const Field& field, const Column& column) {
  switch (field.type) {
    case Field::Type::kText:
      return "text";
    case Field::Type::kInteger:
    case Field::Type::kEpochMs:
      return MayPassBigint(AsciiLower(column.type)) ? "" : "bigint";
    case Field::Type::kMoney:
      return "numeric(18,2)";
    default:
      return "";
  }
}

std::string SelectAll(const WideLayout& layout, Engine engine) {
  std::vector<std::string> items;
  for (const auto& [name, alias, field, table] : layout.columns) {
    std::string value = alias + "." + QuoteIdentifier(field->column);
    const std::string_view type = WideType(*field, *table->FindColumn(field->column));
    if (DialectOf(engine).has_dynamic_types ? type == "text" : !type.empty()) {
      value = fmt::format("CAST({} AS {})", value, type);
    }
    items.push_back(value + " AS " + QuoteIdentifier(name));
  }
  return fmt::format("SELECT {} FROM {}", fmt::join(items, ", "), layout.from);
}

std::string CommentOn(const Field& field) {
  std::vector<std::string> parts;
  if (!field.description.empty()) parts.push_back(field.description);
  if (field.type == Field::Type::kEpochMs) parts.push_back("epoch milliseconds");
  if (!field.values.empty()) {
    parts.push_back(fmt::format("one of {}", fmt::join(field.values, ", ")));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

std::string WideSelect(const EntityModel& model, const Catalogue& catalogue,
                       const std::string& entity, Engine engine) {
  return SelectAll(LayOut(model, catalogue, entity, engine), engine);
}

std::vector<std::string> HiddenWideColumns(const EntityModel& model, const Catalogue& catalogue,
                                           const std::string& entity, Engine engine,
                                           const ScopePolicy& scope) {
  const WideLayout layout = LayOut(model, catalogue, entity, engine);
  std::vector<std::string> names;
  for (const WideColumn& column : layout.columns) {
    if (scope.IsHidden(*column.table, column.field->column)) names.push_back(column.name);
  }
  return names;
}

std::vector<std::string> MakeWideTable(const EntityModel& model, const Catalogue& catalogue,
                                       const std::string& entity, Engine engine,
                                       const std::string& table) {
  const WideLayout layout = LayOut(model, catalogue, entity, engine);
  const std::string name = QuoteIdentifier(table);
  std::vector<std::string> statements = {
      fmt::format("CREATE TABLE {} AS {}", name, SelectAll(layout, engine))};
  if (!DialectOf(engine).can_add_key_and_comments) return statements;

  std::vector<std::string> key;
  for (const std::string& field : layout.root->key) key.push_back(QuoteIdentifier(field));
  if (!key.empty()) {
    statements.push_back(
        fmt::format("ALTER TABLE {} ADD PRIMARY KEY ({})", name, fmt::join(key, ", ")));
  }
  const auto comment = [&](const std::string& target, const std::string& text) {
    if (text.empty()) return;
    statements.push_back(fmt::format("COMMENT ON {} IS {}", target, QuoteLiteral(text)));
  };
  comment("TABLE " + name, layout.root->description);
  for (const WideColumn& column : layout.columns) {
    comment("COLUMN " + name + "." + QuoteIdentifier(column.name), CommentOn(*column.field));
  }
  return statements;
}

}  // namespace gtest_ctx::entities
