#include <yaml-cpp/yaml.h>

#include "base/text.h"
#include "entities/entities.h"
#include "entities/names.h"
#include "input/yaml_scalar.h"

namespace gtest_ctx::entities {
namespace {

void EmitText(YAML::Emitter& out, const std::string& text) {
  if (input::YamlScalar(text) != text) out << YAML::DoubleQuoted;
  out << text;
}

void EmitEntry(YAML::Emitter& out, const char* key, const std::string& text) {
  if (text.empty()) return;
  out << key;
  EmitText(out, text);
}

void EmitEntry(YAML::Emitter& out, const char* key, const std::vector<std::string>& texts) {
  if (texts.empty()) return;
  out << key << YAML::Flow << YAML::BeginSeq;
  for (const std::string& text : texts) EmitText(out, text);
  out << YAML::EndSeq;
}

void EmitField(YAML::Emitter& out, const Field& field) {
  EmitText(out, field.name);
  out << YAML::Flow << YAML::BeginMap;
  EmitEntry(out, "type", std::string(TypeName(field.type)));
  if (field.column != field.name) EmitEntry(out, "column", field.column);
  if (field.filter) out << "filter" << true;
  if (field.search) out << "search" << true;
  EmitEntry(out, "values", field.values);
  EmitEntry(out, "description", field.description);
  out << YAML::EndMap;
}

void EmitRelationship(YAML::Emitter& out, const Relationship& relationship) {
  EmitText(out, relationship.name);
  out << YAML::Flow << YAML::BeginMap;
  EmitEntry(out, "to", relationship.to);
  EmitEntry(out, "via", relationship.via);
  EmitEntry(out, "references", relationship.references);
  out << YAML::EndMap;
}

void EmitEntity(YAML::Emitter& out, const Entity& entity) {
  EmitText(out, entity.name);
  out << YAML::BeginMap;
  EmitEntry(out, "table", entity.table);
  EmitEntry(out, "description", entity.description);
  EmitEntry(out, "key", entity.key);
  EmitEntry(out, "sort", entity.sort);
  if (entity.descending) EmitEntry(out, "order", "desc");
  EmitEntry(out, "preview", entity.preview);
  out << "fields" << YAML::BeginMap;
  for (const Field& field : entity.fields) EmitField(out, field);
  out << YAML::EndMap;
  if (!entity.relationships.empty()) {
    out << "relationships" << YAML::BeginMap;
    for (const Relationship& each : entity.relationships) EmitRelationship(out, each);
    out << YAML::EndMap;
  }
  out << YAML::EndMap;
}

}  // namespace

std::string ToYaml(const EntityModel& model) {
  YAML::Emitter out;
  out << YAML::BeginMap << "format" << 1 << "entities" << YAML::BeginMap;
  for (const Entity& entity : model.entities) EmitEntity(out, entity);
  out << YAML::EndMap << YAML::EndMap;
  return std::string(out.c_str()) + "\n";
}

}  // namespace gtest_ctx::entities
