#include "accuracy/reply/figures.h"

#include <array>
#include <cstdint>
#include <string>
#include <utility>

namespace gtest_ctx::accuracy {
namespace {

// The power of ten that a word after a number stands for, or 0.
int ScaleOf(const Token& word) {
  if (word.text == "hundred") return 2;
  if (word.In("thousand k 千")) return 3;
  if (word.In("万 萬")) return 4;
  if (word.In("lakh lakhs")) return 5;
  if (word.In("million millions mn mm") ||
      (word.text == "m" && (word.touches() || word.is_capitalised())))
    return 6;
  if (word.In("crore crores")) return 7;
  if (word.In("亿 億")) return 8;
  if (word.In("billion bn") || (word.text == "b" && word.touches())) return 9;
  return word.text == "trillion" ? 12 : 0;
}

int SmallNumberNamed(const Token& word) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"zero",     "one",     "two",     "three",     "four",     "five",     "six",
       "seven",    "eight",   "nine",    "ten",       "eleven",   "twelve",   "thirteen",
       "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen", "twenty",
       "thirty",   "forty",   "fifty",   "sixty",     "seventy",  "eighty",   "ninety"});
  int index = 0;
  for (const std::string_view name : kNames) {
    if (word.text == name) return index <= 20 ? index : (index - 18) * 10;
    ++index;
  }
  return -1;
}

bool IsPronounOne(const Tokens& t, int i) {
  return t[i].text == "one" && ScaleOf(t[i + 1]) == 0 &&
         (t[i - 1].In(
              "the no which this that each every any other another last latest first largest") ||
          t[i + 1].In("moment second thing") ||
          (t.Has(i + 1, "of the") && t[i - 1].In("is was as be s")));
}

// "two hundred and five", "twenty-one", "a dozen", "three point five".
std::optional<Figure> ReadNumberWords(const Tokens& t, int begin) {
  if (IsPronounOne(t, begin)) return std::nullopt;
  if (t[begin].text == "half" && (t[begin + 1].text != "of" || !t[begin - 1].In("first second"))) {
    const int scale = t[begin + 1].text == "a" ? ScaleOf(t[begin + 2]) : 0;
    return Figure{.begin = begin,
                  .end = begin + (scale > 0 ? 3 : 1),
                  .number = Decimal{false, "5", scale - 1}};
  }
  std::int64_t total = 0;
  std::int64_t group = 0;
  int room = 100;  // The next word must be less than this.
  int last_scale = 15;
  int end = begin;
  for (int i = begin;; end = ++i) {
    if (i > begin && (t[i].text == "-" ? t[i].touches() : t[i].text == "and" && room == 100)) ++i;
    if (t[i].text == "," && total > 0 && group == 0) ++i;
    const int small =
        t.Has(i, "a hundred|thousand|million|billion|dozen|single") ? 1 : SmallNumberNamed(t[i]);
    const int scale = t[i].text.size() > 3 ? ScaleOf(t[i]) : 0;
    if (small >= 0 && small < room) {
      group += small;
      room = small >= 20 ? 10 : 0;
    } else if (t[i].In("hundred dozen") && group > 0 && group < 100) {
      group *= t[i].text == "dozen" ? 12 : 100;
      room = 100;
    } else if (scale > 2 && scale < last_scale && group > 0) {
      for (int power = 0; power < scale; ++power) group *= 10;
      total += std::exchange(group, 0);
      last_scale = scale;
      room = 100;
    } else {
      break;
    }
  }
  if (end == begin) return std::nullopt;
  std::string text = std::to_string(total + group) + ".";
  if (t[end].text == "point" && SmallNumberNamed(t[end + 1]) >= 0) {
    while (SmallNumberNamed(t[++end]) >= 0) text += std::to_string(SmallNumberNamed(t[end]));
  } else if (t.Has(end, "and a half")) {
    text += "5";
    end += 3;
  } else if (IsCurrency(t[end]) && t[end + 1].text == "and" && !t[end + 2].is_symbol()) {
    const int words = t[end + 3].text == "-" ? 3 : 1;
    const int cents =
        SmallNumberNamed(t[end + 2]) + (words == 3 ? SmallNumberNamed(t[end + 4]) : 0);
    if (cents > 0 && cents < 100 && t[end + 2 + words].In("cents pence")) {
      return Figure{.kind = Figure::Kind::kMoney,
                    .begin = begin,
                    .end = end + 3 + words,
                    .number = *Decimal::Parse(text + std::to_string(100 + cents).substr(1))};
    }
  }
  const int scale = text.ends_with('.') ? 0 : ScaleOf(t[end]);
  return Figure{.begin = begin,
                .end = scale > 0 ? end + 1 : end,
                .number = Decimal::Parse(text)->Shifted(scale)};
}

// The end of the groups of digits that follow token `i`, as in 1,234,567 or India's 12,34,567.
int EndOfGroups(const Tokens& t, int i) {
  int end = i + 1;
  if (t[i].text.size() > 3 || t[i].text.starts_with('0')) return end;
  while (t[end].is_digits() && t[end].spaces == 1 && t[end].text.size() == 3) ++end;
  if (end > i + 1 || !t[end].In(", . ' _")) return end;

  const std::string& mark = t[end].text;
  int next = end;
  constexpr int kMostPairs = 8;
  while (mark == "," && next < end + (2 * kMostPairs) && DigitsFollow(t, next, mark) &&
         t[next + 1].text.size() == 2)
    next += 2;
  while (DigitsFollow(t, next, mark) && t[next + 1].text.size() == 3) end = next += 2;
  // One point alone is a decimal point.
  return mark == "." && end == i + 3 && !DigitsFollow(t, end, ",") ? i + 1 : end;
}

std::optional<Figure> ReadDigits(const Tokens& t, int begin) {
  Figure figure{.begin = begin};
  std::string text;
  int end = begin;
  if (t[begin].is_digits()) {
    end = EndOfGroups(t, begin);
    for (int i = begin; i < end; ++i) text += t[i].is_digits() ? t[i].text : "";
  } else if (t[begin].text != "." || !t[begin + 1].is_digits() || !t[begin + 1].touches() ||
             (t[begin].touches() && !t[begin - 1].In("$ £ € - ("))) {
    return std::nullopt;
  }
  // In "1,2,3" the commas separate a list.
  const bool decimal_comma = DigitsFollow(t, end, ",") && !DigitsFollow(t, end + 2, ",") &&
                             !DigitsFollow(t, begin - 1, ",") &&
                             (end <= begin + 1 || t[begin + 1].text != ",");
  if (end == begin || DigitsFollow(t, end, ".") || decimal_comma) {
    text += "." + t[end + 1].text;
    figure.last_place = -static_cast<int>(t[end + 1].text.size());
    end += 2;
  }
  if (t[end].text == "e" && t[end].touches() && t[end + 1].touches()) {
    const int power = t[end + 1].In("+ -") ? end + 2 : end + 1;
    if (t[power].is_digits() && t[power].touches() && t[power].text.size() <= 3) {
      text += t.Text(end, power + 1);
      if (figure.last_place) *figure.last_place += std::stoi(t.Text(end + 1, power + 1));
      end = power + 1;
    }
  }
  const std::optional<Decimal> number = Decimal::Parse(text);
  if (!number) return std::nullopt;
  const int scale = ScaleOf(t[end]);
  figure.number = number->Shifted(scale);
  if (figure.last_place) *figure.last_place += scale;
  figure.end = scale > 0 ? end + 1 : end;
  return figure;
}

// Whether a bracket holds an amount as accountants write a loss, and not an aside: "Alder ($5)".
bool IsBracketedLoss(const Tokens& t, int start, const Figure& figure) {
  const int open = t[start].text == "(" ? start : start - 1;
  return t[open].text == "(" && t[figure.end].text == ")" &&
         (figure.kind == Figure::Kind::kMoney || figure.end > figure.begin + 1 ||
          t[open - 1].In("| was is were")) &&
         (open == start || t[open - 1].In("| : = \n was is were of at to"));
}

// A path, a telephone number, a ratio's second term, or a day and month. "42/60" still counts 42.
bool IsPartOfCode(const Tokens& t, int start, const Figure& figure) {
  const auto is_padded = [&](int i) {
    return t[i].is_digits() && t[i].text.size() > 1 && t[i].text.starts_with('0');
  };
  if (t[start].touches() &&
      (t[start - 1].text == "/" || (t[start - 1].text == ":" && t[start - 2].is_digits())))
    return true;
  if (t[figure.end].text == "/" && t[figure.end].touches() && t[figure.end + 1].is_digits()) {
    return is_padded(figure.end + 1) || t[start - 1].In("on of since by until");
  }
  return is_padded(start - 1) || is_padded(figure.end);
}

// Adds the sign and the unit. Nothing when the number is part of something else.
std::optional<Figure> InContext(const Tokens& t, Figure figure) {
  int start = figure.begin;
  const auto take_minus = [&] {
    const bool minus =
        t[start - 1].text == "-" && t[start].touches() &&
        (!t[start - 1].touches() || IsCurrency(t[start - 2]) || t[start - 2].unspaced_script ||
         (t[start - 2].is_symbol() && !t[start - 2].In("- %")));
    if (minus) --start;
    return minus;
  };
  bool negative = take_minus();
  const bool bracket_inside =
      t[start - 1].text == "(" && t[start - 1].touches() && IsCurrency(t[start - 2]);
  if (bracket_inside) --start;
  const int bracket = start;
  if (t.HasBefore(start, "rs .")) --start;
  if (IsCurrency(t[start - 1]) && (t[start - 1].is_symbol() || t[start - 1].is_capitalised())) {
    figure.kind = Figure::Kind::kMoney;
    --start;
    if (t[start].is_symbol() && t[start].touches() && t[start - 1].is_capitalised())
      --start;  // US$
    negative = take_minus() || negative;
  }
  if (t.JoinedAt(start) && !negative) return std::nullopt;
  if (IsPartOfCode(t, start, figure)) return std::nullopt;
  const bool minus_after = t.Has(figure.end, "- \n|.") && t[figure.end].touches();
  negative = negative || minus_after || t[start - 1].In("minus negative") ||
             IsBracketedLoss(t, bracket_inside ? bracket : start, figure);
  if (negative) figure.number = figure.number.Negated();

  const Token& next = t[figure.end];
  const bool unit =
      next.touches() && !t.JoinedAt(figure.end + 1) &&
      (IsCurrency(next) || next.In("st nd rd th x p kg g km cm ms s h hrs min kb mb gb ml l"));
  if (t.JoinedAt(figure.end) && !unit) return std::nullopt;
  if (next.In("% percent pct") || t.Has(figure.end, "per cent")) {
    figure.kind = Figure::Kind::kPercent;
  } else if (IsCurrency(next)) {
    figure.kind = Figure::Kind::kMoney;
  } else if ((t[start - 1].text == "#" && t[start].touches()) || (unit && next.In("st nd rd th"))) {
    figure.kind = Figure::Kind::kLabel;
  }
  if (unit || next.text == "%") ++figure.end;
  figure.begin = start;
  return figure;
}

}  // namespace

bool DigitsFollow(const Tokens& t, int i, std::string_view marks) {
  return t[i].In(marks) && t[i].touches() && t[i + 1].is_digits() && t[i + 1].touches();
}

std::string_view CurrencyNamed(const Token& token) {
  if (token.In("$ dollar dollars")) return "usd";
  if (token.In("£ pound pounds sterling")) return "gbp";
  if (token.In("€ euro euros")) return "eur";
  if (token.In("¥ yen 円")) return "jpy";
  return token.In("₹ rupee rupees") ? "inr" : "";
}

bool IsCurrency(const Token& token) {
  return !CurrencyNamed(token).empty() ||
         token.In(
             "₩ ₽ ₺ ₪ ₦ ₫ ฿ rs usd gbp eur jpy inr cad aud chf "
             "cny sek nok dkk pln brl mxn nzd sgd hkd zar");
}

bool AreAlike(const Figure& one, const Figure& other) {
  return one.kind == other.kind && (one.kind != Figure::Kind::kPlain ||
                                    one.last_place.has_value() == other.last_place.has_value());
}

std::vector<Figure> FindFigures(const Tokens& tokens) {
  std::vector<Figure> figures;
  for (int i = 0; i < tokens.size();) {
    std::optional<Figure> figure = tokens.JoinedAt(i) ? std::nullopt : ReadDateTime(tokens, i);
    if (!figure) figure = tokens[i].is_word() ? ReadNumberWords(tokens, i) : ReadDigits(tokens, i);
    i = figure ? figure->end : i + 1;
    if (figure && figure->is_number()) figure = InContext(tokens, *figure);
    if (figure) figures.push_back(*std::move(figure));
  }
  return figures;
}

}  // namespace gtest_ctx::accuracy
