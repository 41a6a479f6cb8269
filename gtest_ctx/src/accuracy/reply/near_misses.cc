#include "accuracy/reply/near_misses.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <string>

#include "accuracy/plain_value.h"
#include "accuracy/reply/mentions.h"
#include "accuracy/reply/units.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr std::string_view kWrittenAnotherWay = "it may be written another way";
constexpr std::string_view kGivenInWords = "it may be given in words";
constexpr std::string_view kInAnotherUnit = "it may be given in another unit or scale";

// Whether rounding `exact` at the figure's last digit gives the figure, and keeps enough of it.
bool IsRoughly(double exact, const Figure& figure, double most_lost) {
  const double step = std::pow(10.0, figure.last_place.value_or(figure.number.exponent));
  const double gap = std::abs(std::abs(figure.number.ToDouble()) - exact);
  return gap <= std::min(step * 0.5001, exact * most_lost);
}

// The factors between units that a database and a reply tend to differ by.
std::span<const double> LikelyFactors(const Figure& figure, const Tokens& t) {
  static constexpr std::array kOfTime = {7.0,    12.0,   24.0, 60.0,    1000.0,
                                         1440.0, 3600.0, 60e3, 86400.0, 36e5};
  static constexpr std::array kOfScale = {100.0, 1e3, 1024.0, 1e6, 1024.0 * 1024, 1e9};
  const std::optional<Unit> unit = UnitOf(figure, t);
  if (unit && unit->measure == Unit::Measure::kTime) return kOfTime;
  if (unit) return kOfScale;
  return std::span(kOfScale).first(figure.kind == Figure::Kind::kPercent ? 1 : 2);
}

// "a third of them", "one in four", "3/4", before any percentage.
bool LeadsWithFraction(const Passage& reply) {
  const Tokens& t = reply.tokens();
  for (int i = 0; i < t.size(); ++i) {
    const Figure* figure = reply.place(i).figure;
    if (figure != nullptr && figure->kind == Figure::Kind::kPercent) return false;
    const bool follows_number = reply.place(i - 1).figure != nullptr;
    if (t[i].In("half thirds quarters fifths tenths") ||
        t.Has(i - 1, "a|one|- third|quarter|fifth|tenth") ||
        (follows_number && (t.Has(i, "out of") || t.Has(i, "in every"))) ||
        (follows_number && t[i].In("in /") && t[i - 1].text.size() <= 5 &&
         (reply.place(i + 1).figure != nullptr || t[i + 1].is_digits()) &&
         t[i + 1].text.size() != 4))
      return true;
  }
  return false;
}

// "an hour and a half", "half a day", "1:23.4".
bool HasUnreadDuration(const Tokens& t) {
  for (int i = 0; i < t.size(); ++i) {
    if (t.Has(i, "and a half|quarter") || t.Has(i, "half a|an") || t[i].text == "fortnight" ||
        t.Has(i, "a|an minute|hour|day|week|month|year") ||
        (t[i].text == ":" && t[i - 1].is_digits() && t[i + 1].is_digits() && t[i + 1].touches()))
      return true;
  }
  return false;
}

// Its 18 may be "6 pm", and its 3 "March" or "Wednesday".
bool AsksForPartOfCalendar(const Tokens& q) {
  for (int i = 0; i < q.size(); ++i) {
    if (q.Has(i, "which|what hour|time|day|weekday|month|quarter") ||
        q.Has(i, "hour|day of the|day|week"))
      return true;
  }
  return false;
}

std::string_view NearNumber(double truth, const Passage& reply, const Passage& question) {
  const Tokens& t = reply.tokens();
  const double size = std::abs(truth);
  const bool is_whole = size == std::floor(size);
  double duration = 0;  // Of the figures so far in "2 hours 15 minutes", in seconds.
  int duration_end = -1;
  bool has_count = false;
  for (const Figure& figure : reply.figures()) {
    if (!figure.is_number() || figure.kind == Figure::Kind::kLabel) continue;
    has_count = has_count || figure.kind == Figure::Kind::kPlain;
    if (size == 0) continue;
    if (IsRoughly(size, figure, 0.05)) return "it may be rounded, or have another sign or unit";
    // A figure of one digit is near too much by chance.
    const double most_lost = figure.number.digits.size() > 1 ? 0.02 : 1e-9;
    for (const double factor : LikelyFactors(figure, t)) {
      if (IsRoughly(size * factor, figure, most_lost) ||
          IsRoughly(size / factor, figure, most_lost))
        return kInAnotherUnit;
    }
    const std::optional<Unit> unit = UnitOf(figure, t);
    if (!unit || unit->measure != Unit::Measure::kTime) continue;
    const bool goes_on = figure.begin <= duration_end + 2;
    duration = (goes_on ? duration : 0) + (figure.number.ToDouble() * unit->size);
    duration_end = figure.end;
    const auto fits = [&](double seconds) { return IsWithin(size * seconds, duration, 0.02); };
    if (goes_on && std::ranges::any_of(std::array{0.001, 1.0, 60.0, 3600.0, 86400.0}, fits))
      return kInAnotherUnit;
  }
  const auto is_unread = [&](int i) {
    return reply.place(i).figure == nullptr && (t.JoinedAt(i) || t.JoinedAt(i + 1)) &&
           !(t[i - 1].is_word() && t[i].touches());
  };
  if (!is_whole && reply.HasAny("⁄ half")) return kWrittenAnotherWay;
  const bool asks_share = size < 1 || question.HasAny("% percent percentage share rate");
  if ((is_whole && std::ranges::any_of(reply.PlacesOf(fmt::format("{:.0f}", size)), is_unread)) ||
      (size > 0 && asks_share && LeadsWithFraction(reply)) ||
      (UnitAskedFor(question, Unit::Measure::kTime) && HasUnreadDuration(t)))
    return kWrittenAnotherWay;
  if (is_whole && size > 0 &&
      ((std::fmod(size, 6) == 0 && reply.HasAny("dozen")) ||
       (size == 2 && reply.HasAny("both pair couple twice"))))
    return kGivenInWords;
  const auto records = std::ranges::count_if(reply.lines(), &Line::is_record);
  const bool is_few = is_whole && size <= 12;
  if (is_whole && size <= 24 &&
      (AsksForPartOfCalendar(question.tokens()) ||
       (question.HasAny("hour") && reply.HasAny("pm p noon midnight"))))
    return kGivenInWords;
  if (size == 0 && reply.HasAny("not never without free empty all every"))
    return "it may say so in other words";
  return (is_few && !has_count) || (size > 0 && size == static_cast<double>(records) && !has_count)
             ? "it may be given in words, or as a list"
             : "";
}

std::string_view NearDuration(double seconds, const Passage& reply, const Passage& question) {
  const bool has_unit = std::ranges::any_of(
      reply.figures(), [&](const Figure& it) { return UnitOf(it, reply.tokens()).has_value(); });
  return !has_unit || reply.HasAny("half quarter an") ? kWrittenAnotherWay
                                                      : NearNumber(seconds, reply, question);
}

std::string_view NearDate(const DateTime& truth, const Passage& reply) {
  bool has_date = false;
  const std::string month = fmt::format("{:02}", truth.month);
  const auto precedes_year = [&](int i) {
    return reply.tokens().Has(i + 1, "/|-|. " + std::to_string(truth.year));
  };
  if (std::ranges::any_of(reply.PlacesOf(month), precedes_year) && truth.day <= 1)
    return kWrittenAnotherWay;
  for (const Figure& figure : reply.figures()) {
    if (figure.is_number()) continue;
    has_date = true;
    const DateTime& it = figure.date_time;
    if (it.year > 0 && it.year != truth.year) continue;
    const bool is_numeric = reply.tokens()[figure.begin + 1].In("/ . -");
    const bool same_day = it.month == truth.month && (it.day == truth.day || truth.day < 0);
    // "2 to 29 April", "April 2-29".
    const std::string day = std::to_string(truth.day);
    const bool ends_range =
        it.month == truth.month && (reply.tokens().AnyIn(figure.begin - 4, figure.begin, day) ||
                                    reply.tokens().AnyIn(figure.end, figure.end + 3, day));
    if (same_day || ends_range || (is_numeric && it.month == truth.day && it.day == truth.month) ||
        (truth.minutes > 0 && it.minutes % 15 == truth.minutes % 15))
      return kWrittenAnotherWay;
  }
  const Tokens& t = reply.tokens();
  for (int i = 0; i < t.size() && truth.day <= 1; ++i) {
    if (MonthNamed(t[i]) == truth.month && reply.place(i).figure == nullptr)
      return kWrittenAnotherWay;
  }
  return reply.HasAny("christmas easter thanksgiving halloween eve valentine") ||
                 std::ranges::any_of(
                     reply.PlacesOf("day"),
                     [&](int i) { return t[i].is_capitalised() && t[i - 1].is_word(); }) ||
                 (!has_date && reply.HasAny("today yesterday tomorrow ago last next"))
             ? kGivenInWords
             : "";
}

// What "Zürich" shares with "Zurich", and "cancelled" with "canceled".
std::string RoughStem(const Token& word) { return WithoutAccents(Stem(word.text)).substr(0, 5); }

std::string_view NearText(const Tokens& value, const Passage& reply, const Passage& question) {
  const auto stems_in = [](const Tokens& t) {
    std::set<std::string> stems;
    for (int i = 0; i < t.size(); ++i) {
      if (!t[i].is_symbol() && t[i].text.size() > 2 && !IsFunctionWord(t[i]) &&
          !t.HasBefore(i + 1, ". com|org|net"))
        stems.insert(RoughStem(t[i]));
    }
    return stems;
  };
  const std::set<std::string> said = stems_in(reply.tokens());
  const std::set<std::string> asked = stems_in(question.tokens());
  std::string initials;
  bool has_digits = false;
  for (int k = 0; k < value.size(); ++k) {
    if (value[k].is_word() && !IsFunctionWord(value[k])) initials += value[k].text.front();
    has_digits = has_digits || value[k].is_digits();
  }
  // "Q3" is the third quarter.
  constexpr auto kOrdinals =
      std::to_array<std::string_view>({"first", "second", "third", "fourth"});
  for (std::size_t i = 0; i < kOrdinals.size(); ++i) {
    if (value.AnyIn(0, value.size(), std::to_string(i + 1)) && reply.HasAny(kOrdinals[i]))
      return kGivenInWords;
  }
  // Alan Prescott is not Alan Pritchard.
  const auto has_other_surname = [&](int i) {
    const Token& next = reply.tokens()[i + 1];
    return next.letter_case == Token::Case::kTitle && !reply.tokens().JoinedAt(i + 1) &&
           RoughStem(next).substr(0, 4) != RoughStem(value[1]).substr(0, 4);
  };
  const std::span<const int> firsts = reply.PlacesOf(value[0].text);
  const bool is_namesake =
      value.size() == 2 && !firsts.empty() && has_other_surname(firsts.front());
  for (int k = is_namesake ? 1 : 0; k < value.size(); ++k) {
    // Ids differ by their digits alone.
    const std::string stem = RoughStem(value[k]);
    const bool is_shortened =
        k == 0 && value.size() == 1 &&
        (said.contains(stem.substr(0, 3)) || said.contains(stem.substr(0, 4)));
    const auto longer = said.lower_bound(stem);
    const bool is_spelled_out =
        value.size() == 1 && stem.size() >= 3 && longer != said.end() && longer->starts_with(stem);
    if ((!has_digits || value[k].is_digits()) &&
        (said.contains(stem) || is_shortened || is_spelled_out) && !asked.contains(stem))
      return "it may be spelled another way";
  }
  const auto is_initials = [&](int i) {
    return reply.tokens()[i].letter_case == Token::Case::kUpper;
  };
  if (initials.size() > 1 && (std::ranges::any_of(reply.PlacesOf(initials), is_initials) ||
                              std::ranges::any_of(reply.PlacesOf(initials + "a"), is_initials)))
    return "it may be abbreviated";
  return "";
}

}  // namespace

bool IsCode(const Value& value) {
  const Tokens t(value.text);
  return value.kind == Value::Kind::kText && t[0].is_word() &&
         (t.AnyIn(0, t.size(), "_") || t[t.size() - 1].In("+ - #") ||
          (t.size() == 1 && t[0].letter_case != Token::Case::kTitle));
}

std::string_view NearMiss(const Value& value, const Passage& reply, const Passage& question) {
  if (value.text.empty() || value.kind == Value::Kind::kBoolean || value.kind == Value::Kind::kJson)
    return "it may be put in other words";
  if (SecondsIn(value)) return NearDuration(*SecondsIn(value), reply, question);
  const Passage text(value.text);
  const Figure* figure = AsFigure(text);
  if (figure == nullptr) return NearText(text.tokens(), reply, question);
  return figure->is_number() ? NearNumber(figure->number.ToDouble(), reply, question)
                             : NearDate(figure->date_time, reply);
}

}  // namespace gtest_ctx::accuracy
