#include "cli/served_arm.h"

#include <memory>
#include <utility>

#include "gtest_ctx/names.h"
#include "harness/shared_prompt.h"
#include "harness/tool_runner.h"
#include "mcp/protocol.h"

namespace gtest_ctx::cli {
namespace {

using harness::ToolRunner;

Json Listing(const ToolSpec& tool, bool of_session) {
  Json facts = {{"kind", Name(tool.kind)}};
  if (!tool.sql_argument.empty()) facts["sql"] = tool.sql_argument;
  if (of_session) facts["session"] = true;
  return {{"name", tool.name},
          {"description", tool.description},
          {"inputSchema", Json::parse(tool.schema)},
          {"annotations", {{"readOnlyHint", true}, {"openWorldHint", false}}},
          {"_meta", {{mcp::kOwnKey, std::move(facts)}}}};
}

Json Serve(harness::ToolSession& session, const std::string& subject, const ToolRequest& request) {
  // A server has no model, so a tool's request for one goes back to the client's.
  std::string relayed;
  const auto relay_to_client = [&](const std::string& prompt) {
    relayed = prompt;
    return "This server has no model. Carry out the request below yourself, as a step of your work "
           "and not as your reply to the user.\n\n" +
           prompt;
  };
  Turn turn{.subject = subject};
  harness::Evidence unused;
  const ToolResult result =
      ToolRunner(session, turn, unused, relay_to_client).Call(request, ToolRunner::Caller::kModel);
  Json facts = {{"rows", result.rows}, {"terms", result.terms}};
  if (!relayed.empty()) facts["prompt"] = relayed;
  const Json text = {{"type", "text"}, {"text", turn.tool_calls.back().result}};
  return {{"content", Json::array({text})},
          {"isError", result.is_error},
          {"_meta", {{mcp::kOwnKey, std::move(facts)}}}};
}

}  // namespace

mcp::Offer OfferOf(const harness::EquippedArm& arm, const std::string& subject) {
  mcp::Offer offer{.instructions = arm.toolbox().prompt};
  for (const ToolSpec& tool : arm.offered()) {
    if (tool.name != harness::kDeclineTool)
      offer.tools.push_back(Listing(tool, arm.IsSessionTool(tool.name)));
  }
  const auto session = std::make_shared<harness::ToolSession>(harness::ToolSession{arm});
  offer.call = [session, subject](const std::string& name, const Json& arguments) {
    return Serve(*session, subject, {.name = name, .arguments = Dump(arguments)});
  };
  return offer;
}

}  // namespace gtest_ctx::cli
