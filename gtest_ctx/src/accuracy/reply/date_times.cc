// Dates and times: the part of figures.h that knows the calendar.
#include <array>
#include <string>
#include <utility>

#include "accuracy/reply/figures.h"

namespace gtest_ctx::accuracy {
namespace {

// The token's value when it is `fewest` to `most` digits and at most `highest`. Else -1.
int Digits(const Token& token, std::size_t fewest, std::size_t most, int highest) {
  if (!token.is_digits() || token.text.size() < fewest || token.text.size() > most) return -1;
  const int value = std::stoi(token.text);
  return value <= highest ? value : -1;
}

int Year(const Token& token) { return Digits(token, 4, 4, 9999); }

// "5", "5th" or "fifth". Moves `i` past it.
int ReadDay(const Tokens& t, int& i) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"first",     "second",      "third",      "fourth",     "fifth",
       "sixth",     "seventh",     "eighth",     "ninth",      "tenth",
       "eleventh",  "twelfth",     "thirteenth", "fourteenth", "fifteenth",
       "sixteenth", "seventeenth", "eighteenth", "nineteenth", "twentieth"});
  const int tens = t.Has(i, "twenty -") ? 20 : t.Has(i, "thirty -") ? 30 : 0;
  int day = tens;
  for (const std::string_view name : kNames) {
    ++day;
    if (t[tens > 0 ? i + 2 : i].text != name) continue;
    i += tens > 0 ? 3 : 1;
    return day;
  }
  day = t[i].text == "thirtieth" ? 30 : Digits(t[i], 1, 2, 31);
  const bool before_year = t[i + 1].text == "," && Year(t[i + 2]) > 0;
  if (day < 1 || t[i + 1].text == "%" || (DigitsFollow(t, i + 1, ". , :") && !before_year))
    return -1;
  i += t[i + 1].In("st nd rd th er") && t[i + 1].touches() ? 2 : 1;
  return day;
}

// 2025-03-01, 2025-03, 2025年3月1日, 3/1/2025 (month first, if it can be) and 1.3.2025 (day first).
int ReadNumericDate(const Tokens& t, int i, DateTime& date) {
  const bool chinese = t.Has(i + 1, "年|년") && t.Has(i + 3, "月|월");
  if (!t[i].is_digits() || (!chinese && !DigitsFollow(t, i + 1, "- / ."))) return i;
  const bool three_parts = chinese ? t.Has(i + 5, "日|일") : DigitsFollow(t, i + 3, t[i + 1].text);
  if (Year(t[i]) > 0) {
    date = {Year(t[i]), Digits(t[i + 2], 1, 2, 12), three_parts ? Digits(t[i + 4], 1, 2, 31) : -1};
    if (date.month < 1 || (three_parts ? date.day < 1 : t[i + 1].text == ".")) return i;
    return i + (three_parts ? 5 : 3) + (chinese ? 1 : 0);
  }
  if (!three_parts) return i;
  date = {Year(t[i + 4]), Digits(t[i], 1, 2, 31), Digits(t[i + 2], 1, 2, 31)};
  if (t[i + 1].text == "/" && Digits(t[i + 4], 2, 2, 99) >= 0)
    date.year = 2000 + std::stoi(t[i + 4].text);
  if (date.month > 12 || t[i + 1].text == ".") std::swap(date.month, date.day);
  return date.year > 0 && date.month >= 1 && date.month <= 12 && date.day >= 1 ? i + 5 : i;
}

// "1st of March 2025", "01-Mar-2025", "March 1, 2025" and "March 2025".
int ReadWordedDate(const Tokens& t, int begin, DateTime& date) {
  int i = begin;
  date = {.day = ReadDay(t, i)};
  if (date.day > 0 && (t[i].In("of de") || (t[i].In("- .") && t[i].touches()))) ++i;
  const Token& month = t[i++];
  date.month = MonthNamed(month);
  if (date.month < 0) return begin;
  if (t[i].text == "." && month.text.size() <= 4 && t[i + 1].is_digits()) ++i;
  if (date.day < 0) {
    int after = t[i].text == "the" ? i + 1 : i;
    date.day = ReadDay(t, after);
    if (date.day > 0) i = after;
  }
  const int year = t[i].In(", of de") || (t[i].text == "-" && t[i].touches()) ? i + 1 : i;
  // In "In March, 1302 payments settled", the number is no year.
  const bool plausible = Year(t[year]) >= (date.day > 0 ? 1000 : 1900) && Year(t[year]) < 2200;
  if (plausible && !DigitsFollow(t, year + 1, ".")) {
    date.year = Year(t[year]);
    return year + 1;
  }
  return date.day > 0 && (month.is_capitalised() || month.text != "may") ? i : begin;
}

// "14:02", "14:02:11.5+01:00" and "2 pm".
int ReadTime(const Tokens& t, int begin, DateTime& time) {
  int hour = Digits(t[begin], 1, 2, 24);
  int minute = -1;
  int second = -1;
  int i = begin + 1;
  for (int* part : {&minute, &second}) {
    if (!DigitsFollow(t, i, ":") || Digits(t[i + 1], 2, 2, 59) < 0) break;
    *part = Digits(t[i + 1], 2, 2, 59);
    i += 2;
  }
  if (second >= 0 && DigitsFollow(t, i, ".")) i += 2;
  const bool dotted = t.Has(i, "a|p . m");
  const bool twelve_hour = dotted || t[i].In("am pm");
  if (hour < 0 || (minute < 0 && !twelve_hour)) return begin;
  if (twelve_hour) {
    hour = (hour % 12) + (t[i].text.starts_with('p') ? 12 : 0);
    i += dotted ? 3 : 1;
  }
  time.minutes = (hour * 60) + (minute < 0 ? 0 : minute);
  time.second = second;
  if (t[i].In("z utc gmt")) ++i;
  if (DigitsFollow(t, i, "+ -") && Digits(t[i + 1], 1, 2, 14) >= 0 &&
      (second >= 0 || t[i].text == "+")) {
    const int minutes = DigitsFollow(t, i + 2, ":") ? Digits(t[i + 3], 2, 2, 59) : -1;
    time.zone_minutes = ((std::stoi(t[i + 1].text) * 60) + (minutes < 0 ? 0 : minutes)) *
                        (t[i].text == "-" ? -1 : 1);
    i += minutes < 0 ? 2 : 4;
  }
  return i;
}

int ReadDate(const Tokens& t, int begin, DateTime& date_time) {
  for (const auto read : {ReadNumericDate, ReadWordedDate}) {
    DateTime date;
    const int end = read(t, begin, date);
    if (end == begin) continue;
    date_time.year = date.year;
    date_time.month = date.month;
    date_time.day = date.day;
    return end;
  }
  return begin;
}

}  // namespace

int MonthNamed(const Token& word) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"january jan januar janvier enero", "february feb februar février febrero",
       "march mar märz mars marzo", "april apr avril abril", "may mai mayo",
       "june jun juni juin junio", "july jul juli juillet julio", "august aug août agosto",
       "september sep sept septembre septiembre", "october oct oktober octobre octubre",
       "november nov novembre noviembre", "december dec dezember décembre diciembre"});
  int month = 0;
  for (const std::string_view names : kNames) {
    ++month;
    if (word.In(names)) return month;
  }
  return -1;
}

std::optional<Figure> ReadDateTime(const Tokens& tokens, int i) {
  if (tokens[i].is_symbol()) return std::nullopt;
  Figure figure{.kind = Figure::Kind::kDateTime, .begin = i};
  // Reads the second part, if it follows, after any of `links`.
  const auto then = [&](const auto& read, std::string_view links) {
    int next = figure.end;
    while (next < figure.end + 2 && tokens[next].In(links)) ++next;
    if (const int end = read(tokens, next, figure.date_time); end > next) figure.end = end;
  };
  if (figure.end = ReadDate(tokens, i, figure.date_time); figure.end > i) {
    then(ReadTime, "t , at");
  } else if (figure.end = ReadTime(tokens, i, figure.date_time); figure.end > i) {
    then(ReadDate, ", on");
  }
  return figure.end > i ? std::optional(figure) : std::nullopt;
}

}  // namespace gtest_ctx::accuracy
