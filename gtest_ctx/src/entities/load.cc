#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "entities/entities.h"
#include "entities/names.h"
#include "gtest_ctx/config.h"
#include "input/format.h"

namespace gtest_ctx::entities {
namespace {

Field::Type ReadType(const Config& config) {
  const std::string name = config.OneOf({kTypeNames.begin(), kTypeNames.end()});
  const auto* found = std::ranges::find(kTypeNames, name);
  return found == kTypeNames.end() ? Field::Type::kText
                                   : static_cast<Field::Type>(found - kTypeNames.begin());
}

std::vector<std::string> ReadDistinct(const Config& config) {
  std::vector<std::string> distinct;
  for (std::string& text : config.Texts()) {
    if (std::ranges::count(distinct, text) > 0) {
      config.Reject(fmt::format("'{}' is listed twice: remove one", Excerpt(text)));
    } else {
      distinct.push_back(std::move(text));
    }
  }
  return distinct;
}

Field ReadField(const std::string& name, const Config& config) {
  Field field{.name = name, .column = name, .where = config.where()};
  if (!config) {
    config.Reject(fmt::format("the field '{0}' needs a type, as in '{0}: text'", Excerpt(name)));
    return field;
  }
  if (!config.is_map()) {
    field.type = ReadType(config);
    return field;
  }
  config.AllowKeys({"type", "column", "description", "values", "filter", "search"});
  field.type = ReadType(config.Required("type"));
  if (config["column"]) field.column = config["column"].Text();
  field.description = Trim(config["description"].Text());
  field.values = ReadDistinct(config["values"]);
  field.filter = config["filter"].Boolean().value_or(false);
  field.search = config["search"].Boolean().value_or(false);
  if (field.filter && field.type == Field::Type::kJson) {
    config["filter"].Reject("a json field cannot be filtered: use 'search: true'");
  }
  if (!field.values.empty() && (field.is_time() || field.type == Field::Type::kBoolean ||
                                field.type == Field::Type::kJson)) {
    config["values"].Reject(
        fmt::format("a {} field cannot be enumerated: remove 'values'", TypeName(field.type)));
  }
  return field;
}

std::vector<std::string> ReadFieldNames(const Config& config, const Entity& entity) {
  std::vector<std::string> names = ReadDistinct(config);
  for (const std::string& name : names) {
    if (entity.FindField(name) != nullptr) continue;
    config.Reject(fmt::format("'{}' has no field '{}'{}", Excerpt(entity.name), Excerpt(name),
                              DidYouMean(name, NamesOf(entity.fields))));
  }
  return names;
}

Entity ReadEntity(const std::string& name, const Config& config) {
  config.AllowKeys(
      {"table", "description", "key", "fields", "relationships", "preview", "sort", "order"});
  Entity entity{.name = name,
                .table = config["table"] ? config["table"].Text() : name,
                .description = std::string(Trim(config["description"].Text())),
                .where = config.where()};
  for (const auto& [field, entry] : config.Required("fields").Entries()) {
    entity.fields.push_back(ReadField(field, entry));
  }
  if (config["fields"].is_map() && entity.fields.empty()) {
    config["fields"].Reject("list at least one field, as in 'id: integer'");
  }
  entity.key = ReadFieldNames(config["key"], entity);
  entity.preview = ReadFieldNames(config["preview"], entity);
  const std::vector<std::string> sort = ReadFieldNames(config["sort"], entity);
  if (sort.size() > 1) config["sort"].Reject("name one field to sort by");
  if (!sort.empty()) entity.sort = sort.front();
  entity.descending = config["order"] && config["order"].OneOf({"asc", "desc"}) == "desc";
  return entity;
}

Relationship ReadRelationship(const std::string& name, const Config& config, const Entity& from,
                              const EntityModel& model) {
  config.AllowKeys({"to", "via", "references"});
  Relationship relationship{.name = name,
                            .to = config.Required("to").Text(),
                            .via = ReadFieldNames(config.Required("via"), from),
                            .references = {},
                            .where = config.where()};
  if (!config["to"] || !config["via"]) return relationship;
  const Entity* target = model.Find(relationship.to);
  if (target == nullptr) {
    config["to"].Reject(fmt::format("there is no entity '{}'{}", Excerpt(relationship.to),
                                    DidYouMean(relationship.to, NamesOf(model.entities))));
    return relationship;
  }
  relationship.references =
      config["references"] ? ReadFieldNames(config["references"], *target) : target->key;
  if (relationship.via.empty() || relationship.via.size() != relationship.references.size()) {
    config.Reject(fmt::format("'references' must name a field of '{}' for each one in 'via'",
                              Excerpt(target->name)));
  }
  return relationship;
}

}  // namespace

EntityModel Load(const std::filesystem::path& file) {
  const Config root = Config::Load(file);
  input::RefuseNewerFormat(root);
  root.AllowKeys({"format", "entities"});
  const Config listed = root.Required("entities");
  EntityModel model;
  for (const auto& [name, entry] : listed.Entries()) {
    model.entities.push_back(ReadEntity(name, entry));
  }
  if (listed.is_map() && model.entities.empty()) listed.Reject("list at least one entity");
  // A relationship may lead to an entity further down.
  for (Entity& entity : model.entities) {
    for (const auto& [name, entry] : listed[entity.name]["relationships"].Entries()) {
      entity.relationships.push_back(ReadRelationship(name, entry, entity, model));
    }
  }
  root.ThrowIfMistaken();
  return model;
}

}  // namespace gtest_ctx::entities
