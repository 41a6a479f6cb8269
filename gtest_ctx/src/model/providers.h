// Turns a model's name into a Model.
#ifndef GTEST_CTX_MODEL_PROVIDERS_H_
#define GTEST_CTX_MODEL_PROVIDERS_H_

#include <memory>

#include "gtest_ctx/model.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::model {

// Notes mistakes in the suite's `model` keys, whether or not the model is to be called.
void CheckOptions(const ModelSpec& spec);

// Calls nothing yet. Throws BadInput for an unknown provider, a bad option or a missing key.
std::unique_ptr<Model> Connect(const ModelSpec& spec);

bool IsScript(const ModelSpec& spec);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_PROVIDERS_H_
