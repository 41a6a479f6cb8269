#include "input/yaml_quirks.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::input {
namespace {

constexpr char kHiddenQuestionMark = '\xF8';  // No UTF-8 text holds it.

}  // namespace

std::string HideQuestionMarks(std::string text) {
  char before = '\n';  // Spaces aside.
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool opens_key = std::string_view("\n[{,-").find(before) != std::string_view::npos &&
                           (text[at + 1] == ' ' || text[at + 1] == '\n');
    if (text[at] == '?' && !opens_key) text[at] = kHiddenQuestionMark;
    if (text[at] != ' ') before = text[at];
  }
  return text;
}

std::string ShowQuestionMarks(std::string text) {
  std::ranges::replace(text, kHiddenQuestionMark, '?');
  return text;
}

std::string WithClosingComment(std::string text) {
  const std::string_view last_line = std::string_view(text).substr(text.rfind('\n') + 1);
  if (Trim(last_line).empty()) text += last_line.empty() ? "#" : "\n#";
  return text;
}

int LineOfRunawayBracket(std::string_view text) {
  constexpr int kAllowance = 100'000;  // Wide, because brackets inside text are counted too.
  int open = 0;
  int line = 1;
  for (const char letter : text) {
    if (letter == '\n') ++line;
    if ((letter == ']' || letter == '}') && open > 0) --open;
    if ((letter == '[' || letter == '{') && ++open > kAllowance) return line;
  }
  return 0;
}

void RefuseControlCharacters(std::string_view text, const std::string& file) {
  int line = 1;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (letter == '\n') {
      ++line;
    } else if (byte < ' ' && letter != '\t') {
      throw BadInput({file, line},
                     fmt::format("holds the control character 0x{0:02X}; remove it, or write "
                                 "\\x{0:02X} inside double quotes",
                                 byte));
    }
  }
}

std::string WithEscapesAsUtf8(std::string_view scalar) {
  std::string text;
  text.reserve(scalar.size());
  while (!scalar.empty()) {
    // A UTF-8 character's first byte counts its bytes in leading ones; a later byte has just one.
    const int ones = std::countl_one(static_cast<unsigned char>(scalar.front()));
    if (ones == 1) text += '\xC2';
    const std::string_view letter = scalar.substr(0, std::max(ones, 1));
    text += letter;
    scalar.remove_prefix(letter.size());
  }
  return text;
}

bool IsCutAtNumberSign(std::string_view scalar, std::string_view source) {
  if (scalar.find(' ') == std::string_view::npos || !source.starts_with(scalar)) return false;
  const std::string_view rest = source.substr(scalar.size());
  return rest.size() > 2 && rest.starts_with(" #") && rest[2] >= '0' && rest[2] <= '9';
}

std::string_view SyntaxAdvice(std::string_view problem, std::string_view text, std::size_t offset) {
  const auto mentions = [&](std::string_view word) {
    return problem.find(word) != std::string_view::npos;
  };
  const std::string_view line = text.substr(text.substr(0, offset).rfind('\n') + 1);
  if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
    return "indent with spaces, not tabs";
  }
  if (line.starts_with("```")) return "remove the Markdown code fence";
  for (const std::string_view pasted : {":\u00A0", "\n\u00A0", "-\u00A0"}) {
    if (text.find(pasted) != std::string_view::npos)
      return "replace the no-break spaces with spaces";
  }
  if (mentions("unicode")) return "write the character itself";
  if (mentions("escape") || mentions("hex")) return "put text with backslashes in single quotes";
  return "check the indentation, close each quote and bracket, and quote text that holds ': ' or "
         "starts with a symbol";
}

}  // namespace gtest_ctx::input
