#include "accuracy/reply/other_candidates.h"

#include <algorithm>
#include <string_view>

namespace gtest_ctx::accuracy {
namespace {

constexpr std::string_view kHigh =
    "most more top highest higher largest larger biggest bigger best greatest leads busiest";
constexpr std::string_view kLow =
    "least less fewest fewer lowest lower smallest smaller worst bottom cheapest cheaper";
constexpr std::string_view kOtherWinners = "first earliest oldest latest newest answer winner";

}  // namespace

OtherCandidates::OtherCandidates(const Passage& reply, const Passage& question,
                                 const std::vector<Extent>& known)
    : reply_(reply),
      question_(question),
      t_(reply.tokens()),
      known_(static_cast<std::size_t>(t_.size())) {
  for (const Extent mention : known)
    std::fill(known_.begin() + mention.begin, known_.begin() + mention.end, true);
}

bool OtherCandidates::IsKnown(int token) const {
  return token >= 0 && token < t_.size() && known_[static_cast<std::size_t>(token)];
}

// A word of a name that is not the truth's.
bool OtherCandidates::IsWordOfOtherName(int token) const {
  const Token& word = t_[token];
  if (!word.is_capitalised() || IsKnown(token) || reply_.place(token).figure != nullptr)
    return false;
  if (word.letter_case == Token::Case::kUpper && word.text.size() > 1) return true;
  if (IsFunctionWord(word) || word.In(kHigh) || word.In(kLow) || word.In(kOtherWinners) ||
      word.In("total totals"))
    return false;
  const bool opens = reply_.place(token).sentence.begin == token;
  if (opens && t_[token + 1].text == "," &&
      (word.text.ends_with("ly") || word.text.ends_with("ing")))
    return false;
  // Those that the question names are candidates only when it offers a choice.
  return !question_.keywords().contains(Stem(word.text)) || question_.HasAny("or");
}

bool OtherCandidates::IsPartOfName(Extent name) const {
  if (t_[name.begin].letter_case != Token::Case::kTitle) return false;
  const auto extends = [&](int token) {
    return t_[token].letter_case == Token::Case::kTitle && IsWordOfOtherName(token) &&
           !question_.keywords().contains(Stem(t_[token].text)) &&
           !t_[token].In("ltd inc llc plc co gmbh mr mrs ms dr");
  };
  const int before = name.begin - 1;
  // Any word may have a capital at the start of a sentence.
  const bool opens = reply_.place(before).sentence.begin == before;
  const auto ends_in = [&](std::string_view suffix) { return t_[before].text.ends_with(suffix); };
  const bool is_common = ends_in("ly") || ends_in("ing") ||
                         t_[before].In(
                             "customer merchant user client employee product category status city "
                             "account store team maybe perhaps found see");
  if (extends(before) && !(opens && is_common)) return true;
  return extends(name.end) && !question_.HasAny("who whom whose");  // A surname may follow.
}

bool OtherCandidates::IsRunnerUp(Extent name) const {
  if (reply_.line(name.begin).kind == Line::Kind::kRow) return false;
  const Extent clause = reply_.place(name.begin).clause;
  if (t_[clause.begin].In("no nobody none nothing")) return false;  // "No one has more than Leeds"
  int i = name.begin - 1;
  while (t_[i].In("the in is was comes") || t_[i].In(kQuotes)) --i;
  if (t_[i].In("than then next beating beat beats outsold unlike") || t_.Has(i - 1, "ahead of") ||
      t_.Has(i - 1, "followed|closely by") || t_.Has(i - 1, "compared to|with") ||
      t_.Has(i - 2, "runner - up")) {
    return true;
  }
  if (t_.AnyIn(clause.begin, clause.end, "second third trails follows") &&
      !question_.HasAny("second third 2 3"))
    return true;
  if (t_.AnyIn(name.end, std::min(clause.end, name.end + 3), "behind next")) return true;
  const auto opposes = [&](std::string_view asked, std::string_view opposite) {
    return question_.HasAny(asked) && !question_.HasAny(opposite) &&
           t_.AnyIn(clause.begin, clause.end, opposite) &&
           !t_.AnyIn(clause.begin, clause.end, asked);
  };
  return opposes(kHigh, kLow) || opposes(kLow, kHigh);
}

bool OtherCandidates::IsNamedAsWinner(Extent clause) const {
  return t_.AnyIn(clause.begin, clause.end, question_.HasAny(kLow) ? kLow : kHigh) ||
         t_.AnyIn(clause.begin, clause.end, kOtherWinners);
}

std::optional<Extent> OtherCandidates::Beside(Extent name) const {
  if (const auto other_candidate = InSameBlock(name)) return other_candidate;
  if (reply_.line(name.begin).kind == Line::Kind::kRow) return std::nullopt;
  if (const auto other_candidate = InSameSeries(name)) return other_candidate;
  if (const auto other_candidate = InLikeSentence(name)) return other_candidate;
  return InOtherClause(name);
}

// Another row of its table or item of its list.
std::optional<Extent> OtherCandidates::InSameBlock(Extent name) const {
  const Line& own = reply_.line(name.begin);
  if (!own.is_record() ||
      t_.AnyIn(own.extent.begin, own.extent.end, "highest lowest most fewest winner")) {
    return std::nullopt;
  }
  const Extent header = reply_.HeaderOf(name.begin);
  if (t_.AnyIn(header.begin, header.end, "value details answer result")) return std::nullopt;
  const int lead = name.begin - own.extent.begin;
  for (const Line& other : reply_.lines()) {
    if (&other == &own || other.block != own.block || other.kind != own.kind ||
        other.indent != own.indent)
      continue;
    Extent candidate{other.extent.begin + lead, other.extent.end};
    if (own.kind == Line::Kind::kRow) {
      candidate = reply_.Cell(other, reply_.place(name.begin).cell);
      if (IsKnown(candidate.end - 1)) continue;
    } else {
      for (int i = 0; i < lead; ++i) {
        const Token& mine = t_[own.extent.begin + i];
        const Token& theirs = t_[other.extent.begin + i];
        if (mine.text != theirs.text && !(mine.is_digits() && theirs.is_digits()))
          candidate.end = candidate.begin;
      }
      if (t_[candidate.begin].is_capitalised() != t_[name.begin].is_capitalised()) continue;
      // "Total: 5" under a bare name describes it.
      if (t_.AnyIn(candidate.begin, candidate.end, ":") && !t_.AnyIn(name.end, own.extent.end, ":"))
        continue;
    }
    if (candidate.begin >= candidate.end || IsKnown(candidate.begin) ||
        (t_[candidate.begin].is_symbol() && IsKnown(candidate.begin + 1)))
      continue;
    if (t_.AnyIn(other.extent.begin, std::min(other.extent.end, other.extent.begin + 3),
                 "total totals overall all sum"))
      continue;
    const Figure* last =
        reply_.place(other.extent.end - (t_[other.extent.end - 1].text == "|" ? 2 : 1)).figure;
    if (last != nullptr && last->is_number() && last->number.is_zero())
      continue;  // A group with nothing in it.
    return candidate;
  }
  return std::nullopt;
}

// "Porto has the most. Leeds has 3", or "Porto has 5, Leeds has 3".
std::optional<Extent> OtherCandidates::InOtherClause(Extent name) const {
  const Extent own = reply_.place(name.begin).clause;
  if (IsNamedAsWinner(own) || !t_[name.begin].is_capitalised()) return std::nullopt;
  const auto figure_follows = [&](int end) {
    return reply_.place(end).figure != nullptr ||
           (t_[end].text != "\n" && t_[end].text != "." && reply_.place(end + 1).figure != nullptr);
  };
  const auto figure_precedes = [&](int begin) {
    return t_[begin - 1].is_word() &&
           (reply_.place(begin - 2).figure != nullptr || reply_.place(begin - 3).figure != nullptr);
  };
  const bool asks_winner =
      question_.HasAny(kHigh) || question_.HasAny(kLow) || question_.HasAny(kOtherWinners);
  const bool is_bare_answer = own == name && reply_.place(name.begin).sentence == name;
  for (Extent other{0, 0}; other.begin < t_.size();
       other.begin = std::max(other.end, other.begin + 1)) {
    for (other.end = other.begin; IsWordOfOtherName(other.end);) ++other.end;
    const Extent clause = reply_.place(other.begin).clause;
    if (other.end == other.begin || reply_.line(other.begin).kind != Line::Kind::kProse ||
        IsRunnerUp(other))
      continue;
    const bool is_subject = other.begin == clause.begin &&
                            (t_[other.end].In("has had is was took leads made sold spent") ||
                             t_[other.end].text.ends_with("ed"));
    const bool is_named = t_[other.begin - 1].In("is was") && other.end == clause.end;
    if (asks_winner && !is_bare_answer && IsNamedAsWinner(clause) && !clause.Holds(name.begin) &&
        (is_subject || is_named) && !t_.AnyIn(clause.begin, clause.end, "not") &&
        (other.begin < name.begin || figure_follows(name.end))) {
      return other;
    }
    // "It was Omar. Ines was on leave."
    const Extent sentence = reply_.place(other.begin).sentence;
    if (sentence.begin == 0 && sentence.end < name.begin && t_[sentence.end].text == "." &&
        t_.AnyIn(0, sentence.end, "did does is was be s") &&
        reply_.Keywords(sentence) == reply_.Keywords(other)) {
      return other;
    }
    const bool same_after = figure_follows(name.end) && figure_follows(other.end) &&
                            (t_[name.end].text == t_[other.end].text ||
                             (t_[name.end].is_digits() && t_[other.end].is_digits()));
    const bool same_before =
        figure_precedes(name.begin) && figure_precedes(other.begin) &&
        t_[name.begin - 1].text == t_[other.begin - 1].text &&
        reply_.place(other.begin).sentence == reply_.place(name.begin).sentence;
    if ((same_after || same_before) && !t_.AnyIn(clause.begin, clause.end, "total 0 no none"))
      return other;
  }
  return std::nullopt;
}

}  // namespace gtest_ctx::accuracy
