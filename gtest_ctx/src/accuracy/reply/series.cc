// Lists in prose: the part of other_candidates.h that reads "Leeds, Porto and Graz".
#include <algorithm>
#include <optional>
#include <string>

#include "accuracy/reply/other_candidates.h"

namespace gtest_ctx::accuracy {
namespace {

// What stands between two members.
struct Separator {
  int next = 0;  // The first token beyond it.
  bool comma = false;
  bool conjunction = false;
  bool choice = false;

  bool separates() const { return comma || conjunction || choice; }
};

// Reads from token `i`, forwards or backwards, and passes over asides in brackets.
Separator ReadSeparator(const Tokens& t, int i, int step, bool with_articles) {
  Separator found;
  for (;; i += step) {
    if (t[i].text == (step > 0 ? "(" : ")")) {
      while (!t[i + step].In("( ) \n")) i += step;
      i += step;
      if (t[i].text == "\n") break;
    } else if (t[i].In(", ;")) {
      found.comma = true;
    } else if (t[i].In("and & plus")) {
      found.conjunction = true;
    } else if (t.Has(step > 0 ? i : i - 2, "as well as")) {
      found.conjunction = true;
      i += 2 * step;
    } else if (t[i].In("or /")) {
      found.choice = true;
    } else if (!t[i].In("\" ' _ also") && !(with_articles && t[i].In("a an the"))) {
      break;
    }
  }
  found.next = i;
  return found;
}

// The token beyond the word, id or address that token `i` starts or, going backwards, ends.
int PastWord(const Tokens& t, int i, int step) {
  while (t.JoinedAt(step > 0 ? i + 1 : i)) i += step;
  return i + step;
}

Extent ExtentBetween(int first, int past) {
  return past > first ? Extent{first, past} : Extent{past + 1, first + 1};
}

// The same for ids of one pattern, such as TCK-1 and TCK-20, and for all addresses. Else "".
std::string CodeShape(const Tokens& t, Extent word) {
  if (t.AnyIn(word.begin, word.end, "@")) return "@";
  std::string shape;
  for (int i = word.begin; i < word.end; ++i) {
    if (i > word.begin && !t.JoinedAt(i)) return "";
    shape += t[i].is_symbol() ? t[i].text : t[i].is_digits() ? "9" : "a";
  }
  return shape.size() > 1 && shape.find_first_of("9_.") != std::string::npos ? shape : "";
}

bool AreLikeCodes(const Tokens& t, Extent one, Extent other) {
  const std::string shape = CodeShape(t, one);
  return !shape.empty() && shape == CodeShape(t, other);
}

}  // namespace

// The token beyond the member of `name`'s series that starts at `first`, or `first` if none does.
int OtherCandidates::EndOfMember(Extent name, int first, int step, bool is_choice) const {
  int i = first;
  while (IsKnown(i)) i += step;
  if (i != first || t_[i].is_symbol()) return i;
  const int past = PastWord(t_, first, step);
  const Extent word = ExtentBetween(first, past);
  if (AreLikeCodes(t_, name, word)) return past;
  if (t_[name.begin].is_capitalised()) {
    while (IsWordOfOtherName(ExtentBetween(i, PastWord(t_, i, step)).begin))
      i = PastWord(t_, i, step);
    return i;
  }
  // A common word is a member only when it stands alone between the separators.
  const bool is_alone = is_choice || !t_[past].is_word() || t_[past].In("and or are include");
  return is_alone && t_[word.begin].is_word() && !IsFunctionWord(t_[word.begin]) ? past : first;
}

// Whether two names with only a comma between them are a list, unlike "in Leeds, England",
// "Acme, Inc.", "Sunday, 5 April" or "it is Gold, Sam".
bool OtherCandidates::IsListOfTwo(Extent pair) const {
  if (reply_.place(pair.begin).figure != nullptr || reply_.place(pair.end - 1).figure != nullptr)
    return false;
  const int after = ReadSeparator(t_, pair.end, 1, false).next;
  if (after < reply_.place(pair.begin).sentence.end) return false;
  if (t_[pair.end - 1].In("ltd inc llc plc co gmbh jr sr")) return false;
  const auto is_initials = [&](int i) { return t_[i].letter_case == Token::Case::kUpper; };
  if (is_initials(pair.end - 1) && !is_initials(pair.begin)) return false;  // "Ines Park, CFO"
  int before = pair.begin - 1;
  while (t_[before].In(kQuotes)) --before;
  if (!t_[pair.begin].is_capitalised()) return t_[before].text == ":";
  if (t_[before].In("a an the")) return t_.AnyIn(pair.begin, pair.end, "a an the");
  return !t_[before].In("is was s in at from on by") && !question_.HasAny("where city town");
}

std::optional<Extent> OtherCandidates::InSameSeries(Extent name) const {
  const bool proper = t_[name.begin].is_capitalised();
  std::optional<Extent> other_candidate;
  Extent series = name;
  int members = 1;
  bool joined = false;
  for (const int step : {-1, 1}) {
    for (int i = step < 0 ? name.begin - 1 : name.end;;) {
      const Separator gap = ReadSeparator(t_, i, step, proper);
      if (!gap.separates()) break;
      i = EndOfMember(name, gap.next, step, gap.choice);
      if (i == gap.next) break;
      // "In March, Leeds and Porto ..." and "... is Leeds and Porto is second" are two clauses.
      if (step < 0 && gap.comma && t_[i].In("in for on at during") &&
          reply_.place(i).sentence.begin == i)
        break;
      if (step > 0 && !gap.choice && t_[i].In("is was has comes came follows") &&
          name.begin > reply_.place(i).sentence.begin)
        break;
      if (step > 0 && t_[gap.next - 1].text == ";" && t_[i].is_word()) break;
      const Extent member = ExtentBetween(gap.next, i);
      series = {std::min(series.begin, member.begin), std::max(series.end, member.end)};
      ++members;
      joined = joined || gap.choice || (gap.conjunction && !gap.comma && proper) ||
               AreLikeCodes(t_, name, member);
      if (!IsKnown(gap.next) && !other_candidate) other_candidate = member;
    }
  }
  return other_candidate && (joined || members > 2 || IsListOfTwo(series)) ? other_candidate
                                                                           : std::nullopt;
}

// "TCK-1 is open. TCK-2 is open too."
std::optional<Extent> OtherCandidates::InLikeSentence(Extent name) const {
  const auto predicate = [&](int verb) {
    std::string words;
    for (int i = verb; i < reply_.place(verb).sentence.end; ++i) {
      if (!t_[i].In("also too as well still")) words += t_[i].text + ' ';
    }
    return words;
  };
  const Extent own = reply_.place(name.begin).sentence;
  if (own.begin != name.begin || name.end >= own.end) return std::nullopt;
  const std::string said = predicate(name.end);
  for (int i = 0; i < t_.size(); ++i) {
    if (reply_.place(i).sentence.begin != i || IsKnown(i)) continue;
    const Extent other{i, EndOfMember(name, i, 1, /*is_choice=*/false)};
    if (other.end > i && reply_.place(i).sentence.Holds(other.end) && predicate(other.end) == said)
      return other;
  }
  return std::nullopt;
}

std::optional<Extent> OtherCandidates::AmongFigures(Extent mention) const {
  const Figure* own = reply_.place(mention.begin).figure;
  if (own == nullptr) return std::nullopt;
  for (const int step : {-1, 1}) {
    const Separator gap = ReadSeparator(t_, step < 0 ? own->begin - 1 : own->end, step, false);
    const Figure* other = reply_.place(gap.next).figure;
    if (!gap.separates() || gap.choice || other == nullptr || IsKnown(gap.next) ||
        !AreAlike(*own, *other))
      continue;
    const Extent pair{std::min(own->begin, other->begin), std::max(own->end, other->end)};
    // "Of 250, 19 failed" and "you have 5, 2 of them late" are no lists.
    const bool is_set_against = t_[pair.begin - 1].In("of in between") && gap.comma;
    const bool are_ids = own->kind != Figure::Kind::kMoney && t_[own->end - 1].text.size() > 3 &&
                         t_[own->end - 1].text.size() == t_[other->end - 1].text.size() &&
                         t_[own->end - 1].is_digits() && t_[pair.end].In("are were");
    const bool ends_member = t_[pair.end].In(", ; . ! \n and");
    if (!is_set_against && (ends_member || are_ids)) return Extent{other->begin, other->end};
  }
  return std::nullopt;
}

}  // namespace gtest_ctx::accuracy
