#ifndef GTEST_CTX_INPUT_YAML_SCALAR_H_
#define GTEST_CTX_INPUT_YAML_SCALAR_H_

#include <string>
#include <string_view>

namespace gtest_ctx::input {

// `text` on one line, as YAML that reads back the same as a key, a value or an item of [a, list],
// here and in readers that guess types. Bytes that are not UTF-8 become U+FFFD.
std::string YamlScalar(std::string_view text);

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_YAML_SCALAR_H_
