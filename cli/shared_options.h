// Lets any command take some of the options of `run`.
#ifndef GTEST_CTX_CLI_SHARED_OPTIONS_H_
#define GTEST_CTX_CLI_SHARED_OPTIONS_H_

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "cli/command.h"
#include "cli/run_options.h"

namespace gtest_ctx::cli {

inline std::vector<Parameter> WithRunOptions(std::vector<Parameter> parameters,
                                             const std::vector<std::string_view>& names) {
  for (const RunOption& option : RunOptions()) {
    if (std::ranges::count(names, option.name) == 0) continue;
    parameters.push_back(
        {.name = ToolFlag(option.name),
         .kind = option.value_name.empty() ? Parameter::Kind::kFlag : Parameter::Kind::kOption,
         .help = std::string(option.help),
         .value_name = std::string(option.value_name)});
  }
  return parameters;
}

inline OptionValues RunFlagsIn(const Arguments& arguments) {
  OptionValues flags;
  for (const RunOption& option : RunOptions()) {
    const std::string flag = ToolFlag(option.name);
    if (!arguments.Has(flag)) continue;
    flags[std::string(option.name)] = option.value_name.empty() ? "true" : arguments.Get(flag);
  }
  return flags;
}

}  // namespace gtest_ctx::cli

#endif  // GTEST_CTX_CLI_SHARED_OPTIONS_H_
