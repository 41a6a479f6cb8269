// A model's name is "PROVIDER:MODEL", or "script:FILE" for a scripted one.
#ifndef GTEST_CTX_TYPES_MODEL_NAME_H_
#define GTEST_CTX_TYPES_MODEL_NAME_H_

#include <string_view>

namespace gtest_ctx {

inline constexpr std::string_view kScriptPrefix = "script:";

// What precedes the first colon, or the whole name when it has none.
inline std::string_view ProviderOf(std::string_view model_name) {
  return model_name.substr(0, model_name.find(':'));
}

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_MODEL_NAME_H_
