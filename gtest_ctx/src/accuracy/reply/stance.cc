#include "accuracy/reply/stance.h"

#include <algorithm>
#include <set>
#include <string>

#include "accuracy/reply/refusal.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr std::string_view kNegators = "not never neither nor nicht pas não 不 没";

// "Would you believe it is 19?" tells, and does not ask.
bool IsOpenQuestion(const Tokens& t, Extent sentence) {
  const bool tells = t.Has(sentence.begin, "would|can you believe") ||
                     t.Has(sentence.begin, "did you know|realise|realize");
  return t[sentence.end].text == "?" &&
         (!tells || t.AnyIn(sentence.begin, sentence.end, "if whether or"));
}

}  // namespace

bool AsksWhatIsNot(const Passage& question) {
  const Tokens& q = question.tokens();
  for (int i = 0; i < q.size(); ++i) {
    const bool is_aside = q[i - 1].In("if or") && q[i + 1].is_symbol();
    if (q[i].In("not never no without stopped former") && !is_aside) return true;
    if (q.Has(i, "used to")) return true;
  }
  return false;
}

Stance::Stance(const Passage& reply, const Passage& question)
    : reply_(reply),
      question_(question),
      t_(reply.tokens()),
      disclaimers_(FindDisclaimers(reply)) {}

std::string_view Stance::Doubt(Extent mention) const {
  const Place& place = reply_.place(mention.begin);
  if (IsDisclaimed(mention.begin)) return "only in a refusal";
  if (IsOpenQuestion(t_, place.sentence) && reply_.line(mention.begin).kind != Line::Kind::kRow)
    return "only in a question";
  if (IsNegated(mention) || IsDenied(mention)) return "negated";
  if (IsHedged(mention)) return "only a bound or a guess";
  if (place.figure != nullptr && place.figure->is_number() &&
      IsEcho(*place.figure, reply_, question_)) {
    return "only repeated from the question";
  }
  return "";
}

bool Stance::IsDisclaimed(int token) const {
  const auto next = std::ranges::upper_bound(disclaimers_, token, {}, &Extent::end);
  return next != disclaimers_.end() && next->Holds(token);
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

// "Leeds is not the largest", "Ines no longer runs it", "19 is wrong".
bool Stance::IsDenied(Extent mention) const {
  int i = mention.end;
  while (t_[i].In("\" ' _")) ++i;
  const bool has_auxiliary = IsAuxiliary(t_[i]);
  if (has_auxiliary) {
    ++i;
    if (t_[i].In("wrong incorrect excluded unverified unconfirmed outdated") ||
        t_.Has(i, "be wrong|incorrect"))
      return true;
  }
  const bool is_over = t_.Has(i, "no longer") || (!has_auxiliary && t_.Has(i, "used to"));
  if (!is_over && t_[i].text != "never" && !(has_auxiliary && t_[i].text == "not")) return false;
  const int end = reply_.place(i).clause.end;
  if (t_.AnyIn(i, end, "correct right answer among included one")) return true;
  if (AsksWhatIsNot(question_)) return false;
  const std::set<std::string> denied = reply_.Keywords({i + 1, end});
  return denied.empty() || t_.AnyIn(i, end, "the") ||
         std::ranges::any_of(
             denied, [&](const std::string& stem) { return question_.keywords().contains(stem); });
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
                              "rose fell grew increased decreased dropped up down went by");
  const bool range =
      (t_[mention.end].text == "to" && differs(mention.end + 1) && t_[begin - 1].text != "by") ||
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

}  // namespace gtest_ctx::accuracy
