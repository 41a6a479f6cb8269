// gtest-ctx calibrate: how far the rules and the grader agree with labels.
#include "grading/calibrate.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "accuracy/expected.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/shared_options.h"
#include "grading/grader.h"
#include "input/json_lines.h"
#include "main/built_in_arms.h"
#include "model/providers.h"
#include "report/terminal.h"
#include "report/wording.h"
#include "session/answer_keys.h"
#include "session/model_choice.h"
#include "store/calibration.h"
#include "store/labels.h"

namespace gtest_ctx::cli {
namespace {

using LabelledReplies = std::vector<grading::LabelledReply>;

LabelledReplies ReadLabelledLines(const std::filesystem::path& file) {
  LabelledReplies replies;
  input::JsonLines lines(file);
  while (const std::optional<input::JsonLine> line = lines.Next()) {
    const Json& json = line->value;
    if (!json.contains("expected") || !Member(json, "text").is_string() ||
        !Member(json, "correct").is_boolean()) {
      throw BadInput(line->where,
                     "write {question, expected, text, correct}, the last as true or false");
    }
    replies.push_back({.scenario = TextMember(json, "id"),
                       .question = {.ask = TextMember(json, "question")},
                       .truths = {accuracy::ExpectedTruth(json["expected"], line->where)},
                       .reply = TextMember(json, "text"),
                       .correct = json["correct"].get<bool>()});
  }
  if (replies.empty()) throw BadInput({file.string()}, "holds no labelled reply");
  return replies;
}

// The truths are computed afresh, since a label holds only their hash.
LabelledReplies ReadSuitesLabels(const Suite& suite) {
  const std::filesystem::path file = store::LabelsFileOf(suite.file);
  const store::Labels labels(file);
  if (labels.all().empty()) {
    throw BadInput({file.string()}, "holds no labels; run the suite, and then 'gtest-ctx label'");
  }
  const harness::Harness harness(suite, {});
  std::vector<const Scenario*> scenarios;
  for (const Scenario& scenario : harness.suite().scenarios) scenarios.push_back(&scenario);
  const session::AnswerKeys keys(harness, scenarios);
  std::map<std::string, const accuracy::AnswerKey*> by_id;
  for (const Scenario* scenario : scenarios) {
    for (const Question& question : scenario->questions) {
      if (question.truths.empty() && question.rubric.empty()) continue;
      by_id[keys.Find(question)->id()] = keys.Find(question);
    }
  }

  LabelledReplies replies;
  for (const store::Label& label : labels.all()) {
    const auto key = by_id.find(label.truth_id);
    // A broken `must_say` or the like fails a reply before either scorer reads it.
    if (key == by_id.end() || key->second->BreaksWordingRule(label.reply)) continue;
    replies.push_back({label.scenario, key->second->question(), key->second->answers(), label.reply,
                       label.correct, key->second->earlier_asks()});
  }
  if (replies.empty()) {
    throw BadInput({file.string()},
                   "has no label on a truth or a rubric that the suite has today; run the suite, "
                   "and then 'gtest-ctx label'");
  }
  if (const auto unused = std::ssize(labels.all()) - std::ssize(replies); unused > 0) {
    std::cout << fmt::format("Left out: {} that no truth or rubric of today's suite decides.\n",
                             Counted(unused, "label"));
  }
  return replies;
}

// --model, or else the suite's grader, or else the suite's model, which grades its live runs.
std::optional<ModelSpec> GraderToMeasure(const Suite& suite, const Settings& settings) {
  Suite with_grader = suite;
  if (!suite.grader.model.name.empty()) {
    with_grader.model = suite.grader.model;
  } else if (suite.grader.when == GraderSpec::When::kNever || model::IsScript(suite.model)) {
    with_grader.model = {};
  }
  const ModelSpec spec = session::ModelSpecOf(with_grader, settings);
  return spec.name.empty() ? std::nullopt : std::optional(spec);
}

std::string ErrorRate(int count, int of) {
  const std::optional<stats::Interval> range = stats::RateInterval(count, of);
  if (!range) return report::kNone;
  return fmt::format("{} ({}; {} to {})", report::OutOf({count, of}),
                     report::Percent(static_cast<double>(count) / of), report::Percent(range->low),
                     report::Percent(range->high));
}

std::string Tabulate(const grading::Agreements& found) {
  report::Table table{.columns = {{"Scorer", report::Column::Kind::kText},
                                  {"Replies"},
                                  {"False passes"},
                                  {"False failures"},
                                  {"Kappa"}},
                      .groups = {{}}};
  for (const auto& [name, it] : {std::pair("Rules, where clear", found.clear_rules),
                                 std::pair("Rules, where unclear", found.best_guesses),
                                 std::pair("Grader, on all", found.grader),
                                 std::pair("Grader, where unclear", found.grader_where_unclear)}) {
    if (it.total() == 0) continue;
    table.groups[0].rows.push_back(
        {name, Grouped(it.total()), ErrorRate(it.false_passes, it.labelled_wrong()),
         ErrorRate(it.false_failures, it.labelled_right()), report::Kappa(it)});
  }
  return report::Tabulated(table, 0) +
         report::Wrapped(
             "False passes are out of the replies labelled wrong, and false failures out of those "
             "labelled right. Each has its 95% interval.");
}

int CalibrateScorers(const Arguments& arguments) {
  const Settings settings = program::ResolveSettings(RunFlagsIn(arguments), program::ToolFlag);
  const Suite suite =
      program::LoadCheckedSuite(arguments.Get("SUITE"), program::OtherArms::kMayComeFromCode);
  const bool is_suites_own = !arguments.Has("FILE");
  const LabelledReplies replies = is_suites_own
                                      ? ReadSuitesLabels(session::WithSettings(suite, settings))
                                      : ReadLabelledLines(arguments.Get("FILE"));
  const std::optional<ModelSpec> grader =
      arguments.Has("--rules-only") ? std::nullopt : GraderToMeasure(suite, settings);
  const std::filesystem::path file = store::CalibrationFileOf(suite.file);
  if (grader && is_suites_own) CheckWritable(file);

  const grading::Agreements found = grading::Calibrate(replies, grader, [&](std::size_t done) {
    if (isatty(STDERR_FILENO) == 0) return;
    std::cerr << (done < replies.size() ? fmt::format("\rGraded {} of {}", done, replies.size())
                                        : "\r\x1b[K");
  });
  std::cout << Tabulate(found);
  if (found.outage) std::rethrow_exception(found.outage);
  if (arguments.Has("--rules-only")) return kExitPassed;
  if (!grader) {
    std::cout << "No grader was measured. Name one under 'grader' in the suite, or with --model.\n";
    return kExitPassed;
  }
  const model::ModelIdentity identity = grading::IdentityOf(*grader);
  std::cout << fmt::format(
      "The grader was {}, and used {} tokens.\nReplies on which it gave no verdict: {}.\n",
      Printable(identity.model), Grouped(found.usage.total()),
      report::OutOf({found.unreadable, std::ssize(replies)}));
  if (found.grader.total() == 0) return kExitNotMeasured;
  if (is_suites_own) {
    store::WriteCalibration(file, {identity.model, identity.options, found.grader,
                                   found.grader_where_unclear, found.unreadable});
    std::cout << fmt::format("Saved in {}, which reports quote. Commit it.\n",
                             Printable(file.string()));
  }
  return kExitPassed;
}

}  // namespace

Command CalibrateCommand() {
  using Kind = Parameter::Kind;
  return {
      .name = "calibrate",
      .summary = "Measure the answer scorer and the grader against your labels",
      .example = "gtest-ctx calibrate suite.yaml",
      .parameters = WithRunOptions(
          {{"SUITE", Kind::kPositional, "The suite's file"},
           {"FILE", Kind::kOptionalPositional,
            "JSON lines of {question, expected, text, correct}, in place of the suite's labels"},
           {"--rules-only", Kind::kFlag, "Call no model"}},
          {"model", "base-url", "seed"}),
      .run = CalibrateScorers};
}

}  // namespace gtest_ctx::cli
