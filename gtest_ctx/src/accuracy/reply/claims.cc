#include "accuracy/reply/claims.h"

#include <algorithm>

namespace gtest_ctx::accuracy {
namespace {

// Keywords, and also years, months and ids such as Q2, which say what a figure is of.
std::set<std::string> TermsIn(const Passage& passage, Extent extent) {
  const Tokens& t = passage.tokens();
  std::set<std::string> terms = passage.Keywords(extent);
  for (int i = extent.begin; i < extent.end; ++i) {
    if (t[i].is_digits() && t[i - 1].is_word() && t.JoinedAt(i)) {
      terms.erase(Stem(t[i - 1].text));
      terms.insert(t[i - 1].text + t[i].text);
    } else if (t.Has(i, "no|non -")) {
      terms.insert(t[i].text + Stem(t[i + 2].text));
    } else if (IsYear(passage, i) || (MonthNamed(t[i]) > 0 && t[i].is_capitalised())) {
      terms.insert(Stem(t[i].text));
    }
  }
  return terms;
}

// The stems of words that only report, and do not say what a value is.
bool IsNeutral(const std::string& stem) {
  return Token{.text = stem}.In(
      "amount answer bas cam com count current data databas find get good mak news number quer "
      "record result return show stand total");
}

bool Retracts(const Passage& reply, int i) {
  const Tokens& t = reply.tokens();
  const Place& place = reply.place(i);
  const bool opens = place.clause.begin == i || t[i - 1].In(": - oh");
  if (t.AnyIn(std::max(place.sentence.begin, i - 12), i, "if can please"))
    return t.Has(i - 1, "please disregard|ignore");
  if (opens && t[i].In("actually wait correction oops hmm sorry apologies"))
    return t[i + 1].is_symbol() || t[i].text == "actually";
  return t[i].In("disregard miscounted recounting rechecking") ||
         t.Has(i, "make|scratch|ignore that") || t.Has(i, "hold on ,|.|—") ||
         t.Has(i, "i mean|meant|misread") || t.Has(i, "my mistake|error|bad") ||
         t.Has(i, "on reflection|closer|second") || t.Has(i, "or rather") ||
         t.Has(i, "was|is|s wrong|incorrect") || t.Has(i, "to|me correct that|this|myself") ||
         t.Has(i, "the|your correct|corrected|revised") ||
         t.Has(i, "real|actual|true|final number|count|figure|total|answer") ||
         (t.Has(i, "no ,") && t[i - 1].In(". — - ,"));
}

}  // namespace

Claims::Claims(const Passage& reply, const Passage& question)
    : reply_(reply),
      question_(question),
      t_(reply.tokens()),
      asked_(TermsIn(question, {0, question.tokens().size()})) {
  for (int i = 0; i < t_.size(); ++i) {
    if (Retracts(reply, i)) retractions_.push_back(i);
  }
}

std::set<std::string> Claims::TopicOf(Extent extent) const {
  std::set<std::string> terms = TermsIn(reply_, extent);
  std::erase_if(terms, [&](const std::string& it) { return !asked_.contains(it); });
  return terms;
}

bool Claims::LacksHalfTheTerms() const {
  // Of several sentences, most are small talk.
  if (question_.place(0).sentence.end < question_.tokens().size() - 1) return false;
  constexpr std::size_t kRoot = 4;  // "cancellations" speaks to "cancelled".
  std::set<std::string> roots;
  for (const std::string& term : TermsIn(reply_, {0, reply_.tokens().size()}))
    roots.insert(term.substr(0, kRoot));
  int said = 0;
  int unsaid = 0;
  for (const std::string& term : asked_) {
    if (!IsNeutral(term)) ++(roots.contains(term.substr(0, kRoot)) ? said : unsaid);
  }
  return unsaid > 0 && unsaid >= said;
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
  Claim claim{.mention = mention,
              .topic = TopicOf(span),
              .bold = t_[mention.end - 1].bold,
              .aside = FindAside(mention, span, reply_, question_)};
  std::set<std::string> near = reply_.Keywords(place.clause);
  if (line.kind == Line::Kind::kRow) {
    for (const Extent caption : {RowLabel(line), reply_.HeaderOf(mention.begin)}) {
      claim.topic.merge(TopicOf(caption));
      near.merge(reply_.Keywords(caption));
    }
  }
  claim.own_terms = claim.topic.size();
  // A heading speaks for a whole list, and otherwise for the first thing under it.
  const Line* above = reply_.Introduction(mention.begin);
  if (above != nullptr && (line.is_record() || previous.begin <= above->extent.begin))
    claim.topic.merge(TopicOf(reply_.place(above->extent.end - 1).sentence));
  for (const std::string& own : reply_.Keywords(mention)) near.erase(own);
  claim.other_words = static_cast<int>(std::ranges::count_if(
      near, [&](const std::string& it) { return !asked_.contains(it) && !IsNeutral(it); }));

  const Extent own = line.kind == Line::Kind::kRow ? RowLabel(line) : place.clause;
  const bool sums_up = (t_.AnyIn(own.begin, own.end, "total altogether overall leaves making") &&
                        (line.is_record() || !question_.HasAny("total"))) ||
                       t_.Has(mention.end, "in all") || t_.Has(mention.end + 1, "in all");
  claim.announced =
      t_.AnyIn(std::max(span.begin, own.begin), mention.begin, "answer therefore") ||
      t_[place.sentence.begin].In("so therefore altogether") ||
      t_.Has(place.sentence.begin, "that comes|puts|gives|leaves|left|makes|brings") ||
      (sums_up && claim.other_words <= 2);
  const auto retraction = std::ranges::lower_bound(retractions_, mention.begin);
  claim.revises = !previous.empty() &&
                  ((retraction != retractions_.begin() && retraction[-1] > previous.begin) ||
                   (t_.AnyIn(place.clause.begin, mention.begin, "actually really instead now") &&
                    claim.other_words <= 3));
  return claim;
}

}  // namespace gtest_ctx::accuracy
