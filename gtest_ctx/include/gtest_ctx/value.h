// Database values, in one spelling for every engine, version, locale and time zone.
#ifndef GTEST_CTX_VALUE_H_
#define GTEST_CTX_VALUE_H_

#include <compare>
#include <memory>
#include <string>
#include <vector>

namespace gtest_ctx {

struct Value {
  enum class Kind {
    kNull,       // ""
    kBoolean,    // "true" or "false"
    kInteger,    // "-12", of any length: an integer type, or numeric written without a point
    kDecimal,    // "19.9", "250", "1e-07", "NaN", "Infinity": no trailing zeros
    kText,       // Also uuid, enums, intervals, times, arrays and whatever has no kind here
    kDate,       // "2026-09-15"
    kTimestamp,  // "2026-09-15T12:00:00[.123]", with "Z" when it has a zone (always UTC)
    kJson,
  };

  Kind kind = Kind::kNull;
  std::string text = {};

  // For the scorers: what the text stands for, such as money's amount or an array's elements. It is
  // not shown or saved, and == ignores it.
  struct Meaning;
  std::shared_ptr<const Meaning> meaning = {};

  bool is_null() const { return kind == Kind::kNull; }
  bool is_number() const { return kind == Kind::kInteger || kind == Kind::kDecimal; }

  // Orders by kind and then by bytes: total and portable, but not numeric.
  friend std::strong_ordering operator<=>(const Value& left, const Value& right) {
    return left.kind != right.kind ? left.kind <=> right.kind : left.text <=> right.text;
  }
  friend bool operator==(const Value& left, const Value& right) {
    return left.kind == right.kind && left.text == right.text;
  }
};

using Row = std::vector<Value>;

struct ResultSet {
  std::vector<std::string> columns = {};
  std::vector<Row> rows = {};

  friend bool operator==(const ResultSet&, const ResultSet&) = default;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_VALUE_H_
