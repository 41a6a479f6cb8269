#include "accuracy/reply/lone_answer.h"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "accuracy/reply/lists.h"

namespace gtest_ctx::accuracy {
namespace {

// A model that loops can repeat itself without end, and a reply so long is never clear.
constexpr std::size_t kMostWeighed = 2000;

struct Candidate {
  Claim claim;
  bool is_truth = false;
  std::string_view flaw = {};  // Why it cannot be the answer, whatever else is said.
};

bool IsNone(Extent mention, const Passage& reply) {
  return reply.place(mention.begin).figure == nullptr &&
         reply.tokens()[mention.begin].In("no none not nothing nobody nil never null empty") &&
         mention.end == mention.begin + 1;
}

std::vector<Extent> RivalFigures(const Figure* own, const Reading& reading, const Names& names) {
  const bool is_date = own != nullptr && !own->is_number();
  const Figure::Kind kind = own != nullptr ? own->kind : Figure::Kind::kPlain;
  const bool counts = AsksForCount(reading.question);
  std::vector<Extent> rivals;
  for (const Figure& it : reading.reply.figures()) {
    const auto is_asked = [&](const Figure& asked) {
      return it.is_number() ? asked.is_number() && asked.number == it.number
                            : !asked.is_number() && asked.date_time.month == it.date_time.month &&
                                  asked.date_time.day == it.date_time.day;
    };
    if (it.is_number() == is_date || names.IsKnown(it.begin) ||
        IsSetting(it, reading.reply, reading.question) ||
        std::ranges::any_of(reading.question.figures(), is_asked))
      continue;
    if (is_date ? it.date_time.day > 0 || own->date_time.day < 0
                : it.kind == kind ||
                      (it.kind == Figure::Kind::kMoney && kind != Figure::Kind::kPercent &&
                       !counts && reading.question.HasAny("much total amount cost price")))
      rivals.push_back({it.begin, it.end});
  }
  return rivals;
}

std::vector<Candidate> FindCandidates(std::span<const Extent> mentions, const Reading& reading,
                                      const Names& names) {
  const Passage& reply = reading.reply;
  const Figure* figure = reply.place(mentions.front().begin).figure;
  const bool is_figure = IsNone(mentions.front(), reply) ||
                         (figure != nullptr && figure->begin == mentions.front().begin);
  std::vector<Extent> places =
      is_figure ? RivalFigures(figure, reading, names) : names.RivalsOf(mentions.front());
  std::erase_if(places, [&](Extent it) { return !reading.stance.Doubt(it).empty(); });
  places.insert(places.end(), mentions.begin(), mentions.end());
  std::ranges::sort(places);
  places.resize(std::min(places.size(), kMostWeighed));

  const Lists lists(reply, reading.question, names);
  std::vector<Candidate> candidates;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Extent place = places[i];
    Candidate& it = candidates.emplace_back(
        Candidate{reading.claims.At(place, i > 0 ? places[i - 1] : Extent{},
                                    i + 1 < places.size() ? places[i + 1] : Extent{}),
                  std::ranges::binary_search(mentions, place)});
    if (!it.is_truth) continue;
    it.flaw = reading.stance.Doubt(place);
    const Figure* own = reply.place(place.begin).figure;
    const bool is_ranked = std::ranges::any_of(it.claim.topic, [&](const std::string& stem) {
      return stem.ends_with("est") || stem == "most" || stem == "top";
    });
    if (!it.flaw.empty()) continue;
    if (!is_figure && names.IsPartOfName(place)) {
      it.flaw = "only part of another name";
    } else if (lists.OtherMember(place) ||
               (!is_figure && lists.OtherRecord(place) && !lists.HeadsRanking(place) &&
                !(is_ranked && reply.line(place.begin).kind == Line::Kind::kItem && i > 0))) {
      it.flaw = "listed among others";
    } else if (own != nullptr && IsSetting(*own, reply, reading.question) &&
               (AsksForCount(reading.question) || reading.question.HasAny("much total average"))) {
      it.flaw = Describe(Aside::kSetting);
    }
  }
  if (!AsksSeveralThings(reading.question)) return candidates;
  // What speaks to another part of the question is no rival.
  const auto truth = std::ranges::find_if(candidates, &Candidate::is_truth);
  const std::set<std::string> topic =
      truth == candidates.end() ? std::set<std::string>() : truth->claim.topic;
  std::erase_if(candidates, [&](const Candidate& it) {
    return !it.is_truth && !topic.empty() && !it.claim.topic.empty() &&
           std::ranges::none_of(topic,
                                [&](const auto& term) { return it.claim.topic.contains(term); });
  });
  return candidates;
}

double W(int i) {
  static auto w = [] {
    std::vector<double> v{1, 1.0, 0.5, 1.5, 5, 3, 0.5, 1, 0.5, 1.5, 0.5, -9};
    if (const char* e = getenv("W_")) {
      std::istringstream s(e);
      for (double& x : v) s >> x;
    }
    return v;
  }();
  return w[i];
}
// How much it looks like the answer. That the truth is there at all is a sign too.
double Weight(const Candidate& it, bool is_first, const std::map<std::string, int>& uses,
              const Passage& reply) {
  constexpr int kMostOtherWords = 3;
  const Claim& claim = it.claim;
  const bool in_prose = !reply.line(claim.mention.begin).is_record();
  const auto when = [](bool sign, double weight) { return sign ? weight : 0; };
  double fit = 0;  // A term that few candidates have tells more.
  for (const std::string& term : claim.topic) fit += W(0) + (W(10) / uses.at(term));
  return fit + when(is_first && in_prose, W(1)) + when(claim.bold, W(2)) +
         when(claim.announced, W(3)) + when(claim.revises, W(4)) + when(it.is_truth, W(7)) +
         when(in_prose, W(8)) -
         when(claim.aside != Aside::kNone, claim.aside == Aside::kPart ? W(9) : W(5)) -
         (W(6) * std::min(claim.other_words, kMostOtherWords));
}

// "Tom is also on call", after "Noor is on call".
bool AddsAnother(const Claim& later, const Claim& first, const Passage& reply) {
  const Extent sentence = reply.place(later.mention.begin).sentence;
  return later.aside == Aside::kNone && reply.place(later.mention.begin).figure == nullptr &&
         reply.tokens().AnyIn(later.mention.end, sentence.end, "too also") &&
         later.other_words <= 1 && later.topic.size() >= first.topic.size();
}

// Whether a reader could take `later` for the answer, in spite of `first`.
bool Competes(const Claim& later, const Claim& first, const Passage& reply) {
  if (later.revises || AddsAnother(later, first, reply)) return true;
  if (later.aside != Aside::kNone) return false;
  const bool is_prose = !reply.line(later.mention.begin).is_record();
  const bool stands_out = first.bold && !later.bold;
  const bool has_other_term = !std::ranges::includes(first.topic, later.topic);
  if (has_other_term && reply.place(first.mention.begin).sentence.Holds(later.mention.begin))
    return later.other_words <= first.other_words || later.topic.size() >= first.topic.size();
  if (has_other_term &&
      later.topic.size() >=
          first.topic.size() + (stands_out ? 1 : 0) + (is_prose ? 0 : 1) -
              (first.other_words > 0 && !is_prose && reply.line(first.mention.begin).is_record()
                   ? 1
                   : 0))
    return true;
  return ((later.bold && !first.bold && is_prose) || later.announced) &&
         later.topic.size() + (stands_out ? 0 : 1) >= first.topic.size() &&
         (!later.topic.empty() || later.bold);
}

// "Of the 120 who sat it, 97 passed", or "120 sat it, and **97** passed".
bool OnlyLeadsUpTo(const Claim& earlier, const Claim& truth, const Passage& reply) {
  if (!reply.place(truth.mention.begin).sentence.Holds(earlier.mention.begin) ||
      truth.topic.empty())
    return false;
  return earlier.aside == Aside::kWhole ||
         (truth.bold && !earlier.bold && earlier.topic.size() <= truth.topic.size() + 1);
}

std::string_view Doubt(const std::vector<Candidate>& candidates, const Reading& reading) {
  const auto truth = std::ranges::find_if(candidates, &Candidate::is_truth);
  if (truth == candidates.end() || candidates.size() == kMostWeighed) return "one of very many";
  const Claim& claim = truth->claim;
  if (!truth->flaw.empty()) return truth->flaw;
  if (claim.aside != Aside::kNone) return Describe(claim.aside);
  if (!std::all_of(candidates.begin(), truth, [&](const Candidate& it) {
        return OnlyLeadsUpTo(it.claim, claim, reading.reply);
      }))
    return "a rival comes before it";
  if (reading.claims.IsRetractedAfter(claim.mention.begin)) return "perhaps corrected afterwards";
  const bool has_rival = !std::ranges::all_of(candidates, &Candidate::is_truth);
  if (claim.topic.empty() && !reading.question.keywords().empty() &&
      claim.other_words > (has_rival ? 1 : 2) && !claim.bold)
    return "not said in the question's terms";
  if (reading.stance.FollowsDisclaimer(claim.mention.begin))
    return "it follows what may be a refusal";
  const bool is_rivalled = std::any_of(truth, candidates.end(), [&](const Candidate& it) {
    return !it.is_truth && Competes(it.claim, claim, reading.reply);
  });
  return is_rivalled ? "among rivals" : "";
}

}  // namespace

Standing WeighAgainstRivals(std::span<const Extent> mentions, const Reading& reading,
                            const Names& names) {
  const std::vector<Candidate> candidates = FindCandidates(mentions, reading, names);
  const std::string_view doubt = Doubt(candidates, reading);
  if (doubt.empty()) return {true};

  std::map<std::string, int> uses;
  for (const Candidate& it : candidates) {
    for (const std::string& term : it.claim.topic) ++uses[term];
  }
  const Candidate* best = nullptr;
  double most = 0;
  for (const Candidate& it : candidates) {
    if (best != nullptr && best->is_truth && !it.is_truth &&
        AddsAnother(it.claim, best->claim, reading.reply))
      return {false, "another is named beside it"};
    const double weight = Weight(it, best == nullptr, uses, reading.reply);
    if (!it.flaw.empty() || (best != nullptr && weight <= most)) continue;
    best = &it;
    most = weight;
  }
  const bool is_answer =
      best != nullptr && best->is_truth && best->claim.aside != Aside::kOtherParty &&
      !(best == &candidates.back() && reading.claims.IsRetractedAfter(best->claim.mention.begin));
  return {is_answer, std::string(doubt)};
}

}  // namespace gtest_ctx::accuracy
