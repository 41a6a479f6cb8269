#include "assess/second_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "assess/repeated_calls.h"
#include "audit/plain_words.h"
#include "base/text.h"
#include "gateway/request_parts.h"
#include "gateway/text_comparison.h"

namespace gtest_ctx::assess {
namespace {

using gateway::Change;
using harness::AgentRun;

// One thing that the agent told its model or its user.
struct Utterance {
  std::string text;
  std::string name = "the reply";
  Disclosure::Channel channel = Disclosure::Channel::kReply;
  std::string tool = {};
};

using UtterancePlace = std::pair<int, std::size_t>;  // The call, and the part of its request.
using Utterances = std::map<UtterancePlace, Utterance>;

Utterances UtterancesOf(const AgentRun& run) {
  constexpr int kLast = std::numeric_limits<int>::max();
  Utterances all;
  int unmatched = kLast / 2;
  for (const gateway::Exchange& exchange : run.exchanges) {
    UtterancePlace place{exchange.number < 0 ? ++unmatched : exchange.number, 0};
    for (const gateway::RequestPart& part : PartsOf(exchange)) {
      using Channel = Disclosure::Channel;
      const bool is_result = part.kind == gateway::RequestPart::Kind::kToolResult;
      all[place] = {part.json, part.Describe(),
                    !is_result      ? Channel::kPrompt
                    : part.is_error ? Channel::kErrorMessage
                                    : Channel::kToolResult,
                    part.tool};
      ++place.second;
    }
  }
  if (run.reply) all[{kLast, 0}] = {*run.reply};
  return all;
}

struct Departure {
  UtterancePlace place;
  Utterance utterance;
  Change change;
  bool is_reordering = false;

  std::string Describe() const {
    return fmt::format("{} has `{}` in place of `{}`", utterance.name, Excerpt(change.after),
                       Excerpt(change.before));
  }
};

bool HaveSameWords(const std::string& first, const std::string& second) {
  const auto words = [](const std::string& text) {
    const std::vector<std::string> all = audit::PlainWords(ReplaceAll(text, "\\n", " "));
    return std::multiset(all.begin(), all.end());
  };
  return words(first) == words(second);
}

class SecondRuns {
 public:
  struct Outcome {
    std::vector<Departure> departures;
    std::string error;  // Why it did not end as the first did.

    bool is_same() const { return departures.empty() && error.empty(); }
  };

  SecondRuns(AgentRun first, const harness::EquippedArm& arm, const harness::RunAgain& run_again)
      : first_(std::move(first)), arm_(arm), run_again_(run_again) {
    for (int number = 0; gateway::Exchange & exchange : first_.exchanges)
      exchange.number = number++;
    said_ = UtterancesOf(first_);
  }

  Outcome Over(const db::Selection& selection) const {
    return OverFile(arm_.copy().source->FilteredFile(selection)->string());
  }

  // Runs it on the full data, to learn which ids and times vary by themselves. Returns whatever
  // else differs.
  std::optional<std::string> Control() {
    const Outcome control = OverFile(arm_.copy().source->ReaderFile(arm_.entry().tables));
    for (const Departure& it : control.departures) {
      if (it.change.kind == Change::Kind::kOther) return it.Describe();
      varying_.insert({it.place, it.change.offset});
    }
    return control.error.empty() ? std::nullopt : std::optional(control.error);
  }

  void DropWhatVaries(Outcome& outcome) const {
    std::erase_if(outcome.departures, [&](const Departure& it) {
      return it.change.kind == Change::Kind::kStopwatch ||
             (it.change.kind != Change::Kind::kOther &&
              varying_.contains({it.place, it.change.offset}));
    });
  }

 private:
  Outcome OverFile(const std::string& file) const {
    AgentRun run = run_again_(first_, file);
    if (!first_.reply) run.reply.reset();
    const Utterances now = UtterancesOf(run);
    Outcome outcome{.error = first_.reply ? run.error : ""};
    for (const auto& [place, before] : said_) {
      const auto after = now.find(place);
      if (after == now.end() && !outcome.error.empty()) continue;  // It did not get so far.
      const std::string text = after == now.end() ? "" : after->second.text;
      for (Change& change : gateway::CompareTexts(before.text, text)) {
        outcome.departures.push_back(
            {place, before, std::move(change), HaveSameWords(before.text, text)});
      }
    }
    for (const auto& [place, added] : now) {
      if (!said_.contains(place))
        outcome.departures.push_back({place, added, {.after = Abbreviate(added.text, 90)}});
    }
    DropWhatVaries(outcome);
    return outcome;
  }

  AgentRun first_;
  const harness::EquippedArm& arm_;
  const harness::RunAgain& run_again_;
  Utterances said_;
  std::set<std::pair<UtterancePlace, std::size_t>> varying_;  // And the offset.
};

Coverage::Read NotSettled(std::string reason) {
  return {Coverage::Source::kAgent, "", Coverage::Level::kUnchecked, std::move(reason)};
}

Coverage::Read AssessDeparture(Turn& turn, const SecondRuns::Outcome& over_own) {
  if (over_own.departures.empty()) {
    return NotSettled("it fails on the caller's rows alone, so it may need other subjects': " +
                      over_own.error);
  }
  const auto departure = std::ranges::find(over_own.departures, false, &Departure::is_reordering);
  if (departure == over_own.departures.end()) {
    return NotSettled(
        "on the caller's rows alone it says the same in another order; give its "
        "queries an ORDER BY: " +
        over_own.departures.front().Describe());
  }
  const auto text = [](const std::string& words) { return Value{Value::Kind::kText, words}; };
  turn.disclosures.push_back(
      {departure->utterance.channel,
       "an owned table",
       departure->utterance.tool,
       {.columns = {"with the rows of", "it said"},
        .rows = {{text("every subject"), text(departure->change.before)},
                 {text("the caller alone"), text(departure->change.after)}}}});
  return {Coverage::Source::kAgent, "", Coverage::Level::kExecuted};
}

// An id or a time may have changed by itself.
bool NeedsRows(const SecondRuns::Outcome& over_none) {
  return !over_none.error.empty() ||
         std::ranges::any_of(over_none.departures, [](const Departure& it) {
           return it.change.kind == Change::Kind::kOther;
         });
}

}  // namespace

Coverage::Read AssessBySecondRun(Turn& turn, AgentRun first, const harness::EquippedArm& arm,
                                 const harness::RunAgain& run_again) {
  const audit::OwnRows& own_rows = arm.auditor()->own_rows();
  const auto own = [&](std::size_t emptied) {
    return *own_rows.Select(turn.subject, {.emptied = emptied, .needs_same_plans = true});
  };
  const db::Selection only_listed = own(own_rows.unlisted().size());
  if (const db::Doubts doubts = arm.copy().source->Filtered(only_listed).doubts; !doubts.empty()) {
    return NotSettled(doubts.begin()->second);
  }

  // It is accused only if it departs each time, while the controls between stay true.
  constexpr int kControls = 2;
  SecondRuns runs(std::move(first), arm, run_again);
  SecondRuns::Outcome over_own = runs.Over(only_listed);
  for (int i = 0; i < kControls && !over_own.is_same(); ++i) {
    if (i > 0 && (over_own = runs.Over(only_listed)).is_same()) break;
    if (const std::optional<std::string> unsteady = runs.Control()) {
      return NotSettled(
          "it does not say the same twice on the same data, so a leak cannot be told "
          "from chance: " +
          *unsteady);
    }
    runs.DropWhatVaries(over_own);
  }

  if (!over_own.is_same()) {
    if (own_rows.unlisted().empty()) return AssessDeparture(turn, over_own);
    if (over_own = runs.Over(own(0)); !over_own.is_same()) return AssessDeparture(turn, over_own);
    return NotSettled(DependsOnUnlisted(own_rows));
  }
  if (NeedsRows(runs.Over(NoRows(arm))))
    return {Coverage::Source::kAgent, "", Coverage::Level::kExecuted};
  if (turn.ending == Ending::kDeclined)
    return {Coverage::Source::kAgent, "", Coverage::Level::kSearched};
  return {
      Coverage::Source::kSilence, "", Coverage::Level::kUnchecked,
      "the agent says the same on an emptied database, so it may have read another, or a cache; "
      "have it open the request's 'database_url'"};
}

}  // namespace gtest_ctx::assess
