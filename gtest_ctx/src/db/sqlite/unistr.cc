#include "db/sqlite/unistr.h"

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gtest_ctx::db::sqlite {
namespace {

void AppendCodePoint(std::string& text, std::uint32_t code) {
  const unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const std::uint32_t lead = trailing == 0 ? 0 : 0xFF80U >> trailing;
  text += static_cast<char>(lead | code >> (6 * trailing));
  for (unsigned left = trailing; left > 0; --left) {
    text += static_cast<char>(0x80U | (code >> (6 * (left - 1)) & 0x3FU));
  }
}

// A backslash is followed by another, by four hex digits, or by u and four, + and six, U and eight.
std::optional<std::string> WithEscapesDecoded(std::string_view rest) {
  std::string text;
  for (std::size_t at = 0; (at = rest.find('\\')) != std::string_view::npos;) {
    text += rest.substr(0, at);
    rest.remove_prefix(at + 1);
    if (rest.starts_with('\\')) {
      text += '\\';
      rest.remove_prefix(1);
      continue;
    }
    const std::size_t count = rest.starts_with('U') ? 8 : rest.starts_with('+') ? 6 : 4;
    if (count > 4 || rest.starts_with('u')) rest.remove_prefix(1);
    if (rest.size() < count) return std::nullopt;
    const std::string digits(rest.substr(0, count));
    const char* end = digits.data() + count;
    std::uint32_t code = 0;
    if (std::from_chars(digits.data(), end, code, 16).ptr != end || code > 0x10FFFF) {
      return std::nullopt;
    }
    AppendCodePoint(text, code);
    rest.remove_prefix(count);
  }
  return text += rest;
}

void Unistr(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) {
  const auto* escaped = reinterpret_cast<const char*>(sqlite3_value_text(arguments[0]));
  if (escaped == nullptr) return;
  const auto size = static_cast<std::size_t>(sqlite3_value_bytes(arguments[0]));
  if (const std::optional<std::string> text = WithEscapesDecoded({escaped, size})) {
    sqlite3_result_text64(call, text->data(), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  } else {
    sqlite3_result_error(call, "invalid Unicode escape", -1);
  }
}

}  // namespace

void DefineUnistr(sqlite3* handle) {
  if (sqlite3_libversion_number() >= 3'050'000) return;
  sqlite3_create_function(handle, "unistr", 1,
                          SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, nullptr, Unistr,
                          nullptr, nullptr);
}

}  // namespace gtest_ctx::db::sqlite
