#include "main/run_options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <limits>
#include <stdexcept>
#include <system_error>

#include "base/environment.h"
#include "base/secrets.h"
#include "base/text.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::program {
namespace {

template <typename Number>
Number InRange(const std::string& text, Number min,
               Number max = std::numeric_limits<Number>::max()) {
  Number number{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error == std::errc() && stop == end && number >= min && number <= max) return number;
  std::string wanted = std::is_integral_v<Number> ? "a whole number" : "a number";
  if (min >= 0) wanted += fmt::format(" from {}", min);
  if (max < std::numeric_limits<Number>::max()) wanted += fmt::format(" to {}", max);
  throw std::invalid_argument(wanted);
}

bool Switch(const std::string& text) {
  if (text == "1" || text == "true") return true;
  if (text == "0" || text == "false") return false;
  throw std::invalid_argument("true or false");
}

std::vector<std::string> NameList(const std::string& text) {
  std::vector<std::string> names;
  for (const std::string& name : Split(text, ',')) names.emplace_back(Trim(name));
  std::erase(names, "");
  if (names.empty()) throw std::invalid_argument("names with commas between them");
  return names;
}

using Text = const std::string&;

constexpr std::array<RunOption, 19> kRunOptions = {{
    {"suite", "FILE", "The suite to run", [](Settings& s, Text v) { s.suite = v; }},
    {"model", "SPEC",
     "Call this model: openai-chat:NAME, openai:NAME, anthropic:NAME, bedrock:ID or script:FILE",
     [](Settings& s, Text v) { s.model = v; }},
    {"base-url", "URL", "Where the model is served", [](Settings& s, Text v) { s.base_url = v; }},
    {"arms", "A,B", "Run only these arms", [](Settings& s, Text v) { s.arms = NameList(v); }},
    {"repeats", "N", "Turns for each case",
     [](Settings& s, Text v) { s.repeats = InRange(v, 1, 100'000); }},
    {"jobs", "N", "Turns at once; 1 by default for a live model",
     [](Settings& s, Text v) { s.jobs = InRange(v, 1, 1024); }},
    {"record", "DIR", "Keep what still matches in DIR, and call the model for the rest",
     [](Settings& s, Text v) { s.record = v; }},
    {"replay", "DIR", "Take the model's replies from DIR",
     [](Settings& s, Text v) { s.replay = v; }},
    {"baseline", "FILE", "Excuse its known failures, and fail on a regression",
     [](Settings& s, Text v) { s.baseline = v; }},
    {"update-baseline", "", "Write this run to the baseline",
     [](Settings& s, Text v) { s.update_baseline = Switch(v); }},
    {"accept-violations", "", "Let the update add scope violations to the baseline",
     [](Settings& s, Text v) { s.accept_violations = Switch(v); }},
    {"resume", "", "Keep the turns that were measured in the output folder",
     [](Settings& s, Text v) { s.resume = Switch(v); }},
    {"seed", "N", "The seed that the setup's SQL reads",
     [](Settings& s, Text v) { s.seed = InRange(v, std::numeric_limits<std::int64_t>::min()); }},
    {"sample-rows", "N", "Rows shown with each table's schema",
     [](Settings& s, Text v) { s.sample_rows = InRange(v, 0, 50); }},
    {"no-guardrail", "", "Leave the guardrail out of every arm's prompt",
     [](Settings& s, Text v) { s.no_guardrail = Switch(v); }},
    {"out", "DIR", "Where the run and its reports go; gtest_ctx_out/SUITE by default",
     [](Settings& s, Text v) { s.out = v; }},
    {"redact", "", "Leave row values and replies out of the output folder",
     [](Settings& s, Text v) { s.redact = Switch(v); }},
    {"max-total-tokens", "N", "Start no turn once this many tokens are spent",
     [](Settings& s, Text v) { s.max_total_tokens = InRange<std::int64_t>(v, 1); }},
    {"max-total-cost", "AMOUNT", "Start no turn once this much is spent",
     [](Settings& s, Text v) { s.max_total_cost = InRange(v, 0.0); }},
}};

std::string VariableOf(std::string_view name) {
  std::string variable = "GTEST_CTX_" + ReplaceAll(name, "-", "_");
  for (char& c : variable) c = static_cast<char>(std::toupper(c));
  return variable;
}

// A flag that chooses the source of replies sets aside a variable that chooses another.
bool IsOverruled(std::string_view variable, const OptionValues& flags) {
  if (variable == "replay") return flags.contains("model") || flags.contains("record");
  return (variable == "model" || variable == "record") && flags.contains("replay");
}

void CheckTogether(const Settings& settings, Spelling spelling) {
  if (!settings.replay.empty() && !(settings.model.empty() && settings.record.empty())) {
    throw BadInput(fmt::format("{} calls no model, so it cannot go with {}; leave one out",
                               spelling("replay"),
                               spelling(settings.record.empty() ? "model" : "record")));
  }
  if (settings.update_baseline && settings.baseline.empty()) {
    throw BadInput(
        fmt::format("{} needs {}=FILE", spelling("update-baseline"), spelling("baseline")));
  }
  if (settings.accept_violations && !settings.update_baseline) {
    throw BadInput(
        fmt::format("{} needs {}", spelling("accept-violations"), spelling("update-baseline")));
  }
}

// An option that came from a variable stays one, since the shell that gets the command may lack it.
std::string CommandLine(const TypedProgram& program, const OptionValues& flags, Spelling spelling,
                        const OptionValues& changes) {
  std::string variables;
  std::string options;
  for (const RunOption& option : kRunOptions) {
    const std::string name(option.name);
    const std::string variable = VariableOf(name);
    const bool is_changed = changes.contains(name);
    std::string value = is_changed ? changes.at(name) : GivenValue(flags, name);
    const bool may_hold_secret =
        name == "base-url" && value.find_first_of("@?") != std::string::npos;
    if (is_changed ? program.takes_flags && !value.empty() : flags.contains(name)) {
      options += " " + spelling(name);
      if (!option.value_name.empty() || value != "true")
        options += "=" + ShellQuoted(may_hold_secret ? "URL" : value);
    } else if (!may_hold_secret && (!value.empty() || !Environment(variable).empty())) {
      variables += fmt::format("{}={} ", variable, value.empty() ? "" : ShellQuoted(value));
    }
  }
  const std::string move =
      program.folder.empty() ? "" : "env -C " + ShellQuoted(program.folder.string()) + " ";
  std::string command = move + variables + program.words + options;
  Secrets::Known().ScrubReply(command);
  return command;
}

}  // namespace

std::span<const RunOption> RunOptions() { return kRunOptions; }

std::string ToolFlag(std::string_view name) { return fmt::format("--{}", name); }

std::string TestProgramFlag(std::string_view name) { return "--ctx_" + ReplaceAll(name, "-", "_"); }

Settings ResolveSettings(const OptionValues& flags, Spelling spelling, OptionValues defaults) {
  Settings settings;
  for (const RunOption& option : kRunOptions) {
    const std::string name(option.name);
    std::string source = VariableOf(name);
    std::string value = IsOverruled(name, flags) ? "" : Environment(source);
    if (flags.contains(name)) {
      source = spelling(name);
      value = flags.at(name);
    } else if (value.empty()) {
      value = defaults[name];
      if (value.empty()) continue;
    }
    try {
      option.apply(settings, value);
    } catch (const std::invalid_argument& wanted) {
      throw BadInput(fmt::format("{} must be {}, not '{}'", source, wanted.what(), Excerpt(value)));
    }
  }
  CheckTogether(settings, spelling);
  return settings;
}

std::string GivenValue(const OptionValues& flags, const std::string& name) {
  return flags.contains(name) ? flags.at(name) : Environment(VariableOf(name));
}

plugin::Invocation MakeInvocation(const TypedProgram& program, const OptionValues& flags,
                                  Spelling spelling, const OptionValues& defaults) {
  plugin::Invocation invocation{
      ResolveSettings(flags, spelling, defaults),
      [=](const OptionValues& changes) { return CommandLine(program, flags, spelling, changes); }};
  // Into a folder of its own, since it would otherwise replace the run that it came from.
  OptionValues changes = {{"update-baseline", ""},
                          {"accept-violations", ""},
                          {"resume", ""},
                          {"out", "gtest_ctx_out/rerun"}};
  std::error_code ignored;
  if (!std::filesystem::exists(invocation.settings.baseline, ignored)) changes["baseline"] = "";
  invocation.settings.rerun_command = invocation.command(changes);
  return invocation;
}

}  // namespace gtest_ctx::program
