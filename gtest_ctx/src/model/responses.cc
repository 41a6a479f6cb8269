// OpenAI's Responses API, which its newer models need for tools.
#include <atomic>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "model/formats.h"
#include "model/server_error.h"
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

std::string TextOf(const Json& items) {
  std::string text;
  for (const Json& item : items) {
    if (TextMember(item, "type") != "message") continue;
    if (!text.empty()) text += '\n';
    for (const Json& part : Elements(item, "content")) {
      text += TextMember(part, "text") + TextMember(part, "refusal");
    }
  }
  return text;
}

// Commentary tells the user what the model is about to do.
std::string TextWithoutCommentary(const Message& message) {
  Json items = Json::array();
  for (Json& item : NativeOf(message)) {
    if (TextMember(item, "phase") != "commentary") items.push_back(std::move(item));
  }
  return TextOf(items);
}

bool IsOnlyCommentary(const ModelReply& reply) {
  return reply.failure.empty() && reply.message.tool_requests.empty() &&
         !Trim(reply.message.text).empty() && Trim(TextWithoutCommentary(reply.message)).empty();
}

Message DecodeOutput(const Json& output) {
  Message message{
      .role = Message::Role::kAssistant, .text = TextOf(output), .native = Dump(output)};
  for (const Json& item : output) {
    if (!kItems.is_call(item)) continue;
    message.tool_requests.push_back({TextMember(item, "call_id"), TextMember(item, "name"),
                                     ReceivedArguments(Member(item, "arguments"))});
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
  } else if (IsGuardrailError(Member(body, "error"))) {
    reply.failure = kContentFiltered;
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
    ModelReply reply = Ask(request, request.messages);
    for (int asked = 1; IsOnlyCommentary(reply) && asked <= kMaxContinuations; ++asked) {
      std::vector<Message> so_far(request.messages.begin(), request.messages.end());
      so_far.push_back(reply.message);
      reply = Joined(reply, Ask(request, so_far));
      reply.message.text = TextOf(NativeOf(reply.message));
    }
    if (IsOnlyCommentary(reply)) {
      reply.failure = "the model kept saying what it would do, and never answered";
    } else if (reply.message.tool_requests.empty()) {
      reply.message.text = TextWithoutCommentary(reply.message);
    }
    return reply;
  }

 private:
  // A model that does not reason may refuse the request for reasoning, and a deployment's name
  // does not say which kind it is.
  ModelReply Ask(const ModelRequest& request, std::span<const Message> messages) {
    if (asks_for_reasoning_) {
      try {
        return transport_.Ask(request, Encode(request, messages, /*ask_for_reasoning=*/true));
      } catch (const BadInput& refusal) {
        if (AsciiLower(refusal.what()).find(kNoEncryptedContent) == std::string::npos) throw;
        asks_for_reasoning_ = false;
      }
    }
    return transport_.Ask(request, Encode(request, messages, /*ask_for_reasoning=*/false));
  }

  std::string Encode(const ModelRequest& request, std::span<const Message> messages,
                     bool ask_for_reasoning) {
    const Options& options = target_.options;
    // Tool results hold the user's rows, which the server would otherwise keep.
    Json body = {{"model", target_.model}, {"store", false}};
    if (ask_for_reasoning) body["include"].push_back("reasoning.encrypted_content");
    SetIfGiven(body, "temperature", options.temperature);
    SetIfGiven(body, "top_p", options.top_p);
    SetIfGiven(body, "max_output_tokens", options.max_tokens);
    if (!options.reasoning_effort.is_null()) body["reasoning"]["effort"] = options.reasoning_effort;
    if (!request.system.empty()) body["instructions"] = request.system;
    body["input"] = EncodeInput(messages);
    return FinishBody(std::move(body), options.parameters, "tools", *tools_.Get(request.tools));
  }

  const Target target_;
  Transport transport_;
  // With nothing stored, reasoning can go back only in its encrypted form. OpenAI sends that
  // unasked.
  std::atomic<bool> asks_for_reasoning_ = transport_.endpoint().is_azure;
  ToolSetCache<std::string> tools_{EncodeTools};
};

}  // namespace
}  // namespace responses

std::unique_ptr<Model> ConnectResponses(const Target& target) {
  return std::make_unique<responses::Client>(target);
}

std::optional<ModelReply> DecodeResponses(const Json& body) { return responses::Decode(body); }

}  // namespace gtest_ctx::model
