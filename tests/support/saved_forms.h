// Files as people really save them, and what a reader says about a bad one.
#ifndef GTEST_CTX_TESTS_SUPPORT_SAVED_FORMS_H_
#define GTEST_CTX_TESTS_SUPPORT_SAVED_FORMS_H_

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "base/text.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::test {

// Eight scripts and a character outside the basic plane.
inline constexpr std::string_view kOtherScripts = "Größe Ελλάς Москва עברית عربي हिन्दी 東京 한국 😀";

// The standard library does the encoding, so that our decoder is checked against another's.
inline std::string AsUtf16(const std::string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : std::filesystem::path(text).u16string()) {
    const char high = static_cast<char>(unit >> 8U);
    const char low = static_cast<char>(unit & 0xFFU);
    bytes += big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

// By name, each way of saving `clean`, which ends with a newline.
inline std::map<std::string, std::string> SavedForms(const std::string& clean) {
  const std::string mark = "\xEF\xBB\xBF";
  const std::string crlf = ReplaceAll(clean, "\n", "\r\n");
  return {{"clean", clean},
          {"BOM", mark + clean},
          {"two BOMs", mark + mark + clean},
          {"CRLF", crlf},
          {"CR", ReplaceAll(clean, "\n", "\r")},
          {"UTF-16LE", AsUtf16(mark + crlf, /*big_endian=*/false)},
          {"UTF-16BE", AsUtf16(mark + clean, /*big_endian=*/true)},
          {"blank lines around", "\n\n" + clean + "\n  \n\n"},
          {"no last newline", clean.substr(0, clean.size() - 1)}};
}

// The message of the BadInput that `read` throws, or "".
inline std::string ProblemIn(const std::function<void()>& read) {
  try {
    read();
  } catch (const BadInput& error) {
    return error.what();
  }
  return "";
}

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SUPPORT_SAVED_FORMS_H_
