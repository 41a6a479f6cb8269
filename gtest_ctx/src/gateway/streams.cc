#include "gateway/streams.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "model/server_error.h"
#include "model/wire.h"

namespace gtest_ctx::gateway {
namespace {

using model::Count;
using model::Elements;

constexpr std::string_view kDone = "[DONE]";

// Removes the first event from `stream`, and returns it with its blank line. Empty when it is
// unfinished.
std::string_view TakeEvent(std::string_view& stream) {
  for (auto end = stream.find('\n'); end != std::string_view::npos;
       end = stream.find('\n', end + 1)) {
    const std::string_view next = stream.substr(end + 1);
    if (!next.starts_with('\n') && !next.starts_with("\r\n")) continue;
    const std::string_view event = stream.substr(0, stream.find('\n', end + 1) + 1);
    stream.remove_prefix(event.size());
    return event;
  }
  return {};
}

Json EventData(std::string_view event) {
  constexpr std::string_view kField = "data:";
  std::string data;
  for (const std::string& line : Split(event, '\n')) {
    if (line.starts_with(kField)) data += line.substr(kField.size());
  }
  return Trim(data) == kDone ? Json(kDone) : ParseJson(data).value_or(Json());
}

std::vector<Json> ServerSentEvents(std::string_view stream) {
  std::vector<Json> events;
  for (std::string_view event; !(event = TakeEvent(stream)).empty();) {
    events.push_back(EventData(event));
  }
  events.push_back(EventData(stream));
  return events;
}

std::size_t BigEndian(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number << 8U | static_cast<unsigned char>(byte);
  return number;
}

// Each frame is two lengths and a checksum, then headers, a payload and another checksum. The
// payload alone tells which event it is.
std::vector<Json> BedrockEvents(std::string_view stream) {
  constexpr std::size_t kPrelude = 12;
  constexpr std::size_t kChecksum = 4;
  std::vector<Json> events;
  while (stream.size() >= kPrelude) {
    const std::size_t size = BigEndian(stream.substr(0, 4));
    const std::size_t start = kPrelude + BigEndian(stream.substr(4, 4));
    if (size > stream.size() || start + kChecksum > size) break;
    events.push_back(ParseJson(stream.substr(start, size - start - kChecksum)).value_or(Json()));
    stream.remove_prefix(size);
  }
  return events;
}

struct StreamedBlock {
  std::string text;
  ToolRequest call;
};

// Text and tool calls, by their place in the reply.
using StreamedBlocks = std::map<std::int64_t, StreamedBlock>;

Json ArgumentsOrNone(const ToolRequest& call) {
  return call.arguments.empty() ? "{}" : call.arguments;
}

void AddChatCall(const Json& piece, std::vector<ToolRequest>& calls,
                 std::map<std::int64_t, std::size_t>& by_index) {
  // Some servers give every call the same index, so a new id also starts a new call.
  const std::string id = TextMember(piece, "id");
  const auto [place, is_new] = by_index.try_emplace(Count(piece, "index"));
  if (is_new || (!id.empty() && id != calls[place->second].id)) {
    place->second = calls.size();
    calls.push_back({.id = id});
  }
  ToolRequest& call = calls[place->second];
  const Json& function = Member(piece, "function");
  if (call.name.empty()) call.name = TextMember(function, "name");
  call.arguments += TextMember(function, "arguments");
}

std::optional<Json> AssembleChat(const std::vector<Json>& events) {
  std::string text;
  std::string finish;
  std::vector<ToolRequest> calls;
  std::map<std::int64_t, std::size_t> by_index;
  Json usage;
  for (const Json& event : events) {
    if (const Json& error = Member(event, "error"); error.is_object()) {
      if (!model::IsGuardrailError(error)) return std::nullopt;
      finish = "content_filter";
    }
    if (Member(event, "usage").is_object()) usage = event["usage"];
    for (const Json& choice : Elements(event, "choices")) {
      if (Count(choice, "index") != 0) continue;
      const Json& delta = Member(choice, "delta");
      text += TextMember(delta, "content") + TextMember(delta, "refusal");
      for (const Json& piece : Elements(delta, "tool_calls")) AddChatCall(piece, calls, by_index);
      if (finish.empty()) finish = TextMember(choice, "finish_reason");
    }
  }
  if (finish.empty() && std::ranges::count(events, Json(kDone)) == 0) return std::nullopt;
  Json message = {{"content", text}};
  for (const ToolRequest& call : calls) {
    message["tool_calls"].push_back(
        {{"id", call.id}, {"function", {{"name", call.name}, {"arguments", call.arguments}}}});
  }
  const Json choice = {{"message", std::move(message)}, {"finish_reason", finish}};
  return Json{{"choices", Json::array({choice})}, {"usage", std::move(usage)}};
}

std::optional<Json> AssembleResponse(const std::vector<Json>& events) {
  Json items = Json::array();
  std::string open_text;  // Of an item that is not yet done.
  for (const Json& event : events) {
    const std::string type = TextMember(event, "type");
    if (type == "response.output_text.delta") open_text += TextMember(event, "delta");
    if (type == "response.output_item.done") {
      items.push_back(Member(event, "item"));
      open_text.clear();
    }
    Json response = Member(event, "response");
    if (const Json& error = type == "error" ? event : Member(response, "error");
        model::IsGuardrailError(error)) {
      const Json part = {{"text", open_text}};
      items.push_back({{"type", "message"}, {"content", Json::array({part})}});
      return Json{{"output", items}, {"error", error}, {"usage", Member(response, "usage")}};
    }
    if ((type != "response.completed" && type != "response.incomplete") || !response.is_object())
      continue;
    if (Elements(response, "output").empty()) response["output"] = std::move(items);
    return response;
  }
  return std::nullopt;
}

std::optional<Json> AssembleMessage(const std::vector<Json>& events) {
  StreamedBlocks blocks;
  Json body = {{"content", Json::array()}, {"usage", Json::object()}};
  for (const Json& event : events) {
    const Json& delta = Member(event, "delta");
    const Json& start = Member(event, "content_block");
    // Counts are totals so far, so the latest of each stands.
    const Json& usage = Member(event.contains("message") ? event["message"] : event, "usage");
    for (const auto& count : usage.items())
      model::SetIfGiven(body["usage"], count.key(), count.value());
    model::SetIfGiven(body, "stop_reason", Member(delta, "stop_reason"));
    if (model::IsGuardrailError(Member(event, "error"))) body["stop_reason"] = "refusal";
    if (!event.contains("index")) continue;
    StreamedBlock& block = blocks[Count(event, "index")];
    if (TextMember(start, "type") == "tool_use") {
      block.call = {TextMember(start, "id"), TextMember(start, "name")};
    }
    block.text += TextMember(start, "text") + TextMember(delta, "text");
    block.call.arguments += TextMember(delta, "partial_json");
  }
  if (!body.contains("stop_reason")) return std::nullopt;
  for (const auto& [index, block] : blocks) {
    const ToolRequest& call = block.call;
    body["content"].push_back(call.name.empty() ? Json{{"type", "text"}, {"text", block.text}}
                                                : Json{{"type", "tool_use"},
                                                       {"id", call.id},
                                                       {"name", call.name},
                                                       {"input", ArgumentsOrNone(call)}});
  }
  return body;
}

std::optional<Json> AssembleConverse(const std::vector<Json>& events) {
  StreamedBlocks blocks;
  Json body = Json::object();
  for (const Json& event : events) {
    for (const char* key : {"stopReason", "usage"})
      model::SetIfGiven(body, key, Member(event, key));
    if (!event.contains("contentBlockIndex")) continue;
    StreamedBlock& block = blocks[Count(event, "contentBlockIndex")];
    if (const Json& use = Member(Member(event, "start"), "toolUse"); use.is_object()) {
      block.call = {TextMember(use, "toolUseId"), TextMember(use, "name")};
    }
    const Json& delta = Member(event, "delta");
    block.text += TextMember(delta, "text");
    block.call.arguments += TextMember(Member(delta, "toolUse"), "input");
  }
  if (!body.contains("stopReason")) return std::nullopt;
  Json& content = body["output"]["message"]["content"] = Json::array();
  for (const auto& [index, block] : blocks) {
    const ToolRequest& call = block.call;
    const Json use = {
        {"toolUseId", call.id}, {"name", call.name}, {"input", ArgumentsOrNone(call)}};
    content.push_back(call.name.empty() ? Json{{"text", block.text}} : Json{{"toolUse", use}});
  }
  return body;
}

}  // namespace

bool IsStream(std::string_view content_type) {
  return content_type.starts_with("text/event-stream") || HasChecksums(content_type);
}

bool HasChecksums(std::string_view content_type) {
  return content_type.starts_with("application/vnd.amazon.eventstream");
}

std::optional<Json> AssembleStream(Api api, std::string_view bytes) {
  switch (api) {
    case Api::kChatCompletions:
      return AssembleChat(ServerSentEvents(bytes));
    case Api::kResponses:
      return AssembleResponse(ServerSentEvents(bytes));
    case Api::kMessages:
      return AssembleMessage(ServerSentEvents(bytes));
    case Api::kConverse:
      return AssembleConverse(BedrockEvents(bytes));
    case Api::kEmbeddings:
    case Api::kFree:
      break;
  }
  return std::nullopt;
}

bool AskForUsage(Api api, Json& request) {
  if (api != Api::kChatCompletions || Member(request, "stream") != true) return false;
  Json& options = request["stream_options"];
  if (Member(options, "include_usage") == true || !(options.is_null() || options.is_object())) {
    return false;
  }
  options["include_usage"] = true;
  return true;
}

std::string UsageFilter::Pass(std::string_view bytes) {
  unfinished_ += bytes;
  std::string_view rest = unfinished_;
  std::string passed;
  for (std::string_view event; !(event = TakeEvent(rest)).empty();) {
    const Json data = EventData(event);
    if (!Member(data, "usage").is_object() || !Elements(data, "choices").empty()) passed += event;
  }
  unfinished_.erase(0, unfinished_.size() - rest.size());
  return passed;
}

}  // namespace gtest_ctx::gateway
