#include "accuracy/reply/stance.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <string>

#include "accuracy/reply/mentions.h"
#include "accuracy/reply/refusal.h"
#include "accuracy/reply/retractions.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr std::string_view kNegators = "not never neither nor nicht pas não 不 没";
constexpr std::string_view kAuxiliaries =
    "is are was were has have had does do did will would can could";
constexpr std::string_view kTimeUnits =
    "minute minutes hour hours day days week weeks month months quarter quarters year years";

// "Would you believe it is 19?" tells, and does not ask.
bool IsOpenQuestion(const Tokens& t, Extent sentence) {
  const bool tells = t.Has(sentence.begin, "would|can you believe") ||
                     t.Has(sentence.begin, "did you know|realise|realize");
  return t[sentence.end].text == "?" &&
         (!tells || t.AnyIn(sentence.begin, sentence.end, "if whether or"));
}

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

enum class Party { kUnclear, kAsked, kAnother };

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

bool AreAlike(const Figure& one, const Figure& other) {
  return one.kind == other.kind && (one.kind != Figure::Kind::kPlain ||
                                    one.last_place.has_value() == other.last_place.has_value());
}

Stance::Stance(const Passage& reply, const Passage& question)
    : reply_(reply),
      question_(question),
      t_(reply.tokens()),
      disclaimers_(FindDisclaimers(reply)),
      failures_(FindFailures(reply, question)) {}

std::string_view Stance::Doubt(Extent mention) const {
  const Place& place = reply_.place(mention.begin);
  if (IsDisclaimed(mention.begin)) return "only in a refusal";
  if (ComesOfFailure(mention, reply_, failures_)) return "only the outcome of a failure";
  if (IsOpenQuestion(t_, place.sentence) && reply_.line(mention.begin).kind != Line::Kind::kRow)
    return "only in a question";
  if (IsNegated(mention) || IsDenied(mention)) return "negated";
  if (IsSuperseded(mention)) return "only what was said or held before";
  if (IsCorrected(mention, reply_, question_)) return "corrected afterwards";
  if (IsHedged(mention)) return "only a bound or a guess";
  if (place.figure != nullptr && place.figure->is_number() &&
      IsEcho(*place.figure, reply_, question_)) {
    return "only repeated from the question";
  }
  return "";
}

bool Stance::IsDisclaimed(int token) const {
  return std::ranges::any_of(disclaimers_, [&](Extent extent) { return extent.Holds(token); });
}

// "not 19", "no longer in Leeds", "rather than Leeds".
bool Stance::IsNegated(Extent mention) const {
  int i = mention.begin - 1;
  if (t_[i].text == "or" && t_.AnyIn(reply_.place(i).clause.begin, i, kNegators)) return true;
  // "did not open on 3 May"
  while (t_[i].In("the a in on at to from")) --i;
  if (t_.HasBefore(i, "do|does|did|will not") && t_[i].is_word() && !t_[i].In("until before"))
    return true;
  i = mention.begin - 1;
  while (t_[i].In(
      "\" ' _ be been is was are were it the a an in on at from to as by have has had yet exactly "
      "actually really currently quite even equal think believe that say marked considered "
      "include including es son")) {
    --i;
  }
  return t_[i].In(kNegators) || t_[i].In("except excluding non ≠ partly partially") ||
         t_.Has(i - 1, "no longer") || t_.Has(i - 1, "rather|other than") ||
         t_.Has(i - 1, "instead of") || t_.Has(i, "no es|son") || t_.Has(i - 1, "不 是") ||
         t_.Has(i - 1, "~ ~") || (t_[i].In("apart aside") && t_[i + 1].text == "from");
}

// "Leeds is not the largest", "19 is wrong".
bool Stance::IsDenied(Extent mention) const {
  int i = mention.end;
  while (t_[i].In("\" ' _")) ++i;
  if (!t_[i].In(kAuxiliaries)) return false;
  if (t_[i + 1].In("wrong incorrect excluded unverified unconfirmed outdated") ||
      t_.Has(i + 1, "be wrong|incorrect"))
    return true;
  if (!t_[i + 1].In("not never") && !t_.Has(i + 1, "no longer")) return false;
  const int end = reply_.place(i).clause.end;
  if (t_.AnyIn(i, end, "correct right answer among included one")) return true;
  if (question_.HasAny("not never no without")) return false;
  const std::set<std::string> denied = reply_.Keywords({i + 2, end});
  return denied.empty() || t_.AnyIn(i, end, "the") ||
         std::ranges::any_of(
             denied, [&](const std::string& stem) { return question_.keywords().contains(stem); });
}

// "You said 19", "it used to be 19", "moved from 5 April".
bool Stance::IsSuperseded(Extent mention) const {
  if (question_.HasAny("previous previously original originally before former from")) return false;
  int end = mention.begin;
  while (t_[end - 1].In("it was were is be there that")) --end;
  const bool disputed =
      t_.AnyIn(mention.end, reply_.place(mention.begin).sentence.end, "but however");
  return (disputed &&
          t_[end - 1].In(
              "said mentioned thought think expected expect guessed guess suggested assume")) ||
         t_.HasBefore(end, "used to") || (disputed && t_.Has(mention.end, "at first")) ||
         (disputed && t_.HasBefore(end, "first|initially|originally|earlier counted|got|found")) ||
         t_.HasBefore(end, "previously|formerly|originally|initially") ||
         t_.HasBefore(end, "moved|changed|rescheduled|went|rose|fell|grew|dropped from");
}

// "more than 19", "19 or 20", "between 19 and 25".
bool Stance::IsHedged(Extent mention) const {
  const Figure* figure = reply_.place(mention.begin).figure;
  if (figure == nullptr || figure->begin != mention.begin || figure->end != mention.end)
    return false;
  const int begin = mention.begin;
  const auto differs = [&](int token) {
    const Figure* other = reply_.place(token).figure;
    return other != nullptr && other->kind == figure->kind &&
           (!other->is_number() || other->number != figure->number);
  };
  if ((t_[mention.end].text == "or" && differs(mention.end + 1)) ||
      (t_[begin - 1].text == "or" && differs(begin - 2))) {
    return true;
  }
  if (!figure->is_number()) return t_[begin - 1].In("before after");
  const bool moved = t_.AnyIn(reply_.place(begin).clause.begin, begin,
                              "rose fell grew increased decreased dropped up down went");
  const bool range = (t_[mention.end].text == "to" && differs(mention.end + 1)) ||
                     (t_[begin - 1].text == "to" && differs(begin - 2) && !moved) ||
                     (t_[begin - 1].text == "and" && differs(begin - 2) &&
                      t_[reply_.place(begin - 2).figure->begin - 1].text == "between");
  if (range || t_[begin - 1].text == "between") return !question_.HasAny("range between and");
  if (t_[begin - 1].text == "over" && reply_.place(begin - 2).figure != nullptr)
    return false;  // "$5 over 3 days"
  return t_[begin - 1].In("than over under above below < ≤ ≥ almost nearly") ||

         (t_[begin - 1].text == ">" && !t_[begin - 1].touches() && t_[begin - 2].is_word()) ||
         t_.HasBefore(begin, "at least|most") || t_.Has(mention.end, "or more|fewer|less") ||
         (t_[mention.end].text == "+" && t_[mention.end].touches());
}

// "out of 250", "up from 19", "in 2025": what an answer is set against.
bool Stance::IsBackground(const Figure& figure) const {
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
std::set<std::string> Stance::Context(int token) const {
  const Extent clause = reply_.place(token).clause;
  std::set<std::string> words = reply_.Keywords(clause);
  if (reply_.line(token).kind == Line::Kind::kRow) {
    words = reply_.Keywords(reply_.line(token).extent);
    words.merge(reply_.Keywords(reply_.HeaderOf(token)));
  } else if (words.empty() && t_[clause.begin - 1].In("( with")) {
    words = reply_.Keywords(reply_.place(clause.begin - 1).clause);
  }
  return words;
}

bool Stance::IsSideFigure(Extent mention) const {
  const Figure* own = reply_.place(mention.begin).figure;
  if (own != nullptr && IsUnaskedPeriod(*own, t_, question_)) return true;
  const auto on_topic = [&](const std::set<std::string>& words) {
    std::set<std::string> shared;
    std::ranges::set_intersection(words, question_.keywords(), std::inserter(shared, shared.end()));
    return shared;
  };
  const std::set<std::string> context = Context(mention.begin);
  const std::set<std::string> topic = on_topic(context);
  const bool background = own != nullptr && IsBackground(*own);
  const bool is_none = own == nullptr;
  const Extent clause = reply_.place(mention.begin).clause;
  const Party party = PartyOf(clause, reply_, question_);
  if (party == Party::kAnother && own != nullptr && own->is_number() && !own->number.is_zero() &&
      GivesAskedPartyNone(reply_, question_))
    return true;
  const bool announced =
      t_.AnyIn(clause.begin, mention.begin, "answer result") ||
      (context.size() <= topic.size() + 1 &&
       (t_[mention.end].In("altogether overall") || t_.Has(mention.end, "in all|total")) &&
       clause.begin > 0 && t_[mention.begin - 1].In("making makes so for is")) ||
      (context.size() == topic.size() + 1 &&
       t_.AnyIn(clause.begin, mention.begin, "total count leaves leaving"));
  // "Ivo has no licence" is an answer to "Who has no licence?", and not a lack of one.
  for (int i = clause.begin; is_none && i + 1 < mention.begin; ++i) {
    const bool is_new_name = t_[i].is_capitalised() && !IsFunctionWord(t_[i]) &&
                             !question_.keywords().contains(Stem(t_[i].text));
    if (is_new_name && t_[i + 1].In(kAuxiliaries) &&
        !t_[i].In("no none nobody nothing result answer total count"))
      return true;
  }
  if (is_none && t_.HasBefore(mention.begin, "has|have|had|with") && question_.HasAny("no without"))
    return true;
  // "There is no fee for this" does not say that there are no payments.
  if (is_none && t_[mention.begin].text == "no" && topic.empty() && !question_.keywords().empty() &&
      !t_.AnyIn(mention.end, clause.end, "rows results records matches matching one such")) {
    const bool leads = mention.begin < reply_.place(0).sentence.end && reply_.figures().empty();
    if (!leads) return true;
  }

  return std::ranges::any_of(reply_.figures(), [&](const Figure& other) {
    if (&other == own || other.kind == Figure::Kind::kLabel) return false;
    if (own == nullptr && !other.is_number()) return false;
    if (own != nullptr
            ? other.kind != own->kind || (other.is_number() && other.number == own->number)
            : other.number.is_zero())
      return false;
    if (t_.HasBefore(other.begin, "as of") || IsBackground(other) ||
        !Doubt({other.begin, other.end}).empty())
      return false;
    if (IsUnaskedPeriod(other, t_, question_)) return false;
    if (background || (own != nullptr && CountsSomethingElse(*own, other, reply_, question_)))
      return true;
    const Party other_party = PartyOf(reply_.place(other.begin).clause, reply_, question_);
    if (party == Party::kAsked && other_party == Party::kAnother && context == topic) return false;
    if (party == Party::kAnother && other_party == Party::kAsked &&
        Context(other.begin) == on_topic(Context(other.begin)))
      return true;
    const bool earlier = other.begin < mention.begin;
    if (t_.AnyIn(reply_.place(other.begin).clause.begin, other.begin, "answer actually correction"))
      return !announced;
    if (announced || (!earlier && context.size() == topic.size())) return false;
    const std::set<std::string> other_context = Context(other.begin);
    const std::set<std::string> other_topic = on_topic(other_context);
    // It has a word of the question that this one lacks, and adds none of its own.
    const bool fills_gap =
        other_context == other_topic && !std::ranges::includes(topic, other_topic);
    if (!earlier) return fills_gap;
    if (other_topic.size() > topic.size() && std::ranges::includes(other_topic, topic)) {
      return fills_gap || !t_.Has(mention.end, "of them|those|these|which");
    }
    // Of two that fit the question equally, the one with nothing added to it answers.
    return other_topic == topic &&
           (is_none || (other_context.size() == topic.size() && context.size() > topic.size()));
  });
}

}  // namespace gtest_ctx::accuracy
