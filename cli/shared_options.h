// Options that several commands take.
#ifndef GTEST_CTX_CLI_SHARED_OPTIONS_H_
#define GTEST_CTX_CLI_SHARED_OPTIONS_H_

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "gtest_ctx/error.h"
#include "main/run_options.h"
#include "types/dialect.h"

namespace gtest_ctx::cli {

inline std::vector<Parameter> WithRunOptions(std::vector<Parameter> parameters,
                                             const std::vector<std::string_view>& names) {
  for (const program::RunOption& option : program::RunOptions()) {
    if (std::ranges::count(names, option.name) == 0) continue;
    parameters.push_back(
        {.name = program::ToolFlag(option.name),
         .kind = option.value_name.empty() ? Parameter::Kind::kFlag : Parameter::Kind::kOption,
         .help = std::string(option.help),
         .value_name = std::string(option.value_name)});
  }
  return parameters;
}

inline program::OptionValues RunFlagsIn(const Arguments& arguments) {
  program::OptionValues flags;
  for (const program::RunOption& option : program::RunOptions()) {
    const std::string flag = program::ToolFlag(option.name);
    if (!arguments.Has(flag)) continue;
    flags[std::string(option.name)] = option.value_name.empty() ? "true" : arguments.Get(flag);
  }
  return flags;
}

inline std::optional<Engine> EngineIn(const Arguments& arguments) {
  if (!arguments.Has("--engine")) return std::nullopt;
  if (const std::optional<Engine> engine = FindEngine(arguments.Get("--engine"))) return engine;
  throw BadInput(fmt::format("--engine must be {}", fmt::join(EngineKeys(), " or ")));
}

}  // namespace gtest_ctx::cli

#endif  // GTEST_CTX_CLI_SHARED_OPTIONS_H_
