#include "accuracy/reply/retractions.h"

#include <algorithm>
#include <string_view>

namespace gtest_ctx::accuracy {
namespace {

constexpr int kCorrectionReach = 24;  // Tokens.
constexpr std::string_view kCorrections =
    "actually sorry correction correct corrected wait oops mean meant mistake wrong miscounted "
    "apologies really real actual rather recount recounting rechecking scratch";
constexpr std::string_view kCorrectionFillers =
    "number count total figure amount answer value date make one comes shows gives get";
constexpr std::string_view kSystemWords =
    "query queries database tool lookup search request connection server service system call";

bool IsNoneWord(const Token& word) { return word.In("no none nothing nobody nil not never"); }

// Whether the clause says nothing of the value but what was asked.
bool IsBare(Extent value, const Passage& reply, const Passage& question) {
  const Tokens& t = reply.tokens();
  const Extent clause = reply.place(value.begin).clause;
  if (t[value.end].text == "of" || t.AnyIn(clause.begin, clause.end, "not each per if"))
    return false;
  for (int i = clause.begin; i < clause.end; ++i) {
    if (value.Holds(i) || !t[i].is_word() || IsFunctionWord(t[i])) continue;
    if (!t[i].In(kCorrections) && !t[i].In(kCorrectionFillers) &&
        !question.keywords().contains(Stem(t[i].text)))
      return false;
  }
  return true;
}

// What starts at token `i`, if it could stand in the mention's place. Else it is empty.
Extent Replacement(Extent mention, const Passage& reply, int i) {
  const Tokens& t = reply.tokens();
  const Figure* own = reply.place(mention.begin).figure;
  if (const Figure* other = reply.place(i).figure) {
    const bool differs =
        own == nullptr
            ? IsNoneWord(t[mention.begin]) && other->is_number() && !other->number.is_zero()
            : AreAlike(*own, *other) && (own->is_number() ? own->number != other->number
                                                          : own->date_time != other->date_time);
    return differs ? Extent{other->begin, other->end} : Extent{};
  }
  if (own != nullptr && own->is_number() && !own->number.is_zero() && t[i].text == "none")
    return {i, i + 1};
  const bool is_named = t[t[i - 1].text == "the" ? i - 2 : i - 1].In("is was s mean meant");
  if (own != nullptr || !is_named || !t[mention.begin].is_capitalised()) return {};
  Extent name{i, i};
  while (t[name.end].is_capitalised() || t.JoinedAt(name.end)) ++name.end;
  return t.Text(name.begin, name.end) == t.Text(mention.begin, mention.end) ? Extent{} : name;
}

bool FailsAt(const Passage& reply, const Passage& question, int i) {
  const Tokens& t = reply.tokens();
  if (t[i].In("failed errored timed crashed unavailable unreachable down offline") ||
      t.Has(i, "not run|work|respond|complete|finish")) {
    return t[t[i - 1].In("is was has had did could") ? i - 2 : i - 1].In(kSystemWords);
  }
  if (t.Has(i, "not connect|reach|run|query") || t.Has(i, "unable|failed to connect|reach|run"))
    return t.AnyIn(reply.place(i).clause.begin, i, "i we");
  if (t.Has(i, "something went wrong") || t.Has(i, "permission|access denied")) return true;
  if (!t[i].In("error errors exception timeout") || question.keywords().contains(Stem(t[i].text)))
    return false;
  return t[i + 1].In("occurred :") || t[i - 1].In(kSystemWords) ||
         t.AnyIn(std::max(reply.place(i).clause.begin, i - 3), i,
                 "returned got hit threw raised gave encountered received ended resulted into "
                 "there due because");
}

}  // namespace

bool IsCorrected(Extent mention, const Passage& reply, const Passage& question) {
  const Tokens& t = reply.tokens();
  if (reply.line(mention.begin).is_record()) return false;
  bool corrects = false;
  for (int i = mention.end; i < std::min(t.size(), mention.end + kCorrectionReach); ++i) {
    corrects = corrects || (t[i].In(kCorrections) && !t.Has(i, "rather than")) ||
               t.Has(i, "make that") || t.Has(i, "no ,");
    const Extent other = Replacement(mention, reply, i);
    if (other.begin == other.end) continue;
    return corrects && IsBare(other, reply, question);
  }
  return false;
}

std::vector<int> FindFailures(const Passage& reply, const Passage& question) {
  std::vector<int> failures;
  for (int i = 0; i < reply.tokens().size(); ++i) {
    if (FailsAt(reply, question, i) &&
        !reply.tokens().AnyIn(reply.place(i).clause.begin, i, "if not without") &&
        !reply.tokens().AnyIn(i - 2, i, "no"))
      failures.push_back(i);
  }
  return failures;
}

bool IsCausedByFailure(Extent mention, const Passage& reply, const std::vector<int>& failures) {
  const Tokens& t = reply.tokens();
  const Figure* figure = reply.place(mention.begin).figure;
  const bool is_nothing = figure != nullptr ? figure->is_number() && figure->number.is_zero()
                                            : IsNoneWord(t[mention.begin]);
  return is_nothing && !failures.empty() &&
         !t.AnyIn(failures.back(), mention.begin,
                  "retry retried retrying rerun reran fixed fixing corrected second worked "
                  "succeeded");
}

}  // namespace gtest_ctx::accuracy
