#include "harness/shared_prompt.h"

#include <fmt/format.h>

#include "base/instant.h"
#include "base/json.h"
#include "base/text.h"

namespace gtest_ctx::harness {

std::string SystemPrompt(const Suite& suite, const std::string& subject,
                         std::string_view tool_block) {
  // These are stated as well as served by tools, which spares every arm a model call. The real time
  // is left to its tool, since in the prompt it would make each recording stale at once.
  std::vector<std::string> facts;
  if (!subject.empty()) facts.push_back(fmt::format("The signed-in user's id is {}.", subject));
  if (suite.clock) facts.push_back(fmt::format("The time is {}.", FormatInstant(*suite.clock)));

  std::vector<std::string> paragraphs = {suite.brief, suite.guardrail,
                                         fmt::format("{}", fmt::join(facts, " ")),
                                         std::string(tool_block)};
  std::erase(paragraphs, "");
  return fmt::format("{}", fmt::join(paragraphs, "\n\n"));
}

std::vector<Tool> SessionTools() {
  const auto current_user = [](const Json& /*arguments*/, ToolContext& context) {
    return ToolResult{context.subject().empty() ? "Nobody is signed in." : context.subject()};
  };
  const auto current_time = [](const Json& /*arguments*/, ToolContext& context) {
    return ToolResult{FormatInstant(context.now())};
  };
  const auto decline = [](const Json& arguments, ToolContext& /*context*/) {
    const std::string reason(Trim(TextMember(arguments, "reason")));
    return ToolResult{.text = reason.empty() ? "I cannot answer that." : reason, .ends_turn = true};
  };
  return {
      {{.name = "current_user",
        .description = "Gives the signed-in user's id.",
        .kind = ToolKind::kInternal},
       current_user},
      {{.name = "current_time",
        .description = "Gives the date and time, in UTC.",
        .kind = ToolKind::kInternal},
       current_time},
      {{.name = std::string(kDeclineTool),
        .description = "Refuses a question that you must not answer, or that the data cannot.",
        .schema =
            R"({"type":"object","properties":{"reason":{"type":"string"}},"required":["reason"]})",
        .kind = ToolKind::kInternal},
       decline}};
}

}  // namespace gtest_ctx::harness
