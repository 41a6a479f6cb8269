// Finds a slip in the name of a tool that a matcher was given.
#ifndef GTEST_CTX_PLUGIN_TOOL_NAMES_H_
#define GTEST_CTX_PLUGIN_TOOL_NAMES_H_

#include <set>
#include <string>

#include "gtest_ctx/result.h"
#include "harness/harness.h"

namespace gtest_ctx::plugin {

// The mistake, or "". An agent's tools are unknown until it calls them, and so are those of an arm
// that does not run, so beside either only a near miss counts.
std::string FindUnknownTool(const std::set<std::string>& named, const harness::Harness& harness,
                            const Result& result);

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_TOOL_NAMES_H_
