// The governed tools. A maker returns nothing when the entity gives its tool nothing to work on.
// The tools refer to their arguments, which must outlive them.
#ifndef GTEST_CTX_ARMS_GOVERNED_TOOLS_H_
#define GTEST_CTX_ARMS_GOVERNED_TOOLS_H_

#include <optional>
#include <string_view>

#include "arms/src/common/parameters.h"
#include "arms/src/governed/surface.h"

namespace gtest_ctx::arms {

std::optional<TypedTool> GetTool(const Surface& surface, const Collection& collection);
std::optional<TypedTool> ListTool(const Surface& surface, const Collection& collection);
std::optional<TypedTool> FilterTool(const Surface& surface, const Collection& collection);
std::optional<TypedTool> CountTool(const Surface& surface, const Collection& collection);
std::optional<TypedTool> SummarizeTool(const Surface& surface, const Collection& collection);
std::optional<TypedTool> SearchTool(const Surface& surface, const Collection& collection);
std::optional<TypedTool> FollowTool(const Surface& surface, const Collection& collection);

inline constexpr std::string_view kCombineToolName = "combine_results";
TypedTool CombineTool(const Surface& surface);

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_GOVERNED_TOOLS_H_
