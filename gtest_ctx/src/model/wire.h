// What the wire formats share. Much of it keeps one odd reply from spoiling every later request.
#ifndef GTEST_CTX_MODEL_WIRE_H_
#define GTEST_CTX_MODEL_WIRE_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/json.h"
#include "gtest_ctx/model.h"
#include "model/tool_schema.h"

namespace gtest_ctx::model {

// Values of ModelReply::failure.
inline constexpr std::string_view kContextOverflowed = "the model's context overflowed";
inline constexpr std::string_view kReplyCut = "the reply was cut off at the token limit";
inline constexpr std::string_view kContentFiltered = "a content filter stopped the reply";
inline constexpr std::string_view kCallGarbled = "the server could not parse the model's output";

// Whether the provider's own guardrail stopped the reply. Its text is then what the model had
// written by that time.
bool WasBlocked(const ModelReply& reply);

// The text and the aside. Never blank, since several servers refuse that.
std::string SentText(const Message& message);
// The request's name and arguments, mended where a server would refuse them. The tool's result
// tells the model what was wrong.
std::string SentName(const ToolRequest& request);
Json SentArguments(const ToolRequest& request);
std::string SentArgumentsText(const ToolRequest& request);

// Message::native, or an empty array.
Json NativeOf(const Message& message);

// An assistant's content, for formats that list it as blocks.
struct BlockFormat {
  Json (*text)(const std::string& text);
  bool (*is_call)(const Json& block);
  // Fills in a block that is_call, or a null one.
  void (*write_call)(const ToolRequest& request, Json& block);
};
// The native blocks, unchanged and in order but for mended calls; or else blocks made afresh.
Json AssistantBlocks(const Message& message, const BlockFormat& format);

// For formats whose roles must alternate: tools' results, and a question after them, are blocks of
// one user's message.
Json AlternatingMessages(std::span<const Message> messages, const BlockFormat& format,
                         const std::function<Json(const Message&)>& result_block);

// A message with the blocks' text, and the blocks as `native`, less blank text, which servers
// send but refuse. The caller adds the calls.
Message ReceivedBlocks(const Json& blocks);

// How often a model is asked to go on with a reply that it left unfinished.
inline constexpr int kMaxContinuations = 4;
// An unfinished reply and its continuation, as one.
ModelReply Joined(const ModelReply& start, ModelReply rest);

// An array of `encode(tool, SentSchema(…))`. Throws BadInput for a schema that is not a JSON
// object.
Json EncodeEach(std::span<const ToolSpec> tools,
                const std::function<Json(const ToolSpec&, Json)>& encode,
                SchemaRules rules = SchemaRules::kCommon);

// Adds the member unless `value` is null.
void SetIfGiven(Json& object, const std::string& key, const Json& value);

// The request's text: `body`, the user's `parameters`, and `tools` (JSON, or empty) as `tools_key`.
std::string FinishBody(Json body, const Json& parameters, std::string_view tools_key,
                       std::string_view tools);

// Arguments that came as text or, from some servers, as a value.
std::string ReceivedArguments(const Json& arguments);

// The member as a count, or 0 when it is not one.
std::int64_t Count(const Json& json, std::string_view key);
// The member's elements, or none when it is not an array.
const Json::array_t& Elements(const Json& json, std::string_view key);

// Nothing when no input was counted, as from a server that reports zeros. No part exceeds its
// whole.
std::optional<Usage> SanitizeUsage(Usage usage);

// Replaces the ids in `reply` that are missing or already used in the conversation.
void GiveUniqueIds(Message& reply, const ModelRequest& request);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_WIRE_H_
