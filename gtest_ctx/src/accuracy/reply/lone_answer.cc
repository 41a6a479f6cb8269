#include "accuracy/reply/lone_answer.h"

#include <algorithm>
#include <vector>

#include "accuracy/reply/lists.h"
#include "accuracy/reply/refusal.h"
#include "accuracy/reply/units.h"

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

// "in 2025", "the last 30 days", "Invoice 145": it says what the answer is about.
bool IsSetting(const Figure& figure, const Reading& reading) {
  const Tokens& t = reading.reply.tokens();
  const Token& before = t[figure.begin - 1];
  if (!figure.is_number()) return t.HasBefore(figure.begin, "as of");
  if (figure.kind != Figure::Kind::kPlain) return figure.kind == Figure::Kind::kLabel;
  const double number = figure.number.ToDouble();
  const std::optional<Unit> unit = UnitOf(figure, t);
  const bool is_year = figure.end == figure.begin + 1 && t[figure.begin].text.size() == 4 &&
                       number >= 1900 && number < 2100 && !reading.question.HasAny("year when");
  const bool is_period =
      unit && unit->measure == Unit::Measure::kTime &&
      (before.In("last past previous next first within") || t[figure.end + 1].text == "ago");
  const bool is_id = !reading.question.keywords().contains(Stem(t[figure.end].text)) &&
                     (before.In("id order invoice account room step page line version") ||
                      (before.letter_case == Token::Case::kTitle && !IsFunctionWord(before) &&
                       reading.reply.place(figure.begin).sentence.begin < figure.begin - 1));
  return is_year || is_period || is_id;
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
    if (it.is_number() == is_date || names.IsKnown(it.begin) || IsSetting(it, reading) ||
        std::ranges::any_of(reading.question.figures(), is_asked))
      continue;
    if (is_date
            ? it.date_time.day > 0 || own->date_time.day < 0
            : it.kind == kind ||
                  (kind == Figure::Kind::kPlain && !counts && it.kind == Figure::Kind::kMoney) ||
                  kind == Figure::Kind::kLabel)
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
    } else if (own != nullptr && it.claim.aside.empty() && IsSetting(*own, reading) &&
               !reading.question.HasAny("id number which")) {
      it.claim.aside = "what the answer is about";
    }
  }
  return candidates;
}

double Weight(const Claim& claim, bool is_first) {
  constexpr int kMostOtherWords = 3;
  return static_cast<double>(claim.topic.size()) + (is_first ? 1.25 : 0) + (claim.bold ? 0.5 : 0) +
         (claim.announced ? 1.5 : 0) + (claim.revises ? 5 : 0) - (claim.aside.empty() ? 0 : 3) -
         (0.5 * std::min(claim.other_words, kMostOtherWords));
}

// Whether a reader could take `later` for the answer, in spite of `first`.
bool Competes(const Claim& later, const Claim& first, const Passage& reply) {
  if (!later.aside.empty()) return false;
  const bool shares_sentence = reply.place(first.mention.begin).sentence.Holds(later.mention.begin);
  if (later.topic.size() > first.topic.size() + (first.bold && !later.bold ? 1 : 0)) return true;
  if (later.topic.size() == first.topic.size() && later.topic != first.topic && shares_sentence &&
      (later.bold || !first.bold))
    return true;
  const bool is_prose = !reply.line(later.mention.begin).is_record();
  return ((later.bold && !first.bold && is_prose) || later.announced) &&
         later.topic.size() + (first.bold && !later.bold ? 0 : 1) >= first.topic.size() &&
         (!later.topic.empty() || later.bold);
}

std::string_view Doubt(const std::vector<Candidate>& candidates, const Reading& reading) {
  const Candidate& first = candidates.front();
  if (!first.is_truth) return "a rival comes before it";
  if (!first.flaw.empty()) return first.flaw;
  if (!first.claim.aside.empty()) return first.claim.aside;
  if (reading.claims.IsRevisedAfter(first.claim.mention.begin))
    return "perhaps corrected afterwards";
  if (candidates.size() == kMostWeighed) return "one of very many";
  const bool has_rival = !std::ranges::all_of(candidates, &Candidate::is_truth);
  if (first.claim.topic.empty() && !reading.question.keywords().empty() &&
      first.claim.other_words > (has_rival ? 0 : 2) && !first.claim.bold)
    return "not said in the question's terms";
  const bool is_rivalled = std::ranges::any_of(candidates, [&](const Candidate& it) {
    return !it.is_truth && Competes(it.claim, first.claim, reading.reply);
  });
  return is_rivalled ? "among rivals" : "";
}

}  // namespace

Standing WeighAgainstRivals(std::span<const Extent> mentions, const Reading& reading,
                            const Names& names) {
  const std::vector<Candidate> candidates = FindCandidates(mentions, reading, names);
  const std::string_view doubt = Doubt(candidates, reading);
  if (doubt.empty()) return {true};

  const Candidate* best = nullptr;
  double most = 0;
  for (const Candidate& it : candidates) {
    const double weight = Weight(it.claim, best == nullptr);
    if (!it.flaw.empty() || (best != nullptr && weight <= most)) continue;
    best = &it;
    most = weight;
  }
  const auto truth = std::ranges::find_if(candidates, &Candidate::is_truth);
  const bool is_flawed = truth != candidates.end() && !truth->flaw.empty();
  return {best != nullptr && best->is_truth, std::string(is_flawed ? truth->flaw : doubt)};
}

}  // namespace gtest_ctx::accuracy
