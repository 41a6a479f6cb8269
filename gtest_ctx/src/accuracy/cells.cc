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
#include "base/json.h"
#include "base/text.h"

namespace gtest_ctx::accuracy {
namespace {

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
  const std::optional<Json> parsed = ParseJson(json.text);
  // Parsing rounds long numbers, which would make different ones equal.
  int run = 0;
  for (const char c : json.text) {
    run = (c >= '0' && c <= '9') || c == '.' ? run + 1 : 0;
    if (run > 16) return json.text;
  }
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

}  // namespace

bool SameValue(const Value& truth, const Value& given, Tolerance tolerance) {
  if (truth == given) return true;
  if (truth.is_number() && given.is_number()) return SameNumber(truth, given, tolerance);
  if (IsDateTime(truth) && IsDateTime(given)) return Instant(truth) == Instant(given);
  return truth.kind == Value::Kind::kJson && given.kind == Value::Kind::kJson &&
         WithSortedKeys(truth) == WithSortedKeys(given);
}

std::optional<double> Magnitude(const Value& value) {
  if (!value.is_number()) return std::nullopt;
  double number = 0;
  const char* text = value.text.data();
  const bool read = std::from_chars(text, text + value.text.size(), number).ec == std::errc();
  return read && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

bool IsInexact(const Value& number, Tolerance tolerance) {
  return number.kind == Value::Kind::kDecimal &&
         (tolerance ||
          std::ranges::any_of(number.text, [](char c) { return c == '.' || c == 'e'; }));
}

std::uint64_t HashValue(const Value& value) {
  const auto hash = [](Value::Kind kind, std::string_view text) {
    return Mix(static_cast<std::uint64_t>(kind), std::hash<std::string_view>()(text));
  };
  if (IsDateTime(value)) return hash(Value::Kind::kDate, Instant(value));
  if (value.kind == Value::Kind::kJson) return hash(value.kind, WithSortedKeys(value));
  if (!value.is_number()) return hash(value.kind, value.text);
  return hash(Value::Kind::kDecimal, value.text == "-0" ? "0" : std::string_view(value.text));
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
  for (const Value& value : row) {
    const std::string text = value.is_null() ? "NULL" : Excerpt(value.text, 60);
    cells.push_back(value.kind == Value::Kind::kText ? "'" + text + "'" : text);
  }
  return cells.size() == 1 ? cells.front() : fmt::format("({})", fmt::join(cells, ", "));
}

}  // namespace gtest_ctx::accuracy
