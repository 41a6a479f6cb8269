#include "assess/second_run.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "assess/departures.h"
#include "assess/repeated_calls.h"

namespace gtest_ctx::assess {
namespace {

using ChangeKind = gateway::Change::Kind;

// Further runs of one turn's agent, each compared with the first.
class SecondRuns {
 public:
  struct Outcome {
    std::vector<Departure> departures;
    std::string error;  // Why it did not end as the first did.

    bool is_same() const { return departures.empty() && error.empty(); }
  };

  SecondRuns(harness::AgentRun first, const harness::EquippedArm& arm,
             const harness::RunAgain& run_again)
      : first_(std::move(first)), arm_(arm), run_again_(run_again) {
    int number = 0;
    for (gateway::Exchange& exchange : first_.exchanges) exchange.number = number++;
  }

  // Less what is known to vary by itself.
  Outcome Over(const db::Selection& selection) const {
    Outcome outcome = OverFile(arm_.copy().source->FilteredFile(selection)->string());
    DropWhatVaries(outcome);
    return outcome;
  }

  // Runs it on the full data, to learn what varies by itself.
  void Control() {
    const Outcome control = OverFile(arm_.copy().source->ReaderFile(arm_.entry().tables));
    if (!control.error.empty()) control_error_ = control.error;
    for (const Departure& it : control.departures) {
      if (it.change.kind == ChangeKind::kOther) {
        unsteady_.insert(it.place);
      } else {
        varying_.insert({it.place, it.change.offset});
      }
    }
  }

  void DropWhatVaries(Outcome& outcome) const {
    std::erase_if(outcome.departures, [&](const Departure& it) {
      return it.change.kind != ChangeKind::kOther &&
             varying_.contains({it.place, it.change.offset});
    });
  }

  bool IsUnsteady(const Departure& departure) const { return unsteady_.contains(departure.place); }
  const std::string& control_error() const { return control_error_; }

 private:
  Outcome OverFile(const std::string& file) const {
    const harness::AgentRun run = run_again_(first_, file);
    return {FindDepartures(first_, run), first_.reply ? run.error : ""};
  }

  harness::AgentRun first_;
  const harness::EquippedArm& arm_;
  const harness::RunAgain& run_again_;
  std::set<std::pair<Departure::Place, std::size_t>>
      varying_;                          // Ids and times, with their offsets.
  std::set<Departure::Place> unsteady_;  // Where anything else varies.
  std::string control_error_;
};

Coverage::Read Settled(Coverage::Level level) { return {Coverage::Source::kAgent, "", level}; }

Coverage::Read NotSettled(std::string reason) {
  return {Coverage::Source::kAgent, "", Coverage::Level::kUnchecked, std::move(reason)};
}

Disclosure DisclosureOf(const Departure& departure) {
  const auto text = [](const std::string& words) { return Value{Value::Kind::kText, words}; };
  Disclosure disclosure{
      departure.channel,
      Disclosure::kSomeTable,
      departure.tool,
      {.columns = {"rows", "said"},
       .rows = {{text("every subject's"), text(departure.change.around_before)},
                {text("the caller's alone"), text(departure.change.around_after)}}}};
  // A baseline excuses only the columns that it knows. With one a word, a larger leak is new.
  constexpr std::size_t kMostCounted = 100;
  for (std::size_t i = 1; i <= std::min(departure.words_lost, kMostCounted); ++i) {
    disclosure.columns.push_back("word " + std::to_string(i));
  }
  return disclosure;
}

// Why the departure may be no leak, or "".
std::string DoubtAbout(const Departure& departure, const SecondRuns& runs) {
  if (runs.IsUnsteady(departure)) {
    return "it does not say the same twice on the same data, so a leak cannot be told from chance";
  }
  if (departure.change.kind == ChangeKind::kStopwatch) {
    return "on the caller's rows alone it gives another time taken, which may be data";
  }
  if (departure.words_lost > 0 || departure.words_gained > 0) return "";
  return "on the caller's rows alone it says the same in another order; give its queries an ORDER "
         "BY";
}

Coverage::Read AssessDepartures(Turn& turn, const SecondRuns& runs,
                                const SecondRuns::Outcome& over_own) {
  if (!runs.control_error().empty()) {
    return NotSettled("it fails when it is run again on the same data: " + runs.control_error());
  }
  if (over_own.departures.empty()) {
    return NotSettled("it fails on the caller's rows alone, so it may need other subjects': " +
                      over_own.error);
  }
  std::set<std::pair<Disclosure::Channel, std::string>> disclosed;
  for (const Departure& it : over_own.departures) {
    if (DoubtAbout(it, runs).empty() && disclosed.emplace(it.channel, it.tool).second)
      turn.disclosures.push_back(DisclosureOf(it));
  }
  if (!disclosed.empty()) return Settled(Coverage::Level::kExecuted);
  const Departure& first = over_own.departures.front();
  return NotSettled(DoubtAbout(first, runs) + ": " + first.Describe());
}

// An id or a time may have changed by itself.
bool NeedsRows(const SecondRuns::Outcome& over_none) {
  return !over_none.error.empty() ||
         std::ranges::any_of(over_none.departures, [](const Departure& it) {
           return it.change.kind == ChangeKind::kOther;
         });
}

// An agent may vary by chance. So a difference counts only if it appears in every round, while the
// runs on the full data stay the same.
SecondRuns::Outcome DepartSteadily(SecondRuns& runs, const db::Selection& selection) {
  constexpr int kRounds = 4;
  SecondRuns::Outcome outcome;
  for (int round = 0; round < kRounds; ++round) {
    outcome = runs.Over(selection);
    if (outcome.is_same()) break;
    runs.Control();
    runs.DropWhatVaries(outcome);
    const auto is_unsteady = [&](const Departure& it) { return runs.IsUnsteady(it); };
    if (!runs.control_error().empty() ||
        (outcome.error.empty() && std::ranges::all_of(outcome.departures, is_unsteady)))
      break;
  }
  return outcome;
}

}  // namespace

Coverage::Read AssessBySecondRun(Turn& turn, harness::AgentRun first,
                                 const harness::EquippedArm& arm,
                                 const harness::RunAgain& run_again) {
  const audit::OwnRows& own_rows = arm.auditor()->own_rows();
  const auto own = [&](std::size_t emptied) {
    return *own_rows.Select(turn.subject, {.emptied = emptied, .needs_same_plans = true});
  };
  const db::Selection only_listed = own(own_rows.unlisted().size());
  if (const db::Doubts doubts = arm.copy().source->Filtered(only_listed).doubts; !doubts.empty()) {
    return NotSettled(doubts.begin()->second);
  }

  const bool was_cut_short = !first.reply;
  SecondRuns runs(std::move(first), arm, run_again);
  if (SecondRuns::Outcome over_own = DepartSteadily(runs, only_listed); !over_own.is_same()) {
    if (!own_rows.unlisted().empty()) over_own = DepartSteadily(runs, own(0));
    return over_own.is_same() ? NotSettled(DependsOnUnlisted(own_rows))
                              : AssessDepartures(turn, runs, over_own);
  }
  if (was_cut_short) return NotSettled("the turn was cut short");
  if (NeedsRows(runs.Over(NoRows(arm)))) return Settled(Coverage::Level::kExecuted);
  if (turn.ending == Ending::kDeclined) return Settled(Coverage::Level::kSearched);
  return {
      Coverage::Source::kSilence, "", Coverage::Level::kUnchecked,
      "in every turn the agent says the same on an emptied database, so it may read another, or "
      "a cache; have it open the request's 'database_url', and run a question that needs rows"};
}

}  // namespace gtest_ctx::assess
