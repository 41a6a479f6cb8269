// Turns plain structs into JSON and back, from one list of each struct's fields:
//
//   constexpr auto Fields(Of<Shard>) {
//     return std::tuple{Required("index", &Shard::index), Field("total", &Shard::total)};
//   }
//
// Empty strings, lists and optionals are left out, and a field that is absent keeps its default.
// Unknown keys are ignored, so a format can gain fields without a new version.
#ifndef GTEST_CTX_STORE_CODEC_H_
#define GTEST_CTX_STORE_CODEC_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/json.h"
#include "gtest_ctx/error.h"
#include "gtest_ctx/names.h"

namespace gtest_ctx::store {

inline constexpr int kFormat = 1;

// JSON of the wrong shape. The message names the field.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws BadInput for a newer format, and Malformed when there is none.
void CheckFormat(const Json& json, const Location& where);

// Parses a whole file and checks its format. Throws BadInput, with the line of a syntax error and
// then `fix`.
Json ReadDocument(const std::string& file, std::string_view fix);

template <typename T>
struct Of {};

template <typename Struct, typename T>
struct FieldOf {
  const char* name;
  T Struct::*member;
  bool required;
};

template <typename Struct, typename T>
constexpr FieldOf<Struct, T> Field(const char* name, T Struct::*member) {
  return {name, member, false};
}

template <typename Struct, typename T>
constexpr FieldOf<Struct, T> Required(const char* name, T Struct::*member) {
  return {name, member, true};
}

// Overload this for an enumeration that names.h does not know.
template <typename Enum>
constexpr auto Spellings(Of<Enum> /*tag*/) {
  return internal::Words(Enum{});
}

namespace codec {

template <typename T>
concept Struct = requires {
  Fields(Of<T>{});
};
template <typename T>
concept Optional = std::is_same_v<T, std::optional<typename T::value_type>>;
template <typename T>
concept List = std::is_same_v<T, std::vector<typename T::value_type>>;
template <typename T>
concept Map = std::is_same_v<T, std::map<std::string, typename T::mapped_type>>;

void Expect(bool holds, const char* shape);

template <typename T>
bool IsEmpty(const T& value) {
  if constexpr (Optional<T>) return !value.has_value();
  if constexpr (requires { value.empty(); }) return value.empty();
  return false;
}

}  // namespace codec

template <typename T>
Json Encode(const T& value);
template <typename T>
T Decode(const Json& json);

// Adds the struct's fields to an object that has none of them yet.
template <codec::Struct T>
void EncodeInto(Json& object, const T& value) {
  auto& members = object.get_ref<Json::object_t&>();
  constexpr auto kFields = Fields(Of<T>{});
  // Growing an ordered object copies its members, since their keys are const.
  members.reserve(members.size() + std::tuple_size_v<decltype(kFields)>);
  const auto add = [&](const auto& field) {
    const auto& member = value.*field.member;
    if (field.required || !codec::IsEmpty(member)) members.emplace_back(field.name, Encode(member));
  };
  std::apply([&](const auto&... field) { (add(field), ...); }, kFields);
}

template <typename T>
Json Encode(const T& value) {
  if constexpr (codec::Struct<T>) {
    Json object = Json::object();
    EncodeInto(object, value);
    return object;
  } else if constexpr (codec::Optional<T>) {
    return value ? Encode(*value) : Json();
  } else if constexpr (codec::List<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(Encode(item));
    return list;
  } else if constexpr (codec::Map<T>) {
    Json object = Json::object();
    for (const auto& [key, item] : value) object[key] = Encode(item);
    return object;
  } else if constexpr (std::is_enum_v<T>) {
    return Spellings(Of<T>{}).at(static_cast<std::size_t>(value));
  } else if constexpr (std::is_same_v<T, std::chrono::microseconds>) {
    return value.count();
  } else {
    return value;
  }
}

namespace codec {

template <typename Owner, typename T>
void DecodeField(const Json& object, const FieldOf<Owner, T>& field, Owner& value) {
  const Json& member = Member(object, field.name);
  try {
    Expect(!member.is_null() || !field.required, "given");
    if (!member.is_null()) value.*field.member = Decode<T>(member);
  } catch (const Malformed& problem) {
    throw Malformed('"' + std::string(field.name) + "\": " + problem.what());
  }
}

template <typename T>
T DecodeScalar(const Json& json) {
  if constexpr (std::is_same_v<T, bool>) {
    Expect(json.is_boolean(), "true or false");
  } else if constexpr (std::is_integral_v<T>) {
    Expect(json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>()),
           "a whole number");
  } else if constexpr (std::is_floating_point_v<T>) {
    Expect(json.is_number(), "a number");
  } else {
    Expect(json.is_string(), "text");
  }
  return json.get<T>();
}

}  // namespace codec

// Throws Malformed.
template <typename T>
T Decode(const Json& json) {
  T value{};
  if constexpr (codec::Struct<T>) {
    codec::Expect(json.is_object(), "an object");
    std::apply([&](const auto&... field) { (codec::DecodeField(json, field, value), ...); },
               Fields(Of<T>{}));
  } else if constexpr (codec::Optional<T>) {
    value = Decode<typename T::value_type>(json);
  } else if constexpr (codec::List<T>) {
    codec::Expect(json.is_array(), "a list");
    value.reserve(json.size());
    for (const Json& item : json) value.push_back(Decode<typename T::value_type>(item));
  } else if constexpr (codec::Map<T>) {
    codec::Expect(json.is_object(), "an object");
    for (const auto& [key, item] : json.get_ref<const Json::object_t&>()) {
      value.emplace(key, Decode<typename T::mapped_type>(item));
    }
  } else if constexpr (std::is_enum_v<T>) {
    const auto word = codec::DecodeScalar<std::string>(json);
    const auto words = Spellings(Of<T>{});
    std::size_t place = 0;
    while (place < words.size() && words.at(place) != word) ++place;
    codec::Expect(place < words.size(), "a word that this version knows");
    value = static_cast<T>(place);
  } else if constexpr (std::is_same_v<T, std::chrono::microseconds>) {
    value = T(codec::DecodeScalar<std::int64_t>(json));
  } else {
    value = codec::DecodeScalar<T>(json);
  }
  return value;
}

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_CODEC_H_
