#include "input/variables.h"

#include <fmt/format.h>

#include "base/environment.h"

namespace gtest_ctx::input {

bool IsVariableName(std::string_view name) {
  constexpr std::string_view kLetters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  return !name.empty() && name.find_first_not_of(kLetters) == std::string_view::npos;
}

std::string ExpandVariables(
    const std::string& text,
    const std::function<void(std::string_view problem, ErrorCause)>& reject) {
  std::string expanded;
  std::string_view rest = text;
  for (std::size_t at = 0; (at = rest.find("${")) != std::string_view::npos;) {
    expanded += rest.substr(0, at);
    const bool escaped = at > 0 && rest[at - 1] == '$';
    rest.remove_prefix(at + 2);
    if (escaped) {
      expanded += '{';
      continue;
    }
    const std::string_view inside = rest.substr(0, rest.find('}'));
    const std::string name(inside.substr(0, inside.find(":-")));
    if (inside.size() == rest.size() || !IsVariableName(name)) {
      reject("write a variable as ${NAME} or ${NAME:-default}, and a literal ${ as $${",
             ErrorCause::kOther);
      return text;
    }
    std::string value = Environment(name);
    if (value.empty() && name != inside) {
      value = inside.substr(name.size() + 2);
    } else if (value.empty()) {
      reject(fmt::format("the variable {} is not set; export it, or put it in .env", name),
             ErrorCause::kMissingSetting);
      value = "${" + name + "}";
    }
    expanded += value;
    rest.remove_prefix(inside.size() + 1);
  }
  return expanded.append(rest);
}

}  // namespace gtest_ctx::input
