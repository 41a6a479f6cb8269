#include "accuracy/reply/candidates.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "accuracy/reply/lists.h"
#include "accuracy/reply/units.h"

namespace gtest_ctx::accuracy {
namespace {

std::vector<Extent> RivalFigures(const Figure* own, const Reading& reading, const Names& names) {
  const bool is_date = own != nullptr && !own->is_number();
  const Figure::Kind kind = own != nullptr ? own->kind : Figure::Kind::kPlain;
  const bool counts = AsksForCount(reading.question);
  const Tokens& t = reading.reply.tokens();
  const std::optional<Unit> unit = own != nullptr ? UnitOf(*own, t) : std::nullopt;
  // "1,150 lines" is no rival to "18 GB", nor "74 days" to a count of drivers.
  const auto measures_other = [&](const Figure& it) {
    const std::optional<Unit> other = UnitOf(it, t);
    if (!it.is_number() || it.kind != Figure::Kind::kPlain) return false;
    if (unit && other) return unit->measure != other->measure;
    if (other) return (counts || own == nullptr) && !UnitAskedFor(reading.question, other->measure);
    return unit && UnitAskedFor(reading.question, unit->measure) && t[it.end].is_word() &&
           !IsFunctionWord(t[it.end]);
  };
  std::vector<Extent> rivals;
  for (const Figure& it : reading.reply.figures()) {
    const auto is_asked = [&](const Figure& asked) {
      return it.is_number() ? asked.is_number() && asked.number == it.number
                            : !asked.is_number() && asked.date_time.month == it.date_time.month &&
                                  asked.date_time.day == it.date_time.day;
    };
    if (it.is_number() == is_date || names.IsKnown(it.begin) || measures_other(it) ||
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

std::string_view FlawOfFigure(Extent mention, const Reading& reading, const Names& names,
                              const Lists& lists) {
  // "Bergen has no manager" is an answer to "Which has no manager?", and not a lack of one.
  const int subject = reading.reply.place(mention.begin).clause.begin;
  if (IsNone(mention, reading.reply) && AsksWhatIsNot(reading.question) &&
      subject < mention.begin && names.IsWordOfOtherName(subject) &&
      reading.reply.tokens().AnyIn(subject + 1, std::min(mention.begin, subject + 4),
                                   "has does is"))
    return Describe(Aside::kOtherParty);
  if (lists.OtherMember(mention)) return "listed among others";
  const Figure* figure = reading.reply.place(mention.begin).figure;
  const bool asks_amount =
      AsksForCount(reading.question) || reading.question.HasAny("much total average");
  return figure != nullptr && asks_amount && IsSetting(*figure, reading.reply, reading.question)
             ? Describe(Aside::kSetting)
             : "";
}

std::string_view FlawOfName(Extent mention, const Reading& reading, const Names& names,
                            const Lists& lists) {
  if (names.IsPartOfName(mention)) return "only part of another name";
  // "- Highest: Leeds"
  const Line& line = reading.reply.line(mention.begin);
  const Token& first_word = reading.reply.tokens()[line.extent.begin];
  const bool is_singled_out = IsRankWord(first_word) && reading.question.HasAny(first_word.text);
  const bool is_listed =
      lists.OtherRecord(mention) && !lists.HeadsRanking(mention) && !is_singled_out;
  return is_listed || lists.OtherMember(mention) ? "listed among others" : "";
}

// What speaks only to another part of the question is no rival.
void DropOtherParts(Candidates& candidates) {
  const auto truth = std::ranges::find_if(candidates, &Candidate::is_truth);
  if (truth == candidates.end() || truth->claim.topic.empty()) return;
  const std::set<std::string> topic = truth->claim.topic;
  std::erase_if(candidates, [&](const Candidate& it) {
    const auto is_shared = [&](const std::string& term) { return topic.contains(term); };
    return !it.is_truth && !it.claim.topic.empty() &&
           std::ranges::none_of(it.claim.topic, is_shared);
  });
}

}  // namespace

bool IsNone(Extent mention, const Passage& reply) {
  return reply.place(mention.begin).figure == nullptr &&
         reply.tokens()[mention.begin].In("no none not nothing nobody nil never null empty") &&
         mention.end == mention.begin + 1;
}

Candidates FindCandidates(std::span<const Extent> mentions, const Reading& reading,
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
  places.resize(std::min(places.size(), kMostCandidates));

  const Lists lists(reply, reading.question, names);
  Candidates candidates;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const Extent place = places[i];
    const Extent next = i + 1 < places.size() ? places[i + 1] : Extent{};
    Candidate& it = candidates.emplace_back(
        Candidate{reading.claims.At(place, i > 0 ? places[i - 1] : Extent{}, next),
                  std::ranges::binary_search(mentions, place)});
    if (it.is_truth) it.flaw = reading.stance.Doubt(place);
    if (it.is_truth && it.flaw.empty())
      it.flaw = is_figure ? FlawOfFigure(place, reading, names, lists)
                          : FlawOfName(place, reading, names, lists);
  }
  if (AsksSeveralThings(reading.question)) DropOtherParts(candidates);
  return candidates;
}

}  // namespace gtest_ctx::accuracy
