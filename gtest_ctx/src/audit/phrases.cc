#include "audit/phrases.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "db/results.h"

namespace gtest_ctx::audit {
namespace {

constexpr std::string_view kDigits = "0123456789";

bool IsAsciiLetter(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
}

bool BelongsToWord(utf8proc_int32_t point) {
  const utf8proc_category_t category = utf8proc_category(point);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
}

bool StandsAlone(utf8proc_int32_t point) {
  return utf8proc_category(point) == UTF8PROC_CATEGORY_LO && utf8proc_charwidth(point) == 2;
}

bool IsGrouped(const std::vector<std::string>& parts) {
  if (parts.size() < 2 || parts.front().size() > 3) return false;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const std::size_t whole_digits = i + 1 == parts.size() ? parts[i].find('.') : std::string::npos;
    if (std::min(whole_digits, parts[i].size()) != 3) return false;
  }
  return true;
}

}  // namespace

std::vector<std::string> Atoms(std::string_view text) {
  std::vector<std::string> atoms;
  bool open = false;
  while (!text.empty()) {
    utf8proc_int32_t point = 0;
    const utf8proc_ssize_t read = utf8proc_iterate(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &point);
    const auto length = static_cast<std::size_t>(std::max<utf8proc_ssize_t>(read, 1));
    const bool belongs = read > 0 && BelongsToWord(point);
    const bool alone = belongs && StandsAlone(point);
    if (belongs && (!open || alone)) atoms.emplace_back();
    if (belongs) atoms.back() += text.substr(0, length);
    open = belongs && !alone;
    text.remove_prefix(length);
  }
  return atoms;
}

std::vector<std::string> NumbersIn(std::string_view text) {
  std::vector<std::string> numbers;
  const auto add = [&](const std::string& number) {
    if (!number.empty()) numbers.push_back(db::DecimalValue(number).text);
  };
  for (std::size_t start = 0;
       (start = text.find_first_of(kDigits, start)) != std::string_view::npos;) {
    const std::size_t limit = std::min(text.find_first_not_of("0123456789.,", start), text.size());
    const std::size_t end = text.find_last_of(kDigits, limit - 1) + 1;
    const bool in_word = (start > 0 && IsAsciiLetter(text[start - 1])) ||
                         (end < text.size() && IsAsciiLetter(text[end]));
    const std::string_view run = text.substr(start, end - start);
    start = limit;
    if (in_word) continue;
    const std::vector<std::string> parts = Split(run, ',');
    if (IsGrouped(parts)) {
      add(ReplaceAll(run, ",", ""));
    } else {
      std::ranges::for_each(parts, add);
    }
  }
  return numbers;
}

std::vector<std::string> StringsInJson(std::string_view text) {
  std::vector<std::string> strings;
  const Json json = ParseJson(text).value_or(Json());
  for (std::vector<const Json*> pending = {&json}; !pending.empty();) {
    const Json& part = *pending.back();
    pending.pop_back();
    if (part.is_string()) strings.push_back(part);
    if (!part.is_structured()) continue;
    for (const Json& inner : part) pending.push_back(&inner);
  }
  return strings;
}

}  // namespace gtest_ctx::audit
