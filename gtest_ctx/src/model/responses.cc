// OpenAI's Responses API, which its newer models need for tools.
#include <optional>
#include <string>
#include <utility>

#include "model/formats.h"
#include "model/tool_set_cache.h"
#include "model/transport.h"
#include "model/wire.h"

namespace gtest_ctx::model {
namespace responses {
namespace {

std::string EncodeTools(std::span<const ToolSpec> tools) {
  if (tools.empty()) return "";
  return Dump(EncodeEach(tools, [](const ToolSpec& tool, Json schema) -> Json {
    // Left to itself, the server rewrites a schema so that every argument is required.
    return {{"type", "function"},
            {"name", tool.name},
            {"description", tool.description},
            {"parameters", std::move(schema)},
            {"strict", false}};
  }));
}

constexpr BlockFormat kItems = {
    .text = [](const std::string& text) -> Json {
      return {{"role", "assistant"}, {"content", text}};
    },
    .is_call = [](const Json& item) { return TextMember(item, "type") == "function_call"; },
    .write_call =
        [](const ToolRequest& request, Json& item) {
          item["type"] = "function_call";
          item["call_id"] = request.id;
          item["name"] = SentName(request);
          item["arguments"] = SentArgumentsText(request);
        }};

Json EncodeInput(std::span<const Message> messages) {
  Json input = Json::array();
  for (const Message& message : messages) {
    switch (message.role) {
      case Message::Role::kUser:
        input.push_back({{"role", "user"}, {"content", SentText(message)}});
        break;
      case Message::Role::kAssistant:
        for (Json& item : AssistantBlocks(message, kItems)) input.push_back(std::move(item));
        break;
      case Message::Role::kTool:
        input.push_back({{"type", "function_call_output"},
                         {"call_id", message.request_id},
                         {"output", SentText(message)}});
        break;
    }
  }
  return input;
}

Message DecodeOutput(const Json& output) {
  Message message{.role = Message::Role::kAssistant, .native = Dump(output)};
  for (const Json& item : output) {
    if (kItems.is_call(item)) {
      message.tool_requests.push_back({TextMember(item, "call_id"), TextMember(item, "name"),
                                       ReceivedArguments(Member(item, "arguments"))});
    } else if (TextMember(item, "type") == "message") {
      if (!message.text.empty()) message.text += '\n';
      for (const Json& part : Elements(item, "content")) {
        message.text += TextMember(part, "text") + TextMember(part, "refusal");
      }
    }
  }
  return message;
}

std::optional<Usage> DecodeUsage(const Json& reported) {
  const Json& input = Member(reported, "input_tokens_details");
  return SanitizeUsage(
      {.input = Count(reported, "input_tokens"),
       .output = Count(reported, "output_tokens"),
       .cached = Count(input, "cached_tokens"),
       .cache_write = Count(input, "cache_write_tokens"),
       .reasoning = Count(Member(reported, "output_tokens_details"), "reasoning_tokens")});
}

std::optional<ModelReply> Decode(const Json& body) {
  const Json& output = Member(body, "output");
  if (!output.is_array()) return std::nullopt;
  ModelReply reply{.message = DecodeOutput(output), .usage = DecodeUsage(Member(body, "usage"))};
  const std::string status = TextMember(body, "status");
  const std::string reason = TextMember(Member(body, "incomplete_details"), "reason");
  if (status == "incomplete" || !reason.empty()) {
    reply.failure = reason == "content_filter" ? kContentFiltered : kReplyCut;
  } else if (!status.empty() && status != "completed") {
    return std::nullopt;
  }
  return reply;
}

class Client final : public Model {
 public:
  explicit Client(const Target& target)
      : target_(target), transport_(OpenAiEndpoint(target, "/responses"), target.options, Decode) {}

  ModelReply Complete(const ModelRequest& request) override {
    const Options& options = target_.options;
    // Tool results hold the user's rows, which the server would otherwise keep.
    Json body = {{"model", target_.model}, {"store", false}};
    SetIfGiven(body, "temperature", options.temperature);
    SetIfGiven(body, "top_p", options.top_p);
    SetIfGiven(body, "max_output_tokens", options.max_tokens);
    if (!options.reasoning_effort.is_null()) body["reasoning"]["effort"] = options.reasoning_effort;
    if (!request.system.empty()) body["instructions"] = request.system;
    body["input"] = EncodeInput(request.messages);
    return transport_.Ask(request, FinishBody(std::move(body), options.parameters, "tools",
                                              *tools_.Get(request.tools)));
  }

 private:
  const Target target_;
  Transport transport_;
  ToolSetCache<std::string> tools_{EncodeTools};
};

}  // namespace
}  // namespace responses

std::unique_ptr<Model> ConnectResponses(const Target& target) {
  return std::make_unique<responses::Client>(target);
}

std::optional<ModelReply> DecodeResponses(const Json& body) { return responses::Decode(body); }

}  // namespace gtest_ctx::model
