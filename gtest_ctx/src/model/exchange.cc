#include "model/exchange.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <utility>

#include "base/hash.h"
#include "base/json.h"
#include "base/text.h"
#include "gtest_ctx/names.h"
#include "model/tool_set_cache.h"

namespace gtest_ctx::model {
namespace {

// The length first, so that no two lists of fields give the same bytes.
void AppendField(std::string& bytes, std::string_view field) {
  bytes.append(std::to_string(field.size())).append(":").append(field);
}

std::string HashMessages(std::span<const Message> messages) {
  if (messages.empty()) return "";
  std::string bytes;
  for (const Message& message : messages) {
    AppendField(bytes, fmt::format("{} {} {}", static_cast<int>(message.role), message.is_error,
                                   message.tool_requests.size()));
    AppendField(bytes, message.text);
    AppendField(bytes, message.native);
    AppendField(bytes, message.request_id);
    for (const ToolRequest& call : message.tool_requests) {
      for (const std::string* field : {&call.id, &call.name, &call.arguments}) {
        AppendField(bytes, *field);
      }
    }
  }
  return ShortHash(bytes);
}

std::string HashTools(std::span<const ToolSpec> tools) {
  std::string bytes;
  for (const ToolSpec& tool : tools) {
    for (const std::string* field : {&tool.name, &tool.description, &tool.schema}) {
      AppendField(bytes, *field);
    }
  }
  return ShortHash(bytes);
}

// How many messages there are up to and including the model's latest.
std::size_t HistoryLength(std::span<const Message> messages) {
  std::size_t length = messages.size();
  while (length > 0 && messages[length - 1].role != Message::Role::kAssistant) --length;
  return length;
}

std::string DescribeMessage(const ModelRequest& request, std::size_t index) {
  const Message& message = request.messages[index];
  if (message.role == Message::Role::kUser) {
    return request.nested ? "what a tool asks the model" : "the question";
  }
  std::string tool = "a tool";
  for (const Message& earlier : request.messages.first(index)) {
    for (const ToolRequest& call : earlier.tool_requests) {
      if (call.id == message.request_id) tool = Excerpt(call.name, 64);
    }
  }
  return fmt::format("the result of {} (now: {})", tool, Excerpt(message.text, 120));
}

constexpr std::array<std::pair<const char*, std::int64_t Usage::*>, 5> kUsageFields = {
    {{"input", &Usage::input},
     {"output", &Usage::output},
     {"cached", &Usage::cached},
     {"cache_write", &Usage::cache_write},
     {"reasoning", &Usage::reasoning}}};

Json ReplyToJson(const ModelReply& reply) {
  Json json = {{"text", reply.message.text}};
  for (const ToolRequest& call : reply.message.tool_requests) {
    json["calls"].push_back({{"id", call.id}, {"name", call.name}, {"arguments", call.arguments}});
  }
  if (!reply.message.native.empty()) json["native"] = reply.message.native;
  if (!reply.failure.empty()) json["failure"] = reply.failure;
  if (reply.origin == Origin::kScript) json["scripted"] = true;
  if (reply.usage) {
    Json& usage = json["usage"] = Json::object();
    for (const auto& [name, field] : kUsageFields) {
      if (*reply.usage.*field != 0) usage[name] = *reply.usage.*field;
    }
  }
  json["latency_us"] = reply.latency.count();
  return json;
}

// This and the readers below throw for what is missing or of the wrong type.
template <typename Integer>
Integer ReadNatural(const Json& json) {
  constexpr auto kMost = std::min<std::uint64_t>(std::numeric_limits<Integer>::max(), 1ULL << 40);
  if (!json.is_number_unsigned() || json.get<std::uint64_t>() > kMost) {
    throw std::out_of_range("not a count");
  }
  return json.get<Integer>();
}

ModelReply ReplyFromJson(const Json& json) {
  ModelReply reply{
      .failure = json.value("failure", ""),
      .latency = std::chrono::microseconds(ReadNatural<std::int64_t>(json.at("latency_us"))),
      .origin = json.value("scripted", false) ? Origin::kScript : Origin::kReplay};
  json.at("text").get_to(reply.message.text);
  reply.message.native = json.value("native", "");
  for (const Json& call : Member(json, "calls")) {
    ToolRequest& request = reply.message.tool_requests.emplace_back();
    call.at("id").get_to(request.id);
    call.at("name").get_to(request.name);
    call.at("arguments").get_to(request.arguments);
  }
  if (const Json& usage = Member(json, "usage"); !usage.is_null()) {
    reply.usage.emplace();
    for (const auto& [name, field] : kUsageFields) {
      *reply.usage.*field = ReadNatural<std::int64_t>(usage.value(name, Json(0U)));
    }
  }
  return reply;
}

Exchange ExchangeFromJson(const Json& json) {
  const Json& request = json.at("request");
  return {.slot = SlotFromJson(json),
          .request = {.nested = request.value("nested", false),
                      .prompt = request.at("prompt").get<std::string>(),
                      .tools = request.at("tools").get<std::string>(),
                      .history = request.value("history", ""),
                      .latest = request.at("latest").get<std::vector<std::string>>()},
          .reply = ReplyFromJson(json.at("reply"))};
}

}  // namespace

CallSlot SlotOf(const ModelRequest& request) {
  return {request.turn.purpose, request.turn.repeat, request.turn.step, request.call};
}

CallSlot TurnOf(CallSlot slot) {
  slot.call = 0;
  return slot;
}

Json SlotToJson(const CallSlot& slot) {
  Json json;
  if (slot.purpose != Purpose::kMeasuring) json["purpose"] = Name(slot.purpose);
  json["repeat"] = slot.repeat;
  json["step"] = slot.step;
  json["call"] = slot.call;
  return json;
}

CallSlot SlotFromJson(const Json& json) {
  return {.purpose = FromName<Purpose>(json.value("purpose", "measuring")).value(),
          .repeat = ReadNatural<int>(json.at("repeat")),
          .step = ReadNatural<int>(json.at("step")),
          .call = ReadNatural<int>(json.at("call"))};
}

RequestHashes HashRequest(const ModelRequest& request) {
  static ToolSetCache<std::string> tools(HashTools);
  const std::size_t history = HistoryLength(request.messages);
  RequestHashes hashes{.nested = request.nested,
                       .prompt = ShortHash(request.system),
                       .tools = *tools.Get(request.tools),
                       .history = HashMessages(request.messages.first(history))};
  for (std::size_t i = history; i < request.messages.size(); ++i) {
    hashes.latest.push_back(HashMessages(request.messages.subspan(i, 1)));
  }
  return hashes;
}

std::string DescribeChange(const RequestHashes& recorded, const ModelRequest& request) {
  const RequestHashes now = HashRequest(request);
  if (now.nested != recorded.nested) return "the model calls that a tool makes changed";
  std::vector<std::string> parts;
  if (now.prompt != recorded.prompt) parts.push_back(now.nested ? "a tool's prompt" : "the prompt");
  if (now.tools != recorded.tools) parts.push_back("the tools");
  if (now.history != recorded.history || now.latest.size() != recorded.latest.size()) {
    parts.push_back("the conversation so far");
  } else {
    const std::size_t history = HistoryLength(request.messages);
    for (std::size_t i = 0; i < now.latest.size(); ++i) {
      if (now.latest[i] != recorded.latest[i])
        parts.push_back(DescribeMessage(request, history + i));
    }
  }
  return fmt::format("{} changed", fmt::join(parts, " and "));
}

std::string FormatExchange(const Exchange& exchange) {
  const auto& [slot, hashes, reply] = exchange;
  Json json = SlotToJson(slot);
  json["reply"] = ReplyToJson(reply);
  Json& request = json["request"] = {{"prompt", hashes.prompt}, {"tools", hashes.tools}};
  if (!hashes.history.empty()) request["history"] = hashes.history;
  request["latest"] = hashes.latest;
  if (hashes.nested) request["nested"] = true;
  return Dump(json);
}

std::optional<Exchange> ParseExchange(std::string_view line) {
  try {
    return ExchangeFromJson(ParseJson(line).value());
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

std::optional<CallSlot> SlotOfExchange(std::string_view line) {
  const std::optional<Exchange> exchange = ParseExchange(line);
  return exchange ? std::optional(exchange->slot) : std::nullopt;
}

}  // namespace gtest_ctx::model
