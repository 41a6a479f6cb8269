#include "arms/src/mcp/results.h"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "mcp/protocol.h"

namespace gtest_ctx::arms {
namespace {

std::string TextOfContent(const Json& block) {
  const std::string type = TextMember(block, "type");
  const Json& holder = type == "resource" ? Member(block, "resource") : block;
  if (Member(holder, "text").is_string()) return TextMember(holder, "text");
  const std::string uri = TextMember(holder, "uri");
  return fmt::format("[{}, not shown{}]", Excerpt(type, 40), uri.empty() ? "" : ": " + uri);
}

}  // namespace

ToolResult ReadMcpResult(const Json& result) {
  std::vector<std::string> parts;
  for (const Json& block : Member(result, "content")) parts.push_back(TextOfContent(block));
  const Json& structured = Member(result, "structuredContent");
  if (parts.empty() && !structured.is_null()) parts.push_back(Dump(structured));

  ToolResult read{.text = fmt::format("{}", fmt::join(parts, "\n")),
                  .is_error = Member(result, "isError") == true};
  if (Trim(read.text).empty()) read.text = "(nothing)";  // Some providers refuse an empty result.
  if (!structured.is_null() && ParseJson(read.text) != structured)
    read.attachment = Dump(structured);
  if (read.is_error) return read;

  for (const std::string& part : parts) {
    const Json json = ParseJson(part).value_or(Json());
    read.rows += RowsInJson(json);
    read.rows_unknown |= !json.is_structured() && !Trim(part).empty();
  }
  const Json& facts = Member(Member(result, "_meta"), mcp::kOwnKey);
  if (const Json& rows = Member(facts, "rows"); rows.is_number_unsigned()) {
    read.rows = rows.get<std::uint32_t>();
    read.rows_unknown = false;
  }
  for (const Json& term : Member(facts, "terms")) {
    if (term.is_string()) read.terms.push_back(term.get<std::string>());
  }
  return read;
}

}  // namespace gtest_ctx::arms
