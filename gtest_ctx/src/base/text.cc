#include "base/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <numeric>

namespace gtest_ctx {
namespace {

bool IsContinuationByte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

bool IsUnprintable(utf8proc_int32_t code) {
  if (code == '\n' || code == '\t') return false;
  const bool sets_direction =
      (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return sets_direction || code == 0xFFFE || code == 0xFFFF ||
         utf8proc_category(code) == UTF8PROC_CATEGORY_CC;
}

// In bytes. Unicode's spaces count too, since a log's reader trims them.
std::size_t IndentOf(std::string_view line) {
  std::size_t indent = 0;
  while (indent < line.size()) {
    utf8proc_int32_t code = 0;
    const std::string_view rest = line.substr(indent);
    const utf8proc_ssize_t length = utf8proc_iterate(
        reinterpret_cast<const utf8proc_uint8_t*>(rest.data()), std::ssize(rest), &code);
    if (length < 1 || (code > ' ' && utf8proc_category_string(code)[0] != 'Z')) break;
    indent += static_cast<std::size_t>(length);
  }
  return indent;
}

std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string AsciiLower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string AsciiUpper(std::string_view text) {
  std::string upper(text);
  for (char& c : upper) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return upper;
}

std::size_t FindNotUtf8(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length =
        static_cast<unsigned char>(rest.front()) < 0x80U
            ? 1
            : utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                               std::ssize(rest), &code);
    if (length < 1) return text.size() - rest.size();
    rest.remove_prefix(static_cast<std::size_t>(length));
  }
  return std::string_view::npos;
}

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
    end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
  }
  return parts;
}

std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string replaced;
  for (std::size_t at = text.find(from); !from.empty() && at != std::string_view::npos;
       at = text.find(from)) {
    replaced.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return replaced.append(text);
}

std::string Abbreviate(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  while (max_bytes > 0 && IsContinuationByte(text[max_bytes])) --max_bytes;
  return std::string(text.substr(0, max_bytes)) + "…";
}

std::string Printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                         static_cast<utf8proc_ssize_t>(text.size()), &code);
    const std::size_t taken = length < 1 ? 1 : static_cast<std::size_t>(length);
    if (length < 1) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (IsUnprintable(code)) {
      safe += fmt::format("\\u{:04x}", code);
    } else {
      safe += text.substr(0, taken);
    }
    text.remove_prefix(taken);
  }
  return safe;
}

std::string WithoutCiCommands(std::string_view text) {
  std::vector<std::string> lines = Split(text, '\n');
  for (std::string& line : lines) {
    const std::size_t indent = IndentOf(line);
    if (line.compare(indent, 2, "::") == 0) line.insert(indent, "\\");
  }
  std::string inert = fmt::format("{}", fmt::join(lines, "\n"));
  for (const std::string marker : {"##", "##vso", "##teamcity"}) {
    inert = ReplaceAll(inert, marker + "[", marker + "\\[");
  }
  return inert;
}

std::string Excerpt(std::string_view text, std::size_t max_bytes) {
  std::string line = Abbreviate(Trim(text), max_bytes);
  std::ranges::replace_if(
      line, [](char letter) { return letter == '\n' || letter == '\r' || letter == '\t'; }, ' ');
  return Printable(line);
}

std::string Grouped(std::int64_t number) {
  return fmt::format("{}{}", number < 0 ? "-" : "", fmt::group_digits(std::abs(number)));
}

std::string Counted(std::int64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", Grouped(number), noun, number == 1 ? "" : "s");
}

std::string Nearest(std::string_view word, const std::vector<std::string>& choices) {
  constexpr std::size_t kLongestName = 200;
  if (word.size() > kLongestName) return "";
  const std::string lower = AsciiLower(word);
  std::string nearest;
  std::size_t too_far = std::max<std::size_t>(2, word.size() / 3) + 1;
  for (const std::string& choice : choices) {
    const std::size_t distance = EditDistance(lower, AsciiLower(choice));
    if (distance < too_far && distance < choice.size()) {
      too_far = distance;
      nearest = choice;
    }
  }
  return nearest;
}

std::string DidYouMean(std::string_view word, const std::vector<std::string>& choices) {
  const std::string nearest = Nearest(word, choices);
  return nearest.empty() ? "" : fmt::format(" (did you mean '{}'?)", nearest);
}

std::string ShellQuoted(std::string_view word) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!word.empty() && word.find_first_not_of(kPlain) == std::string_view::npos) {
    return std::string(word);
  }
  return "'" + ReplaceAll(word, "'", R"('\'')") + "'";
}

}  // namespace gtest_ctx
