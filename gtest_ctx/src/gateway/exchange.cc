#include "gateway/exchange.h"

#include <fmt/format.h>

#include <stdexcept>
#include <string_view>

#include "base/base64.h"
#include "base/instant.h"
#include "base/json.h"
#include "base/text.h"
#include "gateway/streams.h"
#include "model/formats.h"
#include "model/server_error.h"
#include "model/wire.h"

namespace gtest_ctx::gateway {
namespace {

std::optional<ModelReply> DecodeBody(const Exchange& exchange, const Json& body) {
  switch (exchange.operation.api) {
    case Api::kChatCompletions:
      return model::DecodeChatCompletions(body);
    case Api::kResponses:
      return model::DecodeResponses(body);
    case Api::kMessages:
      return model::DecodeAnthropic(body);
    case Api::kConverse:
      return model::DecodeBedrock(body);
    case Api::kEmbeddings:
      return ModelReply{
          .usage = model::SanitizeUsage({.input = exchange.input_tokens.value_or(model::Count(
                                             Member(body, "usage"), "prompt_tokens"))})};
    case Api::kFree:
      break;
  }
  return ModelReply{.usage = Usage{}};
}

}  // namespace

std::optional<ModelReply> ReadReply(const Exchange& exchange) {
  if (exchange.status == 0) return std::nullopt;
  if (exchange.status / 100 != 2) {
    const model::ServerError error =
        model::ReadServerError({.status = exchange.status, .body = exchange.reply});
    const std::string_view cause = error.kind == model::ServerError::Kind::kFiltered
                                       ? model::kContentFiltered
                                       : "its provider refused a call";
    return ModelReply{.failure = fmt::format("{}: HTTP {}, {}", cause, exchange.status,
                                             Excerpt(error.message, 400)),
                      .usage = Usage{}};
  }
  const std::optional<Json> body = IsStream(exchange.content_type)
                                       ? AssembleStream(exchange.operation.api, exchange.reply)
                                       : ParseJson(exchange.reply);
  return body ? DecodeBody(exchange, *body) : std::nullopt;
}

Json ToJson(const Exchange& exchange) {
  Json json = {{"operation", exchange.operation.Name()},
               {"sent_at", FormatInstant(exchange.sent_at)},
               {"request", ParseJson(exchange.request).value_or(Json())},
               {"status", exchange.status},
               {"content_type", exchange.content_type},
               {"latency_us", exchange.latency.count()}};
  if (exchange.input_tokens) json["input_tokens"] = *exchange.input_tokens;
  if (FindNotUtf8(exchange.reply) == std::string::npos) {
    json["reply"] = exchange.reply;
  } else {
    json["reply_base64"] = ToBase64(exchange.reply);
  }
  return json;
}

Exchange ExchangeFromJson(const Json& json) {
  Exchange exchange{.operation = FindOperation(TextMember(json, "operation")).value(),
                    .request = Dump(json.at("request")),
                    .sent_at = ParseInstant(TextMember(json, "sent_at")).value(),
                    .status = json.at("status").get<int>(),
                    .content_type = json.at("content_type").get<std::string>(),
                    .reply = json.contains("reply_base64")
                                 ? FromBase64(TextMember(json, "reply_base64"))
                                 : json.at("reply").get<std::string>(),
                    .latency = std::chrono::microseconds(model::Count(json, "latency_us")),
                    .origin = Origin::kReplay};
  if (json.contains("input_tokens")) exchange.input_tokens = model::Count(json, "input_tokens");
  if (exchange.content_type.find_first_of("\r\n") != std::string::npos) {
    throw std::invalid_argument("not a header");
  }
  return exchange;
}

}  // namespace gtest_ctx::gateway
