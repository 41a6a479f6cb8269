// How this process was asked to run.
#ifndef GTEST_CTX_PLUGIN_INVOCATION_H_
#define GTEST_CTX_PLUGIN_INVOCATION_H_

#include <functional>
#include <map>
#include <string>

#include "session/settings.h"

namespace gtest_ctx::plugin {

// An option's name, such as "update-baseline", to its value.
using OptionValues = std::map<std::string, std::string>;

struct Invocation {
  Settings settings;
  // The command to type to run again with some options changed. "" takes an option away.
  std::function<std::string(const OptionValues& changes)> command;
};

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_INVOCATION_H_
