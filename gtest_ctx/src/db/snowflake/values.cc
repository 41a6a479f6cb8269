#include "db/snowflake/values.h"

#include <fmt/format.h>

#include <chrono>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "db/results.h"
#include "types/value_meaning.h"

namespace gtest_ctx::db::snowflake {
namespace {

template <typename Number>
Number NumberAt(const void* buffer, std::int64_t index) {
  Number number;
  std::memcpy(&number, static_cast<const char*>(buffer) + (index * std::int64_t{sizeof number}),
              sizeof number);
  return number;
}

bool BitAt(const void* buffer, std::int64_t index) {
  return ((NumberAt<std::uint8_t>(buffer, index / 8) >> (index % 8)) & 1) != 0;
}

std::string_view BytesAt(const ArrowArray& column, std::int64_t index) {
  const auto start = NumberAt<std::int32_t>(column.buffers[1], index);
  const auto end = NumberAt<std::int32_t>(column.buffers[1], index + 1);
  if (start == end) return {};
  return {static_cast<const char*>(column.buffers[2]) + start,
          static_cast<std::size_t>(end - start)};
}

// Snowflake's own name for the type. Metadata is a count, and then keys and values with lengths.
std::string LogicalType(const ArrowSchema& column) {
  const char* at = column.metadata;
  const auto number = [&] { return NumberAt<std::int32_t>(std::exchange(at, at + 4), 0); };
  const auto text = [&] {
    const std::int32_t length = number();
    return std::string(std::exchange(at, at + length), static_cast<std::size_t>(length));
  };
  for (std::int32_t left = at == nullptr ? 0 : number(); left > 0; --left) {
    const std::string key = text();
    const std::string value = text();
    if (key == "logicalType" || key == "SNOWFLAKE_TYPE") return AsciiUpper(value);
  }
  return "";
}

__extension__ using Decimal128 = __int128;

std::string DayText(std::int64_t days) {
  const std::chrono::year_month_day day{std::chrono::sys_days(std::chrono::days(days))};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()),
                     static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
}

std::int64_t TicksPerSecond(char unit) {
  return unit == 's' ? 1 : unit == 'm' ? 1'000 : unit == 'u' ? 1'000'000 : 1'000'000'000;
}

std::string TimeText(std::int64_t ticks, std::int64_t per_second) {
  const std::int64_t nanoseconds = ticks % per_second * (1'000'000'000 / per_second);
  return TimeOfDayText(ticks / per_second, nanoseconds, 9);
}

Value TimestampFromTicks(std::int64_t ticks, std::int64_t per_second, bool has_zone) {
  const std::int64_t per_day = per_second * 86'400;
  const std::int64_t rest = ticks % per_day;
  return TimestampValue(fmt::format("{}T{}{}", DayText((ticks / per_day) - (rest < 0 ? 1 : 0)),
                                    TimeText(rest < 0 ? rest + per_day : rest, per_second),
                                    has_zone ? "Z" : ""));
}

// Snowflake spreads JSON over lines, and writes SQL's NULL in an array as `undefined`.
std::string CompactJson(std::string_view json) {
  constexpr std::string_view kUndefined = "undefined";
  std::string compact;
  bool in_string = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (in_string && json[i] == '\\') {
      compact += json.substr(i++, 2);
    } else if (!in_string && json.substr(i).starts_with(kUndefined)) {
      compact += "null";
      i += kUndefined.size() - 1;
    } else if (in_string || (json[i] != ' ' && json[i] != '\n')) {
      in_string ^= json[i] == '"';
      compact += json[i];
    }
  }
  return compact;
}

// A VARIANT stands for the scalar that it holds, or for its list.
Value JsonValue(const Json& json, const std::string& text) {
  const auto plain = [](const Json& scalar, const std::string& written) -> Value {
    if (scalar.is_string()) return {Value::Kind::kText, scalar.get<std::string>()};
    if (scalar.is_boolean()) return {Value::Kind::kBoolean, written};
    if (scalar.is_null()) return {};
    if (written.find_first_of(".eE") == std::string::npos) return {Value::Kind::kInteger, written};
    return written.find_first_of("eE") == std::string::npos ? DecimalValue(written)
                                                            : FloatValue(scalar.get<double>());
  };
  Value value{Value::Kind::kJson, text};
  if (json.is_object()) return value;
  if (!json.is_array()) return WithMeaning(value, meaning::Unformatted{plain(json, text)});
  meaning::List list;
  for (const Json& element : json) {
    list.elements.push_back(element.is_structured() ? JsonValue(element, Dump(element))
                                                    : plain(element, Dump(element)));
  }
  return WithMeaning(std::move(value), std::move(list));
}

Value VariantValue(std::string_view text) {
  std::string compact = CompactJson(text);
  const std::optional<Json> json = ParseJson(compact);
  return json ? JsonValue(*json, compact) : Value{Value::Kind::kJson, std::move(compact)};
}

template <typename Number, typename Convert>
ColumnReader Numbers(Convert convert) {
  return [convert](const ArrowArray& column, std::int64_t index) -> Value {
    return convert(NumberAt<Number>(column.buffers[1], index));
  };
}

template <typename Convert>
ColumnReader Bytes(Convert convert) {
  return [convert](const ArrowArray& column, std::int64_t index) -> Value {
    return convert(BytesAt(column, index));
  };
}

// A VECTOR.
ColumnReader Vectors(const ArrowSchema& element, std::int64_t size) {
  ColumnReader read = ReaderOfColumn(element);
  if (!read) return nullptr;
  return [read = std::move(read), size](const ArrowArray& column, std::int64_t index) {
    std::vector<std::string> parts;
    for (std::int64_t i = 0; i < size; ++i) {
      parts.push_back(read(*column.children[0], (index * size) + i).text);
    }
    return VariantValue(fmt::format("[{}]", fmt::join(parts, ",")));
  };
}

ColumnReader ReaderOfTimes(const std::string& format) {
  if (format == "tdD")
    return Numbers<std::int32_t>([](int days) { return DateValue(DayText(days)); });
  const std::int64_t per_second = TicksPerSecond(format[2]);
  const auto time = [per_second](std::int64_t ticks) {
    return Value{Value::Kind::kText, TimeText(ticks, per_second)};
  };
  if (format == "tts" || format == "ttm") return Numbers<std::int32_t>(time);
  if (format == "ttu" || format == "ttn") return Numbers<std::int64_t>(time);
  if (!format.starts_with("ts")) return nullptr;
  return Numbers<std::int64_t>([per_second, has_zone = !format.ends_with(':')](std::int64_t ticks) {
    return TimestampFromTicks(ticks, per_second, has_zone);
  });
}

// The reader takes an index into the column's buffers, not a row number.
ColumnReader ReaderOfNonNull(const ArrowSchema& schema) {
  const std::string format = schema.format;
  const auto integer = [](std::int64_t it) {
    return Value{Value::Kind::kInteger, std::to_string(it)};
  };
  if (format == "i") return Numbers<std::int32_t>(integer);
  if (format == "l") return Numbers<std::int64_t>(integer);
  if (format == "f") return Numbers<float>([](float it) { return FloatValue(it); });
  if (format == "g") return Numbers<double>([](double it) { return FloatValue(it); });
  if (format == "b") {
    return [](const ArrowArray& column, std::int64_t index) {
      return Value{Value::Kind::kBoolean, BitAt(column.buffers[1], index) ? "true" : "false"};
    };
  }
  if (format == "z") return Bytes(BlobValue);
  if (format == "u") {
    const std::string type = LogicalType(schema);
    if (type == "VARIANT" || type == "OBJECT" || type == "ARRAY" || type == "MAP") {
      return Bytes(VariantValue);
    }
    return Bytes([](std::string_view text) {
      return Value{Value::Kind::kText, std::string(text)};
    });
  }
  if (format.starts_with("d:")) {  // "d:PRECISION,SCALE", and perhaps the number of bits.
    const std::vector<std::string> parts = Split(format, ',');
    if (parts.size() > 2 && parts[2] != "128") return nullptr;
    return Numbers<Decimal128>([scale = std::stoul(parts.at(1))](Decimal128 number) {
      return ScaledValue(fmt::format("{}", number), scale);
    });
  }
  if (format.starts_with("+w:")) return Vectors(*schema.children[0], std::stoll(format.substr(3)));
  return format.starts_with('t') && format.size() > 2 ? ReaderOfTimes(format) : nullptr;
}

}  // namespace

ColumnReader ReaderOfColumn(const ArrowSchema& column) {
  if (std::string_view(column.format) == "n") {
    return [](const ArrowArray& /*values*/, std::int64_t /*row*/) { return Value(); };
  }
  ColumnReader read = column.dictionary == nullptr ? ReaderOfNonNull(column) : nullptr;
  if (!read) return nullptr;
  return [read = std::move(read)](const ArrowArray& values, std::int64_t row) {
    const std::int64_t index = values.offset + row;
    const bool is_null =
        values.null_count != 0 && values.buffers[0] != nullptr && !BitAt(values.buffers[0], index);
    return is_null ? Value() : read(values, index);
  };
}

}  // namespace gtest_ctx::db::snowflake
