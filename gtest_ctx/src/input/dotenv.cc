#include "input/dotenv.h"

#include <stdlib.h>  // NOLINT(modernize-deprecated-headers): setenv is not in <cstdlib>.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/error.h"
#include "input/text_file.h"
#include "input/variables.h"

namespace gtest_ctx::input {
namespace {

constexpr std::size_t kMaxDotenvBytes = std::size_t{1} << 20U;

// Leaves the line break in `text`.
std::string_view TakeRestOfLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size());
  return line;
}

bool IsBlankOrComment(std::string_view line) {
  return Trim(line).empty() || Trim(line).starts_with('#');
}

// May span lines. Only double quotes have escapes.
std::optional<std::string> TakeQuotedValue(std::string_view& text) {
  constexpr std::string_view kEscapes = "n\"\\$";
  const char quote = text.front();
  std::string value;
  for (std::size_t i = 1; i < text.size(); ++i) {
    if (text[i] == quote) {
      text.remove_prefix(i + 1);
      if (!IsBlankOrComment(TakeRestOfLine(text))) return std::nullopt;
      return value;
    }
    const bool escaped = quote == '"' && text[i] == '\\' && i + 1 < text.size() &&
                         kEscapes.find(text[i + 1]) != std::string_view::npos;
    if (escaped) ++i;
    value += escaped && text[i] == 'n' ? '\n' : text[i];
  }
  TakeRestOfLine(text);
  return std::nullopt;
}

std::optional<std::string> TakeDotenvValue(std::string_view& text) {
  const std::size_t start = text.find_first_not_of(" \t");
  if (start != std::string_view::npos && (text[start] == '"' || text[start] == '\'')) {
    text.remove_prefix(start);
    return TakeQuotedValue(text);
  }
  const std::string_view line = TakeRestOfLine(text);
  return std::string(Trim(line.substr(0, std::min(line.find(" #"), line.find("\t#")))));
}

// Takes one line, or more for a quoted value. Returns what is wrong with it, or "".
std::string_view TakeAssignment(std::string_view& text,
                                std::map<std::string, std::string>& values) {
  const std::string_view line = text.substr(0, text.find('\n'));
  const std::size_t equals = line.find('=');
  std::string_view name = Trim(line.substr(0, equals));
  if (name.starts_with("export ") || name.starts_with("export\t")) name = Trim(name.substr(7));
  // Other tools that share the file allow dots and dashes in a name, or a name alone.
  const bool named = IsVariableName(ReplaceAll(ReplaceAll(name, ".", "_"), "-", "_"));
  if (!named || equals == std::string_view::npos) {
    TakeRestOfLine(text);
    return IsBlankOrComment(line) || IsVariableName(name)
               ? ""
               : "expected NAME=value; start a comment with #";
  }
  text.remove_prefix(equals + 1);
  const std::optional<std::string> value = TakeDotenvValue(text);
  if (!value) return "a value that starts with a quote must end with the same quote";
  values[std::string(name)] = *value;
  return "";
}

}  // namespace

std::map<std::string, std::string> ParseDotenv(std::string_view text, const std::string& file) {
  const std::string unix_text = WithUnixLineEnds(text);
  std::map<std::string, std::string> values;
  std::vector<BadInput> mistakes;
  Location where{file, 1};
  for (std::string_view rest = unix_text; !rest.empty();) {
    const std::string_view before = rest;
    const std::string_view problem = TakeAssignment(rest, values);
    if (!problem.empty()) mistakes.emplace_back(where, std::string(problem));
    if (!rest.empty()) rest.remove_prefix(1);
    where.line +=
        static_cast<int>(std::ranges::count(before.substr(0, before.size() - rest.size()), '\n'));
  }
  if (!mistakes.empty()) throw BadInput::Listing(std::move(mistakes));
  return values;
}

void LoadDotenv(const std::filesystem::path& file) {
  std::error_code ignored;
  // A Python virtual environment is often a folder of this name.
  if (!std::filesystem::exists(file, ignored) || std::filesystem::is_directory(file, ignored))
    return;
  for (const auto& [name, value] : ParseDotenv(ReadText(file, kMaxDotenvBytes), file.string())) {
    setenv(name.c_str(), value.c_str(), /*replace=*/0);
  }
}

}  // namespace gtest_ctx::input
