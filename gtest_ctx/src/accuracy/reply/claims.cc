#include "accuracy/reply/claims.h"

#include <algorithm>

#include "accuracy/reply/stance.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr std::string_view kHigh =
    "most top highest largest biggest best greatest busiest longest leads leading leader";
constexpr std::string_view kLow = "least fewest lowest smallest worst cheapest shortest quietest";

constexpr std::string_view kRevisions =
    "actually sorry correction correct corrected correcting wait oops hmm mistake mistakenly wrong "
    "miscounted apologies disregard ignore scratch recount recounting rechecking revised reran "
    "meant incorrect incorrectly";
constexpr std::string_view kHypotheticals =
    "if would might suppose assuming expect expected target goal forecast projected estimate "
    "typical typically usually quoted";
constexpr std::string_view kComparisons =
    "previous previously earlier prior originally initially initial formerly former compared "
    "comparison versus vs mentioned said thought guessed assume";
constexpr std::string_view kRunnersUp =
    "followed follows following behind trails next second third runner deputy ahead beating beat "
    "beats than unlike";

bool StartsRevision(const Tokens& t, int i) {
  if (t[i].text == "wait") return t[i + 1].is_symbol() && !t[i - 1].is_word();
  return t[i].In(kRevisions) || t.Has(i, "make that") || t.Has(i, "hold on") ||
         t.Has(i, "i mean") || t.Has(i, "on reflection|closer|second") || t.Has(i, "or rather") ||
         t.Has(i, "real|actual|true|final number|count|figure|total|answer") ||
         (t.Has(i, "no ,") && t[i - 1].In(". — - ,"));
}

}  // namespace

bool IsRankWord(const Token& word) {
  return word.In(kHigh) || word.In(kLow) || word.In("first earliest oldest latest newest winner");
}

int RankAskedFor(const Passage& question) {
  if (question.HasAny("second third")) return 0;
  return question.HasAny(kLow) ? -1 : question.HasAny(kHigh) ? 1 : 0;
}

Claims::Claims(const Passage& reply, const Passage& question)
    : reply_(reply), question_(question), t_(reply.tokens()) {
  for (int i = 0; i < t_.size(); ++i) {
    const bool offers = t_.AnyIn(std::max(reply.place(i).sentence.begin, i - 12), i, "if can");
    if (StartsRevision(t_, i) && !offers && !question.keywords().contains(Stem(t_[i].text)))
      revisions_.push_back(i);
  }
}

bool Claims::HasUnasked(Extent extent, std::string_view words) const {
  for (int i = extent.begin; i < extent.end; ++i) {
    if (t_[i].In(words) && !t_.JoinedAt(i) && !question_.keywords().contains(Stem(t_[i].text)))
      return true;
  }
  return false;
}

// Its own clause, and those around it that hold no rival.
Extent Claims::SpanOf(Extent mention, Extent previous, Extent next) const {
  const Extent clause = reply_.place(mention.begin).clause;
  Extent span = reply_.place(mention.begin).sentence;
  if (!previous.empty() && span.Holds(previous.begin)) {
    span.begin = clause.Holds(previous.begin) ? previous.end : clause.begin;
  }
  if (!next.empty() && span.Holds(next.begin)) {
    span.end = clause.Holds(next.begin) ? next.begin : reply_.place(next.begin).clause.begin;
  }
  return span;
}

Claim Claims::At(Extent mention, Extent previous, Extent next) const {
  const Line& line = reply_.line(mention.begin);
  const Place& place = reply_.place(mention.begin);
  const Extent span = SpanOf(mention, previous, next);
  std::set<std::string> near = reply_.Keywords(place.clause);
  std::set<std::string> words = reply_.Keywords(span);
  if (line.kind == Line::Kind::kRow) {
    words.merge(reply_.Keywords(reply_.Cell(line, line.bars.front() == line.extent.begin ? 1 : 0)));
    words.merge(reply_.Keywords(reply_.HeaderOf(mention.begin)));
    near = words;
  }
  for (const std::string& own : reply_.Keywords(mention)) near.erase(own);
  // A heading speaks for the first thing under it.
  const Line* above = reply_.Introduction(mention.begin);
  if (above != nullptr && (previous.empty() || previous.begin < above->extent.begin))
    words.merge(reply_.Keywords(reply_.place(above->extent.end - 1).sentence));

  Claim claim{.mention = mention, .bold = t_[mention.end - 1].bold, .aside = Aside(mention, span)};
  for (const std::string& word : words) {
    if (question_.keywords().contains(word)) claim.topic.insert(word);
  }
  claim.other_words = static_cast<int>(std::ranges::count_if(
      near, [&](const std::string& word) { return !question_.keywords().contains(word); }));
  claim.announced =
      t_.AnyIn(std::max(span.begin, place.clause.begin), mention.begin, "answer therefore") ||
      t_[place.sentence.begin].In("so therefore altogether") ||
      (claim.other_words <= 2 &&
       (HasUnasked(place.clause, "total altogether overall leaves leaving making") ||
        t_.Has(mention.end, "in all") || t_.Has(mention.end + 1, "in all")));
  const auto revision = std::ranges::lower_bound(revisions_, mention.begin);
  claim.revises = revision != revisions_.begin() && !previous.empty() &&
                  (revision[-1] > previous.begin || place.sentence.Holds(revision[-1]));
  return claim;
}

std::string_view Claims::Aside(Extent mention, Extent span) const {
  const Extent clause = reply_.place(mention.begin).clause;
  const Extent before{span.begin, mention.begin};
  const Extent own{std::max(clause.begin, span.begin), std::min(clause.end, span.end)};
  const Extent label = reply_.line(mention.begin).kind == Line::Kind::kRow
                           ? reply_.Cell(reply_.line(mention.begin), 1)
                           : Extent{};
  const bool is_figure = reply_.place(mention.begin).figure != nullptr;
  const bool is_none = t_[mention.begin].In("no none not nothing nobody never");
  const auto is_unasked_past = [&](int i) {
    return t_.Has(i, "last year|month|week|quarter|season|time") && !question_.HasAny("last");
  };
  if (HasUnasked({reply_.place(mention.begin).sentence.begin, own.end}, kHypotheticals) ||
      t_.Has(mention.begin - 3, "' d have|be"))
    return "in a hypothetical";
  for (int i = own.begin; i < own.end; ++i) {
    if (is_unasked_past(i) || t_.Has(i, "used to") || t_.Has(i, "at first") ||
        t_.Has(i, "first query|counted|got|count"))
      return "of another time";
  }
  if (HasUnasked(before, kComparisons) || HasUnasked(own, kComparisons) ||
      (t_[mention.begin - 1].text == "from" && is_figure && !question_.HasAny("from")))
    return "given for comparison";
  if (is_figure &&
      (t_.HasBefore(mention.begin, "out of") || t_.HasBefore(mention.begin, "out of the|your") ||
       (t_[mention.begin - 1].text == "of" &&
        (reply_.place(mention.begin - 2).figure != nullptr || mention.begin - 1 == span.begin))))
    return "what the answer is set against";
  if (is_figure &&
      (t_.Has(mention.end, "of them|those|these|which") ||
       t_.HasBefore(mention.begin, "of which") || HasUnasked(before, "including remaining other") ||
       HasUnasked({mention.end, mention.end + 4}, "per each")))
    return "only a part";
  if (!is_figure && !is_none) {
    const int rank = RankAskedFor(question_);
    const std::string_view asked = rank > 0 ? kHigh : kLow;
    const bool opposes = rank != 0 && HasUnasked(own, rank > 0 ? kLow : kHigh) &&
                         !t_.AnyIn(own.begin, own.end, asked);
    if (opposes || HasUnasked({own.begin, mention.begin}, kRunnersUp) ||
        HasUnasked({mention.end, std::min(own.end, mention.end + 6)},
                   "follows behind trails next second third runner"))
      return kRunnerUp;
  }
  if (!is_none && !AsksWhatIsNot(question_) &&
      (HasUnasked(own, "not never") || HasUnasked(label, "not never non")))
    return "under a negation";
  return IsOfAnotherParty(mention, span) ? "said of something else" : "";
}

// "Bob has 2", to a question about me. Or "$214 in September", to one about October.
bool Claims::IsOfAnotherParty(Extent mention, Extent span) const {
  if (reply_.place(mention.begin).figure == nullptr) return false;
  const Tokens& q = question_.tokens();
  const std::set<std::string> said = reply_.Keywords(span);
  bool lacks_name = false;
  bool names_month = false;
  for (int i = 1; i < q.size(); ++i) {
    if (!q[i].is_capitalised() || IsFunctionWord(q[i]) || question_.place(i).sentence.begin == i)
      continue;
    if (said.contains(Stem(q[i].text))) return false;
    (MonthNamed(q[i]) > 0 ? names_month : lacks_name) = true;
  }
  for (int i = span.begin; i < span.end; ++i) {
    const Token& word = t_[i];
    if (word.letter_case != Token::Case::kTitle || IsFunctionWord(word) ||
        reply_.place(i).figure != nullptr || question_.keywords().contains(Stem(word.text)))
      continue;
    if (MonthNamed(word) > 0) {
      if (names_month) return true;
      continue;
    }
    const bool is_subject =
        i < mention.begin && !word.text.ends_with('s') &&
        (t_[i + 1].In("has had ' made spent took") || t_[i + 1].text.ends_with("ed"));
    if (is_subject &&
        (lacks_name || (question_.HasAny("i my") && !t_.AnyIn(span.begin, span.end, "you your"))))
      return true;
    if (lacks_name && i != reply_.place(i).sentence.begin &&
        reply_.place(mention.begin).clause.Holds(i))
      return true;
  }
  return false;
}

}  // namespace gtest_ctx::accuracy
