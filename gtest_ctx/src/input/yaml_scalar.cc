#include "input/yaml_scalar.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace gtest_ctx::input {
namespace {

bool CanStandUnquoted(std::string_view text) {
  constexpr std::array<std::string_view, 9> kTypedWords = {"null", "true", "false", "yes", "no",
                                                           "on",   "off",  "y",     "n"};
  constexpr std::string_view kFirst = "abcdefghijklmnopqrstuvwxyz_";
  constexpr std::string_view kLater = "abcdefghijklmnopqrstuvwxyz_0123456789 .-/()*=<>'+;";
  const std::string lower = AsciiLower(text);
  return lower.find_first_of(kFirst) == 0 && lower.find_first_not_of(kLater) == std::string::npos &&
         !lower.ends_with(' ') && std::ranges::find(kTypedWords, lower) == kTypedWords.end();
}

bool NeedsYamlEscape(utf8proc_int32_t code) {
  const utf8proc_category_t category = utf8proc_category(code);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZL ||
         category == UTF8PROC_CATEGORY_ZP || code == 0xFEFF || code == 0xFFFE || code == 0xFFFF;
}

}  // namespace

std::string YamlScalar(std::string_view text) {
  if (CanStandUnquoted(text)) return std::string(text);
  std::string quoted = "\"";
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    const std::string_view letter =
        text.substr(0, length < 1 ? 1 : static_cast<std::size_t>(length));
    text.remove_prefix(letter.size());
    if (length < 1) {
      quoted += "\uFFFD";
    } else if (code == '\n') {
      quoted += "\\n";
    } else if (NeedsYamlEscape(code)) {
      quoted += fmt::format("\\u{:04X}", code);
    } else {
      quoted.append(code == '"' || code == '\\' ? "\\" : "").append(letter);
    }
  }
  return quoted + '"';
}

std::string YamlWithoutVariables(std::string_view text) {
  return YamlScalar(ReplaceAll(text, "${", "$${"));
}

std::string YamlSql(std::string_view sql, std::size_t indent) {
  const bool is_plain = std::ranges::all_of(sql, [](char c) { return c >= ' ' && c <= '~'; });
  return is_plain ? fmt::format(">-\n{:{}}{}", "", indent, sql) : YamlScalar(sql);
}

}  // namespace gtest_ctx::input
