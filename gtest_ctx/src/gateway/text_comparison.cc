#include "gateway/text_comparison.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <regex>
#include <set>
#include <utility>

#include "base/text.h"

namespace gtest_ctx::gateway {
namespace {

constexpr std::size_t kLongestForm = 80;
constexpr std::array<std::string_view, 12> kMonths = {"jan", "feb", "mar", "apr", "may", "jun",
                                                      "jul", "aug", "sep", "oct", "nov", "dec"};

constexpr const char* kClockPattern =
    R"(\d\d?:(\d\d)(:\d\d([.,]\d+)?)?( ?[ap]m)?(z|[+-]\d\d:?\d\d)?)";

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
    const std::string clock = kClockPattern;
    const std::string month = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*";
    const std::string day = R"(\d\d?(st|nd|rd|th)?)";
    const std::string date = R"(((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?()" + month + ' ' + day +
                             R"(,? \d{4}|)" + day + ' ' + month +
                             R"(,? \d{4}|\d{4}[-/]\d\d[-/]\d\d|\d\d?[/.]\d\d?[/.]\d{4}))";
    const std::string number = R"(\d+(\.\d+)?(e-\d+)?)";
    const std::string unit = "([mun]?s|secs?|(milli|micro)?seconds?)";
    const std::string gap = R"([ "'\\:=]{0,8})";
    return std::vector<Form>{
        {Kind::kMoment, date + "((t|,? | at )" + clock + ")?"},
        {Kind::kMoment, "[a-z]{3} " + month + R"( +\d\d? )" + clock + R"( ([a-z]{3,4} )?\d{4})"},
        {Kind::kMoment, R"(1\d{9}(\d{3})?(\.\d+)?)"},
        {Kind::kId, "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"},
        {Kind::kId, "([0-9a-f]{8,64}|[0-9a-z]{20,64})"},
        {Kind::kClock, clock},
        {Kind::kStopwatch, number + " ?" + unit, R"((took|elapsed|\bin))" + gap},
        {Kind::kStopwatch, number,
         R"(\b(took|elapsed|(elapsed|execution|query)_time)_)" + unit + gap},
        {Kind::kStopwatch, R"(\d+(\.\d+|(\.\d+)?e-\d+))" + unit + '?',
         R"(\b(elapsed|(elapsed|execution|query)[_ ]time|(duration|latency|time)_)" + unit + ')' +
             gap},
        {Kind::kDuration, number + " ?" + unit},
        {Kind::kDuration, number, "(took|elapsed|time|duration|latency|[^a-z]" + unit + ")" + gap}};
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

std::optional<std::chrono::seconds> SecondsSince1970(const std::string& time) {
  constexpr std::size_t kDigits = 10;  // Any more are milliseconds.
  if (time.size() < kDigits || time.find_first_not_of("0123456789") < kDigits) return std::nullopt;
  return std::chrono::seconds(std::stoll(time.substr(0, kDigits)));
}

// The year, the month and the day, in whatever order they were written.
std::multiset<int> NumbersOfDate(const std::string& lowered) {
  static const std::regex kNumber(R"(\d{1,4})");
  std::multiset<int> numbers;
  for (std::size_t i = 0; i < kMonths.size(); ++i) {
    if (lowered.find(kMonths[i]) != std::string::npos) numbers.insert(static_cast<int>(i) + 1);
  }
  for (std::sregex_iterator it(lowered.begin(), lowered.end(), kNumber), end; it != end; ++it) {
    numbers.insert(std::stoi(it->str()));
  }
  return numbers;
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
    const std::optional<Change> change = ChangeOfForm(first, second, same);
    Change& found = changes.emplace_back(change.value_or(Change{.offset = same}));
    found.around_before = WordsAround(before, in_before + same);
    found.around_after = WordsAround(after, in_after + same);
    in_after += found.offset + found.after.size();
    found.offset += in_before;
    in_before = found.offset + found.before.size();
    if (!change) return changes;
  }
}

bool HasTimeOfDay(const std::string& time) {
  return time.find(':') != std::string::npos || SecondsSince1970(time).has_value();
}

bool IsAboutNow(const std::string& time, std::chrono::sys_seconds now) {
  namespace chrono = std::chrono;
  constexpr chrono::minutes kLongestTurn(10);
  constexpr chrono::minutes kZoneStep(30);
  if (const std::optional<chrono::seconds> given = SecondsSince1970(time)) {
    return chrono::abs(*given - now.time_since_epoch()) <= kLongestTurn;
  }
  static const std::regex kClock(kClockPattern, std::regex::icase);
  std::string date = AsciiLower(time);
  if (std::smatch clock; std::regex_search(time, clock, kClock)) {
    const auto age = chrono::floor<chrono::minutes>(now.time_since_epoch()) -
                     chrono::minutes(std::stoi(clock[1]));
    if (age % kZoneStep > kLongestTurn) return false;
    date.replace(static_cast<std::size_t>(clock.position()),
                 static_cast<std::size_t>(clock.length()), " ");
  }
  const std::multiset<int> given = NumbersOfDate(date);
  return given.empty() || std::ranges::any_of(std::array{-1, 0, 1}, [&](int offset) {
           const chrono::year_month_day day(chrono::floor<chrono::days>(now) +
                                            chrono::days(offset));
           return given == std::multiset{static_cast<int>(day.year()),
                                         static_cast<int>(static_cast<unsigned>(day.month())),
                                         static_cast<int>(static_cast<unsigned>(day.day()))};
         });
}

}  // namespace gtest_ctx::gateway
