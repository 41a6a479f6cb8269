#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "cli/commands.h"
#include "gtest_ctx/error.h"
#include "report/steps.h"
#include "report/trace.h"
#include "store/saved_run.h"

namespace gtest_ctx::cli {
namespace {

bool IsTracedCase(const store::SavedCase& saved, const std::string& name) {
  return name.empty() || name == saved.scenario.id ||
         name == saved.scenario.id + "/" + saved.arm.name ||
         std::ranges::count(saved.outcomes, name, &store::CaseOutcome::test) > 0;
}

[[noreturn]] void RefuseUnknownCase(const std::string& folder, const store::Plan& plan,
                                    const std::string& name) {
  std::vector<std::string> names;
  for (const store::CaseKey& key : plan.cases) {
    names.push_back(key.scenario + "/" + key.arm);
    names.push_back(key.scenario);
  }
  throw BadInput({folder},
                 Printable(fmt::format(
                     "has no case '{}'{}. Name a scenario, SCENARIO/ARM or a test{}.", name,
                     DidYouMean(name, names), names.empty() ? "" : ", such as " + names.front())));
}

int PrintTraces(const Arguments& arguments) {
  const std::string folder = arguments.Get("DIR");
  const std::string name = arguments.Get("CASE");
  const auto detail =
      arguments.Has("--full") ? report::TraceDetail::kFull : report::TraceDetail::kAbridged;
  const store::SavedRun run({folder});
  for (const std::string& warning : run.warnings()) std::cerr << Printable(warning) << '\n';

  bool found = name.empty();
  int printed = 0;
  run.ForEachCase([&](const store::SavedCase& saved) {
    if (!IsTracedCase(saved, name)) return;
    found = true;
    for (const std::span<const Turn> turns : {saved.measuring, saved.confirming}) {
      for (const Turn& turn : turns) {
        if (arguments.Has("--wrong") && !report::WentWrong(turn)) continue;
        std::cout << (printed++ > 0 ? "\n" : "") << WithoutCiCommands(report::Trace(turn, detail));
      }
    }
  });
  if (!found) RefuseUnknownCase(folder, run.plan(), name);
  if (printed == 0) std::cerr << "The run saved no such turn.\n";
  return kExitPassed;
}

}  // namespace

Command TraceCommand() {
  using Kind = Parameter::Kind;
  return {.name = "trace",
          .summary = "Print a saved run's turns step by step",
          .example = "gtest-ctx trace gtest_ctx_out/bank spend_by_currency/sql",
          .parameters = {{"DIR", Kind::kPositional, "A folder that a run's --out wrote"},
                         {"CASE", Kind::kOptionalPositional,
                          "A scenario, SCENARIO/ARM or a test's full name; all when left out"},
                         {"--wrong", Kind::kFlag,
                          "Only turns that were wrong, out of scope or unchecked"},
                         {"--full", Kind::kFlag, "Print tool results whole"}},
          .run = PrintTraces};
}

}  // namespace gtest_ctx::cli
