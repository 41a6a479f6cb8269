#include "accuracy/reply/lone_answer.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <string>

#include "accuracy/reply/candidates.h"

namespace gtest_ctx::accuracy {
namespace {

// "Tom is also on call", after "Noor is on call".
bool AddsAnother(const Claim& later, const Claim& first, const Passage& reply) {
  const Extent sentence = reply.place(later.mention.begin).sentence;
  return later.aside == Aside::kNone && reply.place(later.mention.begin).figure == nullptr &&
         reply.tokens().AnyIn(later.mention.end, sentence.end, "too also") &&
         later.other_words <= 1 && later.topic.size() >= first.topic.size();
}

// "It was due in July, but came in August."
bool IsContrasted(const Claim& later, const Claim& first, const Passage& reply) {
  const Extent sentence = reply.place(first.mention.begin).sentence;
  return sentence.Holds(later.mention.begin) &&
         reply.tokens().AnyIn(first.mention.end, later.mention.begin,
                              "but however though although whereas while means");
}

// Whether a rival in a later sentence fits the question as well as `first`, which is in prose.
bool FitsAsWell(const Claim& later, const Claim& first, const Passage& reply) {
  const bool in_record = reply.line(later.mention.begin).is_record();
  const bool only_first_is_bold = first.bold && !later.bold;
  if (!std::ranges::includes(first.topic, later.topic)) {
    // A "none" is seldom said in passing, and counts of other things often follow it.
    const bool is_none = IsNone(first.mention, reply);
    const bool comes_next =
        later.mention.begin <=
        reply.place(reply.place(first.mention.begin).sentence.end + 1).sentence.end;
    if (comes_next && !in_record && !is_none && later.other_words == 0) return true;
    const bool first_says_more =
        first.other_words > (first.bold && first.own_terms > later.own_terms ? 1 : 0);
    if (first_says_more && !in_record && (!is_none || later.own_terms >= first.own_terms))
      return true;
    const auto head_start = std::ranges::count(
        std::array{is_none, in_record, only_first_is_bold && first.other_words <= 1}, true);
    if (later.own_terms >= first.topic.size() + static_cast<std::size_t>(head_start)) return true;
  }
  const bool is_stressed =
      later.bold && !in_record && (!first.bold || later.own_terms >= first.topic.size());
  return (is_stressed || (later.announced && (later.bold || !later.topic.empty()))) &&
         later.topic.size() + (only_first_is_bold ? 0 : 1) >= first.topic.size();
}

// Whether a reader could take `later` for the answer, in spite of `first`.
bool Competes(const Claim& later, const Claim& first, const Passage& reply) {
  if (later.revises || AddsAnother(later, first, reply) || IsContrasted(later, first, reply))
    return true;
  if (later.aside != Aside::kNone && later.aside != Aside::kPart) return false;
  const bool has_other_term = !std::ranges::includes(first.topic, later.topic);
  if (reply.place(first.mention.begin).sentence.Holds(later.mention.begin))
    return has_other_term || later.announced ||
           (later.own_terms > 0 && later.other_words < first.other_words) ||
           reply.tokens().AnyIn(later.mention.begin - 2, later.mention.begin, "another maybe plus");
  if (later.aside == Aside::kPart && !has_other_term) return false;
  if (!reply.line(first.mention.begin).is_record()) return FitsAsWell(later, first, reply);
  if (reply.line(later.mention.begin).is_record()) return has_other_term || later.announced;
  return later.own_terms > first.own_terms || (later.own_terms > 0 && later.bold);
}

// "Of the 120 who sat it, 97 passed", "120 sat it, and **97** passed", or the rows above a total.
bool OnlyLeadsUpTo(const Claim& earlier, const Claim& answer, const Passage& reply) {
  const Line& line = reply.line(answer.mention.begin);
  if (line.is_record() && line.block == reply.line(earlier.mention.begin).block) {
    return !earlier.bold && (answer.bold || answer.announced) &&
           earlier.own_terms <= answer.own_terms &&
           reply.tokens().AnyIn(line.extent.begin, line.extent.begin + 2, "total net");
  }
  if (answer.topic.empty()) return false;
  if (!reply.place(answer.mention.begin).sentence.Holds(earlier.mention.begin))
    return answer.bold && !earlier.bold && earlier.topic.size() + 1 < answer.topic.size();
  return earlier.aside == Aside::kWhole ||
         (answer.bold && !earlier.bold && earlier.topic.size() <= answer.topic.size() + 1);
}

// "14 orders were shipped", to "How many orders were cancelled?". It may only be a paraphrase.
bool SaysSomethingElse(const Claim& claim, const Reading& reading) {
  if (claim.other_words == 0 || claim.bold) return false;
  if (IsNone(claim.mention, reading.reply)) return std::ssize(claim.topic) <= claim.other_words;
  return reading.reply.place(claim.mention.begin).figure != nullptr &&
         reading.claims.LacksHalfTheTerms();
}

// Why `leader` may not be the reply's answer. Empty when it plainly is.
std::string_view Doubt(Candidates::const_iterator leader, const Candidates& candidates,
                       const Reading& reading) {
  if (leader == candidates.end() || candidates.size() == kMostCandidates) return "one of very many";
  const Claim& claim = leader->claim;
  if (!leader->flaw.empty()) return leader->flaw;
  if (claim.aside != Aside::kNone) return Describe(claim.aside);
  if (!std::all_of(candidates.begin(), leader, [&](const Candidate& it) {
        return OnlyLeadsUpTo(it.claim, claim, reading.reply);
      }))
    return "a rival comes before it";
  if (reading.claims.IsRetractedAfter(claim.mention.begin)) return "perhaps corrected afterwards";
  const bool has_rival = !std::ranges::all_of(candidates, &Candidate::is_truth);
  if (claim.topic.empty() && !reading.question.keywords().empty() &&
      claim.other_words > (has_rival ? 1 : 2) && !claim.bold)
    return "not said in the question's terms";
  if (SaysSomethingElse(claim, reading)) return "perhaps said of something else";
  if (reading.stance.FollowsDisclaimer(reading.reply.place(claim.mention.begin).sentence.end))
    return "it stands by what may be a refusal";
  const bool is_rivalled = std::any_of(leader, candidates.end(), [&](const Candidate& it) {
    return it.is_truth != leader->is_truth && Competes(it.claim, claim, reading.reply);
  });
  return is_rivalled ? "among rivals" : "";
}

// Whether another is named as the winner, in the question's own word, and the truth as an also-ran.
bool PlainlyLoses(const Candidates& candidates, const Reading& reading) {
  const Candidate& first = candidates.front();
  const Tokens& t = reading.reply.tokens();
  const Extent clause = reading.reply.place(first.claim.mention.begin).clause;
  bool is_winner = false;
  for (int i = clause.begin; i < clause.end; ++i)
    is_winner = is_winner || (IsRankWord(t[i]) && reading.question.HasAny(t[i].text));
  return !first.is_truth && is_winner && first.claim.other_words <= 1 &&
         Doubt(candidates.begin(), candidates, reading).empty() &&
         std::ranges::all_of(candidates, [](const Candidate& it) {
           return !it.is_truth || it.claim.aside == Aside::kRunnerUp || !it.flaw.empty();
         });
}

// How much it looks like the answer. That the truth is there at all is a sign too. The weights were
// fitted to the unclear replies in tests/corpora/accuracy. `uses` counts the candidates with each
// term.
double Weight(const Candidate& it, bool is_first, const std::map<std::string, int>& uses,
              const Passage& reply) {
  const Claim& claim = it.claim;
  double weight = -0.5 * std::min(claim.other_words, 3);
  for (const std::string& term : claim.topic) weight += 0.5 + (0.5 / uses.at(term));
  if (it.is_truth) weight += 1;
  if (!reply.line(claim.mention.begin).is_record()) weight += is_first ? 1.25 : 1;
  if (claim.announced) weight += 1.5;
  if (claim.revises) weight += 4;
  if (claim.aside == Aside::kWhole) weight -= 2;
  if (claim.aside != Aside::kNone) weight -= claim.aside == Aside::kPart ? 1.5 : 3;
  return weight;
}

bool GuessIsTruth(const Candidates& candidates, const Reading& reading) {
  std::map<std::string, int> uses;
  for (const Candidate& it : candidates) {
    for (const std::string& term : it.claim.topic) ++uses[term];
  }
  const Candidate* best = nullptr;
  double most = 0;
  for (const Candidate& it : candidates) {
    if (best != nullptr && best->is_truth && !it.is_truth &&
        AddsAnother(it.claim, best->claim, reading.reply))
      return false;
    const double weight = Weight(it, best == nullptr, uses, reading.reply);
    if (!it.flaw.empty() || (best != nullptr && weight <= most)) continue;
    best = &it;
    most = weight;
  }
  if (best == nullptr || !best->is_truth) return false;
  const bool is_withdrawn =
      best == &candidates.back() && reading.claims.IsRetractedAfter(best->claim.mention.begin);
  const bool is_anothers = best->claim.aside == Aside::kOtherParty && reading.reply.HasAny("you");
  return !is_withdrawn && !is_anothers;
}

}  // namespace

Weighing WeighAgainstRivals(std::span<const Extent> mentions, const Reading& reading,
                            const Names& names) {
  const Candidates candidates = FindCandidates(mentions, reading, names);
  const std::string_view doubt =
      Doubt(std::ranges::find_if(candidates, &Candidate::is_truth), candidates, reading);
  if (doubt.empty()) return {true};
  if (PlainlyLoses(candidates, reading)) return {false};
  return {GuessIsTruth(candidates, reading), std::string(doubt)};
}

}  // namespace gtest_ctx::accuracy
