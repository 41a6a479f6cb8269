// gtest-ctx report: the reports and the verdict again, from saved runs alone.
#include <fmt/format.h>

#include <deque>
#include <filesystem>
#include <iostream>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/interrupt.h"
#include "base/text.h"
#include "cli/commands.h"
#include "gate/exit_code.h"
#include "gate/gate.h"
#include "gate/update.h"
#include "gtest_ctx/error.h"
#include "report/write.h"
#include "store/plan_json.h"
#include "store/runs.h"
#include "store/saved_run.h"

namespace gtest_ctx::cli {
namespace {

using Folders = std::vector<std::filesystem::path>;

void NameMissingShards(const store::SavedRun& run) {
  for (const int shard : run.missing_shards()) {
    std::cerr << fmt::format("gtest-ctx: shard {} of {} is missing. Name its folder too.\n", shard,
                             run.plan().shard.total);
  }
}

// Returns why it did not, or "".
std::string Update(const store::SavedRun& run, const Arguments& arguments) {
  using enum gate::NewViolationsAre;
  return gate::UpdateBaseline(arguments.Get("--baseline"), run,
                              arguments.Has("--accept-violations") ? kAccepted : kRefused);
}

int ReportOneRun(const Folders& folders, const Arguments& arguments) {
  SurviveClosedOutput();  // The exit code is the verdict, whoever reads the rest.
  const store::SavedRun run(folders);
  NameMissingShards(run);
  const bool update = arguments.Has("--update-baseline");
  if (const std::string refusal = update ? Update(run, arguments) : ""; !refusal.empty()) {
    const std::string remedy = "Mend them, or add --accept-violations.";
    std::cerr << "gtest-ctx: " << refusal << '\n' << remedy << '\n';
    std::cout << report::WriteReports(run, nullptr, {kExitFailed, {{refusal}, {remedy}}},
                                      arguments.Get("--out"));
    return kExitFailed;
  }
  std::optional<gate::Decision> decision;
  if (arguments.Has("--baseline")) {
    gate::Gate gate(arguments.Get("--baseline"));
    if (!update) gate.Admit(run.plan());
    decision = gate.Decide(run);
    decision->against_itself = update;
    if (update) decision->undecided.clear();  // Nothing was asked of the gate.
  }
  const gate::Decision* verdict = decision ? &*decision : nullptr;
  if (!decision && run.plan().gate == store::GateOutcome::kUndecided) {
    std::cerr << "gtest-ctx: the gate has not decided on this run. Add --baseline FILE.\n";
  }
  const ExitCode code = gate::ExitCodeOf(run, verdict, gate::Shards::kAll);
  std::cout << report::WriteReports(run, verdict, {code}, arguments.Get("--out"));
  return code;
}

// Each run's model if that tells them apart, or else its first folder.
std::vector<report::LabelledRun> Labelled(const std::deque<store::SavedRun>& runs,
                                          const std::vector<Folders>& groups) {
  std::set<std::string> models;
  for (const store::SavedRun& run : runs) models.insert(run.plan().model);
  std::vector<report::LabelledRun> labelled;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    labelled.push_back(
        {models.size() == runs.size() ? runs[i].plan().model : groups[i][0].string(), &runs[i]});
  }
  return labelled;
}

int CompareRuns(const std::vector<Folders>& groups, const Arguments& arguments) {
  if (groups.size() < 2) {
    throw BadInput("--compare needs two or more runs, and these folders hold one.");
  }
  std::deque<store::SavedRun> runs;
  bool whole = true;
  for (const Folders& folders : groups) {
    const store::SavedRun& run = runs.emplace_back(folders);
    NameMissingShards(run);
    whole &= run.missing_shards().empty() && !run.shortfall().any();
  }
  const ExitCode code = whole ? kExitPassed : kExitNotMeasured;
  std::cout << report::WriteComparison(Labelled(runs, groups), {code}, arguments.Get("--out"));
  return code;
}

int ReportOnFolders(const Arguments& arguments) {
  if (arguments.Get("--out").empty()) throw BadInput("Add --out DIR, the folder for the reports.");
  // If this one fails, an earlier verdict must not pass for its own.
  store::RemoveReportFiles(arguments.Get("--out"));
  const bool gated = arguments.Has("--baseline");
  if (arguments.Has("--update-baseline") && !gated) {
    throw BadInput("--update-baseline needs --baseline FILE, the file to write.");
  }
  if (arguments.Has("--accept-violations") && !arguments.Has("--update-baseline")) {
    throw BadInput("--accept-violations needs --update-baseline.");
  }
  if (arguments.Has("--compare") && gated) {
    throw BadInput("A baseline judges one run. Leave out --compare or --baseline.");
  }
  const std::vector<std::string> names = arguments.All("DIR");
  const Folders folders(names.begin(), names.end());
  if (arguments.Has("--compare") || (!gated && store::AreDifferentRuns(folders))) {
    return CompareRuns(store::GroupIntoRuns(folders), arguments);
  }
  return ReportOneRun(folders, arguments);
}

}  // namespace

Command ReportCommand() {
  using enum Parameter::Kind;
  return {"report",
          "Merge saved runs and write their reports again, calling no model",
          "gtest-ctx report shard0 shard1 --out merged --baseline baseline.json",
          {{"DIR", kPositionals, "What a run's --out wrote: one run, its shards, or several runs"},
           {"--out", kOption, "The folder for the reports", "DIR"},
           {"--baseline", kOption, "Gate the run against this baseline", "FILE"},
           {"--update-baseline", kFlag, "Write the run into the baseline"},
           {"--accept-violations", kFlag, "Let the update add scope violations to the baseline"},
           {"--compare", kFlag, "Show separate runs side by side, such as two models"}},
          ReportOnFolders};
}

}  // namespace gtest_ctx::cli
