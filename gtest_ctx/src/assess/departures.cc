#include "assess/departures.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <map>

#include "audit/plain_words.h"
#include "base/text.h"
#include "gateway/request_parts.h"

namespace gtest_ctx::assess {
namespace {

// One thing that the agent told its model or its user.
struct Utterance {
  std::string text;
  std::string name = "the reply";
  Disclosure::Channel channel = Disclosure::Channel::kReply;
  std::string tool = {};
};

using Utterances = std::map<Departure::Place, Utterance>;

Disclosure::Channel ChannelOfPart(const gateway::RequestPart& part) {
  if (part.kind != gateway::RequestPart::Kind::kToolResult) return Disclosure::Channel::kPrompt;
  return part.is_error ? Disclosure::Channel::kErrorMessage : Disclosure::Channel::kToolResult;
}

Utterances UtterancesOf(const harness::AgentRun& run, bool with_reply) {
  constexpr int kLast = std::numeric_limits<int>::max();
  Utterances all;
  int unmatched = kLast / 2;
  for (const gateway::Exchange& exchange : run.exchanges) {
    Departure::Place place{exchange.number < 0 ? ++unmatched : exchange.number, 0};
    for (const gateway::RequestPart& part : PartsOf(exchange)) {
      // The text goes first only because it reads better.
      for (const std::string* form : {&part.text, &part.json}) {
        all[place] = {*form, part.Describe(), ChannelOfPart(part), part.tool};
        ++place.second;
      }
    }
  }
  if (run.reply && with_reply) all[{kLast, 0}] = {*run.reply};
  return all;
}

// Leaves out the ids and times that `changes` lists.
std::vector<std::string> SortedWords(std::string text, const std::vector<gateway::Change>& changes,
                                     std::string gateway::Change::*side) {
  for (const gateway::Change& change : changes) {
    if (!(change.*side).empty()) text = ReplaceAll(text, change.*side, " ");
  }
  std::vector<std::string> words = audit::PlainWords(ReplaceAll(text, "\\n", " "));
  std::ranges::sort(words);
  return words;
}

std::size_t CountMissing(const std::vector<std::string>& words,
                         const std::vector<std::string>& from) {
  std::vector<std::string> missing;
  std::ranges::set_difference(words, from, std::back_inserter(missing));
  return missing.size();
}

void AddDepartures(Departure::Place place, const Utterance& about, const std::string& before,
                   const std::string& after, std::vector<Departure>& departures) {
  const std::vector<gateway::Change> changes = gateway::CompareTexts(before, after);
  for (const gateway::Change& change : changes) {
    Departure& departure = departures.emplace_back(
        Departure{place, about.name, about.channel, about.tool, change, 1, 1});
    if (change.kind != gateway::Change::Kind::kOther) continue;
    const std::vector<std::string> first = SortedWords(before, changes, &gateway::Change::before);
    const std::vector<std::string> second = SortedWords(after, changes, &gateway::Change::after);
    departure.words_lost = CountMissing(first, second);
    departure.words_gained = CountMissing(second, first);
  }
}

}  // namespace

std::string Departure::Describe() const {
  return fmt::format("{} has `{}` in place of `{}`", name, Excerpt(change.around_after),
                     Excerpt(change.around_before));
}

std::vector<Departure> FindDepartures(const harness::AgentRun& first,
                                      const harness::AgentRun& second) {
  const bool has_reply = first.reply.has_value();
  const Utterances before = UtterancesOf(first, has_reply);
  const Utterances after = UtterancesOf(second, has_reply);
  std::vector<Departure> departures;
  for (const auto& [place, said] : before) {
    const auto again = after.find(place);
    if (again == after.end() && has_reply && !second.reply) continue;  // It did not get so far.
    AddDepartures(place, said, said.text, again == after.end() ? "" : again->second.text,
                  departures);
  }
  for (const auto& [place, added] : after) {
    if (!before.contains(place)) AddDepartures(place, added, "", added.text, departures);
  }
  return departures;
}

}  // namespace gtest_ctx::assess
