// OpenAI's Chat Completions, which Azure, Gemini, vLLM, Ollama and llama.cpp speak too.
#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "base/text.h"
#include "model/formats.h"
#include "model/tool_set_cache.h"
#include "model/transport.h"
#include "model/wire.h"

namespace gtest_ctx::model {
namespace chat {
namespace {

std::string EncodeTools(std::span<const ToolSpec> tools, SchemaRules rules) {
  if (tools.empty()) return "";
  const auto encode = [](const ToolSpec& tool, Json schema) -> Json {
    return {{"type", "function"},
            {"function",
             {{"name", tool.name},
              {"description", tool.description},
              {"parameters", std::move(schema)}}}};
  };
  return Dump(EncodeEach(tools, encode, rules));
}

// `native` holds the members that the server added to the message and to each of its calls.
Json EncodeAssistant(const Message& message) {
  Json encoded = {{"role", "assistant"}, {"content", SentText(message)}};
  if (Json native = NativeOf(message); native.is_object()) encoded.update(native);
  const Json::array_t extras = Elements(encoded, "tool_calls");
  encoded.erase("tool_calls");
  if (message.tool_requests.empty()) return encoded;

  if (Trim(message.text).empty()) encoded["content"] = nullptr;
  Json& calls = encoded["tool_calls"];
  for (const ToolRequest& request : message.tool_requests) {
    Json call = {
        {"id", request.id},
        {"type", "function"},
        {"function", {{"name", SentName(request)}, {"arguments", SentArgumentsText(request)}}}};
    if (calls.size() < extras.size()) SetIfGiven(call, "extra_content", extras[calls.size()]);
    calls.push_back(std::move(call));
  }
  return encoded;
}

Json EncodeMessages(const ModelRequest& request) {
  Json messages = Json::array();
  if (!request.system.empty())
    messages.push_back({{"role", "system"}, {"content", request.system}});
  for (const Message& message : request.messages) {
    if (message.role == Message::Role::kAssistant) {
      messages.push_back(EncodeAssistant(message));
      continue;
    }
    Json& encoded = messages.emplace_back();
    encoded["role"] = message.role == Message::Role::kTool ? "tool" : "user";
    if (message.role == Message::Role::kTool) encoded["tool_call_id"] = message.request_id;
    encoded["content"] = SentText(message);
  }
  return messages;
}

Message DecodeMessage(const Json& received) {
  Message message{.role = Message::Role::kAssistant, .text = TextMember(received, "content")};
  for (const Json& part : Elements(received, "content")) message.text += TextMember(part, "text");
  if (message.text.empty()) message.text = TextMember(received, "refusal");

  Json native;
  for (const char* key : {"reasoning_content", "reasoning", "reasoning_details", "extra_content"}) {
    SetIfGiven(native, key, Member(received, key));
  }
  for (const Json& call : Elements(received, "tool_calls")) {
    // Gemini refuses the next request unless this comes back.
    if (const Json& extra = Member(call, "extra_content"); !extra.is_null()) {
      native["tool_calls"][message.tool_requests.size()] = extra;
    }
    const Json& function = Member(call, "function");
    message.tool_requests.push_back({TextMember(call, "id"), TextMember(function, "name"),
                                     ReceivedArguments(Member(function, "arguments"))});
  }
  if (const Json& call = Member(received, "function_call");
      call.is_object() && message.tool_requests.empty()) {
    message.tool_requests.push_back(
        {"", TextMember(call, "name"), ReceivedArguments(Member(call, "arguments"))});
  }
  if (!native.is_null()) message.native = Dump(native);
  return message;
}

std::optional<Usage> DecodeUsage(const Json& reported) {
  const Json& input = Member(reported, "prompt_tokens_details");
  Usage usage{
      .input = Count(reported, "prompt_tokens"),
      .output = Count(reported, "completion_tokens"),
      .cached = Count(input, "cached_tokens"),
      .cache_write = Count(input, "cache_write_tokens"),
      .reasoning = Count(Member(reported, "completion_tokens_details"), "reasoning_tokens")};
  // Some servers count thinking in the total alone.
  if (const std::int64_t unlisted = Count(reported, "total_tokens") - usage.total(); unlisted > 0) {
    usage.output += unlisted;
    usage.reasoning = std::max(usage.reasoning, unlisted);
  }
  return SanitizeUsage(usage);
}

std::optional<ModelReply> Decode(const Json& body) {
  const Json::array_t& choices = Elements(body, "choices");
  if (choices.empty()) return std::nullopt;
  const Json& message = Member(choices[0], "message");
  ModelReply reply{.message = DecodeMessage(message), .usage = DecodeUsage(Member(body, "usage"))};
  const std::string finish = AsciiLower(TextMember(choices[0], "finish_reason"));
  if (finish == "length") reply.failure = kReplyCut;
  if (finish == "model_length") reply.failure = kContextOverflowed;
  if (finish.starts_with("content_filter")) reply.failure = kContentFiltered;
  if (finish.ends_with("malformed_function_call")) reply.failure = kCallGarbled;
  if (finish == "error" || finish == "abort") return std::nullopt;
  if (!message.is_object() && reply.failure.empty()) return std::nullopt;
  return reply;
}

class Client final : public Model {
 public:
  explicit Client(const Target& target)
      : target_(target),
        transport_(OpenAiEndpoint(target, "/chat/completions"), target.options, Decode) {}

  ModelReply Complete(const ModelRequest& request) override {
    const Options& options = target_.options;
    Json body = {{"model", target_.model}};
    SetIfGiven(body, "temperature", options.temperature);
    SetIfGiven(body, "top_p", options.top_p);
    SetIfGiven(body, "seed", options.seed);
    SetIfGiven(body, MaxTokensField(), options.max_tokens);
    SetIfGiven(body, "reasoning_effort", options.reasoning_effort);
    body["messages"] = EncodeMessages(request);
    return transport_.Ask(request, FinishBody(std::move(body), options.parameters, "tools",
                                              *tools_.Get(request.tools)));
  }

 private:
  // OpenAI's reasoning models refuse the older name, and Ollama ignores the newer.
  std::string MaxTokensField() const {
    if (!target_.options.max_tokens_field.empty()) return target_.options.max_tokens_field;
    const Endpoint& endpoint = transport_.endpoint();
    return endpoint.is_openai || endpoint.is_azure ? "max_completion_tokens" : "max_tokens";
  }

  const Target target_;
  Transport transport_;
  ToolSetCache<std::string> tools_{[this](std::span<const ToolSpec> tools) {
    return EncodeTools(tools, transport_.endpoint().schema_rules);
  }};
};

}  // namespace
}  // namespace chat

std::unique_ptr<Model> ConnectChatCompletions(const Target& target) {
  return std::make_unique<chat::Client>(target);
}

std::optional<ModelReply> DecodeChatCompletions(const Json& body) { return chat::Decode(body); }

}  // namespace gtest_ctx::model
