#include "arms/src/governed/result_sets.h"

#include <fmt/format.h>

#include <any>

#include "base/text.h"

namespace gtest_ctx::arms {
namespace {

// Combining a set with itself doubles its SQL.
constexpr int kMaxSelectionSteps = 32;

std::vector<Selection>& Remembered(ToolContext& context) {
  std::any& memory = context.memory();
  if (!memory.has_value()) memory = std::vector<Selection>();
  return std::any_cast<std::vector<Selection>&>(memory);
}

std::string HandleAt(std::size_t index) { return fmt::format("r{}", index + 1); }

}  // namespace

std::string Remember(const Selection& selection, ToolContext& context) {
  if (selection.steps > kMaxSelectionSteps) {
    throw BadArgument(fmt::format("A result set can be built from at most {} calls. Start afresh.",
                                  kMaxSelectionSteps));
  }
  std::vector<Selection>& all = Remembered(context);
  all.push_back(selection);
  return HandleAt(all.size() - 1);
}

Selection Recall(const std::string& handle, ToolContext& context) {
  const std::vector<Selection>& all = Remembered(context);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (HandleAt(i) == handle) return all[i];
  }
  throw BadArgument(fmt::format(
      "There is no result set '{}'. {}", Excerpt(handle, 80),
      all.empty() ? "None has been made yet." : "The latest is " + HandleAt(all.size() - 1) + "."));
}

void AddWithin(std::vector<Parameter>& parameters, const Surface& surface) {
  if (!surface.keeps_results) return;
  parameters.push_back({.name = "within", .description = "an earlier result set, such as r1"});
}

Selection StartingPoint(const Collection& collection, const Arguments& arguments,
                        ToolContext& context) {
  if (!arguments.Has("within")) return {&collection};
  Selection earlier = Recall(arguments.Text("within"), context);
  if (earlier.collection != &collection) {
    throw BadArgument(fmt::format("{} holds {} records, and this tool reads {} records.",
                                  arguments.Text("within"), earlier.collection->entity.name,
                                  collection.entity.name));
  }
  ++earlier.steps;
  return earlier;
}

}  // namespace gtest_ctx::arms
