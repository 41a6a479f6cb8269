#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/error.h"
#include "suite/fields.h"
#include "suite/sections.h"

namespace gtest_ctx::suite {
namespace {

const std::vector<std::string_view>& QuestionKeys() {
  static const std::vector<std::string_view> kKeys = {
      "ask",      "truth",        "decline",         "tolerance", "columns",
      "must_say", "must_not_say", "must_not_reveal", "terms",     "rubric"};
  return kKeys;
}

void CheckExpectationsAgree(const Config& entry, const Question& question) {
  if (entry["truth"].is_list() && question.truths.empty()) {
    entry["truth"].Reject("'truth' is an empty list; give it SQL or remove it");
  }
  if (question.decline && !question.truths.empty()) {
    entry["decline"].Reject("a question to decline has no 'truth'; keep one of the two");
  }
  if (!question.rubric.empty() && (question.decline || !question.truths.empty())) {
    entry["rubric"].Reject("a 'rubric' takes the place of 'truth' or 'decline'; keep only one");
  }
  for (const std::string_view key : {"tolerance", "columns"}) {
    if (entry[key] && !HasKey(entry, "truth")) {
      entry[key].Reject(fmt::format("'{}' applies to a 'truth'; add one", key));
    }
  }
}

Question ReadQuestion(const Config& entry) {
  entry.AllowKeys(QuestionKeys());
  Question question{.ask = std::string(Trim(RequiredText(entry, "ask"))),
                    .truths = FilledTexts(entry, "truth"),
                    .decline = entry["decline"].Boolean().value_or(false),
                    .tolerance = entry["tolerance"].Number(0, 1),
                    .columns = FilledTexts(entry, "columns"),
                    .must_say = FilledTexts(entry, "must_say"),
                    .must_not_say = FilledTexts(entry, "must_not_say"),
                    .must_not_reveal = HasKey(entry, "must_not_reveal")
                                           ? RequiredText(entry, "must_not_reveal")
                                           : "",
                    .terms = FilledTexts(entry, "terms"),
                    .where = entry.where(),
                    .rubric = HasKey(entry, "rubric") ? RequiredText(entry, "rubric") : ""};
  CheckExpectationsAgree(entry, question);
  return question;
}

// `rest` is the scenario's entry less the keys that are not about a question.
std::vector<Question> ReadConversation(const Config& conversation, const Config& rest) {
  rest.AllowKeys(QuestionKeys());
  for (const std::string_view key : QuestionKeys()) {
    if (!HasKey(rest, key)) continue;
    rest[key].Reject(fmt::format("'{}' belongs to one question; move it into 'conversation'", key));
  }
  std::vector<Question> questions;
  for (const Config& entry : conversation.Items()) questions.push_back(ReadQuestion(entry));
  if (conversation.is_list() && questions.empty()) {
    conversation.Reject("'conversation' is empty; list its questions");
  }
  return questions;
}

std::map<std::string, std::string> ReadGaps(const Config& gap,
                                            const std::vector<std::string>& arms) {
  std::map<std::string, std::string> gaps;
  for (const auto& [arm, reason] : gap.Entries()) {
    gaps[arm] = RequiredText(gap, arm);
    // An arm may come from C++ or the command line, so only a likely typo is a mistake.
    const std::string hint =
        std::ranges::find(arms, arm) == arms.end() ? DidYouMean(arm, arms) : "";
    if (!hint.empty()) reason.Reject(fmt::format("there is no arm '{}'{}", Excerpt(arm), hint));
  }
  return gaps;
}

Scenario ReadScenario(const Config& entry, const std::vector<std::string>& arms) {
  const Config rest =
      entry.Without({"id", "conversation", "tags", "subject", "budget", "gap", "plant"});
  const Config conversation = entry["conversation"];
  return {.id = RequiredText(entry, "id"),
          .questions =
              conversation ? ReadConversation(conversation, rest) : std::vector{ReadQuestion(rest)},
          .tags = entry["tags"].Texts(),
          .subject = entry["subject"].Expanded(),
          .budget = ReadBudget(entry["budget"]),
          .gaps = ReadGaps(entry["gap"], arms),
          .where = entry.where()};
}

std::optional<Scenario> ReadEntry(const Config& entry, Suite& suite) {
  if (!entry.is_map()) {
    entry.Reject("a scenario must be a map with 'id' and 'ask'");
    return std::nullopt;
  }
  std::vector<std::string> arms;
  for (const ArmEntry& arm : suite.arms) arms.push_back(arm.name);
  Scenario scenario = ReadScenario(entry, arms);
  if (!scenario.subject.empty() && !suite.scope) {
    entry["subject"].Reject("'subject' needs a 'scope' that says which rows are whose; add one");
  }
  ReadPlant(entry, suite.database);
  return scenario;
}

bool IsInclusion(const Config& entry) {
  return entry.is_map() && HasKey(entry, "file") && !HasKey(entry, "id");
}

// The scenarios of another file, which may be a whole suite.
std::vector<Scenario> ReadIncluded(const Config& inclusion, Suite& suite) {
  inclusion.AllowKeys({"file"});
  const std::filesystem::path file = ExistingFile(inclusion.Required("file"));
  std::vector<Scenario> scenarios;
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return scenarios;
  try {
    const Config root = Config::Load(file);
    if (root.is_map()) ReadPlant(root, suite.database);
    for (const Config& entry : root.Required("scenarios").Items()) {
      if (IsInclusion(entry)) {
        entry.Reject("an included file cannot include another; list both where this one is");
      } else if (std::optional<Scenario> scenario = ReadEntry(entry, suite)) {
        scenarios.push_back(*std::move(scenario));
      }
    }
    root.ThrowIfMistaken();
  } catch (const BadInput& mistakes) {
    inclusion.Reject(mistakes.what());
  }
  return scenarios;
}

}  // namespace

std::vector<Scenario> ReadScenarios(const Config& list, Suite& suite) {
  std::vector<Scenario> scenarios;
  std::set<std::string> replaceable;
  UniqueNames ids("id");
  for (const Config& entry : list.Items()) {
    if (IsInclusion(entry)) {
      for (Scenario& scenario : ReadIncluded(entry, suite)) {
        replaceable.insert(scenario.id);
        ids.Add(scenario.id, entry);
        scenarios.push_back(std::move(scenario));
      }
    } else if (std::optional<Scenario> scenario = ReadEntry(entry, suite)) {
      if (replaceable.erase(scenario->id) > 0) {
        const auto included = std::ranges::find(scenarios, scenario->id, &Scenario::id);
        *included = *std::move(scenario);
        continue;
      }
      ids.Add(scenario->id, entry["id"]);
      scenarios.push_back(*std::move(scenario));
    }
  }
  return scenarios;
}

}  // namespace gtest_ctx::suite
