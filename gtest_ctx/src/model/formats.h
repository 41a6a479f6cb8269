// The providers' wire formats.
#ifndef GTEST_CTX_MODEL_FORMATS_H_
#define GTEST_CTX_MODEL_FORMATS_H_

#include <memory>
#include <optional>

#include "gtest_ctx/model.h"
#include "model/endpoint.h"

namespace gtest_ctx::model {

// Each throws BadInput for a missing key or a bad address.
std::unique_ptr<Model> ConnectChatCompletions(const Target& target);
std::unique_ptr<Model> ConnectResponses(const Target& target);
std::unique_ptr<Model> ConnectAnthropic(const Target& target);
std::unique_ptr<Model> ConnectBedrock(const Target& target);

// Each gives nothing for a body that is not a finished reply in its format.
std::optional<ModelReply> DecodeChatCompletions(const Json& body);
std::optional<ModelReply> DecodeResponses(const Json& body);
std::optional<ModelReply> DecodeAnthropic(const Json& body);
std::optional<ModelReply> DecodeBedrock(const Json& body);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_FORMATS_H_
