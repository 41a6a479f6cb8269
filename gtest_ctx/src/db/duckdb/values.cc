#include "db/duckdb/values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "db/duckdb/times.h"
#include "db/results.h"
#include "types/value_meaning.h"

namespace gtest_ctx::db::duckdb {

// As duckdb_type numbers them.
enum class ValueReader::Type : std::uint8_t {
  kBoolean = 1,
  kInt8 = 2,
  kInt16 = 3,
  kInt32 = 4,
  kInt64 = 5,
  kUint8 = 6,
  kUint16 = 7,
  kUint32 = 8,
  kUint64 = 9,
  kFloat = 10,
  kDouble = 11,
  kTimestamp = 12,
  kDate = 13,
  kTime = 14,
  kInterval = 15,
  kInt128 = 16,
  kVarchar = 17,
  kBlob = 18,
  kDecimal = 19,
  kTimestampSeconds = 20,
  kTimestampMillis = 21,
  kTimestampNanos = 22,
  kEnum = 23,
  kList = 24,
  kStruct = 25,
  kMap = 26,
  kUuid = 27,
  kUnion = 28,
  kTimestampWithZone = 31,
  kUint128 = 32,
  kArray = 33,
  kBignum = 35,
  kNull = 36,
  kVariant = 41,
};

namespace {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

struct ListEntry {
  Index first;
  Index count;
};

template <typename Stored>
Stored StoredAt(Handle vector, Index row) {
  Stored value{};
  std::memcpy(&value,
              static_cast<const char*>(Library().vector_get_data(vector)) + (row * sizeof value),
              sizeof value);
  return value;
}

// Its top bit is stored flipped, so that it sorts as a signed number.
std::string UuidText(Uint128 stored) {
  std::string text = fmt::format("{:032x}", stored ^ (Uint128{1} << 127U));
  for (const std::size_t dash : {8, 13, 18, 23}) text.insert(dash, "-");
  return text;
}

std::string AsJsonString(const std::string& text) { return Dump(Json(text)); }

std::string AsJson(const Value& value) {
  if (value.is_null()) return "null";
  const bool is_bare = value.kind == Value::Kind::kBoolean || value.kind == Value::Kind::kJson ||
                       (value.is_number() && value.text != "NaN" && !value.text.ends_with('y'));
  return is_bare ? value.text : AsJsonString(value.text);
}

Value ListOf(Row elements) {
  std::string text = "[";
  for (const Value& element : elements) text += (text.size() > 1 ? "," : "") + AsJson(element);
  return WithMeaning({Value::Kind::kJson, text + "]"}, meaning::List{std::move(elements)});
}

void AddMember(std::string& members, const std::string& key, const Value& value) {
  members += fmt::format("{}{}:{}", members.empty() ? "" : ",", AsJsonString(key), AsJson(value));
}

}  // namespace

ValueReader::ValueReader(Handle type)
    : type_(static_cast<Type>(Library().get_type_id(type))), stored_as_(type_) {
  const Api& api = Library();
  const Owned<&Api::destroy_logical_type> owned(type);
  switch (type_) {
    case Type::kVarchar:
      is_json_ = sql::duckdb::TakeString(api.logical_type_get_alias(type)) == "JSON";
      break;
    case Type::kDecimal:
      stored_as_ = static_cast<Type>(api.decimal_internal_type(type));
      size_ = api.decimal_scale(type);
      break;
    case Type::kEnum:
      stored_as_ = static_cast<Type>(api.enum_internal_type(type));
      for (Index i = 0; i < api.enum_dictionary_size(type); ++i) {
        names_.push_back(sql::duckdb::TakeString(api.enum_dictionary_value(type, i)));
      }
      break;
    case Type::kList:
      parts_.emplace_back(api.list_type_child_type(type));
      break;
    case Type::kArray:
      parts_.emplace_back(api.array_type_child_type(type));
      size_ = api.array_type_array_size(type);
      break;
    case Type::kMap:
      parts_.emplace_back(api.map_type_key_type(type));
      parts_.emplace_back(api.map_type_value_type(type));
      break;
    case Type::kStruct:
    case Type::kUnion:  // A struct of a tag and the members.
      for (Index i = 0; i < api.struct_type_child_count(type); ++i) {
        names_.push_back(sql::duckdb::TakeString(api.struct_type_child_name(type, i)));
        parts_.emplace_back(api.struct_type_child_type(type, i));
      }
      break;
    default:
      break;
  }
}

bool ValueReader::is_readable() const {
  const bool is_known = (type_ >= Type::kBoolean && type_ <= Type::kUnion) ||
                        (type_ >= Type::kTimestampWithZone && type_ <= Type::kArray) ||
                        type_ == Type::kNull;
  return is_known && std::ranges::all_of(parts_, &ValueReader::is_readable);
}

std::string_view ValueReader::needed_cast() const {
  if (is_readable()) return "";
  if (type_ == Type::kBignum) return "HUGEINT";
  return type_ == Type::kVariant || !parts_.empty() ? "JSON" : "VARCHAR";
}

Value ValueReader::Read(Handle vector, Index row, std::int64_t& bytes_left) const {
  const Api& api = Library();
  bytes_left -= static_cast<std::int64_t>(kBytesPerValue);
  if (type_ == Type::kNull || sql::duckdb::IsNullAt(vector, row)) return {};
  switch (type_) {
    case Type::kList:
    case Type::kMap: {
      const auto [first, count] = StoredAt<ListEntry>(vector, row);
      Handle child = api.list_vector_get_child(vector);
      return type_ == Type::kMap ? ReadMap(child, first, count, bytes_left)
                                 : ReadList(child, first, count, bytes_left);
    }
    case Type::kArray:
      return ReadList(api.array_vector_get_child(vector), row * size_, size_, bytes_left);
    case Type::kStruct:
      return ReadStruct(vector, row, bytes_left);
    case Type::kUnion: {
      const Index member = StoredAt<std::uint8_t>(api.struct_vector_get_child(vector, 0), row) + 1U;
      return parts_.at(member).Read(api.struct_vector_get_child(vector, member), row, bytes_left);
    }
    default: {
      Value value = ReadScalar(vector, row);
      bytes_left -= std::ssize(value.text);
      return value;
    }
  }
}

std::string ValueReader::IntegerAt(Type type, Handle vector, Index row) {
  switch (type) {
    case Type::kInt8:
      return std::to_string(StoredAt<std::int8_t>(vector, row));
    case Type::kInt16:
      return std::to_string(StoredAt<std::int16_t>(vector, row));
    case Type::kInt32:
      return std::to_string(StoredAt<std::int32_t>(vector, row));
    case Type::kInt64:
      return std::to_string(StoredAt<std::int64_t>(vector, row));
    case Type::kUint8:
      return std::to_string(StoredAt<std::uint8_t>(vector, row));
    case Type::kUint16:
      return std::to_string(StoredAt<std::uint16_t>(vector, row));
    case Type::kUint32:
      return std::to_string(StoredAt<std::uint32_t>(vector, row));
    case Type::kUint64:
      return std::to_string(StoredAt<std::uint64_t>(vector, row));
    case Type::kInt128:
      return fmt::format("{}", StoredAt<Int128>(vector, row));
    default:
      return fmt::format("{}", StoredAt<Uint128>(vector, row));
  }
}

Value ValueReader::ReadScalar(Handle vector, Index row) const {
  const auto ticks = [&] { return StoredAt<std::int64_t>(vector, row); };
  switch (type_) {
    case Type::kBoolean:
      return {Value::Kind::kBoolean, StoredAt<std::uint8_t>(vector, row) != 0 ? "true" : "false"};
    case Type::kFloat:
      return FloatValue(StoredAt<float>(vector, row));
    case Type::kDouble:
      return FloatValue(StoredAt<double>(vector, row));
    case Type::kVarchar:
      return {is_json_ ? Value::Kind::kJson : Value::Kind::kText,
              std::string(sql::duckdb::StringAt(vector, row))};
    case Type::kBlob:
      return BlobValue(sql::duckdb::StringAt(vector, row));
    case Type::kEnum:
      return {Value::Kind::kText, names_.at(std::stoul(IntegerAt(stored_as_, vector, row)))};
    case Type::kUuid:
      return {Value::Kind::kText, UuidText(StoredAt<Uint128>(vector, row))};
    case Type::kDate:
      return DateFromDays(StoredAt<std::int32_t>(vector, row));
    case Type::kTime:
      return TimeFromMicroseconds(ticks());
    case Type::kInterval:
      return IntervalFrom(StoredAt<StoredInterval>(vector, row));
    case Type::kTimestampSeconds:
      return TimestampFromTicks(ticks(), 0, "");
    case Type::kTimestampMillis:
      return TimestampFromTicks(ticks(), 3, "");
    case Type::kTimestamp:
      return TimestampFromTicks(ticks(), 6, "");
    case Type::kTimestampWithZone:
      return TimestampFromTicks(ticks(), 6, "Z");
    case Type::kTimestampNanos:
      return TimestampFromTicks(ticks(), 9, "");
    default:
      return ScaledValue(IntegerAt(stored_as_, vector, row), size_);
  }
}

Value ValueReader::ReadList(Handle elements, Index first, Index count,
                            std::int64_t& bytes_left) const {
  Row values;
  for (Index i = 0; i < count && bytes_left >= 0; ++i) {
    values.push_back(parts_[0].Read(elements, first + i, bytes_left));
  }
  return ListOf(std::move(values));
}

// Its meaning is the list of its pairs, in the order of their keys.
Value ValueReader::ReadMap(Handle entries, Index first, Index count,
                           std::int64_t& bytes_left) const {
  Handle keys = Library().struct_vector_get_child(entries, 0);
  Handle values = Library().struct_vector_get_child(entries, 1);
  std::string members;
  Row pairs;
  for (Index i = 0; i < count && bytes_left >= 0; ++i) {
    Row pair = {parts_[0].Read(keys, first + i, bytes_left),
                parts_[1].Read(values, first + i, bytes_left)};
    AddMember(members, pair[0].text, pair[1]);
    pairs.push_back(ListOf(std::move(pair)));
  }
  std::ranges::sort(pairs);
  return WithMeaning({Value::Kind::kJson, "{" + members + "}"}, meaning::List{std::move(pairs)});
}

// Its meaning is the list of its fields, in the order of their names.
Value ValueReader::ReadStruct(Handle vector, Index row, std::int64_t& bytes_left) const {
  Row values;
  for (const ValueReader& part : parts_) {
    values.push_back(
        part.Read(Library().struct_vector_get_child(vector, values.size()), row, bytes_left));
  }
  if (!names_.empty() && names_.front().empty()) return ListOf(std::move(values));
  std::string members;
  std::vector<std::pair<std::string, Value>> fields;
  for (std::size_t i = 0; i < values.size(); ++i) {
    AddMember(members, names_[i], values[i]);
    bytes_left -= std::ssize(names_[i]);
    fields.emplace_back(AsciiLower(names_[i]), std::move(values[i]));
  }
  std::ranges::sort(fields);
  meaning::List list;
  for (auto& [name, value] : fields) {
    list.names.push_back(std::move(name));
    list.elements.push_back(std::move(value));
  }
  return WithMeaning({Value::Kind::kJson, "{" + members + "}"}, std::move(list));
}

}  // namespace gtest_ctx::db::duckdb
