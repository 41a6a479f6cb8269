// Anthropic's Messages API.
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/text.h"
#include "model/formats.h"
#include "model/tool_set_cache.h"
#include "model/transport.h"
#include "model/wire.h"

namespace gtest_ctx::model {
namespace anthropic {
namespace {

constexpr int kDefaultMaxTokens = 16'384;       // The API has no default of its own.
constexpr std::string_view kPaused = "paused";  // A failure that Complete never returns.

std::string EncodeTools(std::span<const ToolSpec> tools) {
  if (tools.empty()) return "";
  return Dump(EncodeEach(tools, [](const ToolSpec& tool, Json schema) -> Json {
    return {{"name", tool.name},
            {"description", tool.description},
            {"input_schema", std::move(schema)}};
  }));
}

Json TextBlock(const std::string& text) { return {{"type", "text"}, {"text", text}}; }

constexpr BlockFormat kBlocks = {
    .text = TextBlock,
    .is_call = [](const Json& block) { return TextMember(block, "type") == "tool_use"; },
    .write_call =
        [](const ToolRequest& request, Json& block) {
          block["type"] = "tool_use";
          block["id"] = request.id;
          block["name"] = SentName(request);
          block["input"] = SentArguments(request);
        }};

Json ResultBlock(const Message& message) {
  Json block = {
      {"type", "tool_result"}, {"tool_use_id", message.request_id}, {"content", SentText(message)}};
  if (message.is_error) block["is_error"] = true;
  return block;
}

// One mark covers the tools and the system prompt, for every turn of the arm. The other covers the
// conversation, for its next call. A tool's nested call has no next one, so it gets no such mark.
void MarkForCaching(Json& body, Caching caching, bool nested) {
  Json mark = {{"type", "ephemeral"}};
  if (caching == Caching::kOneHour) mark["ttl"] = "1h";
  if (body.contains("system")) body["system"].back()["cache_control"] = mark;
  Json& messages = body["messages"];
  if (!nested && !messages.empty() && TextMember(messages.back(), "role") == "user") {
    messages.back()["content"].back()["cache_control"] = mark;
  }
}

std::optional<Usage> DecodeUsage(const Json& reported) {
  Usage usage{.output = Count(reported, "output_tokens"),
              .cached = Count(reported, "cache_read_input_tokens"),
              .cache_write = Count(reported, "cache_creation_input_tokens"),
              .reasoning = Count(Member(reported, "output_tokens_details"), "thinking_tokens")};
  usage.input = Count(reported, "input_tokens") + usage.cached + usage.cache_write;
  return SanitizeUsage(usage);
}

std::optional<ModelReply> Decode(const Json& body) {
  const Json& content = Member(body, "content");
  if (!content.is_array()) return std::nullopt;
  ModelReply reply{.message = ReceivedBlocks(content), .usage = DecodeUsage(Member(body, "usage"))};
  for (const Json& block : content) {
    if (!kBlocks.is_call(block)) continue;
    reply.message.tool_requests.push_back({TextMember(block, "id"), TextMember(block, "name"),
                                           ReceivedArguments(Member(block, "input"))});
  }
  const std::string stop = TextMember(body, "stop_reason");
  if (stop == "max_tokens") reply.failure = kReplyCut;
  if (stop == "model_context_window_exceeded") reply.failure = kContextOverflowed;
  if (stop == "refusal") reply.failure = kContentFiltered;
  if (stop == "schema_enforcement_failed") reply.failure = kCallGarbled;
  if (stop == "pause_turn" && reply.message.tool_requests.empty()) reply.failure = kPaused;
  return reply;
}

class Client final : public Model {
 public:
  explicit Client(const Target& target)
      : target_(target), transport_(AnthropicEndpoint(target), target.options, Decode) {}

  ModelReply Complete(const ModelRequest& request) override {
    ModelReply reply = Ask(request, request.messages);
    for (int pauses = 1; reply.failure == kPaused; ++pauses) {
      if (pauses > kMaxContinuations)
        throw Outage("the model paused one reply " + Counted(pauses, "time"));
      std::vector<Message> so_far(request.messages.begin(), request.messages.end());
      so_far.push_back(reply.message);
      reply = Joined(reply, Ask(request, so_far));
    }
    return reply;
  }

 private:
  ModelReply Ask(const ModelRequest& request, std::span<const Message> messages) {
    const Options& options = target_.options;
    Json body = {{"model", target_.model}, {"max_tokens", kDefaultMaxTokens}};
    SetIfGiven(body, "max_tokens", options.max_tokens);
    SetIfGiven(body, "temperature", options.temperature);
    SetIfGiven(body, "top_p", options.top_p);
    if (!options.reasoning_effort.is_null()) {
      body["output_config"]["effort"] = options.reasoning_effort;
    }
    if (!Trim(request.system).empty()) {
      body["system"].push_back(TextBlock(std::string(request.system)));
    }
    body["messages"] = AlternatingMessages(messages, kBlocks, ResultBlock);
    if (options.caching != Caching::kOff) MarkForCaching(body, options.caching, request.nested);
    return transport_.Ask(request, FinishBody(std::move(body), options.parameters, "tools",
                                              *tools_.Get(request.tools)));
  }

  const Target target_;
  Transport transport_;
  ToolSetCache<std::string> tools_{EncodeTools};
};

}  // namespace
}  // namespace anthropic

std::unique_ptr<Model> ConnectAnthropic(const Target& target) {
  return std::make_unique<anthropic::Client>(target);
}

std::optional<ModelReply> DecodeAnthropic(const Json& body) { return anthropic::Decode(body); }

}  // namespace gtest_ctx::model
