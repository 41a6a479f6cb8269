// Amazon Bedrock's Converse API.
#include <fmt/format.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "model/formats.h"
#include "model/tool_set_cache.h"
#include "model/transport.h"
#include "model/wire.h"

namespace gtest_ctx::model {
namespace bedrock {
namespace {

std::string EncodeTools(std::span<const ToolSpec> tools) {
  if (tools.empty()) return "";
  const auto encode = [](const ToolSpec& tool, Json schema) {
    Json encoded;
    Json& spec = encoded["toolSpec"];
    spec["name"] = tool.name;
    if (!tool.description.empty()) spec["description"] = tool.description;
    spec["inputSchema"]["json"] = std::move(schema);
    return encoded;
  };
  return Dump({{"tools", EncodeEach(tools, encode)}});
}

Json TextBlock(const std::string& text) { return {{"text", text}}; }

constexpr BlockFormat kBlocks = {
    .text = TextBlock,
    .is_call = [](const Json& block) { return Member(block, "toolUse").is_object(); },
    .write_call =
        [](const ToolRequest& request, Json& block) {
          Json& use = block["toolUse"];
          use["toolUseId"] = request.id;
          use["name"] = SentName(request);
          use["input"] = SentArguments(request);
        }};

// Other models refuse a result that has a status.
bool TakesStatus(const std::string& model) {
  return model.find("anthropic.claude") != std::string::npos ||
         model.find("amazon.nova") != std::string::npos;
}

// Bedrock refuses a conversation that holds tool blocks when the request offers no tools.
std::vector<Message> WithCallsAsText(std::span<const Message> messages) {
  std::vector<Message> plain(messages.begin(), messages.end());
  for (Message& message : plain) {
    if (message.role == Message::Role::kTool) message.role = Message::Role::kUser;
    for (const ToolRequest& call : std::exchange(message.tool_requests, {})) {
      message.text +=
          fmt::format("{}{}({})", message.text.empty() ? "" : "\n", call.name, call.arguments);
      message.native.clear();
    }
  }
  return plain;
}

// The same two places as in anthropic.cc, for the same reasons.
void MarkForCaching(Json& body, Caching caching, bool nested) {
  Json mark = {{"cachePoint", {{"type", "default"}}}};
  if (caching == Caching::kOneHour) mark["cachePoint"]["ttl"] = "1h";
  if (body.contains("system")) body["system"].push_back(mark);
  if (!nested && !body["messages"].empty()) body["messages"].back()["content"].push_back(mark);
}

std::optional<Usage> DecodeUsage(const Json& reported) {
  Usage usage{.output = Count(reported, "outputTokens"),
              .cached = Count(reported, "cacheReadInputTokens"),
              .cache_write = Count(reported, "cacheWriteInputTokens")};
  usage.input = Count(reported, "inputTokens") + usage.cached + usage.cache_write;
  return SanitizeUsage(usage);
}

// A guardrail that blocks puts its own message in place of the model's. One that only masks leaves
// the model's answer, with tags such as {EMAIL} in it.
void ReadGuardrail(const Json& body, ModelReply& reply) {
  // A blocked prompt never reaches the model, so its counts really are zero.
  if (!reply.usage && Member(body, "usage").is_object()) reply.usage = Usage{};
  std::string& text = reply.message.text;
  if (text.empty() || text.find('{') != std::string::npos) return;
  reply.failure += fmt::format(" ({})", Excerpt(std::exchange(text, ""), 400));
}

std::optional<ModelReply> Decode(const Json& body) {
  const Json& content = Member(Member(Member(body, "output"), "message"), "content");
  ModelReply reply{.usage = DecodeUsage(Member(body, "usage"))};
  const std::string stop = TextMember(body, "stopReason");
  if (stop == "max_tokens") reply.failure = kReplyCut;
  if (stop == "model_context_window_exceeded") reply.failure = kContextOverflowed;
  if (stop == "guardrail_intervened" || stop == "content_filtered")
    reply.failure = kContentFiltered;
  if (stop.starts_with("malformed_")) reply.failure = kCallGarbled;
  if (!content.is_array()) return reply.failure.empty() ? std::nullopt : std::optional(reply);

  reply.message = ReceivedBlocks(content);
  if (stop == "guardrail_intervened") ReadGuardrail(body, reply);
  for (const Json& block : content) {
    if (!kBlocks.is_call(block)) continue;
    const Json& use = Member(block, "toolUse");
    reply.message.tool_requests.push_back({TextMember(use, "toolUseId"), TextMember(use, "name"),
                                           ReceivedArguments(Member(use, "input"))});
  }
  return reply;
}

class Client final : public Model {
 public:
  explicit Client(const Target& target)
      : target_(target), transport_(BedrockEndpoint(target), target.options, Decode) {}

  ModelReply Complete(const ModelRequest& request) override {
    const Options& options = target_.options;
    Json inference;
    SetIfGiven(inference, "maxTokens", options.max_tokens);
    SetIfGiven(inference, "temperature", options.temperature);
    SetIfGiven(inference, "topP", options.top_p);
    Json body;
    SetIfGiven(body, "inferenceConfig", inference);
    if (!options.reasoning_effort.is_null()) {
      body["outputConfig"]["effort"] = options.reasoning_effort;
    }
    if (!Trim(request.system).empty()) {
      body["system"].push_back(TextBlock(std::string(request.system)));
    }
    body["messages"] = request.tools.empty() ? EncodeMessages(WithCallsAsText(request.messages))
                                             : EncodeMessages(request.messages);
    if (options.caching != Caching::kOff) MarkForCaching(body, options.caching, request.nested);
    return transport_.Ask(request, FinishBody(std::move(body), options.parameters, "toolConfig",
                                              *tools_.Get(request.tools)));
  }

 private:
  Json EncodeMessages(std::span<const Message> messages) const {
    return AlternatingMessages(messages, kBlocks, [&](const Message& message) {
      Json block;
      Json& result = block["toolResult"];
      result["toolUseId"] = message.request_id;
      result["content"].push_back(TextBlock(SentText(message)));
      if (message.is_error && TakesStatus(target_.model)) result["status"] = "error";
      return block;
    });
  }

  const Target target_;
  Transport transport_;
  ToolSetCache<std::string> tools_{EncodeTools};
};

}  // namespace
}  // namespace bedrock

std::unique_ptr<Model> ConnectBedrock(const Target& target) {
  return std::make_unique<bedrock::Client>(target);
}

std::optional<ModelReply> DecodeBedrock(const Json& body) { return bedrock::Decode(body); }

}  // namespace gtest_ctx::model
