#include "accuracy/reply/side_figures.h"

#include <algorithm>
#include <iterator>

#include "accuracy/reply/mentions.h"

namespace gtest_ctx::accuracy {

enum class Party { kUnclear, kAsked, kAnother };

namespace {

constexpr std::string_view kTimeUnits =
    "minute minutes hour hours day days week weeks month months quarter quarters year years";

// Whether it is a length of time, and the question asks for a count or an amount of something else.
bool IsUnaskedPeriod(const Figure& figure, const Tokens& t, const Passage& question) {
  if (figure.kind != Figure::Kind::kPlain || !t[figure.end].In(kTimeUnits)) return false;
  return (AsksForCount(question) || question.HasAny("much")) &&
         !question.keywords().contains(Stem(t[figure.end].text)) &&
         (t[figure.begin - 1].In("last past previous next first within in over") ||
          t[figure.end + 1].text == "ago") &&
         !question.HasAny("time long longer");
}

// In "5 orders containing 2 items", whether `other` counts what was asked and `own` does not.
bool CountsSomethingElse(const Figure& own, const Figure& other, const Passage& reply,
                         const Passage& question) {
  const Tokens& t = reply.tokens();
  const Tokens& q = question.tokens();
  const Token& noun = t[own.end];
  if (!reply.place(own.begin).clause.Holds(other.begin) || !noun.text.ends_with('s') ||
      IsFunctionWord(noun) || question.keywords().contains(Stem(noun.text)))
    return false;
  for (int i = 0; i < q.size(); ++i) {
    if (q.Has(i, "how many")) return Stem(q[i + 2].text) == Stem(t[other.end].text);
  }
  return false;
}

// Whom a clause is about: "you have ..." is the one who asks, and "Bob has ..." may not be.
Party PartyOf(Extent clause, const Passage& reply, const Passage& question) {
  const Tokens& t = reply.tokens();
  if (t[clause.begin].In("you yours"))
    return question.HasAny("i my me we our") ? Party::kAsked : Party::kUnclear;
  if (t[clause.begin].In("other others another someone")) return Party::kAnother;
  int verb = clause.begin;
  while (t[verb].is_capitalised() || t.JoinedAt(verb)) ++verb;
  const bool is_name = verb > clause.begin && !IsFunctionWord(t[clause.begin]) &&
                       (t[verb].In("has had made spent took ' :") || t[verb].text.ends_with("ed"));
  if (!is_name || t[clause.begin].In("total answer result count")) return Party::kUnclear;
  const Tokens& q = question.tokens();
  for (int i = 1; i < q.size(); ++i) {
    if (q[i].text == t[clause.begin].text)
      return q[i].is_capitalised() ? Party::kAsked : Party::kUnclear;
  }
  return Party::kAnother;
}

// "You have placed none", or "you have not placed any".
bool GivesAskedPartyNone(const Passage& reply, const Passage& question) {
  return std::ranges::any_of(
      FindMentions({Value::Kind::kInteger, "0"}, reply, question, std::nullopt), [&](Extent none) {
        const Extent clause = reply.place(none.begin).clause;
        return PartyOf(clause, reply, question) == Party::kAsked &&
               std::ranges::includes(question.keywords(), reply.Keywords(clause));
      });
}

}  // namespace

// A figure, or a "none", with what the reply says around it.
struct SideFigures::Claim {
  Extent mention;
  const Figure* figure;  // Null for a "none".
  Extent clause;
  Party party;
  Words context;
  Words topic = {};  // Those of the context that the question has too.

  bool adds_nothing() const { return context.size() == topic.size(); }
};

bool SideFigures::Include(Extent mention) const {
  const Claim own = ClaimAt(mention);
  if (own.figure == nullptr ? LacksSomethingElse(own) : IsUnaskedPeriod(*own.figure, t_, question_))
    return true;
  const bool is_some =
      own.figure != nullptr && own.figure->is_number() && !own.figure->number.is_zero();
  if (is_some && own.party == Party::kAnother && GivesAskedPartyNone(reply_, question_))
    return true;
  return std::ranges::any_of(reply_.figures(), [&](const Figure& other) {
    return Competes(other, own) && AnswersBetter(ClaimAt({other.begin, other.end}), own);
  });
}

SideFigures::Claim SideFigures::ClaimAt(Extent mention) const {
  const Place& place = reply_.place(mention.begin);
  Claim claim{.mention = mention,
              .figure = place.figure,
              .clause = place.clause,
              .party = PartyOf(place.clause, reply_, question_),
              .context = Context(mention.begin)};
  std::ranges::set_intersection(claim.context, question_.keywords(),
                                std::inserter(claim.topic, claim.topic.end()));
  return claim;
}

// "out of 250", "up from 19", "in 2025": what an answer is set against.
bool SideFigures::IsBackground(const Figure& figure) const {
  int i = figure.begin - 1;
  while (t_[i].In("the your our all a")) --i;
  const bool is_share =
      t_[i].text == "of" && (t_[i - 1].In("out none") || reply_.place(i - 1).figure != nullptr ||
                             reply_.place(i).sentence.begin == i);
  const bool is_year = t_[i].In("in since for during") && t_[figure.begin].text.size() == 4 &&
                       !question_.HasAny("year when");
  // "Bay 5 holds ..."
  const Token& before = t_[figure.begin - 1];
  const bool is_name = figure.kind == Figure::Kind::kPlain && t_[figure.end].is_word() &&
                       !question_.keywords().contains(Stem(t_[figure.end].text)) &&
                       (before.In("id order invoice account room step page line version") ||
                        (before.letter_case == Token::Case::kTitle && !IsFunctionWord(before) &&
                         !before.In("total found")));
  return is_share || is_year || is_name || t_[i].In("versus vs") || t_.Has(i - 1, "up|down from") ||
         t_.Has(i - 1, "vs .") || t_.Has(i - 1, "compared to|with");
}

// The words that say what a figure is: its clause and, in a table, its row's label and its header.
SideFigures::Words SideFigures::Context(int token) const {
  const Extent clause = reply_.place(token).clause;
  Words words = reply_.Keywords(clause);
  if (reply_.line(token).kind == Line::Kind::kRow) {
    words = reply_.Keywords(reply_.line(token).extent);
    words.merge(reply_.Keywords(reply_.HeaderOf(token)));
  } else if (words.empty() && t_[clause.begin - 1].In("( with")) {
    words = reply_.Keywords(reply_.place(clause.begin - 1).clause);
  }
  return words;
}

// "The answer is 19", "making 19 in all", "that leaves 19".
bool SideFigures::IsAnnounced(const Claim& claim) const {
  const auto [begin, end] = claim.mention;
  const std::size_t added = claim.context.size() - claim.topic.size();
  return t_.AnyIn(claim.clause.begin, begin, "answer result") ||
         (added <= 1 && (t_[end].In("altogether overall") || t_.Has(end, "in all|total")) &&
          claim.clause.begin > 0 && t_[begin - 1].In("making makes so for is")) ||
         (added == 1 && t_.AnyIn(claim.clause.begin, begin, "total count leaves leaving"));
}

bool SideFigures::LacksSomethingElse(const Claim& none) const {
  const auto [begin, end] = none.mention;
  // "Ivo has no licence" is an answer to "Who has no licence?", and not a lack of one.
  for (int i = none.clause.begin; i + 1 < begin; ++i) {
    const bool is_new_name = t_[i].is_capitalised() && !IsFunctionWord(t_[i]) &&
                             !question_.keywords().contains(Stem(t_[i].text));
    if (is_new_name && IsAuxiliary(t_[i + 1]) &&
        !t_[i].In("no none nobody nothing result answer total count"))
      return true;
  }
  if (t_.HasBefore(begin, "has|have|had|with") && question_.HasAny("no without")) return true;
  // "There is no fee for this" does not say that there are no payments.
  const bool leads = begin < reply_.place(0).sentence.end && reply_.figures().empty();
  return !leads && t_[begin].text == "no" && none.topic.empty() && !question_.keywords().empty() &&
         !t_.AnyIn(end, none.clause.end, "rows results records matches matching one such");
}

// Whether the reply asserts `other`, and it would be a different answer of the same kind.
bool SideFigures::Competes(const Figure& other, const Claim& own) const {
  const bool differs = own.figure == nullptr
                           ? other.is_number() && !other.number.is_zero()
                           : &other != own.figure && other.kind == own.figure->kind &&
                                 (!other.is_number() || other.number != own.figure->number);
  return differs && other.kind != Figure::Kind::kLabel && !t_.HasBefore(other.begin, "as of") &&
         !IsBackground(other) && !IsUnaskedPeriod(other, t_, question_) &&
         stance_.Doubt({other.begin, other.end}).empty();
}

bool SideFigures::AnswersBetter(const Claim& other, const Claim& own) const {
  if (own.figure != nullptr && (IsBackground(*own.figure) ||
                                CountsSomethingElse(*own.figure, *other.figure, reply_, question_)))
    return true;
  if (own.party == Party::kAsked && other.party == Party::kAnother && own.adds_nothing())
    return false;
  if (own.party == Party::kAnother && other.party == Party::kAsked && other.adds_nothing())
    return true;
  if (IsAnnounced(own)) return false;
  if (t_.AnyIn(other.clause.begin, other.mention.begin, "answer actually correction")) return true;

  // It has a word of the question that this one lacks, and adds none of its own.
  const bool fills_gap = other.adds_nothing() && !std::ranges::includes(own.topic, other.topic);
  if (other.mention.begin >= own.mention.begin) return fills_gap && !own.adds_nothing();
  if (other.topic.size() > own.topic.size() && std::ranges::includes(other.topic, own.topic)) {
    return fills_gap || !t_.Has(own.mention.end, "of them|those|these|which");
  }
  // Of two that fit the question equally, the one with nothing added to it answers.
  return other.topic == own.topic &&
         (own.figure == nullptr || (other.adds_nothing() && !own.adds_nothing()));
}

}  // namespace gtest_ctx::accuracy
