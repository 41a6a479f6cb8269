#include "model/wire.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>
#include <utility>

#include "base/text.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::model {

bool WasBlocked(const ModelReply& reply) { return reply.failure.starts_with(kContentFiltered); }

std::string SentText(const Message& message) {
  std::string text = message.aside.empty() ? message.text : message.text + "\n" + message.aside;
  return Trim(text).empty() ? "(empty)" : text;
}

std::string SentName(const ToolRequest& request) {
  std::string name = request.name.empty() ? "unnamed" : request.name.substr(0, 64);
  std::ranges::replace_if(
      name,
      [](unsigned char letter) { return letter > 127 || (!std::isalnum(letter) && letter != '-'); },
      '_');
  return name;
}

Json SentArguments(const ToolRequest& request) {
  std::optional<Json> arguments = ParseJson(request.arguments);
  return arguments && arguments->is_object() ? std::move(*arguments) : Json::object();
}

std::string SentArgumentsText(const ToolRequest& request) {
  return SentArguments(request).empty() ? "{}" : request.arguments;
}

Json NativeOf(const Message& message) {
  if (message.native.empty()) return Json::array();
  return ParseJson(message.native).value_or(Json::array());
}

Json AssistantBlocks(const Message& message, const BlockFormat& format) {
  Json blocks = Json::array();
  auto request = message.tool_requests.begin();
  for (Json& block : NativeOf(message)) {
    if (format.is_call(block)) {
      if (request == message.tool_requests.end()) continue;
      format.write_call(*request++, block);
    }
    blocks.push_back(std::move(block));
  }
  const bool has_text = !Trim(message.text).empty();
  if (has_text ? blocks.empty() : message.tool_requests.empty()) {
    blocks.push_back(format.text(SentText(message)));
  }
  for (; request != message.tool_requests.end(); ++request) {
    format.write_call(*request, blocks.emplace_back());
  }
  return blocks;
}

Json AlternatingMessages(std::span<const Message> messages, const BlockFormat& format,
                         const std::function<Json(const Message&)>& result_block) {
  Json encoded = Json::array();
  const auto add = [&](std::string_view role, Json block) {
    if (encoded.empty() || TextMember(encoded.back(), "role") != role) {
      encoded.push_back({{"role", role}});
    }
    encoded.back()["content"].push_back(std::move(block));
  };
  for (const Message& message : messages) {
    switch (message.role) {
      case Message::Role::kUser:
        add("user", format.text(SentText(message)));
        break;
      case Message::Role::kAssistant:
        for (Json& block : AssistantBlocks(message, format)) add("assistant", std::move(block));
        break;
      case Message::Role::kTool:
        add("user", result_block(message));
        break;
    }
  }
  return encoded;
}

Message ReceivedBlocks(const Json& blocks) {
  Message message{.role = Message::Role::kAssistant};
  Json kept = Json::array();
  for (const Json& block : blocks) {
    const std::string text = TextMember(block, "text");
    message.text += text;
    if (block.is_object() && !(block.contains("text") && Trim(text).empty())) kept.push_back(block);
  }
  message.native = Dump(kept);
  return message;
}

ModelReply Joined(const ModelReply& start, ModelReply rest) {
  Json blocks = NativeOf(start.message);
  for (Json& block : NativeOf(rest.message)) blocks.push_back(std::move(block));
  rest.message.native = Dump(blocks);
  rest.message.text.insert(0, start.message.text);
  rest.latency += start.latency;
  if (!start.usage) rest.usage.reset();
  if (rest.usage) *rest.usage += *start.usage;
  return rest;
}

Json EncodeEach(std::span<const ToolSpec> tools,
                const std::function<Json(const ToolSpec&, Json)>& encode, SchemaRules rules) {
  Json encoded = Json::array();
  for (const ToolSpec& tool : tools) {
    std::optional<Json> schema = ParseJson(tool.schema);
    if (!schema || !schema->is_object()) {
      throw BadInput(fmt::format("the schema of the tool {} must be a JSON object, but is: {}",
                                 Excerpt(tool.name), Excerpt(tool.schema)));
    }
    encoded.push_back(encode(tool, SentSchema(std::move(*schema), rules)));
  }
  return encoded;
}

void SetIfGiven(Json& object, const std::string& key, const Json& value) {
  if (!value.is_null()) object[key] = value;
}

std::string FinishBody(Json body, const Json& parameters, std::string_view tools_key,
                       std::string_view tools) {
  body.merge_patch(parameters);
  if (tools.empty()) {  // Servers refuse these without tools, and a nested call has none.
    body.erase("tool_choice");
    body.erase("parallel_tool_calls");
    return Dump(body);
  }
  std::string text = Dump(body);
  text.pop_back();
  return text.append(",\"").append(tools_key).append("\":").append(tools).append("}");
}

std::string ReceivedArguments(const Json& arguments) {
  if (!arguments.is_string()) return arguments.is_null() ? "{}" : Dump(arguments);
  const auto& text = arguments.get_ref<const std::string&>();
  return Trim(text).empty() ? "{}" : text;
}

std::int64_t Count(const Json& json, std::string_view key) {
  const Json& member = Member(json, key);
  const double count = member.is_number() ? member.get<double>() : 0;
  return count > 0 && count < 1e12 ? static_cast<std::int64_t>(count) : 0;
}

const Json::array_t& Elements(const Json& json, std::string_view key) {
  static const Json::array_t kNone;
  const Json& member = Member(json, key);
  return member.is_array() ? member.get_ref<const Json::array_t&>() : kNone;
}

std::optional<Usage> SanitizeUsage(Usage usage) {
  if (usage.input == 0) return std::nullopt;
  usage.cached = std::min(usage.cached, usage.input);
  usage.cache_write = std::min(usage.cache_write, usage.input - usage.cached);
  usage.reasoning = std::min(usage.reasoning, usage.output);
  return usage;
}

void GiveUniqueIds(Message& reply, const ModelRequest& request) {
  if (reply.tool_requests.empty()) return;
  std::set<std::string> used = {""};
  for (const Message& message : request.messages) {
    for (const ToolRequest& earlier : message.tool_requests) used.insert(earlier.id);
  }
  int serial = 0;
  for (ToolRequest& call : reply.tool_requests) {
    while (!used.insert(call.id).second) {
      call.id = fmt::format("call_{}_{}_{}", request.turn.step, request.call, serial++);
    }
  }
}

}  // namespace gtest_ctx::model
