// The numbers, dates and times in a text, however they are written.
#ifndef GTEST_CTX_ACCURACY_REPLY_FIGURES_H_
#define GTEST_CTX_ACCURACY_REPLY_FIGURES_H_

#include <optional>
#include <string_view>
#include <vector>

#include "accuracy/decimal.h"
#include "accuracy/reply/words.h"

namespace gtest_ctx::accuracy {

// A part that is not written is -1.
struct DateTime {
  int year = -1;
  int month = -1;
  int day = -1;
  int minutes = -1;  // Since midnight.
  int second = -1;
  int zone_minutes = 0;  // Ahead of UTC.

  friend bool operator==(const DateTime&, const DateTime&) = default;
};

struct Figure {
  enum class Kind {
    kPlain,
    kMoney,
    kPercent,
    kLabel,  // "#12" or "3rd": it names something and counts nothing.
    kDateTime,
  };

  Kind kind = Kind::kPlain;
  int begin = 0;  // Tokens.
  int end = 0;
  Decimal number = {};
  std::optional<int> last_place = {};  // The power of ten of the last digit after a point.
  DateTime date_time = {};

  bool is_number() const { return kind != Kind::kDateTime; }
};

// Whether they could be values of one column: of one unit, and both whole or both not.
bool AreAlike(const Figure& one, const Figure& other);

// In order. Digits that are part of a word, an id or a range are no figure.
std::vector<Figure> FindFigures(const Tokens& tokens);

// The date or time that starts at token `i`.
std::optional<Figure> ReadDateTime(const Tokens& tokens, int i);
// Whether token `i` is one of `marks` and digits come next, with no space on either side of it.
bool DigitsFollow(const Tokens& t, int i, std::string_view marks);

// From 1, or -1.
int MonthNamed(const Token& word);

// The currency's code, in lower case, for a sign or a name such as "£" or "euros". Else "".
std::string_view CurrencyNamed(const Token& token);
bool IsCurrency(const Token& token);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_FIGURES_H_
