// The providers' wire formats. Each function throws BadInput for a missing key or a bad address.
#ifndef GTEST_CTX_MODEL_FORMATS_H_
#define GTEST_CTX_MODEL_FORMATS_H_

#include <memory>

#include "gtest_ctx/model.h"
#include "model/endpoint.h"

namespace gtest_ctx::model {

std::unique_ptr<Model> ConnectChatCompletions(const Target& target);
std::unique_ptr<Model> ConnectResponses(const Target& target);
std::unique_ptr<Model> ConnectAnthropic(const Target& target);
std::unique_ptr<Model> ConnectBedrock(const Target& target);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_FORMATS_H_
