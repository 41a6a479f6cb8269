#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <memory>

#include "arms/src/governed/surface.h"
#include "arms/src/governed/tools.h"
#include "base/text.h"
#include "gtest_ctx/arms.h"

namespace gtest_ctx {
namespace arms {
namespace {

constexpr std::int64_t kDefaultPageSize = 10;

struct GovernedOptions {
  std::vector<std::string> omit;  // Tool names or globs.
  std::int64_t page_size;
};

GovernedOptions ReadGovernedOptions(const Config& options) {
  options.AllowKeys({"omit", "page_size"});
  return {options["omit"].Texts(),
          options["page_size"].Integer(1, kMaxRowsShown).value_or(kDefaultPageSize)};
}

bool GlobMatches(const std::string& glob, const std::string& name) {
  return fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

bool IsOmitted(const GovernedOptions& options, const std::string& name) {
  return std::ranges::any_of(options.omit,
                             [&](const std::string& glob) { return GlobMatches(glob, name); });
}

std::vector<TypedTool> EveryTool(const Surface& surface) {
  std::vector<TypedTool> tools;
  for (const Collection& collection : surface.collections) {
    for (const auto make :
         {GetTool, ListTool, FilterTool, CountTool, SummarizeTool, SearchTool, FollowTool}) {
      if (std::optional<TypedTool> tool = make(surface, collection)) {
        tools.push_back(*std::move(tool));
      }
    }
  }
  tools.push_back(CombineTool(surface));
  return tools;
}

// A typo in `omit` would otherwise leave a tool in, and its cost with it.
void CheckOmissions(const GovernedOptions& options, const std::vector<TypedTool>& tools,
                    const Location& where) {
  std::vector<std::string> names;
  for (const TypedTool& tool : tools) names.push_back(tool.name);
  std::vector<std::string> mistakes;
  for (const std::string& glob : options.omit) {
    if (std::ranges::any_of(names, [&](const auto& name) { return GlobMatches(glob, name); })) {
      continue;
    }
    mistakes.push_back(fmt::format("'{}'{}", Excerpt(glob), DidYouMean(glob, names)));
  }
  if (!mistakes.empty()) {
    throw BadInput(where, fmt::format("in 'omit', no tool matches {}. The tools are {}",
                                      fmt::join(mistakes, " or "),
                                      Excerpt(fmt::format("{}", fmt::join(names, ", ")), 600)));
  }
  if (std::ranges::all_of(names, [&](const auto& name) {
        return name == kCombineToolName || IsOmitted(options, name);
      })) {
    throw BadInput(where, "'omit' leaves no tool that reads records: keep at least one");
  }
}

// What the schemas do not say. A filterable field is described by its arguments.
std::string Legend(const Collection& collection) {
  const Entity& entity = collection.entity;
  std::string notes;
  for (const Field& field : entity.fields) {
    if (!field.filter && !field.description.empty()) {
      notes += fmt::format("\n- {}: {}", field.name, field.description);
    }
    if (field.type == Field::Type::kEpochMs) {
      notes += fmt::format("\n- {} is shown in epoch milliseconds", field.name);
    }
  }
  if (notes.empty() && entity.description.empty()) return "";
  return fmt::format("\n{}:{}{}{}", entity.name, entity.description.empty() ? "" : " ",
                     entity.description, notes);
}

std::string GovernedToolBlock(const Surface& surface) {
  std::string text = "You answer by calling tools that read records.";
  if (surface.scope != nullptr) {
    text += " They already know who is signed in, and cannot reach another user's records.";
  }
  text +=
      " Pass only the arguments that the question needs: all of them must match, and ranges "
      "include both ends. Let the tools count and add, since a page shows only some of the "
      "records.";
  for (const Collection& collection : surface.collections) text += Legend(collection);
  return text;
}

Toolbox EquipGoverned(const ArmContext& context) {
  const GovernedOptions options = ReadGovernedOptions(context.options);
  const auto surface = std::make_shared<const Surface>(
      Surface{.database = context.database,
              .scope = context.scope,
              .collections = Collect(context),
              .page_size = options.page_size,
              .keeps_results = !IsOmitted(options, std::string(kCombineToolName))});
  std::vector<TypedTool> tools = EveryTool(*surface);
  CheckOmissions(options, tools, context.options["omit"].where());

  Toolbox toolbox{.prompt = GovernedToolBlock(*surface), .binds_subject = context.scope != nullptr};
  for (TypedTool& tool : tools) {
    if (IsOmitted(options, tool.name)) continue;
    // Each tool keeps alive the surface that it refers to.
    tool.call = [surface, call = std::move(tool.call)](const Arguments& arguments,
                                                       ToolContext& turn) {
      return call(arguments, turn);
    };
    toolbox.tools.push_back(MakeTool(std::move(tool)));
  }
  return toolbox;
}

}  // namespace
}  // namespace arms

Arm Governed() {
  return {.name = "governed",
          .equip = arms::EquipGoverned,
          .check_options = arms::ReadGovernedOptions,
          .uses_entities = true,
          .can_be_served = true};
}

}  // namespace gtest_ctx
