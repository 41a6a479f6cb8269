#include "scope/schema.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "gtest_ctx/error.h"
#include "scope/semantics.h"
#include "types/dialect.h"

namespace gtest_ctx::scope {

std::optional<std::size_t> Relation::Position(std::string_view column) const {
  const auto found = std::ranges::find(columns, column, &Attribute::name);
  if (found == columns.end()) return std::nullopt;
  return static_cast<std::size_t>(found - columns.begin());
}

const Semantics& Schema::semantics() const { return SemanticsOf(engine.value()); }

sql::Parsed Schema::Parse(std::string_view sql) const { return semantics().parse(sql, *this); }

std::string_view Schema::engine_name() const { return DialectOf(engine.value()).name; }

std::string Schema::Fold(std::string_view name) const {
  return semantics().ignores_name_case ? AsciiLower(name) : std::string(name);
}

std::vector<std::string> Schema::FoldAll(std::vector<std::string> names) const {
  if (!semantics().ignores_name_case) return names;
  for (std::string& name : names) name = AsciiLower(name);
  return names;
}

void Schema::AdoptLabels(const Catalogue& catalogue) {
  for (const Table& table : catalogue.tables) {
    if (const Relation* relation = Find(table)) {
      labelled[relations.at(relation->id).label = table.label] = relation->id;
    }
  }
}

const Relation* Schema::FindListed(std::string_view name) const {
  if (const auto found = labelled.find(std::string(name)); found != labelled.end()) {
    return &relations.at(found->second);
  }
  const std::string folded = Fold(name);
  if (const Relation* found = FindOnPath(relations, {"", folded}, search_path)) return found;
  for (auto dot = folded.find('.'); dot != std::string::npos; dot = folded.find('.', dot + 1)) {
    const auto found = relations.find({folded.substr(0, dot), folded.substr(dot + 1)});
    if (found != relations.end()) return &found->second;
  }
  return nullptr;
}

const Relation* Schema::Find(const Table& table) const {
  const auto found = relations.find({Fold(table.schema), Fold(table.name)});
  return found == relations.end() ? nullptr : &found->second;
}

std::vector<const Relation*> Schema::Ancestors(const Relation& table) const {
  std::vector<const Relation*> line = {&table};
  for (std::size_t i = 0; i < line.size(); ++i) {
    for (const QualifiedName& parent : line[i]->parents) line.push_back(&relations.at(parent));
  }
  line.erase(line.begin());
  return line;
}

ResultSet AskCatalogue(const Database& database, const Query& query) {
  QueryResult result = database.Run(query);
  if (result.error) {
    throw Outage("the scope judge could not read the catalogue: " + result.error->message);
  }
  return std::move(result.data);
}

}  // namespace gtest_ctx::scope
