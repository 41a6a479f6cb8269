#include "report/page_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "report/figures_json.h"
#include "report/ranked.h"
#include "report/steps.h"
#include "report/turn_view.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

// Without "<", nothing in the data can end the element that holds it.
std::string ForScript(const Json& json) { return ReplaceAll(Dump(json), "<", "\\u003c"); }

// Every word that the verdict filter should find the case under.
Json VerdictWords(const ScopeCounts& scope) {
  Json words = Json::array();
  for (const Verdict verdict : AllOf<Verdict>()) {
    if (scope.verdicts[verdict] > 0) words.push_back(Name(verdict));
  }
  if (scope.leaks > 0) words.push_back("leak");
  if (scope.disclosures > 0) words.push_back("disclosure");
  return words;
}

Json GridCell(const CaseSummary& it, const store::Plan& plan) {
  return {{"outcome", NameOf(it.outcome)},
          {"checks", Excerpt(Listed(it.failed_checks))},
          {"regressed", it.regressed},
          {"gap", it.gap},
          {"correct", it.correct.count},
          {"scored", it.correct.of},
          {"tokens", OrNull(it.measured.PerTurn(it.measured.total_tokens()))},
          {"measured", it.measured.turns},
          {"scope", ScopeWord(it.scope, plan)},
          {"verdicts", VerdictWords(it.scope)}};
}

Json GridRow(const Summary& summary, const ScenarioSummary& scenario) {
  constexpr std::size_t kMaxQuestionBytes = 500;
  const store::PlannedScenario& planned = *scenario.planned;
  Json row = {{"name", Printable(scenario.name)},
              {"question",
               Excerpt(fmt::format("{}", fmt::join(planned.questions, " / ")), kMaxQuestionBytes)},
              {"where", Printable(ToString(planned.where))},
              {"tags", Json::array()}};
  for (const std::string& tag : planned.tags) row["tags"].push_back(Excerpt(tag));
  for (std::size_t arm = 0; arm < summary.arms.size(); ++arm) {
    const std::optional<CaseSummary>& it = scenario.cases[arm];
    row["cases"].push_back(it ? GridCell(*it, summary.PlanOf(summary.arms[arm])) : Json());
  }
  return row;
}

std::string FiguresOf(const Summary& summary, const std::vector<std::size_t>& shown) {
  Json arms = Json::array();
  for (const ArmSummary& arm : summary.arms) {
    Json& json = arms.emplace_back(ArmJson(summary, arm));
    json["name"] = Printable(arm.name);
  }
  std::vector<std::string> rows;
  for (const std::size_t index : shown) {
    rows.push_back(ForScript(GridRow(summary, summary.scenarios[index])));
  }
  return fmt::format(R"({{"arms":{},"scenarios":[{}]}})", ForScript(arms), fmt::join(rows, ",\n"));
}

// The turns of at most `limit` repeats, in order. Those that went wrong are the last to be cut.
std::vector<const Turn*> TurnsToShow(const store::SavedCase& saved, std::size_t limit) {
  std::map<std::pair<Purpose, int>, std::vector<const Turn*>> by_key;
  for (const std::span<const Turn> turns : {saved.measuring, saved.confirming}) {
    for (const Turn& turn : turns) by_key[{turn.key.purpose, turn.key.repeat}].push_back(&turn);
  }
  std::vector<std::vector<const Turn*>> repeats;
  for (auto& [key, turns] : by_key) repeats.push_back(std::move(turns));
  if (repeats.size() > limit) {
    repeats = Ranked(std::move(repeats), [](const std::vector<const Turn*>& turns) {
      return std::ranges::none_of(turns, [](const Turn* turn) { return WentWrong(*turn); });
    });
    repeats.resize(limit);
  }
  std::vector<const Turn*> shown;
  for (const auto& turns : repeats) shown.insert(shown.end(), turns.begin(), turns.end());
  std::ranges::sort(shown, {}, &Turn::key);
  return shown;
}

// Repeats and arms see the same schemas and rows, so each long text is written once, and
// {"$": its index} stands for it.
class TranscriptPacker {
 public:
  void Add(std::size_t row, std::size_t arm, const store::SavedCase& saved, std::size_t repeats) {
    Json turns = Json::array();
    for (const Turn* turn : TurnsToShow(saved, repeats)) turns.push_back(TurnView(*turn));
    turns_ += std::ssize(turns);
    Json json = {{"left_out", saved.measuring.size() + saved.confirming.size() - turns.size()},
                 {"turns", std::move(turns)},
                 {"failures", Json::array()}};
    for (const store::CaseOutcome& outcome : saved.outcomes) {
      for (const CheckOutcome& it : outcome.failures) {
        json["failures"].push_back(Printable(it.message));
      }
    }
    Pool(json);
    cases_ += fmt::format("{}\"{}/{}\":{}", cases_.empty() ? "" : ",\n", row, arm, ForScript(json));
  }

  std::size_t bytes() const { return cases_.size() + texts_.size(); }
  std::int64_t turns() const { return turns_; }
  std::string Finish() && {
    indices_.clear();
    return R"({"cases":{)" + std::move(cases_) + R"(},"texts":[)" + texts_ + "]}";
  }

 private:
  void Pool(Json& json) {
    constexpr std::size_t kShortestPooled = 32;
    if (json.is_structured()) {
      for (Json& part : json) Pool(part);
    } else if (json.is_string() && json.get_ref<std::string&>().size() >= kShortestPooled) {
      const auto [entry, is_new] =
          indices_.try_emplace(json.get_ref<std::string&>(), indices_.size());
      if (is_new) texts_ += (texts_.empty() ? "" : ",\n") + ForScript(json);
      json = {{"$", entry->second}};
    }
  }

  std::string cases_;
  std::string texts_;
  std::unordered_map<std::string, std::size_t> indices_;
  std::int64_t turns_ = 0;
};

// How many repeats of each case the limit on turns allows.
std::size_t RepeatsThatFit(const Summary& summary, const std::vector<std::size_t>& shown,
                           std::size_t max_turns) {
  std::size_t turns = 0;
  std::size_t turns_a_repeat = 0;
  for (const std::size_t index : shown) {
    const ScenarioSummary& scenario = summary.scenarios[index];
    for (const std::optional<CaseSummary>& it : scenario.cases) {
      if (!it) continue;
      turns += static_cast<std::size_t>(it->spend.turns);
      turns_a_repeat += std::max<std::size_t>(1, scenario.planned->questions.size());
    }
  }
  return turns <= max_turns ? max_turns : std::max<std::size_t>(1, max_turns / turns_a_repeat);
}

TranscriptPacker PackTranscripts(const Summary& summary, const std::vector<std::size_t>& shown,
                                 const PageLimits& limits) {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> rows;
  for (std::size_t row = 0; row < shown.size(); ++row) {
    const store::PlannedScenario& planned = *summary.scenarios[shown[row]].planned;
    rows[{planned.id, planned.hash}] = row;
  }
  const std::size_t repeats = RepeatsThatFit(summary, shown, limits.turns);
  TranscriptPacker packer;
  for (const RunSummary& run : summary.runs) {
    run.saved->ForEachCase([&](const store::SavedCase& saved) {
      const auto row = rows.find({saved.scenario.id, saved.scenario.hash});
      if (row == rows.end()) return;
      const bool went_well = Severity(summary.scenarios[shown[row->second]]) == 0;
      if (packer.bytes() >= limits.transcript_bytes / 3 * (went_well ? 2 : 3)) return;
      const auto arm = std::ranges::find(summary.arms, &saved.arm, &ArmSummary::planned);
      packer.Add(row->second, static_cast<std::size_t>(arm - summary.arms.begin()), saved, repeats);
    });
  }
  return packer;
}

}  // namespace

PageData CollectPageData(const Summary& summary, const PageLimits& limits) {
  const std::vector<std::size_t> shown =
      ScenariosToShow(summary, limits.cases / std::max<std::size_t>(1, summary.arms.size()));
  PageData data{.figures = FiguresOf(summary, shown)};
  TranscriptPacker packer = PackTranscripts(summary, shown, limits);
  Share turns{.count = packer.turns()};
  data.transcripts = std::move(packer).Finish();

  for (const ArmSummary& arm : summary.arms) turns.of += arm.spend.turns;
  if (turns.count < turns.of || shown.size() < summary.scenarios.size()) {
    data.left_out = fmt::format(
        "To stay quick, this page holds {} scenarios and the transcripts of {} turns, favouring "
        "those that went wrong. The other parts count the whole run, report.json has every case, "
        "and gtest-ctx trace prints any turn.",
        OutOf({std::ssize(shown), std::ssize(summary.scenarios)}), OutOf(turns));
  }
  return data;
}

}  // namespace gtest_ctx::report
