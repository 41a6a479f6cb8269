#include "accuracy/reply/lists.h"

#include <algorithm>
#include <cstdlib>
#include <span>
#include <vector>

#include "accuracy/reply/asides.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr int kLongestAside = 40;  // In tokens.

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
  for (const int start = i; std::abs(i - start) < kLongestAside; i += step) {
    if (t[i].text == (step > 0 ? "(" : ")")) {
      while (!t[i + step].In("( ) \n") && std::abs(i - start) < kLongestAside) i += step;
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

Extent ExtentBetween(int first, int past) {
  return past > first ? Extent{first, past} : Extent{past + 1, first + 1};
}

// The records of the list or table that a line is in, at its own depth.
std::vector<const Line*> SiblingsOf(const Line& own, const Passage& reply) {
  std::vector<const Line*> siblings;
  for (const Line& line : std::span(reply.lines()).subspan(own.block)) {
    if (line.block != own.block) break;
    if (line.kind == own.kind && (line.indent == own.indent || own.kind == Line::Kind::kRow))
      siblings.push_back(&line);
  }
  return siblings;
}

const Figure* FirstNumberIn(Extent extent, const Passage& reply) {
  for (int i = extent.begin; i < extent.end; ++i) {
    const Figure* figure = reply.place(i).figure;
    if (figure != nullptr && figure->is_number() && figure->kind != Figure::Kind::kLabel)
      return figure;
  }
  return nullptr;
}

}  // namespace

std::optional<Extent> Lists::OtherRecord(Extent mention) const {
  const Line& own = reply_.line(mention.begin);
  if (!own.is_record()) return std::nullopt;
  const int place = own.kind == Line::Kind::kRow ? reply_.place(mention.begin).cell
                                                 : mention.begin - own.extent.begin;
  const auto [entry, is_new] =
      other_records_.try_emplace({own.block, own.kind == Line::Kind::kRow ? 0 : own.indent, place});
  if (is_new) entry->second = FindOtherRecord(mention);
  return entry->second;
}

std::optional<Extent> Lists::FindOtherRecord(Extent name) const {
  const Line& own = reply_.line(name.begin);
  const Extent header = reply_.HeaderOf(name.begin);
  if (t_.AnyIn(header.begin, header.end, "value details answer result")) return std::nullopt;
  // A surname is found by its first name.
  while (own.kind == Line::Kind::kItem && names_.IsKnown(name.begin - 1)) --name.begin;
  const int lead = name.begin - own.extent.begin;
  if (own.kind == Line::Kind::kItem && lead > kLongestAside) return std::nullopt;
  for (const Line* other : SiblingsOf(own, reply_)) {
    const auto [begin, end] = other->extent;
    Extent candidate{begin + lead, end};
    if (own.kind == Line::Kind::kRow) {
      candidate = CellOf(*other, reply_.place(name.begin).cell);
    } else {
      for (int i = 0; i < lead; ++i) {
        const Token& mine = t_[own.extent.begin + i];
        const Token& theirs = t_[begin + i];
        if (mine.text != theirs.text && (mine.is_word() || mine.kind != theirs.kind))
          candidate = {};
      }
      if (t_[candidate.begin].is_capitalised() != t_[name.begin].is_capitalised()) continue;
      // "Total: 5" under a bare name describes it.
      if (t_.AnyIn(candidate.begin, candidate.end, ":") && !t_.AnyIn(name.end, own.extent.end, ":"))
        continue;
    }
    bool is_known = false;
    for (int i = candidate.begin; i < std::min(candidate.end, candidate.begin + 4); ++i)
      is_known = is_known ||
                 (names_.IsKnown(i) && (i == candidate.begin || reply_.place(i).figure == nullptr));
    if (candidate.empty() || is_known ||
        t_.AnyIn(begin, std::min(end, begin + 3), "total totals overall all sum combined"))
      continue;
    const Figure* last = reply_.place(end - (t_[end - 1].text == "|" ? 2 : 1)).figure;
    if (last == nullptr || !last->is_number() || !last->number.is_zero()) return candidate;
  }
  return std::nullopt;
}

bool Lists::HeadsRanking(Extent mention) const {
  const Line& own = reply_.line(mention.begin);
  const int wanted = RankAskedFor(question_);
  if (!own.is_record() || wanted == 0) return false;
  const std::vector<const Line*> records = SiblingsOf(own, reply_);
  if (records.front() != &own) return false;
  const Figure* top = FirstNumberIn({mention.end, own.extent.end}, reply_);
  if (top == nullptr) return own.is_numbered;
  return std::ranges::all_of(std::span(records).subspan(1), [&](const Line* other) {
    const Figure* figure =
        FirstNumberIn(own.kind == Line::Kind::kRow ? CellOf(*other, reply_.place(top->begin).cell)
                                                   : other->extent,
                      reply_);
    return figure != nullptr && (top->number.ToDouble() - figure->number.ToDouble()) * wanted > 0;
  });
}

// The token beyond the member of `name`'s series that starts at `first`, or `first` if none does.
int Lists::EndOfMember(Extent name, int first, int step, bool is_choice) const {
  int i = first;
  while (names_.IsKnown(i) && std::abs(i - first) < kLongestAside) i += step;
  if (i != first || t_[i].is_symbol()) return i;
  const int past = PastWord(t_, first, step);
  const Extent word = ExtentBetween(first, past);
  if (AreLikeCodes(t_, name, word)) return past;
  if (t_[name.begin].is_capitalised()) {
    while (names_.IsWordOfOtherName(ExtentBetween(i, PastWord(t_, i, step)).begin))
      i = PastWord(t_, i, step);
    return i;
  }
  // A common word is a member only when it stands alone between the separators.
  const bool is_alone = is_choice || !t_[past].is_word() || t_[past].In("and or are include");
  return is_alone && t_[word.begin].is_word() && !IsFunctionWord(t_[word.begin]) ? past : first;
}

// Whether two names with only a comma between them are a list, unlike "in Leeds, England",
// "Acme, Inc.", "Sunday, 5 April" or "it is Gold, Sam".
bool Lists::IsListOfTwo(Extent pair) const {
  if (reply_.place(pair.begin).figure != nullptr || reply_.place(pair.end - 1).figure != nullptr)
    return false;
  const int after = ReadSeparator(t_, pair.end, 1, false).next;
  if (after < reply_.place(pair.begin).sentence.end) return false;
  if (t_[pair.end - 1].In("ltd inc llc plc co gmbh jr sr")) return false;
  const auto is_initials = [&](int i) { return t_[i].letter_case == Token::Case::kUpper; };
  if (is_initials(pair.end - 1) && !is_initials(pair.begin)) return false;  // "Ines Park, CFO"
  int before = pair.begin - 1;
  while (t_[before].In("\" ' _")) --before;
  if (!t_[pair.begin].is_capitalised()) return t_[before].text == ":";
  if (t_[before].In("a an the")) return t_.AnyIn(pair.begin, pair.end, "a an the");
  return !t_[before].In("is was s in at from on by") && !question_.HasAny("where city town");
}

std::optional<Extent> Lists::OtherMember(Extent name) const {
  if (reply_.line(name.begin).kind == Line::Kind::kRow) return std::nullopt;
  if (const Figure* own = reply_.place(name.begin).figure; own != nullptr && own->end == name.end)
    return OtherFigure(*own);
  const bool proper = t_[name.begin].is_capitalised();
  std::optional<Extent> other_candidate;
  Extent series = name;
  int members = 1;
  bool joined = false;
  for (const int step : {-1, 1}) {
    for (int i = step < 0 ? name.begin - 1 : name.end;
         reply_.place(name.begin).sentence.Holds(i);) {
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
      if (!names_.IsKnown(gap.next) && !other_candidate) other_candidate = member;
    }
  }
  return other_candidate && (joined || members > 2 || IsListOfTwo(series)) ? other_candidate
                                                                           : std::nullopt;
}

// "1001, 1002 and 1003".
std::optional<Extent> Lists::OtherFigure(const Figure& own) const {
  for (const int step : {-1, 1}) {
    const Separator gap = ReadSeparator(t_, step < 0 ? own.begin - 1 : own.end, step, false);
    const Figure* other = reply_.place(gap.next).figure;
    if (!gap.separates() || gap.choice || other == nullptr || names_.IsKnown(gap.next) ||
        !AreAlike(own, *other))
      continue;
    const Extent pair{std::min(own.begin, other->begin), std::max(own.end, other->end)};
    // "Of 250, 19 failed" and "you have 5, 2 of them late" are no lists.
    const bool is_set_against = t_[pair.begin - 1].In("of in between") && gap.comma;
    const bool are_ids = own.kind != Figure::Kind::kMoney && t_[own.end - 1].text.size() > 3 &&
                         t_[own.end - 1].text.size() == t_[other->end - 1].text.size() &&
                         t_[own.end - 1].is_digits() && t_[pair.end].In("are were");
    const bool ends_member = t_[pair.end].In(", ; . ! \n and");
    if (!is_set_against && (ends_member || are_ids)) return Extent{other->begin, other->end};
  }
  return std::nullopt;
}

}  // namespace gtest_ctx::accuracy
