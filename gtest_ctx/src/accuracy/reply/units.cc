#include "accuracy/reply/units.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace gtest_ctx::accuracy {
namespace {

struct NamedUnit {
  std::string_view names;
  Unit unit;
};

using enum Unit::Measure;
constexpr double kDay = 86'400;
constexpr double kPound = 0.45359237;

constexpr auto kUnits = std::to_array<NamedUnit>({
    {"ms millisecond milliseconds", {kTime, 0.001}},
    {"s sec secs second seconds", {kTime, 1}},
    {"min mins minute minutes", {kTime, 60}},
    {"h hr hrs hour hours", {kTime, 3600}},
    {"day days", {kTime, kDay}},
    {"week weeks", {kTime, 7 * kDay}},
    {"mon mons month months", {kTime, 30 * kDay}},
    {"year years", {kTime, 360 * kDay}},
    {"cm centimetres centimeters", {kLength, 0.01}},
    {"ft feet", {kLength, 0.3048}},
    {"metre metres meters", {kLength, 1}},
    {"km kilometres kilometers", {kLength, 1000}},
    {"mile miles", {kLength, 1609.344}},
    {"g gram grams", {kWeight, 0.001}},
    {"lb lbs", {kWeight, kPound}},
    {"kg kilos kilogram kilograms", {kWeight, 1}},
    {"ton tons tonne tonnes", {kWeight, 1000}},
    {"ml millilitres milliliters", {kVolume, 0.001}},
    {"l litre litres liter liters", {kVolume, 1}},
    {"gallon gallons", {kVolume, 3.785411784}},
    {"wh", {kEnergy, 0.001}},
    {"kwh", {kEnergy, 1}},
    {"mwh", {kEnergy, 1e3}},
    {"gwh", {kEnergy, 1e6}},
    {"bytes", {kData, 1}},
    {"kb kilobytes", {kData, 1e3}},
    {"mb megabytes", {kData, 1e6}},
    {"gb gigabytes", {kData, 1e9}},
    {"tb terabytes", {kData, 1e12}},
    {"cent cents p pence ¢", {kMoney, 0.01}},
});

std::optional<Unit> UnitNamed(const Token& word) {
  for (const NamedUnit& it : kUnits) {
    if (word.In(it.names)) return it.unit;
  }
  return IsCurrency(word) ? std::optional(Unit{kMoney, 1}) : std::nullopt;
}

}  // namespace

std::optional<Unit> UnitOf(const Figure& figure, const Tokens& t) {
  if (!figure.is_number()) return std::nullopt;
  if (figure.kind == Figure::Kind::kMoney) return Unit{kMoney, 1};
  if (t[figure.end - 1].is_word() && t[figure.end - 1].touches())
    return UnitNamed(t[figure.end - 1]);
  return UnitNamed(t[t[figure.end].In("business working calendar") ? figure.end + 1 : figure.end]);
}

std::optional<Unit> UnitAskedFor(const Passage& question, Unit::Measure measure) {
  const Tokens& q = question.tokens();
  for (const std::string_view lead : {"in", "many", "(", "of", "total", "average"}) {
    for (const int i : question.PlacesOf(lead)) {
      const std::optional<Unit> unit = UnitNamed(q[i + 1]);
      if (unit && unit->measure == measure && question.place(i + 1).figure == nullptr) return unit;
    }
  }
  return measure == kMoney && question.HasAny("dollars pounds euros")
             ? std::optional(Unit{kMoney, 1})
             : std::nullopt;
}

bool IsInOtherUnit(const Figure& figure, const Passage& reply, const Passage& question) {
  constexpr auto kUnconvertible =
      std::to_array<std::string_view>({"c celsius centigrade ℃", "f fahrenheit ℉", "$ usd dollars",
                                       "€ eur euros", "£ gbp sterling", "¥ jpy yen"});
  const Tokens& t = reply.tokens();
  const int begin = figure.begin - (IsCurrency(t[figure.begin - 1]) ? 1 : 0);
  const int end = figure.end + (t[figure.end].In("° degrees") ? 2 : 1);
  const auto is_asked = [&](std::string_view names) {
    return std::ranges::any_of(question.PlacesOf("in"),
                               [&](int i) { return question.tokens().AnyIn(i + 1, i + 3, names); });
  };
  const auto is_given = [&](std::string_view names) { return t.AnyIn(begin, end, names); };
  const auto* asked = std::ranges::find_if(kUnconvertible, is_asked);
  return asked != kUnconvertible.end() && !is_given(*asked) &&
         std::ranges::any_of(kUnconvertible, is_given);
}

double ToAskedUnit(const Figure& figure, const Passage& reply, const Passage& question) {
  const bool weighs =
      reply.tokens()[figure.end].In("pound pounds") && UnitAskedFor(question, kWeight);
  const std::optional<Unit> given = weighs ? Unit{kWeight, kPound} : UnitOf(figure, reply.tokens());
  const std::optional<Unit> asked = given ? UnitAskedFor(question, given->measure) : std::nullopt;
  return given && asked ? given->size / asked->size : 1;
}

}  // namespace gtest_ctx::accuracy
