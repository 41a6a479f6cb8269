#include "gateway/request_parts.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "model/wire.h"

namespace gtest_ctx::gateway {
namespace {

using PartKind = RequestPart::Kind;

Json WithKeysInOrder(const Json& json) {
  if (!json.is_structured()) return json;
  if (json.is_array()) {
    Json elements = Json::array();
    for (const Json& element : json) elements.push_back(WithKeysInOrder(element));
    return elements;
  }
  std::map<std::string, Json> members;
  for (const auto& member : json.items()) members[member.key()] = WithKeysInOrder(member.value());
  return members;
}

void GatherText(const Json& json, std::string& text) {
  const auto add = [&](const std::string& more) { text += (text.empty() ? "" : "\n") + more; };
  if (json.is_string()) add(json.get_ref<const std::string&>());
  if (!json.is_structured()) return;
  constexpr std::array<std::string_view, 12> kNotRead = {
      "role",          "type",       "id",        "tool_call_id",
      "cache_control", "cachePoint", "status",    "encrypted_content",
      "signature",     "image_url",  "file_data", "bytes"};
  const bool is_attachment = Member(json, "type") == "base64";
  for (const auto& member : json.items()) {
    if (member.key() == "json") {  // Bedrock's structured result.
      add(Dump(member.value()));
    } else if (!is_attachment && std::ranges::count(kNotRead, member.key()) == 0) {
      GatherText(member.value(), text);
    }
  }
}

RequestPart MakePart(PartKind kind, std::string name, const Json& whole, const Json& read) {
  RequestPart part{kind, std::move(name), Dump(WithKeysInOrder(whole))};
  GatherText(read, part.text);
  return part;
}

// From a message of Chat Completions, an item of Responses, or a block of the other two.
std::optional<RequestPart> AsToolResult(const Json& json) {
  const std::string type = TextMember(json, "type");
  const auto result = [&](const Json& holder, const char* id, const char* content) {
    RequestPart part =
        MakePart(PartKind::kToolResult, TextMember(holder, id), json, Member(holder, content));
    part.is_error = Member(holder, "is_error") == true || Member(holder, "status") == "error";
    return part;
  };
  if (TextMember(json, "role") == "tool") return result(json, "tool_call_id", "content");
  if (type.ends_with("_call_output")) return result(json, "call_id", "output");
  if (type == "tool_result") return result(json, "tool_use_id", "content");
  if (json.contains("toolResult")) return result(json["toolResult"], "toolUseId", "content");
  return std::nullopt;
}

void NoteToolNames(const Json& json, std::map<std::string, std::string>& by_id) {
  if (!json.is_structured()) return;
  const std::string name = TextMember(json.contains("function") ? json["function"] : json, "name");
  for (const char* id : {"id", "call_id", "toolUseId"}) {
    if (!name.empty() && json.contains(id)) by_id.try_emplace(TextMember(json, id), name);
  }
  for (const Json& inner : json) NoteToolNames(inner, by_id);
}

void AddMessage(Json message, std::vector<RequestPart>& parts) {
  if (std::optional<RequestPart> result = AsToolResult(message)) {
    parts.push_back(*std::move(result));
    return;
  }
  if (!model::Elements(message, "content").empty()) {
    Json rest = Json::array();
    for (Json& block : message["content"]) {
      if (std::optional<RequestPart> result = AsToolResult(block)) {
        parts.push_back(*std::move(result));
      } else {
        rest.push_back(std::move(block));
      }
    }
    if (rest.empty()) return;
    message["content"] = std::move(rest);
  }
  const std::string role = TextMember(message, "role");
  // In Responses, the model's calls and its reasoning have a type and no role.
  const bool is_models = role == "assistant" || (role.empty() && message.contains("type"));
  const PartKind kind = role == "system" || role == "developer" ? PartKind::kPrompt
                        : is_models                             ? PartKind::kModelMessage
                                                                : PartKind::kUserMessage;
  parts.push_back(MakePart(kind, "", message, message));
}

PartKind KindOfMember(std::string_view key) {
  if (key == "system" || key == "instructions" || key == "prompt") return PartKind::kPrompt;
  if (key == "tools" || key == "toolConfig" || key == "functions") return PartKind::kTools;
  if (key == "input" || key == "inputText" || key == "texts") return PartKind::kUserMessage;
  return PartKind::kOption;
}

void SortResults(std::vector<RequestPart>& parts) {
  const auto is_result = [](const RequestPart& it) { return it.kind == PartKind::kToolResult; };
  for (auto first = parts.begin(); first != parts.end();) {
    first = std::find_if(first, parts.end(), is_result);
    const auto last = std::find_if_not(first, parts.end(), is_result);
    std::ranges::sort(first, last, {}, &RequestPart::name);
    first = last;
  }
}

}  // namespace

std::string RequestPart::Describe() const {
  switch (kind) {
    case Kind::kOption:
      return fmt::format("the option '{}'", Excerpt(name, 64));
    case Kind::kPrompt:
      return "the prompt";
    case Kind::kTools:
      return "the tools";
    case Kind::kUserMessage:
      return "a message to the model";
    case Kind::kModelMessage:
      return "an earlier reply of the model's";
    case Kind::kToolResult:
      return "the result of " + (tool.empty() ? "a tool" : Excerpt(tool, 64));
  }
  throw std::logic_error("a part of a request has no kind");
}

std::vector<RequestPart> PartsOf(const Exchange& exchange) {
  const Json request = WithKeysInOrder(ParseJson(exchange.request).value_or(Json()));
  const Api api = exchange.operation.api;
  const std::string conversation = api == Api::kResponses ? "input" : "messages";
  std::vector<RequestPart> parts;
  for (const auto& member : request.items()) {
    if (member.key() == conversation && member.value().is_array()) continue;
    parts.push_back(
        MakePart(KindOfMember(member.key()), member.key(), member.value(), member.value()));
  }
  for (const Json& message : model::Elements(request, conversation)) AddMessage(message, parts);

  std::map<std::string, std::string> tools;
  NoteToolNames(Member(request, conversation), tools);
  for (RequestPart& part : parts) {
    if (part.kind == PartKind::kToolResult) part.tool = tools[part.name];
  }
  SortResults(parts);
  return parts;
}

}  // namespace gtest_ctx::gateway
