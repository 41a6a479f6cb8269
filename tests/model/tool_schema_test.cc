// The schemas that providers refuse, and what is sent in their place.
#include <string>
#include <vector>

#include "tests/model/harness.h"

namespace gtest_ctx::test {
namespace {

using testing::HasSubstr;

class ToolSchemas : public ProviderTest {
 protected:
  // What `provider` is sent for a tool that has `schema`.
  static nlohmann::json Sent(const std::string& schema, const std::string& provider = "openai-chat",
                             const std::string& name = "m") {
    const char* place = provider == "openai"      ? "/tools/0/parameters"
                        : provider == "anthropic" ? "/tools/0/input_schema"
                        : provider == "bedrock"   ? "/toolConfig/tools/0/toolSpec/inputSchema/json"
                                                  : "/tools/0/function/parameters";
    const FakeProvider server(SampleReplies(provider));
    Conversation{.tools = {{"find", "Finds.", schema}}}.Ask(
        *ConnectTo(server, provider + ":" + name));
    return Unordered(server.requests()[0].text).at(nlohmann::json::json_pointer(place));
  }
};

TEST_F(ToolSchemas, EveryProviderGetsAPlainObjectWithEveryBranchsArguments) {
  const std::string choice = R"({"anyOf": [
      {"properties": {"by": {"const": "id"}, "id": {"type": "integer"}}, "required": ["by", "id"]},
      {"$ref": "#/$defs/named"}],
      "$defs": {"named": {"properties": {"by": {"const": "name"}}, "required": ["by"]}}})";
  for (const char* provider : {"openai-chat", "openai", "anthropic", "bedrock"}) {
    for (const char* bare : {"{}", R"({"type": "object"})", R"({"properties": null})"}) {
      EXPECT_EQ(Sent(bare, provider), Unordered(R"({"type": "object", "properties": {}})"));
    }
    const nlohmann::json sent = Sent(choice, provider);
    EXPECT_FALSE(sent.contains("anyOf"));
    EXPECT_EQ(sent.at("type"), "object");
    EXPECT_EQ(sent.at("properties"), Unordered(R"({"id": {"type": "integer"},
        "by": {"anyOf": [{"const": "id"}, {"const": "name"}]}})"));
    EXPECT_EQ(sent.at("required"), Unordered(R"(["by"])"));
    EXPECT_THAT(sent.at("description").get<std::string>(), HasSubstr(R"("required":["by","id"])"));
  }
}

TEST_F(ToolSchemas, AllOfRequiresWhatEachPartDoes) {
  const nlohmann::json sent = Sent(R"({"properties": {"a": {"type": "string"}}, "required": ["a"],
      "allOf": [{"properties": {"a": {"minLength": 1}, "b": {}}, "required": ["b"]}],
      "not": {"required": ["c"]}})");
  EXPECT_EQ(sent.at("properties"), Unordered(R"({"a": {"type": "string"}, "b": {}})"));
  EXPECT_EQ(sent.at("required"), Unordered(R"(["a", "b"])"));
  EXPECT_FALSE(sent.contains("allOf") || sent.contains("not"));
}

TEST_F(ToolSchemas, AReferenceIntoARemovedBranchStillResolves) {
  const nlohmann::json sent = Sent(R"({"oneOf": [{"properties": {"from": {"type": "string"}}},
      {"properties": {"to": {"$ref": "#/oneOf/0/properties/from"}}}]})");
  const std::string reference = sent.at("properties").at("to").at("$ref");
  EXPECT_EQ(sent.at(nlohmann::json::json_pointer(reference.substr(1))).at("type"), "string");
}

TEST_F(ToolSchemas, CyclesAndNonsenseDoNoHarm) {
  for (const char* schema :
       {R"({"$ref": "#/$defs/a", "$defs": {"a": {"allOf": [{"$ref": "#/$defs/a"}]}}})",
        R"({"anyOf": [true, 3, {"$ref": "#/none~"}, {"required": [1], "properties": []}]})",
        R"({"oneOf": 1, "$defs": 2, "items": {"$ref": "#/oneOf/0"}, "type": {}})"}) {
    EXPECT_EQ(Sent(schema).at("properties"), nlohmann::json::object()) << schema;
  }
}

TEST_F(ToolSchemas, InnerObjectsAndArraysAreCompletedButValuesAreNot) {
  EXPECT_EQ(Sent(R"({"properties": {"enum": {"type": ["array", "null"]},
      "filter": {"type": "object", "default": {"type": "array"}}}})")
                .at("properties"),
            Unordered(R"({"enum": {"type": ["array", "null"], "items": {}},
      "filter": {"type": "object", "default": {"type": "array"}, "properties": {},
                 "additionalProperties": true}})"));
}

TEST_F(ToolSchemas, LabelsThatGeminiRefusesAreToldInWords) {
  const std::string schema = R"({"properties": {"kept": {"enum": ["a"]}, "n": {"enum": [1, 2]},
      "tags": {"items": {"description": "A tag.", "enum": ["", "new"]}}}})";
  nlohmann::json expected = Unordered(R"({"kept": {"enum": ["a"]}, "n": {"enum": [1, 2]},
      "tags": {"items": {"description": "A tag.\nOne of: [\"\",\"new\"]"}}})");
  EXPECT_EQ(Sent(schema).at("properties"), expected);
  expected["n"] = {{"description", "One of: [1,2]"}};
  EXPECT_EQ(Sent(schema, "openai-chat", "google/gemini-3-pro").at("properties"), expected);
}

TEST_F(ToolSchemas, OneThatIsStillRefusedIsBadInputAndNoOutage) {
  for (const char* words :
       {"Invalid schema for function 'find': 'text' is not valid under any of the given schemas",
        "tools.0.custom.input_schema.properties: Property keys should match pattern",
        "tools: Tool names must be unique.",
        "* GenerateContentRequest.tools[0].function_declarations[0].parameters: missing field",
        "The value at toolConfig.tools.0.toolSpec.inputSchema.json.type must be one of: object",
        "JSON schema conversion failed: Unrecognized schema"}) {
    const FakeProvider server({FakeReply::Error(400, words)});
    EXPECT_THAT(ThrownByAsking<BadInput>(*ConnectTo(server, "openai-chat:m")),
                AllOf(HasSubstr(words), HasSubstr("Mend that tool")));
    EXPECT_EQ(server.count(), 1U);
  }
}

}  // namespace
}  // namespace gtest_ctx::test
