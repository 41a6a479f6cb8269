#include "accuracy/reply/yes_or_no.h"

#include <algorithm>
#include <set>
#include <string>

namespace gtest_ctx::accuracy {
namespace {

// "No problem", "true cost" and "Yes, I can check" answer nothing.
std::optional<bool> WordAt(int i, const Reading& reading) {
  const Tokens& t = reading.reply.tokens();
  const bool yes = t[i].In("yes yep yeah true");
  if (!yes && !t[i].In("no nope false")) return std::nullopt;
  const bool stands_alone =
      !t[i + 1].is_word() || t[i + 1].In("and or but it because") || t[i].text == "yes";
  const bool confirms_action =
      t.Has(i, "yes , i") && t.AnyIn(i + 3, i + 6, "checked looked check look help");
  if (!stands_alone || confirms_action || t.JoinedAt(i) || t.JoinedAt(i + 1) ||
      t.Has(i, "no . 1") || reading.stance.IsDisclaimed(i) ||
      t[reading.reply.place(i).sentence.end].text == "?")
    return std::nullopt;
  return yes != reading.stance.IsNegated({i, i + 1});
}

// The stem of "paid", in "Is my invoice paid yet?".
std::string StateAskedAbout(const Tokens& q) {
  int last = q.size() - 1;
  while (last > 0 && (!q[last].is_word() || IsFunctionWord(q[last]) || q[last].text == "already"))
    --last;
  return q[last].is_capitalised() ? "" : Stem(q[last].text);
}

// What a clause that uses the question's words says: "It is still unpaid" is a no.
std::optional<bool> Restatement(Extent clause, const std::string& state, const Reading& reading) {
  const Tokens& t = reading.reply.tokens();
  const Extent sentence = reading.reply.place(clause.begin).sentence;
  if (reading.stance.IsDisclaimed(clause.begin) || t[sentence.end].text == "?" ||
      t.AnyIn(sentence.begin, sentence.end,
              "if whether once when until unless may could would will"))
    return std::nullopt;
  if (t.AnyIn(clause.begin, clause.end, "other partly partially")) return std::nullopt;
  const bool denies = t.AnyIn(clause.begin, clause.end, "not no never none non");
  for (int i = clause.begin; i < clause.end; ++i) {
    const std::string& word = t[i].text;
    if (Stem(word) == state) return !denies;
    for (const std::string prefix : {"un", "in", "dis", "non"}) {
      if ((word.starts_with(prefix) && Stem(word.substr(prefix.size())) == state) ||
          Stem(prefix + word) == state)
        return denies;
    }
  }
  return std::nullopt;
}

}  // namespace

YesOrNo ReadYesOrNo(const Reading& reading) {
  const Passage& reply = reading.reply;
  const Tokens& t = reply.tokens();
  const std::string state = StateAskedAbout(reading.question.tokens());
  std::set<bool> words;
  int first_word = -1;
  std::optional<bool> restated;
  for (int i = 0; i < t.size(); ++i) {
    if (const std::optional<bool> word = WordAt(i, reading)) {
      words.insert(*word);
      if (first_word < 0) first_word = i;
    }
    const Extent clause = reply.place(i).clause;
    if (!restated && clause.begin == i && !AsksWhatIsNot(reading.question))
      restated = Restatement(clause, state, reading);
  }
  if (words.empty()) return {restated};
  const bool answer = *words.begin();
  if (words.size() > 1) return {};
  if (restated == !answer)
    return {t.AnyIn(first_word, t.size(), "now") ? std::optional(answer) : std::nullopt};

  // "Yes, it is overdue" may not be a yes to "Is it paid?".
  const Extent sentence = reply.place(first_word).sentence;
  const std::set<std::string> said = reply.Keywords({first_word + 1, sentence.end});
  const bool is_borne_out = restated.has_value() || said.empty() ||
                            (t.AnyIn(first_word + 1, sentence.end, "not no never none") != answer &&
                             std::ranges::any_of(said, [&](const auto& it) {
                               return reading.question.keywords().contains(it);
                             }));
  return {answer, is_borne_out && reply.Keywords({0, first_word}).size() <= 4 &&
                      !reading.claims.IsRetractedAfter(first_word) &&
                      !t.AnyIn(first_word, t.size(), "however")};
}

}  // namespace gtest_ctx::accuracy
