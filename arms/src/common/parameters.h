// Tools whose JSON Schema and argument checks come from one list, so that the two cannot differ.
#ifndef GTEST_CTX_ARMS_COMMON_PARAMETERS_H_
#define GTEST_CTX_ARMS_COMMON_PARAMETERS_H_

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "gtest_ctx/tool.h"

namespace gtest_ctx::arms {

struct Parameter {
  enum class Type { kText, kInteger, kNumber, kBoolean, kTexts };

  std::string name;
  Type type = Type::kText;
  std::string description = {};
  bool required = false;
  std::vector<std::string> values = {};  // When not empty, all that a text may be.
  std::optional<std::int64_t> min = {};  // For an integer.
  std::optional<std::int64_t> max = {};
};

// A tool throws this to tell the model how to mend its call.
class BadArgument : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Arguments that fit their parameters. Each is kept as text, so that no digit is lost.
class Arguments {
 public:
  // Throws BadArgument, listing every argument that is unknown, missing or ill-typed.
  Arguments(const Json& given, const std::vector<Parameter>& parameters);

  bool Has(const std::string& name) const { return texts_.contains(name); }
  std::string Text(const std::string& name, const std::string& fallback = "") const;
  std::vector<std::string> Texts(const std::string& name) const;
  // REQUIRES: the parameter has a `min` and a `max`.
  std::int64_t Integer(const std::string& name, std::int64_t fallback) const;

 private:
  std::map<std::string, std::vector<std::string>> texts_;
};

struct TypedTool {
  std::string name;
  std::string description;
  ToolKind kind = ToolKind::kRetrieval;
  std::vector<Parameter> parameters = {};
  std::function<ToolResult(const Arguments&, ToolContext&)> call;
};

// The schema keeps to the keywords that every provider accepts.
Tool MakeTool(TypedTool typed);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_COMMON_PARAMETERS_H_
