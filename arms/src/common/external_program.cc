#include "arms/src/common/external_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/environment.h"
#include "base/secrets.h"
#include "base/text.h"
#include "input/timeout.h"
#include "input/variables.h"

namespace gtest_ctx::arms {
namespace {

// In one pass, so that a value is never taken for a placeholder.
std::string WithPlaceholders(std::string_view text, const Placeholders& values) {
  std::string filled;
  while (!text.empty()) {
    const std::size_t end = text.starts_with('{') ? text.find('}') : std::string_view::npos;
    const auto value = end == std::string_view::npos
                           ? values.end()
                           : values.find(std::string(text.substr(1, end - 1)));
    filled += value == values.end() ? text.substr(0, 1) : value->second;
    text.remove_prefix(value == values.end() ? 1 : end + 1);
  }
  return filled;
}

// A value that is built from a placeholder, such as the subject, is no secret of the program's.
void RememberUnlessPlaceholder(std::string_view name, const std::string& value) {
  RememberSecrets(value.find('{') == std::string::npos ? name : "", value);
}

// Unquoted, a placeholder is a YAML map.
void CheckProgramText(const Config& value) {
  if (value.is_scalar()) return;
  value.Reject(R"(this must be text. Put a placeholder in quotes, as in "{subject}")");
}

}  // namespace

bool ProgramExists(const std::string& program, const std::filesystem::path& folder,
                   const std::string& search_path) {
  if (program.find('/') == std::string::npos) return !FindProgram(program, search_path).empty();
  return std::filesystem::exists(folder / program);
}

void ExternalProgram::Check(const Config& options, std::vector<std::string_view> own_keys) {
  own_keys.insert(own_keys.end(), {"command", "env", "folder", "url", "headers", "timeout"});
  options.AllowKeys(own_keys);
  const Config command = options["command"];
  if (!command && !options["url"]) {
    options.Reject("this arm needs a 'command' to start or a 'url' to reach");
  }
  if (command && (!command.is_list() || command.Items().empty())) {
    command.Reject("'command' must be a list such as [python3, main.py]; no shell reads it");
  } else {
    for (const Config& argument : command.Items()) CheckProgramText(argument);
  }
  for (const auto& [name, value] : options["env"].Entries()) {
    if (!input::IsVariableName(name)) {
      value.Reject(
          fmt::format("'{}' cannot name a variable; use letters, digits and _", Excerpt(name)));
    }
    CheckProgramText(value);
  }
  for (const auto& [name, value] : options["headers"].Entries()) CheckProgramText(value);
  if (options["url"]) CheckProgramText(options["url"]);
  if (options["env"] && !command) options["env"].Reject("'env' is for a 'command'; use 'headers'");
  if (options["folder"]) CheckProgramText(options["folder"]);
  if (options["folder"] && !command) options["folder"].Reject("'folder' is for a 'command'");
  if (options["headers"] && !options["url"]) {
    options["headers"].Reject("'headers' is for a 'url'; use 'env'");
  }
  input::ReadTimeout(options["timeout"]);
}

ExternalProgram::ExternalProgram(const Config& options, const std::filesystem::path& folder,
                                 std::chrono::milliseconds default_timeout)
    : where_(options.where()),
      folder_(options["folder"] ? folder / options["folder"].Expanded() : folder),
      url_(options["url"].Expanded()),
      timeout_(input::ReadTimeout(options["timeout"]).value_or(default_timeout)) {
  for (const Config& word : options["command"].Items()) command_.push_back(word.Expanded());
  for (const auto& [name, value] : options["env"].Entries()) env_[name] = value.Expanded();
  for (const auto& [name, value] : options["headers"].Entries()) {
    headers_[AsciiLower(name)] = value.Expanded();
  }
  if (options["folder"] && !std::filesystem::is_directory(folder_)) {
    options["folder"].Reject("there is no such folder; give its path from the suite's");
  }
  options.ThrowIfMistaken();
  RememberSecrets("url", url_);
  for (const std::string& word : command_) RememberSecrets("command", word);
  for (const auto& [name, value] : env_) RememberUnlessPlaceholder(name, value);
  for (const auto& [name, value] : headers_) RememberUnlessPlaceholder(name, value);
  const Placeholders any = {
      {"url", "1"}, {"subject", "1"}, {"clock", "1"}, {"port", "1"}, {"gateway", "1"}};
  if (!has_command() || has_url()) {
    if (!ParseUrl(Address(any))) throw BadInput(where_, "'url' must be an http or https address");
  }
}

bool ExternalProgram::Uses(const std::string& name) const {
  const auto holds = [&](const std::string& text) {
    return text.find('{' + name + '}') != std::string::npos;
  };
  const auto value_holds = [&](const auto& entry) { return holds(entry.second); };
  return holds(url_) || std::ranges::any_of(command_, holds) ||
         std::ranges::any_of(env_, value_holds) || std::ranges::any_of(headers_, value_holds);
}

ProcessSpec ExternalProgram::Command(const Placeholders& values, Variables inherited) const {
  ProcessSpec spec{.environment = std::move(inherited), .folder = folder_};
  for (const std::string& word : command_) spec.command.push_back(WithPlaceholders(word, values));
  for (const auto& [name, value] : env_) spec.environment[name] = WithPlaceholders(value, values);

  const std::string& program = spec.command.front();
  const auto path = spec.environment.find("PATH");
  const std::string search_path =
      path == spec.environment.end() ? Environment("PATH") : path->second;
  if (ProgramExists(program, folder_, search_path)) return spec;
  throw BadInput(where_, fmt::format("there is no program '{}'. Put it on PATH, or give its path "
                                     "from the suite's folder, or from 'folder'",
                                     Excerpt(program)));
}

std::string ExternalProgram::Address(Placeholders values) const {
  for (auto& [name, value] : values) value = PercentEncoded(value);
  return WithPlaceholders(url_, values);
}

HttpHeaders ExternalProgram::Headers(const Placeholders& values) const {
  HttpHeaders headers = headers_;
  for (auto& [name, value] : headers) value = WithPlaceholders(value, values);
  return headers;
}

}  // namespace gtest_ctx::arms
