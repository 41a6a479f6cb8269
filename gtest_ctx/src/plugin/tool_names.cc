#include "plugin/tool_names.h"

#include <fmt/format.h>

#include <vector>

#include "base/text.h"

namespace gtest_ctx::plugin {

std::string FindUnknownTool(const std::set<std::string>& named, const harness::Harness& harness,
                            const Result& result) {
  if (named.empty()) return "";
  std::set<std::string> known;
  bool knows_all = harness.arms().size() == harness.suite().arms.size();
  for (const harness::EquippedArm& arm : harness.arms()) {
    knows_all &= !arm.toolbox().agent;
    for (const Tool& tool : arm.toolbox().tools) known.insert(tool.spec.name);
    for (const ToolSpec& tool : arm.offered()) known.insert(tool.name);
  }
  for (const Turn& turn : result.turns) {
    if (!harness.arm(result.arm).toolbox().agent) break;
    for (const ToolCall& call : turn.tool_calls) known.insert(call.name);
  }
  const std::vector<std::string> choices(known.begin(), known.end());
  for (const std::string& name : named) {
    if (known.contains(name) || (!knows_all && Nearest(name, choices).empty())) continue;
    return fmt::format(
        "a matcher names the tool '{}', which no arm has{}. Mend the name, or remove the matcher",
        Excerpt(name), DidYouMean(name, choices));
  }
  return "";
}

}  // namespace gtest_ctx::plugin
