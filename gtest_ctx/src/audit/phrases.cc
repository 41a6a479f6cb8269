#include "audit/phrases.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "db/results.h"

namespace gtest_ctx::audit {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool BelongsToWord(utf8proc_int32_t point) {
  const utf8proc_category_t category = utf8proc_category(point);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

bool StandsAlone(utf8proc_int32_t point) {
  return utf8proc_category(point) == UTF8PROC_CATEGORY_LO && utf8proc_charwidth(point) == 2;
}

bool IsGrouped(const std::vector<std::string_view>& parts) {
  if (parts.size() < 2 || parts.front().size() > 3) return false;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const std::size_t whole_digits = i + 1 == parts.size() ? parts[i].find('.') : std::string::npos;
    if (std::min(whole_digits, parts[i].size()) != 3) return false;
  }
  return true;
}

// The runs of digits and the characters that may come `between` them, unless part of a word.
std::vector<std::string_view> RunsOfDigits(std::string_view text, std::string_view between) {
  std::vector<std::string_view> runs;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!IsAsciiDigit(text[at])) continue;
    const std::size_t start = at;
    std::size_t end = at;
    for (; at < text.size(); ++at) {
      if (IsAsciiDigit(text[at])) {
        end = at + 1;
      } else if (between.find(text[at]) == std::string_view::npos) {
        break;
      }
    }
    const bool in_word = (start > 0 && IsAsciiLetter(text[start - 1])) ||
                         (end < text.size() && IsAsciiLetter(text[end]));
    if (!in_word) runs.push_back(text.substr(start, end - start));
  }
  return runs;
}

// "1,234.5" is one number, and "12,34" two.
std::vector<std::string_view> WrittenNumbers(std::string_view text) {
  std::vector<std::string_view> numbers;
  std::vector<std::string_view> parts;
  for (const std::string_view run : RunsOfDigits(text, ".,")) {
    parts.clear();
    for (std::size_t start = 0; start < run.size(); start += parts.back().size() + 1) {
      parts.push_back(run.substr(start, run.find(',', start) - start));
    }
    if (IsGrouped(parts)) parts = {run};
    for (const std::string_view part : parts) {
      if (!part.empty()) numbers.push_back(part);
    }
  }
  return numbers;
}

// Appends the character that four hex digits stand for.
bool AppendCodePoint(std::string_view hex, std::string& text) {
  utf8proc_int32_t point = 0;
  if (std::from_chars(hex.data(), hex.data() + hex.size(), point, 16).ptr != hex.data() + 4) {
    return false;
  }
  std::array<utf8proc_uint8_t, 4> bytes{};
  text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data()));
  return true;
}

}  // namespace

bool IsAsciiDigit(char byte) { return byte >= '0' && byte <= '9'; }

bool IsAsciiLetter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

std::size_t CountDigits(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, IsAsciiDigit));
}

std::size_t OffsetIn(std::string_view text, std::string_view part) {
  return static_cast<std::size_t>(part.data() - text.data());
}

bool StartsWithDate(std::string_view text) {
  return db::DateValue(text.substr(0, 10)).kind != Value::Kind::kText;
}

std::vector<Word> WordsIn(std::string_view text) {
  std::vector<Word> words;
  bool open = false;
  const char* start = nullptr;
  for (const char *at = text.data(), *end = at + text.size(); at < end;) {
    std::size_t length = 1;
    bool belongs = IsAsciiLetter(*at) || IsAsciiDigit(*at);
    bool alone = false;
    if (static_cast<unsigned char>(*at) >= 0x80) {
      utf8proc_int32_t point = 0;
      const utf8proc_ssize_t read =
          utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(at), end - at, &point);
      length = static_cast<std::size_t>(std::max<utf8proc_ssize_t>(read, 1));
      belongs = read > 0 && BelongsToWord(point);
      alone = belongs && StandsAlone(point);
    }
    if (belongs && (!open || alone)) {
      words.push_back({{}, alone});
      start = at;
    }
    at += length;
    if (belongs) words.back().text = {start, at};
    open = belongs && !alone;
  }
  return words;
}

std::vector<Number> NumbersIn(std::string_view text) {
  std::vector<Number> numbers;
  for (const std::string_view written : WrittenNumbers(text)) {
    std::string plain(written);
    std::erase(plain, ',');
    numbers.push_back({written, db::DecimalValue(plain).text});
  }
  return numbers;
}

std::vector<Number> DigitStringsIn(std::string_view text) {
  constexpr std::size_t kFewestBrokenUp = 9;  // More than a date or a span of years has.
  constexpr std::size_t kMostBrokenUp = 24;
  std::vector<Number> strings;
  const auto add_broken_up = [&](std::string_view run) {
    const std::size_t digits = CountDigits(run);
    if (digits < kFewestBrokenUp || digits > kMostBrokenUp || StartsWithDate(run)) return;
    std::string plain(run);
    std::erase_if(plain, [](char byte) { return !IsAsciiDigit(byte); });
    strings.push_back({run, std::move(plain)});
  };
  for (const std::string_view written : WrittenNumbers(text)) {
    if (written.find_first_not_of(kDigits) == std::string_view::npos) {
      strings.push_back({written, std::string(written)});
    } else if (std::ranges::count(written, '.') > 1 && written.size() - written.rfind('.') != 4) {
      add_broken_up(written);  // Unless the dots group thousands.
    }
  }
  for (const std::string_view run : RunsOfDigits(text, " -()")) {
    const std::size_t gap = run.find_first_not_of(kDigits);
    if (gap == std::string_view::npos) continue;
    add_broken_up(run);
    const bool has_country_code = gap <= 3 && run.data() != text.data() && *(run.data() - 1) == '+';
    if (has_country_code) add_broken_up(run.substr(run.find_first_of(kDigits, gap)));
  }
  return strings;
}

std::vector<std::string_view> TokensIn(std::string_view text) {
  const auto joins = [](char byte) {
    return byte == '.' || byte == '-' || byte == '_' || byte == '+' || byte == '@';
  };
  std::vector<std::string_view> tokens;
  const char* start = nullptr;
  const char* end = text.data();
  for (const Word& word : WordsIn(text)) {
    const bool continues = start != nullptr && word.text.data() == end + 1 && joins(*end);
    if (start != nullptr && (!continues || word.is_ideograph)) {
      tokens.emplace_back(std::exchange(start, nullptr), end);
    }
    if (start == nullptr && !word.is_ideograph) start = word.text.data();
    end = word.text.data() + word.text.size();
  }
  if (start != nullptr) tokens.emplace_back(start, end);
  return tokens;
}

std::string Unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      plain += text[at];
      continue;
    }
    const char code = text[++at];
    if (code == 'u' && at + 4 < text.size() && AppendCodePoint(text.substr(at + 1, 4), plain)) {
      at += 4;
    } else {
      plain += code == 'n' || code == 'r' || code == 't' ? '\n' : code;
    }
  }
  return plain;
}

}  // namespace gtest_ctx::audit
