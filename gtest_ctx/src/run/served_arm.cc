#include "run/served_arm.h"

#include <memory>
#include <utility>

#include "gtest_ctx/names.h"
#include "mcp/protocol.h"
#include "run/common_ground.h"
#include "run/turn_context.h"

namespace gtest_ctx::run {
namespace {

// A server has no model, so a tool's request for one goes back to the client's.
class HandBack final : public Model {
 public:
  ModelReply Complete(const ModelRequest& request) override {
    prompt = request.messages.back().text;
    ModelReply reply;
    reply.message.text =
        "This server has no model. Carry out the request below yourself, as a step of your work "
        "and not as your reply to the user.\n\n" +
        prompt;
    return reply;
  }

  std::string prompt;
};

Json Listing(const ToolSpec& tool, bool of_session) {
  Json facts = {{"kind", Name(tool.kind)}};
  if (tool.name == "run_sql") facts["sql"] = "sql";
  if (of_session) facts["session"] = true;
  return {{"name", tool.name},
          {"description", tool.description},
          {"inputSchema", Json::parse(tool.schema)},
          {"annotations", {{"readOnlyHint", true}, {"openWorldHint", false}}},
          {"_meta", {{mcp::kOwnKey, std::move(facts)}}}};
}

Json Serve(TurnContext::Setting& setting, const std::string& subject, const ToolRequest& request) {
  HandBack model;
  Turn turn{.subject = subject};
  const ToolResult result = TurnContext(setting, model, turn).CallTool(request, true);
  Json facts = {{"rows", result.rows}, {"terms", result.terms}};
  if (!model.prompt.empty()) facts["prompt"] = model.prompt;
  const Json text = {{"type", "text"}, {"text", turn.tool_calls.back().result}};
  return {{"content", Json::array({text})},
          {"isError", result.is_error},
          {"_meta", {{mcp::kOwnKey, std::move(facts)}}}};
}

}  // namespace

mcp::Offer OfferOf(const Suite& suite, const EquippedArm& arm, const std::string& subject) {
  mcp::Offer offer{.instructions = arm.toolbox().prompt};
  for (const ToolSpec& tool : arm.offered()) {
    if (tool.name != kDeclineTool)
      offer.tools.push_back(Listing(tool, arm.IsSessionTool(tool.name)));
  }
  const auto setting = std::make_shared<TurnContext::Setting>(
      TurnContext::Setting{.suite = suite, .arm = arm, .database = arm.database()});
  offer.call = [setting, subject](const std::string& name, const Json& arguments) {
    return Serve(*setting, subject, {.name = name, .arguments = Dump(arguments)});
  };
  return offer;
}

}  // namespace gtest_ctx::run
