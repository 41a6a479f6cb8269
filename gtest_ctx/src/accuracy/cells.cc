#include "accuracy/cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <functional>
#include <string_view>
#include <system_error>
#include <vector>

#include "accuracy/decimal.h"
#include "accuracy/plain_value.h"
#include "base/json.h"
#include "base/text.h"
#include "types/value_meaning.h"

namespace gtest_ctx::accuracy {
namespace {

// The value that is compared in this one's place.
const Value& Underlying(Value&&) = delete;
const Value& Underlying(const Value& value) {
  if (const auto* unformatted = MeaningAs<meaning::Unformatted>(value)) return unformatted->value;
  if (const auto* stored = MeaningAs<meaning::Stored>(value)) return stored->value;
  return value;
}

bool IsDateTime(const Value& value) {
  return value.kind == Value::Kind::kDate || value.kind == Value::Kind::kTimestamp;
}

// Sessions run in UTC, so a time without a zone is that instant, and a date is its midnight.
std::string_view Instant(const Value& date_time) {
  std::string_view text = date_time.text;
  for (const std::string_view suffix : {"Z", "T00:00:00"}) {
    if (text.ends_with(suffix)) text.remove_suffix(suffix.size());
  }
  return text;
}

std::string WithSortedKeys(const Value& json) {
  // Parsing rounds long numbers, which would make different ones equal.
  int run = 0;
  for (const char c : json.text) {
    run = (c >= '0' && c <= '9') || c == '.' ? run + 1 : 0;
    if (run > 16) return json.text;
  }
  const std::optional<Json> parsed = ParseJson(json.text);
  return parsed ? nlohmann::json(*parsed).dump() : json.text;
}

bool SameNumber(const Value& truth, const Value& given, Tolerance tolerance) {
  const std::optional<double> expected = Magnitude(truth);
  const std::optional<double> found = Magnitude(given);
  const bool near =
      expected && found && IsWithin(*expected, *found, tolerance.value_or(kDefaultTolerance));
  if (near && IsInexact(truth, tolerance)) return true;
  const std::optional<Decimal> left = Decimal::Parse(truth.text);
  const std::optional<Decimal> right = Decimal::Parse(given.text);
  if (!left || !right) return truth.text == given.text;
  return left == right || (near && !right->is_whole());
}

bool SameScalar(const Value& truth, const Value& given, Tolerance tolerance) {
  if (truth == given) return true;
  if (truth.is_number() && given.is_number()) return SameNumber(truth, given, tolerance);
  if (IsDateTime(truth) && IsDateTime(given)) return Instant(truth) == Instant(given);
  return truth.kind == Value::Kind::kJson && given.kind == Value::Kind::kJson &&
         WithSortedKeys(truth) == WithSortedKeys(given);
}

std::uint64_t HashScalar(const Value& value) {
  const auto hash = [](Value::Kind kind, std::string_view text) {
    return Mix(static_cast<std::uint64_t>(kind), std::hash<std::string_view>()(text));
  };
  if (IsDateTime(value)) return hash(Value::Kind::kDate, Instant(value));
  if (value.kind == Value::Kind::kJson) return hash(value.kind, WithSortedKeys(value));
  if (!value.is_number()) return hash(value.kind, value.text);
  return hash(Value::Kind::kDecimal, value.text == "-0" ? "0" : std::string_view(value.text));
}

}  // namespace

bool SameValue(const Value& truth, const Value& given, Tolerance tolerance) {
  const auto* wanted_list = MeaningAs<meaning::List>(truth);
  const auto* given_list = MeaningAs<meaning::List>(given);
  if (wanted_list != nullptr || given_list != nullptr) {
    return wanted_list != nullptr && given_list != nullptr &&
           wanted_list->names == given_list->names &&
           std::ranges::equal(
               wanted_list->elements, given_list->elements,
               [&](const Value& a, const Value& b) { return SameValue(a, b, tolerance); });
  }
  const auto* wanted_length = MeaningAs<meaning::Interval>(truth);
  const auto* given_length = MeaningAs<meaning::Interval>(given);
  if (wanted_length != nullptr || given_length != nullptr) {
    return wanted_length != nullptr && given_length != nullptr && *wanted_length == *given_length;
  }
  return SameScalar(Underlying(truth), Underlying(given), tolerance);
}

std::optional<double> Magnitude(const Value& value) {
  if (!value.is_number()) return std::nullopt;
  double number = 0;
  const char* text = value.text.data();
  const bool read = std::from_chars(text, text + value.text.size(), number).ec == std::errc();
  return read && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

bool IsInexact(const Value& value, Tolerance tolerance) {
  if (const auto* list = MeaningAs<meaning::List>(value)) {
    return std::ranges::any_of(list->elements,
                               [&](const Value& element) { return IsInexact(element, tolerance); });
  }
  const Value& number = Underlying(value);
  return number.kind == Value::Kind::kDecimal &&
         (tolerance ||
          std::ranges::any_of(number.text, [](char c) { return c == '.' || c == 'e'; }));
}

std::optional<double> Measure(const Value& value) {
  const auto* list = MeaningAs<meaning::List>(value);
  if (list == nullptr) return Magnitude(Underlying(value));
  std::optional<double> sum;
  for (const Value& element : list->elements) {
    if (const std::optional<double> size = Measure(element))
      sum = sum.value_or(0) + std::abs(*size);
  }
  return sum;
}

std::partial_ordering CompareNumbers(const Value& left, const Value& right) {
  const auto* a = MeaningAs<meaning::List>(left);
  const auto* b = MeaningAs<meaning::List>(right);
  if (a != nullptr && b != nullptr) {
    return std::lexicographical_compare_three_way(a->elements.begin(), a->elements.end(),
                                                  b->elements.begin(), b->elements.end(),
                                                  CompareNumbers);
  }
  if (a != nullptr || b != nullptr) return (a != nullptr) <=> (b != nullptr);
  return left == right ? std::partial_ordering::equivalent : Measure(left) <=> Measure(right);
}

std::uint64_t HashValue(const Value& value) {
  if (const auto* list = MeaningAs<meaning::List>(value)) {
    return Mix(HashRow(list->elements), list->elements.size());
  }
  if (const auto* length = MeaningAs<meaning::Interval>(value)) {
    return Mix(Mix(static_cast<std::uint64_t>(length->seconds), 0),
               static_cast<std::uint64_t>(length->microseconds));
  }
  return HashScalar(Underlying(value));
}

std::uint64_t HashRow(const Row& row) {
  std::uint64_t hash = 0;
  for (const Value& value : row) hash = Mix(hash, HashValue(value));
  return hash;
}

// The finaliser of SplitMix64, so that sums of hashes tell multisets apart.
std::uint64_t Mix(std::uint64_t hash, std::uint64_t next) {
  std::uint64_t x = (std::rotl(hash, 23) * 0x9e3779b97f4a7c15U) + next + 1;
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9U;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111ebU;
  return x ^ (x >> 31U);
}

std::string Describe(const Row& row) {
  std::vector<std::string> cells;
  for (const Value& shown : row) {
    const Value value = Plain(shown);
    const std::string text = value.is_null() ? "NULL" : Excerpt(value.text, 60);
    const bool is_text = value.kind == Value::Kind::kText &&
                         MeaningAs<meaning::List>(value) == nullptr && !SecondsIn(value);
    cells.push_back(is_text ? "'" + text + "'" : text);
  }
  return cells.size() == 1 ? cells.front() : fmt::format("({})", fmt::join(cells, ", "));
}

}  // namespace gtest_ctx::accuracy
