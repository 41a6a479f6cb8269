#include "accuracy/expected.h"

#include <algorithm>
#include <utility>

#include "base/json.h"

namespace gtest_ctx::accuracy {
namespace {

Row ExpectedRow(const Json& values, const Location& where) {
  Row row;
  for (const Json& value : values.is_null() ? Json::array({nullptr}) : values) {
    if (value.is_structured()) {
      throw BadInput(where, "'expected' nests too deeply; give a value, a list or a list of rows");
    }
    if (value.is_null()) row.push_back({});
    if (value.is_string()) row.push_back({Value::Kind::kText, value.get<std::string>()});
    if (value.is_boolean()) row.push_back({Value::Kind::kBoolean, value.dump()});
    if (value.is_number_integer()) row.push_back({Value::Kind::kInteger, value.dump()});
    if (value.is_number_float()) row.push_back({Value::Kind::kDecimal, value.dump()});
  }
  return row;
}

}  // namespace

Truth ExpectedTruth(const Json& expected, const Location& where) {
  const bool holds_rows =
      expected.is_array() && (std::ranges::all_of(expected, &Json::is_string) ||
                              std::ranges::all_of(expected, &Json::is_structured));
  ResultSet data;
  for (const Json& values : holds_rows ? expected : Json::array({expected})) {
    data.rows.push_back(ExpectedRow(values, where));
    if (data.rows.back().empty() || data.rows.back().size() != data.rows.front().size()) {
      throw BadInput(where,
                     "the rows of 'expected' are empty or differ in length; make them alike");
    }
    data.columns.resize(data.rows.front().size());
  }
  return Unordered(std::move(data));
}

}  // namespace gtest_ctx::accuracy
