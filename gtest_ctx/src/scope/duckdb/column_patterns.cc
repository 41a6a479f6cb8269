#include "scope/duckdb/column_patterns.h"

#include <algorithm>
#include <regex>
#include <string_view>

#include "base/text.h"
#include "scope/duckdb/bind.h"

namespace gtest_ctx::scope::duckdb {
namespace {

[[noreturn]] void RefuseChooser() {
  throw Undecidable("the judge cannot work out which columns COLUMNS() chooses");
}

bool IsShortAscii(std::string_view text) {
  return text.size() <= 200 &&
         std::ranges::all_of(text, [](char c) { return c >= ' ' && c < 127; });
}

// Only for what RE2 and std::regex read alike, and what the latter matches without a long search.
std::optional<std::vector<std::string>> MatchPattern(std::string pattern, const std::string& name,
                                                     bool is_whole, const BindContext& context) {
  auto flags = std::regex::ECMAScript;
  if (pattern.starts_with("(?i)")) {
    pattern.erase(0, 4);
    flags |= std::regex::icase;
  }
  static const std::regex kUnusual(
      R"(\\[^dw._$^()|*+?\\-]|\(\?[^:]|\)[*+]|[*+?][*+]|\{|\[\^?[\]:])");
  if (!IsShortAscii(pattern) || !IsShortAscii(name) || std::regex_search(pattern, kUnusual)) {
    RefuseChooser();
  }
  const bool has_groups = pattern.find('(') != std::string::npos;
  for (const std::string& part : has_groups ? std::vector{pattern} : Split(pattern, '|')) {
    double steps = 200;
    for (const char c : part) {
      if (c == '*' || c == '+') steps *= 1 + static_cast<double>(name.size()) / 4;
      if (c == '?' || c == '(') steps *= 2;
    }
    context.binding.effort.Spend(static_cast<std::size_t>(std::min(steps, 1e9)));
  }
  try {
    const std::regex expression(pattern, flags);
    std::smatch match;
    if (!(is_whole ? std::regex_match(name, match, expression)
                   : std::regex_search(name, match, expression))) {
      return std::nullopt;
    }
    std::vector<std::string> groups(match.begin(), match.end());
    groups[0] = name;
    return groups;
  } catch (const std::regex_error&) {
    RefuseChooser();
  }
}

bool IsLike(std::string_view name, std::string_view pattern) {
  std::vector<bool> matches(name.size() + 1);  // Each prefix of the name, to the pattern so far.
  matches[0] = true;
  for (const char wanted : pattern) {
    if (wanted == '%') {
      std::fill(std::find(matches.begin(), matches.end(), true), matches.end(), true);
      continue;
    }
    for (std::size_t i = name.size(); i > 0; --i) {
      matches[i] = matches[i - 1] && (wanted == '_' || wanted == name[i - 1]);
    }
    matches[0] = false;
  }
  return matches.back();
}

// In a lambda, the only column that can be named is its parameter.
bool IsTheName(const Tree& node) {
  return At(node, "column_names").size() == 1 || TextAt(node, "class") == "STAR";
}

std::string ConstantOf(const Tree& node) {
  std::optional<std::string> text = StringIn(node);
  if (!text || !IsShortAscii(*text)) RefuseChooser();
  return *std::move(text);
}

bool PassesCall(const Tree& call, const std::string& name, const BindContext& context) {
  std::string function = AsciiLower(TextAt(call, "function_name"));
  const std::optional<Tree> arguments = ArgumentsOf(call, function, context);
  if (!arguments || arguments->size() != 2 || !IsTheName(arguments->front())) RefuseChooser();
  const std::string text = ConstantOf(arguments->back());
  const bool wanted = !function.starts_with('!');
  function.erase(0, wanted ? 0 : 1);
  if (function == "~~") return IsLike(name, text) == wanted;
  if (function == "~~*") return IsLike(AsciiLower(name), AsciiLower(text)) == wanted;
  if (function == "starts_with" || function == "prefix") return name.starts_with(text);
  if (function == "ends_with" || function == "suffix") return name.ends_with(text);
  if (function == "contains") return name.find(text) != std::string::npos;
  if (function != "regexp_matches" && function != "regexp_full_match") RefuseChooser();
  return MatchPattern(text, name, function == "regexp_full_match", context).has_value();
}

}  // namespace

bool PassesTest(const Tree& test, const std::string& name, const BindContext& context) {
  const Effort::Level level(context.binding.effort);
  if (!IsShortAscii(name)) RefuseChooser();
  const std::string_view type = TextAt(test, "type");
  const Tree& children = At(test, "children");
  const auto passes = [&](const Tree& part) { return PassesTest(part, name, context); };
  if (type == "FUNCTION") return PassesCall(test, name, context);
  if (type == "OPERATOR_NOT") return !passes(children.at(0));
  if (type == "CONJUNCTION_AND") return std::ranges::all_of(children, passes);
  if (type == "CONJUNCTION_OR") return std::ranges::any_of(children, passes);
  if (type == "COMPARE_IN" && IsTheName(children.at(0))) {
    return std::any_of(children.begin() + 1, children.end(),
                       [&](const Tree& item) { return ConstantOf(item) == name; });
  }
  if ((type != "COMPARE_EQUAL" && type != "COMPARE_NOTEQUAL") || !IsTheName(At(test, "left"))) {
    RefuseChooser();
  }
  return (ConstantOf(At(test, "right")) == name) == (type == "COMPARE_EQUAL");
}

std::optional<std::vector<std::string>> Choose(const Tree& chooser, const std::string& name,
                                               const BindContext& context) {
  if (std::optional<std::string> pattern = StringIn(chooser)) {
    return MatchPattern(*std::move(pattern), name, /*is_whole=*/false, context);
  }
  bool is_chosen = false;
  if (const std::optional<Tree> names = ArgumentsOf(chooser, "list_value", context)) {
    context.binding.effort.Spend(16 * names->size());
    for (const Tree& item : *names) is_chosen |= AsciiLower(ConstantOf(item)) == AsciiLower(name);
  } else {
    const std::optional<Tree> filter = ArgumentsOf(chooser, "list_filter", context);
    if (!filter || filter->size() != 2 || TextAt(filter->front(), "class") != "STAR" ||
        !At(filter->front(), "exclude_list").empty() || !IsTheName(At(filter->back(), "lhs")) ||
        !TextAt(filter->front(), "relation_name").empty()) {
      RefuseChooser();
    }
    is_chosen = PassesTest(At(filter->back(), "expr"), name, context);
  }
  return is_chosen ? std::optional(std::vector{name}) : std::nullopt;
}

}  // namespace gtest_ctx::scope::duckdb
