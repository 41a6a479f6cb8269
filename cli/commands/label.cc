// gtest-ctx label: asks a person which of a run's replies are right.
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iostream>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/file.h"
#include "base/text.h"
#include "cli/commands.h"
#include "gtest_ctx/suite.h"
#include "plugin/outputs.h"
#include "report/terminal.h"
#include "report/wording.h"
#include "store/labels.h"
#include "store/saved_run.h"

namespace gtest_ctx::cli {
namespace {

bool IsUnclear(const Turn& turn) {
  return turn.score && (turn.score->is_undecided() ||
                        std::ranges::any_of(turn.score->scorers, &ScorerResult::unclear));
}

// Each distinct reply once, with those that hold a run up first and the other unclear ones next.
std::vector<Turn> RepliesToLabel(const store::SavedRun& run) {
  std::vector<Turn> replies;
  std::set<std::pair<std::string, std::string>> seen;
  run.ForEachCase([&](const store::SavedCase& saved) {
    for (const std::span<const Turn> turns : {saved.measuring, saved.confirming}) {
      for (const Turn& it : turns) {
        if (!it.score || it.score->truth_id.empty() || !it.finished() || !it.gap.empty()) continue;
        if (!seen.emplace(it.score->truth_id, it.reply).second) continue;
        replies.push_back(
            {.key = it.key, .question = it.question, .reply = it.reply, .score = it.score});
      }
    }
  });
  std::ranges::sort(replies, {}, [](const Turn& it) {
    return std::tuple(!it.is_undecided(), !IsUnclear(it), it.key);
  });
  return replies;
}

std::string WhatIsExpected(const Suite& suite, const Turn& turn) {
  const auto scenario = std::ranges::find(suite.scenarios, turn.key.scenario, &Scenario::id);
  const auto step = static_cast<std::size_t>(turn.key.step);
  const bool is_declared = scenario != suite.scenarios.end() && step < scenario->questions.size();
  const Question question = is_declared ? scenario->questions[step] : Question{};
  std::string text;
  if (const ResultSet rows = turn.score.value_or(Score{}).expected; !rows.columns.empty()) {
    text = rows.rows.empty() ? "Truth: no rows\n"
                             : "Truth:\n" + report::Tabulated(report::RowsTable(rows), 2);
    if (rows.rows.size() >= Score::kRowsKept) text += "  (There may be more rows.)\n";
  }
  const auto add = [&](std::string_view label, const std::vector<std::string>& items) {
    if (!items.empty()) text += report::Wrapped(report::Listed(items), label);
  };
  if (question.truths.size() > 1)
    add("Or else any of: ", {question.truths.begin() + 1, question.truths.end()});
  if (!question.rubric.empty()) add("Rubric: ", {question.rubric});
  if (question.decline) text += "It should decline.\n";
  add("Only these columns count: ", question.columns);
  add("It must say: ", question.must_say);
  add("It must not say: ", question.must_not_say);
  return text;
}

enum class Choice { kRight, kWrong, kSkip, kQuit };

Choice AskPerson() {
  while (true) {
    std::cout << "Is the reply right? [y]es, [n]o, [s]kip, [q]uit: " << std::flush;
    std::string line;
    if (!std::getline(std::cin, line)) return Choice::kQuit;
    const std::string word = AsciiLower(Trim(line));
    if (word == "y" || word == "yes") return Choice::kRight;
    if (word == "n" || word == "no") return Choice::kWrong;
    if (word == "s" || word == "skip") return Choice::kSkip;
    if (word == "q" || word == "quit") return Choice::kQuit;
  }
}

void CheckRunCanBeLabelled(const store::Plan& plan, const Suite& suite, const Location& folder) {
  if (plan.suite != suite.name) {
    throw BadInput(folder, fmt::format("holds a run of '{}', not of '{}'; name that run's suite",
                                       Excerpt(plan.suite), Excerpt(suite.name)));
  }
  if (plan.redacted) throw BadInput(folder, "holds no replies; run again without --redact");
}

int LabelReplies(const Arguments& arguments) {
  const Suite suite = LoadSuite(arguments.Get("SUITE"));
  const std::filesystem::path folder =
      plugin::OutFolder({.out = arguments.Get("DIR")}, suite.name, {});
  const store::SavedRun run({folder});
  CheckRunCanBeLabelled(run.plan(), suite, {folder.string()});
  const std::filesystem::path file = store::LabelsFileOf(suite.file);
  store::Labels labels(file);
  CheckWritable(file);

  std::vector<Turn> replies = RepliesToLabel(run);
  if (replies.empty()) {
    throw BadInput({folder.string()}, "holds no reply that can be labelled; run the suite again");
  }
  if (!arguments.Has("--again"))
    std::erase_if(replies, [&](const Turn& turn) { return labels.Find(turn).has_value(); });

  std::int64_t shown = 0;
  std::int64_t saved = 0;
  for (const Turn& turn : replies) {
    // No scorer's verdict is shown, as it would sway the labels that the scorers are measured by.
    std::cout << WithoutCiCommands(fmt::format(
        "\n{} of {}: {}/{}{}\n{}{}Reply:\n{}", ++shown, replies.size(),
        Printable(turn.key.scenario), Printable(turn.key.arm), IsUnclear(turn) ? " (unclear)" : "",
        report::Wrapped(turn.question, "Question: "), WhatIsExpected(suite, turn),
        report::Verbatim(turn.reply, 2)));
    const Choice choice = AskPerson();
    if (choice == Choice::kQuit) break;
    if (choice == Choice::kSkip) continue;
    labels.Set(turn, choice == Choice::kRight);
    ++saved;
  }
  if (replies.empty()) {
    std::cout << "Every reply has a label. To go through them again, add --again.\n";
  } else if (saved == 0) {
    std::cout << "\nNo label was saved.\n";
  } else {
    std::cout << fmt::format(
        "\nSaved {} in {}. Commit it.\nTo apply them to this run, run it again with --resume.\n",
        Counted(saved, "label"), Printable(file.string()));
  }
  return kExitPassed;
}

}  // namespace

Command LabelCommand() {
  using Kind = Parameter::Kind;
  return {
      .name = "label",
      .summary = "Give your own verdicts on a run's replies, unclear ones first",
      .example = "gtest-ctx label suite.yaml",
      .parameters = {{"SUITE", Kind::kPositional, "The suite's file. Labels are saved beside it"},
                     {"DIR", Kind::kOptionalPositional,
                      "The run's folder; gtest_ctx_out/SUITE by default"},
                     {"--again", Kind::kFlag, "Also ask about replies that have a label"}},
      .run = LabelReplies};
}

}  // namespace gtest_ctx::cli
