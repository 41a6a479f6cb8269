// Types, as far as they decide what equality means.
#ifndef GTEST_CTX_SCOPE_TYPES_H_
#define GTEST_CTX_SCOPE_TYPES_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gtest_ctx::scope {

enum class Type : std::uint64_t {
  kOpaque,   // Nothing is known, so an equality shows nothing.
  kJson,     // Opaque, but a constant can be taken apart.
  kList,     // Opaque, but known to be an array of scalars.
  kLiteral,  // A quoted constant or NULL, which takes the type of what it meets.
  kBoolean,
  kNumeric,
  // The plain types. Two values are equal exactly when they print alike.
  kText,
  kInteger,
  kUuid,
  // From here up, each type has an equality of its own: char(n), citext, an enum, text under a
  // case-insensitive collation.
  kFirstSpecial,
};

constexpr Type SpecialType(std::uint64_t id) {
  return Type{static_cast<std::uint64_t>(Type::kFirstSpecial) + id};
}
constexpr bool IsOpaque(Type type) { return type <= Type::kList; }
constexpr bool IsSpecial(Type type) { return type >= Type::kFirstSpecial; }
constexpr bool IsPlain(Type type) { return type >= Type::kText && !IsSpecial(type); }
constexpr bool IsNumber(Type type) { return type == Type::kInteger || type == Type::kNumeric; }

// Whether equal values of the two types are interchangeable, so that they share their marks.
constexpr bool Comparable(Type a, Type b) {
  return (a == b && !IsOpaque(a)) || (IsNumber(a) && IsNumber(b));
}

// The type of a column that holds values of both, as in a UNION.
constexpr Type CommonType(Type a, Type b) {
  if (a == b || b == Type::kLiteral) return a;
  if (a == Type::kLiteral) return b;
  return Comparable(a, b) ? Type::kNumeric : Type::kOpaque;
}

// How `text` prints once it is read as `type`: "042" as an integer is "42". Nothing when the type
// has no single spelling for it.
std::optional<std::string> Canonical(std::string_view text, Type type);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_TYPES_H_
