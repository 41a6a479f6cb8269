#include <fmt/format.h>

#include <cstddef>
#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "base/interrupt.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/serve/chat.h"
#include "cli/shared_options.h"
#include "main/built_in_arms.h"
#include "report/terminal.h"
#include "report/trace.h"

namespace gtest_ctx::cli {
namespace {

std::string CoveredQuestions(const serve::LiveSuite& live_suite) {
  constexpr std::size_t kMostListed = 30;
  std::vector<std::string> lines;
  for (const Scenario& scenario : live_suite.suite().scenarios) {
    if (live_suite.Covers(scenario.id, 0)) lines.push_back(Excerpt(scenario.questions[0].ask));
  }
  if (lines.empty()) return "It holds none for all of these arms.";
  if (const std::size_t all = lines.size(); all > kMostListed) {
    lines.resize(kMostListed);
    lines.push_back(fmt::format("and {} more", all - kMostListed));
  }
  return fmt::format("It holds:\n  {}", fmt::join(lines, "\n  "));
}

serve::Prompt AdmitOrListQuestions(const serve::LiveSuite& live_suite, const serve::Chat& chat,
                                   const Arguments& arguments) {
  try {
    return chat.Admit(arguments.Get("QUESTION"), arguments.Get("--scenario"));
  } catch (const serve::Refusal& refusal) {
    if (refusal.status() != serve::Refusal::kNotCovered) throw;
    throw BadInput(fmt::format("{} {}", refusal.what(), CoveredQuestions(live_suite)));
  }
}

int AskOnce(const Arguments& arguments) {
  const Settings settings = program::ResolveSettings(RunFlagsIn(arguments), program::ToolFlag);
  const Suite suite = program::LoadCheckedSuite(arguments.Get("SUITE"));
  serve::LiveSuite live_suite(suite, program::ArmsOf(suite, settings.arms), settings);
  // Not from GTEST_CTX_OUT, which may hold a whole run.
  serve::Chat chat(live_suite, arguments.Get("--out"));
  const serve::Prompt prompt = AdmitOrListQuestions(live_suite, chat, arguments);

  std::cerr << report::Wrapped(live_suite.Provenance());
  for (const std::string& warning : live_suite.plan().warnings)
    std::cerr << report::Wrapped(warning);
  const auto detail =
      arguments.Has("--full") ? report::TraceDetail::kFull : report::TraceDetail::kAbridged;
  int printed = 0;
  SurviveClosedOutput();
  CatchInterrupts();
  chat.Ask(prompt, {.finished = [&](const Turn& turn) {
             std::cout << (printed++ > 0 ? "\n" : "")
                       << WithoutCiCommands(report::Trace(turn, detail)) << std::flush;
           }});
  if (chat.first_error()) std::rethrow_exception(chat.first_error());
  if (!chat.can_go_on()) throw Outage("interrupted before every arm had answered");
  return kExitPassed;
}

}  // namespace

Command AskCommand() {
  using Kind = Parameter::Kind;
  return {
      .name = "ask",
      .summary = "Answer one question under each arm, step by step",
      .example = R"(gtest-ctx ask suite.yaml "How much did I spend?" --arms governed,sql)",
      .parameters = WithRunOptions(
          {{"SUITE", Kind::kPositional, "The suite's file"},
           {"QUESTION", Kind::kPositional, "Any question; one of the suite's is also scored"},
           {"--scenario", Kind::kOption, "Which scenario, when several ask the same", "ID"},
           {"--full", Kind::kFlag, "Print tool results whole"},
           {"--out", Kind::kOption, "Save the turns here, in place of any run", "DIR"}},
          {"model", "base-url", "arms", "replay", "seed", "sample-rows", "no-guardrail", "redact"}),
      .run = AskOnce};
}

}  // namespace gtest_ctx::cli
