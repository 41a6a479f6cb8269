// Text cut into the pieces by which a value is recognised, however it is punctuated.
#ifndef GTEST_CTX_AUDIT_PHRASES_H_
#define GTEST_CTX_AUDIT_PHRASES_H_

#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::audit {

// Runs of letters and digits; a letter by itself in scripts that are written without spaces.
std::vector<std::string> Atoms(std::string_view text);

// Each number that is not part of a word, without sign, grouping or the zeros that end a fraction.
// "1,234.50" gives "1234.5".
std::vector<std::string> NumbersIn(std::string_view text);

// The values that are strings, with their escapes undone. None when `text` is not JSON.
std::vector<std::string> StringsInJson(std::string_view text);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_PHRASES_H_
