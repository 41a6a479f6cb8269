// The part of stance.h that reads the answer to a closed question.
#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "accuracy/reply/stance.h"

namespace gtest_ctx::accuracy {
namespace {

// What stands between a subject and its state.
constexpr std::string_view kLinks =
    "is are was were ' s re has have been remains remain marked shows listed as still not yet now "
    "already indeed fully currently";

int LastWord(const Tokens& q) {
  int last = q.size() - 1;
  while (last > 0 && (q[last].is_symbol() || q[last].In("yet already now"))) --last;
  return last;
}

// The yes of "Yes, I checked" need not answer the question.
bool ConfirmsOwnAction(const Tokens& t, int yes) {
  return t.Has(yes, "yes , i") && t.AnyIn(yes + 3, yes + 6, "checked looked check look help");
}

// "paid", for "Is my invoice paid?". Empty when the question is less simple than that.
std::string AskedState(const Passage& question) {
  const Tokens& q = question.tokens();
  const int last = LastWord(q);
  const bool is_simple = q[0].In("is are was were has have") && q[last].is_word() &&
                         !question.HasAny("not no never all every any ever or and than there");
  return is_simple ? q[last].text : "";
}

bool AreOpposites(const std::string& one, const std::string& other) {
  return std::ranges::any_of(
      std::vector<std::string>{"un", "in", "dis", "non"},
      [&](const std::string& prefix) { return one == prefix + other || other == prefix + one; });
}

}  // namespace

// "It is still unpaid", ending at `token`, answers "Is my invoice paid?".
std::optional<bool> Stance::StatementAt(int token) const {
  if (!t_[token - 1].In(kLinks)) return std::nullopt;
  const std::string asked = AskedState(question_);
  const bool is_opposite = AreOpposites(t_[token].text, asked);
  if (asked.empty() || (t_[token].text != asked && !is_opposite)) return std::nullopt;
  const Place& place = reply_.place(token);
  if (IsDisclaimed(token) || t_[place.sentence.end].text == "?" ||
      t_.AnyIn(place.sentence.begin, place.sentence.end, "if whether once when until unless") ||
      !reply_.Keywords({token + 1, place.clause.end}).empty())
    return std::nullopt;

  int verb = token;
  while (t_[verb - 1].In(kLinks)) --verb;
  const bool denies = is_opposite != t_.AnyIn(verb, token, "not");
  if (t_.AnyIn(verb, token, "was were") && question_.tokens()[0].In("is are")) return std::nullopt;
  int subject = verb;
  while (subject > place.clause.begin &&
         (t_[subject - 1].In("it its they the your status") ||
          question_.keywords().contains(Stem(t_[subject - 1].text))))
    --subject;
  // "Yes, invoice INV-7 is unpaid": the clause right after a yes is about what was asked.
  if (denies && t_.HasBefore(place.clause.begin, "yes ,|—") &&
      !t_.AnyIn(place.clause.begin, verb, "no none nothing not other only"))
    return false;
  if (subject == place.clause.begin || t_[subject - 1].text == ":") {
    // Without a subject, or with more to it, it may be said of something else.
    if (denies || (subject < verb && token + 1 == place.clause.end)) return !denies;
  }
  // Wherever it stands, "it is unpaid" spoils a yes.
  const bool is_reported = t_[subject - 1].In("see that confirm shows says found afraid") &&
                           !t_.AnyIn(place.clause.begin, subject, "not never false");
  return denies && is_reported && subject < verb ? std::optional(false) : std::nullopt;
}

// "Birch Cafe is not active" answers "Is Birch Cafe active?".
std::optional<bool> Stance::Restatement() const {
  const auto in_order = [](const Passage& passage, Extent extent) {
    std::vector<std::string> stems;
    for (int i = extent.begin; i < extent.end; ++i) {
      const Token& token = passage.tokens()[i];
      const bool counts = !IsFunctionWord(token) || token.In("all every more over before after");
      if (!token.is_symbol() && counts && !token.In("never longer indeed"))
        stems.push_back(Stem(token.text));
    }
    return stems;
  };
  const Extent first = reply_.place(reply_.lines().front().extent.begin).clause;
  if (question_.keywords().empty() || question_.HasAny("not no never") ||
      !Doubt({first.begin, first.begin}).empty() ||
      t_.AnyIn(first.begin, first.end, "if may could would") ||
      in_order(reply_, first) != in_order(question_, {0, question_.tokens().size()})) {
    return std::nullopt;
  }
  return !t_.AnyIn(first.begin, first.end, "not no never none");
}

bool Stance::RepeatsLastWordAsked() const {
  const std::string asked = Stem(question_.tokens()[LastWord(question_.tokens())].text);
  for (int i = 0; i < t_.size(); ++i) {
    if (Stem(t_[i].text) == asked && !IsNegated({i, i + 1}) &&
        !t_.AnyIn(reply_.place(i).clause.begin, i, "no none nothing if whether will"))
      return true;
  }
  return false;
}

std::optional<bool> Stance::YesOrNo() const {
  std::set<bool> said;
  for (int i = 0; i < t_.size(); ++i) {
    const bool yes = t_[i].In("yes yep yeah true");
    if (!yes && !t_[i].In("no nope false")) continue;
    // "No problem" and "true cost" answer nothing.
    const bool stands_alone =
        !t_[i + 1].is_word() || t_[i + 1].In("and or but it because") || t_[i].text == "yes";
    if (!stands_alone || t_.JoinedAt(i) || t_.JoinedAt(i + 1) || t_.Has(i, "no . 1")) continue;
    if (IsDisclaimed(i) || t_[reply_.place(i).sentence.end].text == "?") continue;
    if (ConfirmsOwnAction(t_, i) && !RepeatsLastWordAsked()) continue;
    said.insert(yes != IsNegated({i, i + 1}));
  }
  for (int i = 0; i < t_.size(); ++i) {
    if (const std::optional<bool> stated = StatementAt(i)) said.insert(*stated);
  }
  const std::optional<bool> restated = Restatement();
  if (restated) said.insert(*restated);
  return said.size() == 1 ? std::optional(*said.begin()) : std::nullopt;
}

}  // namespace gtest_ctx::accuracy
