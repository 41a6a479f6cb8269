#include "gateway/text_comparison.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <regex>
#include <set>
#include <utility>

#include "base/text.h"

namespace gtest_ctx::gateway {
namespace {

constexpr std::size_t kLongestForm = 80;
constexpr std::array<std::string_view, 12> kMonths = {"jan", "feb", "mar", "apr", "may", "jun",
                                                      "jul", "aug", "sep", "oct", "nov", "dec"};

struct Form {
  Form(Change::Kind of, const std::string& pattern, const std::string& preceded_by = "")
      : kind(of),
        text(pattern + "(?![0-9A-Za-z])", std::regex::icase),
        lead(preceded_by + "$", std::regex::icase) {}

  Change::Kind kind;
  std::regex text;
  std::regex lead;
};

const std::vector<Form>& Forms() {
  using Kind = Change::Kind;
  static const std::vector<Form> kForms = [] {
    const std::string clock = R"(\d\d?:\d\d(:\d\d([.,]\d+)?)?( ?[ap]m)?(z|[+-]\d\d:?\d\d)?)";
    const std::string month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
    const std::string day = R"(\d\d?(st|nd|rd|th)?)";
    const std::string date = R"(((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?()" + month + ' ' + day +
                             R"(,? \d{4}|)" + day + ' ' + month +
                             R"(,? \d{4}|\d{4}[-/]\d\d[-/]\d\d|\d\d?[/.]\d\d?[/.]\d{4}))";
    const std::string number = R"(\d+(\.\d+)?(e-\d+)?)";
    const std::string unit = "([mun]?s|secs?|(milli|micro)?seconds?)";
    const std::string gap = R"([^0-9a-z]{0,8})";
    return std::vector<Form>{
        {Kind::kMoment, date + "((t|,? | at )" + clock + ")?"},
        {Kind::kMoment, R"(1\d{9}(\d{3})?(\.\d+)?)"},
        {Kind::kId, "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"},
        {Kind::kId, "([0-9a-f]{8,64}|[0-9a-z]{20,64})"},
        {Kind::kStopwatch, number + unit + '?',
         "(took|elapsed([_ ]time)?|(execution|query)[_ ](time|ms))(_[a-z]+)?" + gap},
        {Kind::kStopwatch, number + " ?" + unit, R"(\bin )"},
        {Kind::kTiming, clock},
        {Kind::kTiming, number + " ?" + unit},
        {Kind::kTiming, number, "(time|duration|latency|[^a-z]" + unit + ")" + gap}};
  }();
  return kForms;
}

bool IsLetterOrDigit(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

// The text may be JSON, where the n of "\n" is no part of the next word.
bool StartsWord(std::string_view text, std::size_t at) {
  return at == 0 || !IsLetterOrDigit(text[at - 1]) || (at > 1 && text[at - 2] == '\\');
}

// As opposed to two numbers, two names, or two keys that count up.
bool LookRandom(std::string_view first, std::string_view second) {
  const std::string both = std::string(first) + std::string(second);
  const auto is_letter = [](unsigned char it) { return std::isalpha(it) != 0; };
  const auto is_digit = [](unsigned char it) { return std::isdigit(it) != 0; };
  if (first.size() != second.size() || std::ranges::none_of(both, is_letter) ||
      std::ranges::none_of(both, is_digit)) {
    return false;
  }
  std::size_t differing = 0;
  for (std::size_t i = 0; i < first.size(); ++i) differing += first[i] != second[i] ? 1 : 0;
  return differing * 3 >= first.size();
}

std::string_view FormAtStart(const Form& form, std::string_view text) {
  text = text.substr(0, kLongestForm);
  std::match_results<std::string_view::const_iterator> match;
  std::regex_search(text.begin(), text.end(), match, form.text,
                    std::regex_constants::match_continuous);
  return text.substr(0, match.empty() ? 0 : static_cast<std::size_t>(match.length()));
}

// Of a form that covers the first difference, which is `same` bytes into both texts.
std::optional<Change> ChangeOfForm(std::string_view before, std::string_view after,
                                   std::size_t same) {
  for (std::size_t start = same - std::min(same, kLongestForm); start <= same; ++start) {
    if (!StartsWord(before, start)) continue;
    const std::string lead(before.substr(0, start).substr(start - std::min(start, kLongestForm)));
    for (const Form& form : Forms()) {
      const std::string_view first = FormAtStart(form, before.substr(start));
      const std::string_view second = first.empty() ? "" : FormAtStart(form, after.substr(start));
      if (second.empty() || first == second || !std::regex_search(lead, form.lead)) continue;
      if (form.kind == Change::Kind::kId && !LookRandom(first, second)) continue;
      return Change{form.kind, start, std::string(first), std::string(second)};
    }
  }
  return std::nullopt;
}

std::string WordsAround(std::string_view text, std::size_t at) {
  constexpr std::size_t kBytesBefore = 30;
  std::size_t start = at - std::min(at, kBytesBefore);
  while (start > 0 && (static_cast<unsigned char>(text[start]) & 0xC0U) == 0x80) --start;
  return (start > 0 ? "…" : "") + Abbreviate(text.substr(start), 3 * kBytesBefore);
}

}  // namespace

std::vector<Change> CompareTexts(std::string_view before, std::string_view after) {
  std::vector<Change> changes;
  for (std::size_t in_before = 0, in_after = 0;;) {
    const std::string_view first = before.substr(in_before);
    const std::string_view second = after.substr(in_after);
    if (first == second) return changes;
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(first, second).in1 - first.begin());
    std::optional<Change> change = ChangeOfForm(first, second, same);
    if (!change) {
      changes.push_back({Change::Kind::kOther, in_before + same,
                         WordsAround(before, in_before + same),
                         WordsAround(after, in_after + same)});
      return changes;
    }
    in_after += change->offset + change->after.size();
    change->offset += in_before;
    in_before = change->offset + change->before.size();
    changes.push_back(*std::move(change));
  }
}

bool IsAboutNow(const std::string& moment, std::chrono::sys_seconds now) {
  namespace chrono = std::chrono;
  static const std::regex kDigits(R"(\d{1,13})");
  const std::string lowered = AsciiLower(moment);
  std::vector<std::int64_t> numbers;
  for (std::size_t i = 0; i < kMonths.size(); ++i) {
    if (lowered.find(kMonths[i]) != std::string::npos)
      numbers.push_back(static_cast<std::int64_t>(i) + 1);
  }
  for (std::sregex_iterator it(moment.begin(), moment.end(), kDigits), end; it != end; ++it) {
    numbers.push_back(std::stoll(it->str()));
  }
  if (const std::int64_t since_1970 = numbers.front(); since_1970 > 9999) {
    const chrono::seconds given(since_1970 > 9'999'999'999 ? since_1970 / 1000 : since_1970);
    return chrono::abs(given - now.time_since_epoch()) <= chrono::days(1);
  }
  // The first three are the date, in whatever order.
  const std::multiset<std::int64_t> given(numbers.begin(), numbers.begin() + 3);
  return std::ranges::any_of(std::array{-1, 0, 1}, [&](int offset) {
    const chrono::year_month_day date(chrono::floor<chrono::days>(now) + chrono::days(offset));
    return given == std::multiset<std::int64_t>{static_cast<int>(date.year()),
                                                static_cast<unsigned>(date.month()),
                                                static_cast<unsigned>(date.day())};
  });
}

}  // namespace gtest_ctx::gateway
