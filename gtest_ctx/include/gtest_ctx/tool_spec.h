// A tool as a model sees it, and a model's request to call one.
#ifndef GTEST_CTX_TOOL_SPEC_H_
#define GTEST_CTX_TOOL_SPEC_H_

#include <string>

namespace gtest_ctx {

enum class ToolKind {
  kRetrieval,   // Fetches the records that the question is about.
  kInspection,  // Learns how the data is laid out or what a term means.
  kInternal,    // Anything else.
};

struct ToolSpec {
  std::string name;  // [A-Za-z0-9_-]{1,64}
  std::string description;
  std::string schema = R"({"type":"object","properties":{}})";  // The arguments' JSON Schema.
  ToolKind kind = ToolKind::kRetrieval;
  // The argument whose SQL it runs, if any. An arm with such a tool is scored on its queries too.
  std::string sql_argument = {};
};

struct ToolRequest {
  std::string id = {};
  std::string name = {};
  std::string arguments = {};  // As the model wrote them, so not always JSON.

  friend bool operator==(const ToolRequest&, const ToolRequest&) = default;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TOOL_SPEC_H_
