// Text cut into the pieces by which a value is recognised, however it is punctuated.
#ifndef GTEST_CTX_AUDIT_PHRASES_H_
#define GTEST_CTX_AUDIT_PHRASES_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace gtest_ctx::audit {

bool IsAsciiDigit(char byte);
bool IsAsciiLetter(char byte);
std::size_t CountDigits(std::string_view text);

// REQUIRES: `part` views some of `text`.
std::size_t OffsetIn(std::string_view text, std::string_view part);

// SQLite and JSON keep dates as text.
bool StartsWithDate(std::string_view text);

// A run of letters and digits; a letter by itself in scripts that are written without spaces.
struct Word {
  std::string_view text;
  bool is_ideograph = false;
};
std::vector<Word> WordsIn(std::string_view text);

struct Number {
  std::string_view written;
  std::string plain;
};

// Each number that is not part of a word, without sign, grouping or the zeros that end a fraction.
// "1,234.50" gives "1234.5".
std::vector<Number> NumbersIn(std::string_view text);

// Each whole number that is written without grouping, and each run of digits that is broken up as
// phone and card numbers are. "(600) 123-4567" gives "6001234567". One with a country code is given
// without it too.
std::vector<Number> DigitStringsIn(std::string_view text);

// The runs of characters that an email address or a code is made of.
std::vector<std::string_view> TokensIn(std::string_view text);

// With the backslash escapes of JSON and Python undone.
std::string Unescaped(std::string_view text);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_PHRASES_H_
