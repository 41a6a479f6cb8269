// A stand-in for a model, whose replies are written in a YAML file (docs/providers.md).
#ifndef GTEST_CTX_MODEL_SCRIPT_H_
#define GTEST_CTX_MODEL_SCRIPT_H_

#include <filesystem>
#include <memory>

#include "gtest_ctx/model.h"

namespace gtest_ctx::model {

// Throws BadInput for mistakes in the file. Complete throws it for a call that is not covered.
std::unique_ptr<Model> LoadScript(const std::filesystem::path& file);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_SCRIPT_H_
