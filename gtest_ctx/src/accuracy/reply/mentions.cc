#include "accuracy/reply/mentions.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <set>
#include <string>

#include "accuracy/plain_value.h"
#include "accuracy/reply/units.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr double kFloatNoise = 1e-13;
constexpr int kSignificantDigits = 3;
constexpr std::string_view kFalls =
    "loss lost deficit decrease decreased decline declined drop dropped fell fall down shrank "
    "overdrawn";

// The power of ten at which a number may have been rounded. The zeros of "48,200" may be rounding,
// but not those of "48,200.00".
int RoundingPlace(const Figure& figure) {
  const Decimal& given = figure.number;
  const int length = static_cast<int>(given.digits.size()) + given.exponent;
  return figure.last_place.value_or(
      std::max(0, std::min(given.exponent, length - kSignificantDigits)));
}

// Whether the figure, times `factor`, is the truth rounded at the figure's own last digit.
bool RoundsTo(double truth, const Figure& figure, double factor) {
  const double given = figure.number.ToDouble() * factor;
  if (IsWithin(truth, given, kFloatNoise)) return true;
  const int length = static_cast<int>(figure.number.digits.size()) + figure.number.exponent;
  const int place = RoundingPlace(figure);
  return !figure.number.is_zero() && length - place >= kSignificantDigits &&
         std::abs(truth - given) <=
             (std::pow(10.0, place) * std::abs(factor) / 2) + (kFloatNoise * std::abs(truth));
}

// "fell by 5" and "a 5% drop" give a sign in words. "Fell to 5" does not.
bool IsWordedAsFall(const Figure& figure, const Tokens& t) {
  int i = figure.begin - 1;
  while (t[i].In("by of about a")) --i;
  return t[i].In(kFalls) || t[figure.end].In("loss deficit decrease drop overdrawn");
}

std::chrono::sys_time<std::chrono::minutes> InUtc(const DateTime& date_time, int year) {
  const std::chrono::year_month_day date(std::chrono::year(year),
                                         std::chrono::month(static_cast<unsigned>(date_time.month)),
                                         std::chrono::day(static_cast<unsigned>(date_time.day)));
  return std::chrono::sys_days(date) +
         std::chrono::minutes(date_time.minutes - date_time.zone_minutes);
}

bool IsSameDateTime(const DateTime& truth, const DateTime& given, const Passage& reply,
                    const Passage& question) {
  if (given.second >= 0 && truth.minutes > 0 && given.second != std::max(truth.second, 0))
    return false;
  if (truth.month < 0) return truth.minutes == given.minutes;
  if (given.month < 0) return false;
  // A reply may leave out a year that is understood.
  const std::string year = std::to_string(truth.year);
  if (given.year < 0 ? truth.year > 0 && !question.HasAny(year) && !reply.HasAny(year)
                     : given.year != truth.year) {
    return false;
  }
  if (truth.minutes > 0) {
    return given.minutes >= 0 && given.day > 0 &&
           InUtc(truth, truth.year) == InUtc(given, truth.year);
  }
  const bool is_month = truth.day == 1 && given.day < 0 && question.HasAny("month months monthly");
  return truth.month == given.month && (truth.day == given.day || is_month);
}

// The end of `value`'s words when they start at `i`, give or take punctuation. Else `i`.
int EndOfText(const Tokens& value, const Tokens& t, int i) {
  int end = i;
  for (int k = 0; k < value.size();) {
    if (value[k].text == t[end].text && end < t.size()) {
      ++k;
      ++end;
    } else if (value[k].In(". , ' \" \n !") ||
               (k > 0 && k + 1 < value.size() && value[k].In("- _"))) {
      ++k;
    } else if (end > i && t[end].In("- _") && t[end].touches()) {
      ++end;
    } else {
      return i;
    }
  }
  return end;
}

bool IsPartOfFigure(const Passage& passage, Extent text) {
  const Figure* first = passage.place(text.begin).figure;
  const Figure* last = passage.place(text.end - 1).figure;
  const Token& token = passage.tokens()[text.begin];
  if (text.end == text.begin + 1 && (IsCurrency(token) || MonthNamed(token) > 0)) return false;
  return (first != nullptr && first->begin < text.begin) ||
         (last != nullptr && last->end > text.end);
}

std::vector<Extent> FindText(const Tokens& value, const Passage& passage) {
  const Tokens& t = passage.tokens();
  // "US" is not "us", nor is "May" "may".
  const bool needs_capital = value.size() == 1 && value[0].is_capitalised() &&
                             (IsFunctionWord(value[0]) || value[0].text == "may") &&
                             !value[0].In("yes no none");
  const auto rarity = [&](int k) {
    return std::pair(value[k].is_symbol(), passage.PlacesOf(value[k].text).size());
  };
  int rarest = 0;
  for (int k = 1; k < value.size(); ++k) rarest = rarity(k) < rarity(rarest) ? k : rarest;

  std::vector<Extent> found;
  int next = 0;
  for (const int anchor : passage.PlacesOf(value[rarest].text)) {
    // The reply may put a hyphen between any two words.
    for (int i = std::max(next, anchor - (2 * rarest)); i <= anchor; next = ++i) {
      const int end = EndOfText(value, t, i);
      if (end == i || (needs_capital && t[i].letter_case != value[0].letter_case)) continue;
      const bool priced = IsCurrency(t[i]) && passage.place(i).figure != nullptr;
      const bool suffixed = t.Has(end, "- based|only|related|owned");
      const bool runs_on = (t.JoinedAt(end) && !suffixed) || (t[end].In("+ #") && t[end].touches());
      const bool elided =
          t[i].touches() && t[i - 1].text == "'" && t[i - 1].touches() && t[i - 2].is_word();
      if (!priced && (t.JoinedAt(i) || runs_on || elided)) continue;
      if (!IsPartOfFigure(passage, {i, end})) found.push_back({i, end});
    }
  }
  return found;
}

// "27 hours", or "1 day and 3 hours".
std::vector<Extent> FindDuration(double seconds, const Passage& reply, const Passage& question) {
  const Tokens& t = reply.tokens();
  std::vector<Extent> found;
  Extent run;
  double sum = 0;
  double last_unit = 0;
  for (const Figure& figure : reply.figures()) {
    std::optional<Unit> unit = UnitOf(figure, t);
    if (!unit && figure.kind == Figure::Kind::kPlain)
      unit = UnitAskedFor(question, Unit::Measure::kTime);
    if (!unit || unit->measure != Unit::Measure::kTime) continue;
    const bool goes_on = unit->size < last_unit && figure.begin <= run.end + 2 &&
                         !t.AnyIn(run.end, figure.begin, "( . or \n");
    if (!goes_on) sum = 0;
    if (goes_on && !found.empty() && found.back().begin == run.begin) found.pop_back();
    run = {goes_on ? run.begin : figure.begin, figure.end};
    if (RoundsTo(seconds - sum, figure, unit->size)) found.push_back(run);
    sum += figure.number.ToDouble() * unit->size;
    last_unit = unit->size;
  }
  return found;
}

template <typename Test>
void AddTokens(const Passage& passage, std::vector<Extent>& found, const Test& test) {
  for (int i = 0; i < passage.tokens().size(); ++i) {
    if (test(i)) found.push_back({i, i + 1});
  }
}

// "none", "no payments" or "did not find any".
bool SaysNone(const Passage& reply, int i) {
  const Tokens& t = reply.tokens();
  if (t.JoinedAt(i) || t.JoinedAt(i + 1)) return false;
  if (t[i].In("none nothing nobody nil")) return !t[i + 1].In("but else");
  if (t[i].text == "no") {
    return t[i + 1].is_word() && !t[i + 1].In(
                                     "problem idea doubt longer more less fewer other further "
                                     "worries need matter way error errors");
  }
  return t[i].In("not never") &&
         (t.AnyIn(i + 1, std::min(i + 5, reply.place(i).clause.end), "any anything anyone") ||
          t.Has(i + 1, "a single"));
}

}  // namespace

const Figure* AsFigure(const Passage& value) {
  if (value.figures().size() != 1) return nullptr;
  const Figure& figure = value.figures().front();
  const Token& first = value.tokens()[0];
  const bool is_code = first.is_word() || (first.text.size() > 1 && first.text.starts_with('0'));
  const bool is_whole_text = figure.begin == 0 && figure.end == value.tokens().size();
  return is_whole_text && (!figure.is_number() || (figure.kind == Figure::Kind::kPlain && !is_code))
             ? &figure
             : nullptr;
}

bool AsksForCount(const Passage& question) {
  const Tokens& t = question.tokens();
  const auto has = [&](std::string_view word, std::string_view phrase) {
    return std::ranges::any_of(question.PlacesOf(word),
                               [&](int i) { return t.Has(i - 1, phrase); });
  };
  return has("many", "how many") || has("number", "the number of") || t[0].text == "count";
}

Mentions::Mentions(const Passage& reply, const Passage& question, Tolerance tolerance)
    : reply_(reply), question_(question), tolerance_(tolerance) {
  for (const Figure& figure : reply.figures()) {
    if (figure.is_number()) {
      IndexNumber(figure);
    } else {
      IndexDateTime(figure);
    }
  }
}

// Under every factor that IsSameNumber may apply.
void Mentions::IndexNumber(const Figure& figure) {
  std::set<double> factors = {1, ToAskedUnit(figure, reply_, question_)};
  if (figure.kind == Figure::Kind::kPercent) factors.insert(0.01);
  if (figure.last_place == -3) factors.insert(1e3);
  if (reply_.tokens()[figure.end - 1].text == "m") factors.insert(1e-6);
  for (const double factor : factors) {
    const int place = RoundingPlace(figure) + static_cast<int>(std::ceil(std::log10(factor)));
    numbers_[place].emplace(std::abs(figure.number.ToDouble()) * factor, &figure);
  }
}

void Mentions::IndexDateTime(const Figure& figure) {
  const DateTime& it = figure.date_time;
  if (it.year > 0) numbers_[0].emplace(it.year, &figure);
  date_times_.emplace(DateKey{it.month, it.day < 0 ? 1 : it.day, -1}, &figure);
  if (it.minutes < 0) return;
  constexpr int kMinutesInDay = 24 * 60;
  const int in_utc = (it.minutes - it.zone_minutes + kMinutesInDay) % kMinutesInDay;
  for (const int minutes : std::set{it.minutes, in_utc})
    date_times_.emplace(DateKey{-1, -1, minutes}, &figure);
}

std::vector<const Figure*> Mentions::NumbersNear(double truth) const {
  const double size = std::abs(truth);
  std::vector<const Figure*> near;
  for (const auto& [place, sizes] : numbers_) {
    // Three significant digits are within half a percent.
    const double reach =
        std::max(std::min(std::pow(10.0, place) / 2, size / 150), tolerance_.value_or(0) * size) +
        (size * 10 * kFloatNoise);
    const auto end = sizes.upper_bound(size + reach);
    for (auto it = std::isfinite(size) ? sizes.lower_bound(size - reach) : end; it != end; ++it)
      near.push_back(it->second);
  }
  return near;
}

bool Mentions::IsSameNumber(const Decimal& truth, bool is_integer, const Figure& figure) const {
  const Passage& question = question_;
  const Tokens& t = reply_.tokens();
  if (!figure.is_number()) {
    const bool asks_year = question.HasAny("year years") && !AsksForCount(question);
    return asks_year && truth == Decimal::Parse(std::to_string(figure.date_time.year));
  }
  const bool counts = AsksForCount(question) && !question.HasAny("and , %");
  if (figure.kind == Figure::Kind::kLabel && (AsksForCount(question) || question.HasAny("much")))
    return false;
  if (counts && is_integer && figure.kind != Figure::Kind::kPlain &&
      !question.HasAny("dollars pounds euros cents percent percentage")) {
    return false;
  }
  const bool falls = !figure.number.negative && IsWordedAsFall(figure, t) &&
                     (truth.negative ||
                      (!question.HasAny(kFalls) && !question.HasAny("lose owe losses") && !counts));
  const Decimal given = falls ? figure.number.Negated() : figure.number;
  // A whole number is exact, unless it is given as "4.88 million".
  const bool may_round =
      !truth.is_whole() || (figure.last_place > 0 && !counts && t[figure.end - 1].is_word());
  const auto is_near = [&](double factor) {
    if (tolerance_ && !is_integer)
      return IsWithin(truth.ToDouble(), given.ToDouble() * factor, *tolerance_);
    return RoundsTo(truth.ToDouble(), figure, falls ? -factor : factor);
  };
  const auto fits = [&](int shift) {
    return given.Shifted(shift) == truth ||
           ((may_round || (tolerance_ && !is_integer)) && is_near(std::pow(10.0, shift)));
  };
  if (const double factor = ToAskedUnit(figure, reply_, question); factor != 1)
    return is_near(factor);
  // "25m" of cable, and "1.250" views.
  if (t[figure.end - 1].text == "m" && question.HasAny("metres meters minutes")) return fits(-6);
  if (counts && is_integer && figure.last_place == -3 && !given.is_whole() &&
      !question.HasAny("average"))
    return fits(3);
  const bool may_be_ratio = figure.kind == Figure::Kind::kPercent &&
                            !question.HasAny("% percent percentage") &&
                            (!truth.is_whole() || std::abs(truth.ToDouble()) <= 1);
  const bool is_ratio = may_be_ratio && question.HasAny("share fraction proportion ratio") &&
                        std::abs(truth.ToDouble()) < 1;
  return (!is_ratio && fits(0)) || (may_be_ratio && fits(-2));
}

std::vector<Extent> Mentions::Spellings(const Value& value) const {
  const Passage text(value.text);
  const Figure* truth = AsFigure(text);
  std::vector<Extent> found;
  const std::optional<double> seconds = SecondsIn(value);
  // The text "3 days" is also in "3 days and 5 hours".
  if (seconds ? value.text.find(':') != std::string::npos : !value.is_number() || truth == nullptr)
    found = FindText(text.tokens(), reply_);
  if (seconds) {
    for (const Extent duration : FindDuration(*seconds, reply_, question_))
      found.push_back(duration);
  } else if (truth != nullptr && truth->is_number()) {
    for (const Figure* figure : NumbersNear(truth->number.ToDouble())) {
      if (IsSameNumber(truth->number, value.kind != Value::Kind::kDecimal, *figure))
        found.push_back({figure->begin, figure->end});
    }
  } else if (truth != nullptr) {
    const DateTime& it = truth->date_time;
    const auto [first, last] = date_times_.equal_range(
        it.month < 0 || it.minutes > 0 ? DateKey{-1, -1, it.minutes}
                                       : DateKey{it.month, it.day < 0 ? 1 : it.day, -1});
    for (auto entry = first; entry != last; ++entry) {
      const Figure& figure = *entry->second;
      if (IsSameDateTime(it, figure.date_time, reply_, question_))
        found.push_back({figure.begin, figure.end});
    }
  }
  return found;
}

std::vector<Extent> Mentions::Of(const Value& value) const {
  const Tokens& t = reply_.tokens();
  std::vector<Extent> found;
  const auto add_words = [&](std::string_view words) {
    AddTokens(reply_, found,
              [&](int i) { return t[i].In(words) && !t.JoinedAt(i) && !t.JoinedAt(i + 1); });
  };
  if (value.kind == Value::Kind::kBoolean) {
    add_words(value.text == "true" ? "true yes ✓ ✔ ✅" : "false no ✗ ✘ ❌");
  } else if (value.text.empty()) {
    add_words("null none no unknown missing empty blank unset unrated unassigned unspecified");
    AddTokens(reply_, found, [&](int i) {
      return t.Has(i, "n / a") || t.Has(i, "not set|recorded|assigned") ||
             (t[i].text == "|" && t[i + 1].text == "|") ||
             (t[i].In("- —") && t[i - 1].In("| :") && t[i + 1].In("| \n"));
    });
  } else {
    found = Spellings(value);
  }
  if (value.is_number() && Decimal::Parse(value.text) == Decimal()) {
    const bool asks_how_often = question_.HasAny("times often");
    AddTokens(reply_, found, [&](int i) {
      return SaysNone(reply_, i) || (asks_how_often && t[i].text == "never");
    });
  }
  if (const Tokens code(value.text.size() == 3 ? value.text : ""); IsCurrency(code[0])) {
    AddTokens(reply_, found, [&](int i) {
      // In "C$5" and "$5 CAD", the sign is not the currency.
      const Figure* amount = reply_.place(i).figure;
      const bool qualified = (t[i].touches() && t[i - 1].is_word()) ||
                             (amount != nullptr && IsCurrency(t[amount->end]));
      return CurrencyNamed(t[i]) == code[0].text && !qualified;
    });
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

bool Mentions::HoldLiterally(const Value& value) const {
  if (!Spellings(value).empty()) return true;
  // A sign given in words, or not at all, hides nothing.
  const std::optional<Decimal> number =
      value.is_number() ? Decimal::Parse(value.text) : std::nullopt;
  return number && std::ranges::any_of(NumbersNear(number->ToDouble()), [&](const Figure* figure) {
           return figure->is_number() &&
                  (figure->number == *number || figure->number == number->Negated());
         });
}

}  // namespace gtest_ctx::accuracy
