#include "model/tool_schema.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "model/wire.h"

namespace gtest_ctx::model {
namespace {

void AddToDescription(Json& schema, const std::string& sentence) {
  const std::string before = TextMember(schema, "description");
  schema["description"] = before.empty() ? sentence : before + "\n" + sentence;
}

bool AllowsType(const Json& schema, const char* name) {
  const Json& type = Member(schema, "type");
  return std::find(type.begin(), type.end(), Json(name)) != type.end();
}

// Gathers the arguments of a schema that is made of others.
class ArgumentFinder {
 public:
  using Names = std::set<std::string>;

  explicit ArgumentFinder(const Json& root) : root_(root) {}

  // Returns the arguments that every call must have.
  Names Visit(const Json& schema, int depth = 0) {
    Names required;
    if (depth > kMaxJsonDepth) return required;
    if (const Json& properties = Member(schema, "properties"); properties.is_object()) {
      for (const auto& property : properties.items()) {
        Json& known = forms_[property.key()];
        if (std::find(known.begin(), known.end(), property.value()) == known.end()) {
          known.push_back(property.value());
        }
      }
    }
    for (const Json& name : Elements(schema, "required")) {
      if (name.is_string()) required.insert(name.get<std::string>());
    }
    required.merge(Follow(TextMember(schema, "$ref"), depth + 1));
    for (const Json& part : Elements(schema, "allOf")) required.merge(Visit(part, depth + 1));
    for (const char* key : {"anyOf", "oneOf"}) {
      required.merge(VisitChoices(Elements(schema, key), depth + 1));
    }
    return required;
  }

  // For each argument, a list of the different schemas that it was given.
  const Json& forms() const { return forms_; }

 private:
  Names VisitChoices(const Json::array_t& choices, int depth) {
    std::optional<Names> shared;
    for (const Json& choice : choices) {
      const Names own = Visit(choice, depth);
      if (!shared) shared = own;
      std::erase_if(*shared, [&](const std::string& name) { return !own.contains(name); });
    }
    return shared.value_or(Names());
  }

  Names Follow(const std::string& reference, int depth) {
    if (!reference.starts_with("#/")) return {};
    // The entry is made first, so a cycle ends at it.
    const auto [entry, is_new] = followed_.try_emplace(reference);
    if (is_new) entry->second = Visit(Find(reference), depth);
    return entry->second;
  }

  Json Find(const std::string& reference) const {
    try {
      return root_.at(Json::json_pointer(reference.substr(1)));
    } catch (const Json::exception&) {
      return nullptr;
    }
  }

  const Json& root_;
  Json forms_ = Json::object();
  std::map<std::string, Names> followed_;
};

// Generators share a definition by pointing into the branch that first had it.
void MoveReferencedBranches(Json& schema, const std::string& key) {
  const std::string text = Dump(schema);
  const std::string from = fmt::format("\"#/{}/", key);
  if (text.find(from) == std::string::npos) return;
  schema = ParseJson(ReplaceAll(text, from, fmt::format("\"#/$defs/{}_", key))).value();
  if (!Member(schema, "$defs").is_object()) schema["$defs"] = Json::object();
  const Json::array_t branches = Elements(schema, key);
  for (std::size_t i = 0; i < branches.size(); ++i) {
    schema["$defs"][fmt::format("{}_{}", key, i)] = branches[i];
  }
}

// OpenAI, Anthropic and Bedrock want a plain object at the top.
void FlattenTop(Json& schema) {
  for (const char* key : {"anyOf", "oneOf", "allOf"}) MoveReferencedBranches(schema, key);
  const Json original = schema;
  schema["type"] = "object";
  if (!Member(schema, "properties").is_object()) schema["properties"] = Json::object();
  Json removed;
  for (const char* key : {"anyOf", "oneOf", "allOf", "$ref", "not", "enum", "const"}) {
    if (schema.erase(key) > 0) removed[key] = original.at(key);
  }
  if (removed.is_null()) return;

  ArgumentFinder finder(original);
  const ArgumentFinder::Names required = finder.Visit(original);
  for (const auto& argument : finder.forms().items()) {
    const Json& forms = argument.value();
    // What the top itself says of an argument holds in every branch, so it stays.
    if (schema["properties"].contains(argument.key())) continue;
    schema["properties"][argument.key()] = forms.size() == 1 ? forms[0] : Json{{"anyOf", forms}};
  }
  if (!required.empty()) schema["required"] = required;
  AddToDescription(schema, "The arguments must also match this JSON Schema: " + Dump(removed));
}

void RewriteEachPart(Json& schema, SchemaRules rules) {
  if (schema.is_array()) {
    for (Json& part : schema) RewriteEachPart(part, rules);
  }
  if (!schema.is_object()) return;
  for (const char* key : {"properties", "patternProperties", "$defs", "definitions"}) {
    if (!Member(schema, key).is_object()) continue;
    for (Json& part : schema[key]) RewriteEachPart(part, rules);
  }
  for (const char* key :
       {"items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf"}) {
    if (schema.contains(key)) RewriteEachPart(schema[key], rules);
  }

  const bool is_gemini = rules == SchemaRules::kGemini;
  if (AllowsType(schema, "array")) schema.emplace("items", Json::object());
  if (AllowsType(schema, "object") && !schema.contains("properties") && !is_gemini) {
    schema["properties"] = Json::object();
    // Or a server that makes a grammar of the schema would allow only {}.
    schema.emplace("additionalProperties", true);
  }
  const auto is_refused = [&](const Json& label) {
    return label.is_string() ? label.get_ref<const std::string&>().empty() : is_gemini;
  };
  if (std::ranges::any_of(Elements(schema, "enum"), is_refused)) {
    AddToDescription(schema, "One of: " + Dump(schema["enum"]));
    schema.erase("enum");
  }
}

}  // namespace

Json SentSchema(Json schema, SchemaRules rules) {
  FlattenTop(schema);
  RewriteEachPart(schema, rules);
  return schema;
}

}  // namespace gtest_ctx::model
