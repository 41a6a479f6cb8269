#include "accuracy/reply/row_doubts.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>

#include "accuracy/reply/candidates.h"
#include "accuracy/reply/units.h"
#include "base/text.h"

namespace gtest_ctx::accuracy {
namespace {

using Places = std::span<const std::vector<Extent>>;

// The words that say what a figure is: its header, or those that touch it.
std::set<std::string> CaptionOf(Extent place, const Passage& reply) {
  const Tokens& t = reply.tokens();
  if (const Extent header = reply.HeaderOf(place.begin); !header.empty())
    return reply.Keywords(header);
  const Extent clause = reply.place(place.begin).clause;
  Extent near = place;
  const bool follows_caption = t[place.begin - 1].In(": = of");
  while (follows_caption && near.begin > std::max(clause.begin, place.begin - 4)) --near.begin;
  while (near.end < std::min(clause.end, place.end + 3) && t[near.end].is_word()) ++near.end;
  return reply.Keywords(near);
}

// Where the question first uses a word that this caption has and the other lacks, or -1.
int PlaceInQuestion(const std::set<std::string>& caption, const std::set<std::string>& other,
                    const Tokens& q) {
  for (int i = 0; i < q.size(); ++i) {
    const std::string stem = Stem(q[i].text);
    if (caption.contains(stem) && !other.contains(stem)) return i;
  }
  return -1;
}

// Whether the first of two figures goes with the earlier column, going by the columns' names or by
// the order in which the question asks. Nothing when their captions do not say.
std::optional<bool> CaptionsAgree(Extent first, Extent second, const std::string& column_names,
                                  const Reading& reading) {
  const std::set<std::string> one = CaptionOf(first, reading.reply);
  const std::set<std::string> other = CaptionOf(second, reading.reply);
  const Tokens names(ReplaceAll(column_names, "_", " "));
  for (const Tokens* asked : {&names, &reading.question.tokens()}) {
    const int earlier = PlaceInQuestion(one, other, *asked);
    const int later = PlaceInQuestion(other, one, *asked);
    if (earlier >= 0 && later >= 0) return earlier < later;
  }
  return std::nullopt;
}

// A count is never money, and a reply that calls an amount a count shows it by a fraction.
bool CouldBeSwapped(const Figure& one, const Figure& other) {
  const auto is_count = [](const Figure& it) {
    return it.kind == Figure::Kind::kPlain && it.number.is_whole();
  };
  const auto is_amount = [](const Figure& it) {
    return it.kind != Figure::Kind::kPlain && !it.number.is_whole();
  };
  return one.is_number() == other.is_number() &&
         (one.number != other.number || one.date_time != other.date_time) &&
         !(is_count(one) && is_amount(other)) && !(is_count(other) && is_amount(one));
}

Weighing WeighOrderOfFigures(const ResultSet& truth, const std::vector<Extent>& row,
                             const StatedRows& stated, const Reading& reading) {
  constexpr std::size_t kMostColumns = 30;
  if (row.size() > kMostColumns) return {true, "it has too many columns to tell apart"};
  for (std::size_t i = 0; i < row.size(); ++i) {
    for (std::size_t j = i + 1; j < row.size(); ++j) {
      const Figure* one = reading.reply.place(row[i].begin).figure;
      const Figure* other = reading.reply.place(row[j].begin).figure;
      if (one == nullptr || other == nullptr || one->begin != row[i].begin ||
          other->begin != row[j].begin ||
          (stated.labels().contains(i) != stated.labels().contains(j) && one->is_number()) ||
          !CouldBeSwapped(*one, *other))
        continue;
      const std::optional<bool> agree =
          CaptionsAgree(row[i], row[j], truth.columns[i] + ' ' + truth.columns[j], reading);
      const bool in_order = row[i] < row[j];
      if (agree.has_value() ? !*agree : !in_order || one->kind == other->kind)
        return {agree.value_or(true), "a row's figures could be swapped"};
    }
  }
  return {true};
}

// Whether its record has another figure that could be the one that was asked for.
Weighing WeighOtherFigures(Extent place, Extent label, const Names& names, const Reading& reading) {
  const Passage& reply = reading.reply;
  const Figure* own = reply.place(place.begin).figure;
  if (own == nullptr) return {true};
  const Line& line = reply.line(place.begin);
  if (const Aside aside =
          line.kind == Line::Kind::kRow ? reading.claims.At(place).aside : Aside::kNone;
      !reply.HeaderOf(place.begin).empty() &&
      (aside == Aside::kOtherTime || aside == Aside::kHypothetical) &&
      reply.place(label.begin).figure == nullptr && MonthNamed(reply.tokens()[label.begin]) < 0)
    return {false, std::string(Describe(aside))};
  const bool in_table = line.kind == Line::Kind::kRow && line.bars.size() < 50;
  const Extent record =
      in_table ? line.extent
               : Extent{std::max(label.end, reply.place(place.begin).sentence.begin), place.begin};
  const auto fit = [&](int token) {
    return std::ssize(reading.claims.TopicOf(reply.HeaderOf(token)));
  };
  for (int i = record.begin; i < record.end; ++i) {
    const Figure* other = reply.place(i).figure;
    if (other == nullptr || other->begin != i || names.IsKnown(i) || !AreAlike(*own, *other))
      continue;
    const auto lead = in_table ? fit(place.begin) - fit(i) : 0;
    if (lead < 0 || (lead == 0 && (i < place.begin || fit(i) == 0)))
      return {lead == 0, "a row has other figures that could be the one asked for"};
  }
  return {true};
}

// Other names, put forward in the question's terms or added with a "too".
Weighing WeighOtherNames(Extent first, const Claim& own, const Names& names,
                         const Reading& reading) {
  const Passage& reply = reading.reply;
  const Tokens& t = reply.tokens();
  if (reply.place(first.begin).figure != nullptr) return {true};
  for (const Extent rival : names.RivalsOf(first)) {
    const Extent sentence = reply.place(rival.begin).sentence;
    const bool is_beside_ours =
        names.IsKnown(reply.line(rival.begin).extent.begin) && reply.line(rival.begin).is_record();
    if (is_beside_ours || reply.line(rival.begin).kind == Line::Kind::kRow ||
        !reading.stance.Doubt(rival).empty())
      continue;
    const Claim other = reading.claims.At(rival, first);
    const bool offers =
        t[sentence.end].text == "?" || t.AnyIn(sentence.begin, sentence.end, "can could");
    if (other.aside != Aside::kNone || offers) continue;
    if (t.AnyIn(sentence.begin, sentence.end, "too also additionally likewise") ||
        t.Has(sentence.begin, "so is|are|has|did") || t.AnyIn(rival.end, sentence.end, "well"))
      return {other.topic.empty() && other.other_words > 1, "another may be added to the list"};
    const bool is_apart = !sentence.Holds(first.begin);
    if (is_apart && !AsksSeveralThings(reading.question) &&
        (other.topic.size() > own.topic.size() || (rival < first && other.bold)))
      return {other.topic.size() <= own.topic.size() + 1 || rival < first,
              "others are named in the question's terms"};
  }
  return {true};
}

// "and several others", "There are also 5 refunded".
bool TrailsOff(Extent last, const Reading& reading) {
  const Tokens& t = reading.reply.tokens();
  const Extent sentence = reading.reply.place(last.begin).sentence;
  const int next = reading.reply.place(sentence.end + 1).sentence.begin;
  return (t[sentence.end - 1].In("others more etc") &&
          t.AnyIn(last.end, sentence.end, "and among etc") && sentence.end < last.end + 6) ||
         t.Has(next, "there are|is|were|was also");
}

// "We are in Leeds and York. Bath has closed."
bool StandsApart(Extent first, Extent last, const Names& names, const Reading& reading) {
  const Passage& reply = reading.reply;
  const Extent sentence = reply.place(first.begin).sentence;
  const bool opens = reply.place(last.begin).sentence.begin == last.begin ||
                     reply.tokens()[last.begin - 1].text == ";";
  bool rest_are_together = false;
  for (int i = first.end + 1; i < std::min(sentence.end, last.begin); ++i)
    rest_are_together = rest_are_together || names.IsKnown(i);
  return opens && rest_are_together && !reply.line(last.begin).is_record() &&
         reading.claims.At(last).own_terms == 0;
}

Weighing WeighAsList(Places places, const StatedRows& stated, const Reading& reading) {
  const std::size_t label = *stated.labels().begin();
  const auto label_of = [&](const std::vector<Extent>& row) { return row[label]; };
  const Extent first = std::ranges::min(places, {}, label_of)[label];
  const Claim own = reading.claims.At(first);
  const Extent last = std::ranges::max(places, {}, label_of)[label];
  if (reading.claims.IsRetractedAfter(first.begin)) {
    return {!reading.claims.IsRetractedAfter(last.begin), "perhaps corrected afterwards"};
  }
  for (const std::vector<Extent>& row : places) {
    const Aside aside = reading.claims.At(row[label]).aside;
    const Tokens& t = reading.reply.tokens();
    const bool is_harmless =
        aside == Aside::kRunnerUp ||
        (aside == Aside::kNegation && t.AnyIn(row[label].end, row[label].end + 2, ": - —"));
    if (aside != Aside::kNone && !is_harmless &&
        reading.reply.place(row[label].begin).figure == nullptr)
      return {row[label] != first && aside != Aside::kNegation && aside != Aside::kHypothetical,
              std::string(Describe(aside))};
  }
  if (TrailsOff(last, reading)) return {false, "the list may go on"};
  if (places.size() > 2 && places.front().size() == 1 &&
      StandsApart(first, last, stated.names(), reading))
    return {false, "one of them may be set apart from the rest"};
  if (OpensWithAnotherCount(places.size(), first.begin, reading))
    return {false, "it gives another count"};
  return WeighOtherNames(first, own, stated.names(), reading);
}

// "No route made a loss. The thinnest margin was on Oban."
bool FollowsDenial(Extent first, const Reading& reading) {
  const Extent opening = reading.reply.place(0).sentence;
  if (opening.Holds(first.begin)) return false;
  const Tokens& t = reading.reply.tokens();
  // "Which have not paid?" is denied by "All have", and answered by "Two have no payment".
  if (AsksWhatIsNot(reading.question))
    return t.AnyIn(0, std::min(4, opening.end), "all every everyone none no");
  const std::vector<Extent> nones = reading.mentions.Of({Value::Kind::kInteger, "0"});
  return std::ranges::any_of(nones, [&](Extent none) {
    return opening.Holds(none.begin) && IsNone(none, reading.reply) &&
           (none.begin <= 3 || !reading.claims.At(none).topic.empty());
  });
}

bool IsOutOfAskedOrder(Places places, const Passage& question) {
  const bool asks_order =
      question.HasAny("rank ranked ranking sort sorted ordered ascending descending") ||
      std::ranges::any_of(question.PlacesOf("order"),
                          [&](int i) { return question.tokens().AnyIn(i - 2, i, "in"); });
  return asks_order && !std::ranges::is_sorted(places);
}

// "All figures are in thousands", or "73 cents" where no unit was asked for.
Weighing WeighScale(Places places, const Reading& reading) {
  const Tokens& t = reading.reply.tokens();
  bool has_number = false;
  for (const Extent place : places.front()) {
    const Figure* figure = reading.reply.place(place.begin).figure;
    if (figure == nullptr || !figure->is_number()) continue;
    has_number = true;
    if (t[figure->end].In("cents pence") && !UnitAskedFor(reading.question, Unit::Measure::kMoney))
      return {!reading.question.HasAny("much"), "it may be given in another unit"};
    if (IsInOtherUnit(*figure, reading.reply, reading.question))
      return {false, "it is given in another unit"};
  }
  for (const std::string_view scale : {"thousands", "millions", "000"}) {
    const auto sets_scale = [&](int i) {
      return t[i - 1].In("in as") || (t[i - 1].In("( $ £ €") && t[i].is_digits());
    };
    if (has_number && std::ranges::any_of(reading.reply.PlacesOf(scale), sets_scale) &&
        !reading.question.HasAny(scale))
      return {false, "it may be given in another scale"};
  }
  return {true};
}

}  // namespace

bool OpensWithAnotherCount(std::size_t rows, int first_place, const Reading& reading) {
  const Passage& reply = reading.reply;
  const Tokens& t = reply.tokens();
  const auto wanted = static_cast<double>(rows);
  for (const Figure& it : reply.figures()) {
    if (it.begin >= first_place) break;
    const double count = it.number.ToDouble();
    const bool counts_them =
        it.kind == Figure::Kind::kPlain &&
        !reading.claims.TopicOf({it.end, it.end + (t[it.end].text == "of" ? 4 : 2)}).empty() &&
        !t[it.begin - 1].In("of all the your across top") &&
        reading.stance.Doubt({it.begin, it.end}).empty();
    if (counts_them && count != wanted && count < (2 * wanted) + 2 &&
        !reading.question.HasAny(t[it.begin].text))
      return true;
  }
  return false;
}

Weighing WeighRows(const ResultSet& truth, Places places, const StatedRows& stated,
                   const Reading& reading) {
  Weighing worst{true};
  const auto note = [&](Weighing it) {
    if (worst.doubt.empty() || (worst.is_answer && !it.is_answer)) worst = std::move(it);
  };
  note(WeighScale(places, reading));
  if (FollowsDenial(std::ranges::min(places).front(), reading))
    note({false, "it opens by saying that there is none"});
  if (IsOutOfAskedOrder(places, reading.question)) note({false, "its rows are in another order"});
  if (truth.rows.size() > 1) note(WeighAsList(places, stated, reading));
  for (const std::vector<Extent>& row : places) {
    note(WeighOrderOfFigures(truth, row, stated, reading));
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (truth.rows.size() == 1) {
        Weighing alone =
            WeighAgainstRivals(stated.MentionsOf(i, truth.rows[0][i]), reading, stated.names());
        // Being stated for its label is the better sign.
        if (!alone.is_answer && alone.doubt.empty()) return alone;
        alone.is_answer =
            alone.is_answer || (!stated.labels().empty() && !stated.labels().contains(i) &&
                                !reading.claims.IsRetractedAfter(row[i].begin));
        note(std::move(alone));
      } else if (!stated.labels().contains(i)) {
        note(WeighOtherFigures(row[i], row[*stated.labels().begin()], stated.names(), reading));
      }
    }
  }
  return worst;
}

}  // namespace gtest_ctx::accuracy
