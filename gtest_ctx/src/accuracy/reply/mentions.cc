#include "accuracy/reply/mentions.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <optional>
#include <string>

namespace gtest_ctx::accuracy {
namespace {

constexpr int kSignificantDigits = 3;
constexpr std::string_view kFalls =
    "loss lost deficit decrease decreased decline declined drop dropped fell fall down shrank "
    "overdrawn";

// Whether `given` is the truth, rounded at its own last digit.
bool RoundsTo(const Decimal& truth, const Decimal& given, std::optional<int> last_place) {
  constexpr double kFloatNoise = 1e-13;
  if (truth.is_whole() || given.is_zero()) return false;
  const double exact = truth.ToDouble();
  if (IsWithin(exact, given.ToDouble(), kFloatNoise)) return true;
  const int length = static_cast<int>(given.digits.size()) + given.exponent;
  // The zeros of "48,200" may be rounding, but not those of "48,200.00".
  const int place =
      last_place.value_or(std::max(0, std::min(given.exponent, length - kSignificantDigits)));
  return length - place >= kSignificantDigits &&
         std::abs(exact - given.ToDouble()) <=
             (std::pow(10.0, place) / 2) + (kFloatNoise * std::abs(exact));
}

// "fell by 5" and "a 5% drop" give a sign in words. "Fell to 5" does not.
bool IsWordedAsFall(const Figure& figure, const Tokens& t) {
  int i = figure.begin - 1;
  while (t[i].In("by of about a")) --i;
  return t[i].In(kFalls) || t[figure.end].In("loss deficit decrease drop overdrawn");
}

bool IsSameNumber(const Decimal& truth, bool is_integer, const Figure& figure, const Passage& reply,
                  const Passage& question, Tolerance tolerance) {
  if (!figure.is_number()) {
    const bool asks_year = question.HasAny("year years") && !AsksForCount(question);
    return asks_year && figure.date_time.year > 0 &&
           truth == Decimal::Parse(std::to_string(figure.date_time.year));
  }
  const bool counts = AsksForCount(question) && !question.HasAny("and , %");
  if (figure.kind == Figure::Kind::kLabel && (AsksForCount(question) || question.HasAny("much")))
    return false;
  if (counts && is_integer && figure.kind != Figure::Kind::kPlain &&
      !question.HasAny("dollars pounds euros cents percent percentage")) {
    return false;
  }
  Decimal given = figure.number;
  if (!given.negative && IsWordedAsFall(figure, reply.tokens()) &&
      (truth.negative ||
       (!question.HasAny(kFalls) && !question.HasAny("lose owe losses") && !counts))) {
    given = given.Negated();
  }
  const auto fits = [&](int shift) {
    const Decimal shifted = given.Shifted(shift);
    if (shifted == truth) return true;
    if (is_integer) return false;
    if (tolerance) return IsWithin(truth.ToDouble(), shifted.ToDouble(), *tolerance);
    return RoundsTo(truth, shifted,
                    figure.last_place ? std::optional(*figure.last_place + shift) : std::nullopt);
  };
  if (reply.tokens()[figure.end].In("cents pence") && question.HasAny("dollars pounds euros"))
    return fits(-2);
  // "25m" of cable, and "1.250" views.
  if (reply.tokens()[figure.end - 1].text == "m" && question.HasAny("metres meters minutes"))
    return fits(-6);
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
  std::vector<Extent> found;
  for (int i = 0; i < t.size(); ++i) {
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

// Nothing unless all of the value's text is one figure.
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

std::vector<Extent> FindSpellings(const Value& value, const Passage& reply, const Passage& question,
                                  Tolerance tolerance) {
  const Passage text(value.text);
  const Figure* truth = AsFigure(text);
  std::vector<Extent> found;
  if (!value.is_number() || truth == nullptr) found = FindText(text.tokens(), reply);
  if (truth == nullptr) return found;
  const bool is_integer = value.kind != Value::Kind::kDecimal;
  for (const Figure& figure : reply.figures()) {
    const bool same =
        truth->is_number()
            ? IsSameNumber(truth->number, is_integer, figure, reply, question, tolerance)
            : !figure.is_number() &&
                  IsSameDateTime(truth->date_time, figure.date_time, reply, question);
    const Extent extent{figure.begin, figure.end};
    if (same && std::ranges::find(found, extent) == found.end()) found.push_back(extent);
  }
  return found;
}

}  // namespace

bool AsksForCount(const Passage& question) {
  const Tokens& t = question.tokens();
  for (int i = 0; i < t.size(); ++i) {
    if (t.Has(i, "how many") || t.Has(i, "the number of")) return true;
  }
  return t[0].text == "count";
}

std::vector<Extent> FindMentions(const Value& value, const Passage& reply, const Passage& question,
                                 Tolerance tolerance) {
  const Tokens& t = reply.tokens();
  std::vector<Extent> found;
  const auto add_words = [&](std::string_view words) {
    AddTokens(reply, found,
              [&](int i) { return t[i].In(words) && !t.JoinedAt(i) && !t.JoinedAt(i + 1); });
  };
  if (value.kind == Value::Kind::kBoolean) {
    add_words(value.text == "true" ? "true yes ✓ ✔ ✅" : "false no ✗ ✘ ❌");
  } else if (value.text.empty()) {
    add_words("null none no unknown missing empty blank unset unrated unassigned unspecified");
    AddTokens(reply, found, [&](int i) {
      return t.Has(i, "n / a") || t.Has(i, "not set|recorded|assigned") ||
             (t[i].text == "|" && t[i + 1].text == "|") ||
             (t[i].In("- —") && t[i - 1].In("| :") && t[i + 1].In("| \n"));
    });
  } else {
    found = FindSpellings(value, reply, question, tolerance);
  }
  if (value.is_number() && Decimal::Parse(value.text) == Decimal()) {
    const bool asks_how_often = question.HasAny("times often");
    AddTokens(reply, found, [&](int i) {
      return SaysNone(reply, i) || (asks_how_often && t[i].text == "never");
    });
  }
  if (value.kind == Value::Kind::kText && value.text.size() == 3) {
    const Tokens code(value.text);
    AddTokens(reply, found, [&](int i) {
      // In "C$5" and "$5 CAD", the sign is not the currency.
      const Figure* amount = reply.place(i).figure;
      const bool qualified = (t[i].touches() && t[i - 1].is_word()) ||
                             (amount != nullptr && IsCurrency(t[amount->end]));
      return CurrencyNamed(t[i]) == code[0].text && !qualified;
    });
  }
  std::ranges::sort(found);
  return found;
}

bool HoldsLiterally(const Value& value, const Passage& passage) {
  static const Passage kNoQuestion("");
  if (!FindSpellings(value, passage, kNoQuestion, std::nullopt).empty()) return true;
  // A sign given in words, or not at all, hides nothing.
  const std::optional<Decimal> number =
      value.is_number() ? Decimal::Parse(value.text) : std::nullopt;
  return number && std::ranges::any_of(passage.figures(), [&](const Figure& figure) {
           return figure.is_number() &&
                  (figure.number == *number || figure.number == number->Negated());
         });
}

}  // namespace gtest_ctx::accuracy
