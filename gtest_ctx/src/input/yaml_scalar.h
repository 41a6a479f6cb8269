#ifndef GTEST_CTX_INPUT_YAML_SCALAR_H_
#define GTEST_CTX_INPUT_YAML_SCALAR_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace gtest_ctx::input {

// `text` on one line, as YAML that reads back the same as a key, a value or an item of [a, list],
// here and in readers that guess types. Bytes that are not UTF-8 become U+FFFD.
std::string YamlScalar(std::string_view text);

// The same for a key that expands variables, so that a ${ in `text` is read back as it is.
std::string YamlWithoutVariables(std::string_view text);

// SQL as a block on the next line, where its own quotes need no escapes. SQL that is not one line
// of printable ASCII is written as by YamlScalar. REQUIRES: `sql` is trimmed and not empty.
std::string YamlSql(std::string_view sql, std::size_t indent);

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_YAML_SCALAR_H_
