#ifndef GTEST_CTX_TYPES_ENGINE_OF_FILE_H_
#define GTEST_CTX_TYPES_ENGINE_OF_FILE_H_

#include <filesystem>
#include <optional>

#include "gtest_ctx/database.h"

namespace gtest_ctx {

// Whose database the file is, by its first bytes. Nothing for any other file.
std::optional<Engine> EngineOfFile(const std::filesystem::path& file);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_ENGINE_OF_FILE_H_
