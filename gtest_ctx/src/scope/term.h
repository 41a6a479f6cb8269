// What an expression evaluates to.
#ifndef GTEST_CTX_SCOPE_TERM_H_
#define GTEST_CTX_SCOPE_TERM_H_

#include <string>
#include <utility>

#include "scope/form.h"

namespace gtest_ctx::scope {

struct Term {
  enum class Kind {
    kUnknown,
    kVariable,
    kConstant,
    kConstantOrNull,
    kConstantOrBlank,  // The text, '' or NULL. It proves nothing until '' is ruled out.
    kNullConstant,
  };

  Kind kind = Kind::kUnknown;
  Type type = Type::kOpaque;
  Var var = 0;
  std::string text = {};
  // It is NULL, but only for want of a setting. That lets coalesce pass over it, yet does not clear
  // a table whose policy reads a setting that the suite left out.
  bool is_unset = false;

  static Term Constant(std::string text, Type type) {
    return {.kind = Kind::kConstant, .type = type, .text = std::move(text)};
  }
  static Term Null() { return {.kind = Kind::kNullConstant, .type = Type::kLiteral}; }

  bool is_known() const { return kind != Kind::kUnknown; }
  bool is_variable() const { return kind == Kind::kVariable; }
  bool is_constant() const { return kind == Kind::kConstant || kind == Kind::kConstantOrNull; }
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_TERM_H_
