#include "accuracy/reply/names.h"

#include <algorithm>
#include <string>

#include "accuracy/reply/asides.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr int kLongestName = 24;  // In tokens.
constexpr std::string_view kTitles = "ltd inc llc plc co gmbh mr mrs ms dr prof";

std::string CodeShape(const Tokens& t, Extent word) {
  if (t.AnyIn(word.begin, word.end, "@")) return "@";
  std::string shape;
  for (int i = word.begin; i < word.end; ++i) {
    if (i > word.begin && !t.JoinedAt(i)) return "";
    shape += t[i].is_symbol() ? t[i].text : t[i].is_digits() ? "9" : "a";
  }
  return shape.size() > 1 && shape.find_first_of("9_.") != std::string::npos ? shape : "";
}

bool IsCalendarWord(const Token& word) {
  return MonthNamed(word) > 0 || (word.text.size() > 5 && word.text.ends_with("day"));
}

}  // namespace

int PastWord(const Tokens& t, int i, int step) {
  for (int left = kLongestName; left > 0 && t.JoinedAt(step > 0 ? i + 1 : i); --left) i += step;
  return i + step;
}

bool AreLikeCodes(const Tokens& t, Extent one, Extent other) {
  const std::string shape = CodeShape(t, one);
  return !shape.empty() && shape == CodeShape(t, other);
}

Names::Names(const Passage& reply, const Passage& question, std::span<const Extent> known)
    : reply_(reply),
      question_(question),
      t_(reply.tokens()),
      known_(static_cast<std::size_t>(t_.size())) {
  for (const Extent mention : known)
    std::fill(known_.begin() + mention.begin, known_.begin() + mention.end, true);
}

bool Names::IsKnown(int token) const {
  return token >= 0 && token < t_.size() && known_[static_cast<std::size_t>(token)];
}

bool Names::IsWordOfOtherName(int token) const {
  const Token& word = t_[token];
  if (!word.is_capitalised() || IsKnown(token) || reply_.place(token).figure != nullptr)
    return false;
  // Those that the question names are candidates only when it offers a choice.
  if (question_.keywords().contains(Stem(word.text)) && !question_.HasAny("or")) return false;
  if (word.letter_case == Token::Case::kUpper && word.text.size() > 1) return true;
  if (IsFunctionWord(word) || IsRankWord(word) || word.In("total totals answer")) return false;
  const bool opens = reply_.place(token).sentence.begin == token;
  return !(opens && t_[token + 1].text == "," &&
           (word.text.ends_with("ly") || word.text.ends_with("ing")));
}

bool Names::IsPartOfName(Extent name) const {
  if (t_[name.begin].letter_case != Token::Case::kTitle) return false;
  const auto extends = [&](int token) {
    return t_[token].letter_case == Token::Case::kTitle && IsWordOfOtherName(token) &&
           !question_.keywords().contains(Stem(t_[token].text)) && !t_[token].In(kTitles) &&
           (t_[token].bold || !t_[name.begin].bold) && !reply_.line(token).is_heading;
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

// A single word that opens a sentence has a capital whatever it is.
bool Names::IsProperName(Extent run) const {
  const Line& line = reply_.line(run.begin);
  const Token& next = t_[run.end];
  const bool names_id = next.text == "#" || t_[run.end - 1].text == "id";
  if (line.kind == Line::Kind::kHeader || t_[run.begin].In(kTitles) || names_id) return false;
  if (line.is_heading) return t_[run.begin].bold && run == line.extent && next.text != ":";
  // "Tokyo Haneda", where the question has Tokyo, or "Dana Whitfield (Data Analyst)".
  const Extent clause = reply_.place(run.begin).clause;
  const int before = t_[clause.begin - 1].text == "(" ? clause.begin - 2 : run.begin - 1;
  if (t_[before].is_capitalised() && question_.keywords().contains(Stem(t_[before].text)) &&
      !t_[run.begin].bold && reply_.place(before).sentence.begin != before)
    return false;
  // "Date: 7 August" and "Title: Agent" are fields of one record.
  if (line.kind == Line::Kind::kItem && next.text == ":" && run.begin == line.extent.begin &&
      (reply_.place(run.end + 1).figure == nullptr ||
       !reply_.place(run.end + 1).figure->is_number()))
    return false;
  if (line.kind == Line::Kind::kProse && next.text == ":" && run.begin == line.extent.begin)
    return reply_.place(run.end + 1).figure != nullptr;
  if (line.is_record() || t_[run.begin].bold || run.end > run.begin + 1) return true;
  const Extent sentence = reply_.place(run.begin).sentence;
  const bool follows_mark = t_[run.begin - 1].is_symbol() && run.begin == sentence.begin + 1;
  if (run.begin > sentence.begin && t_[run.begin - 1].text != ":" && !follows_mark) return true;
  return IsAuxiliary(next) || next.In("( and or took made sold spent won led") ||
         next.text.ends_with("ed") || (next.text.ends_with('s') && !next.In("news as this us")) ||
         (run.end == sentence.end && next.text != "!");
}

std::vector<Extent> Names::RivalsOf(Extent name) const {
  const bool is_code = AreLikeCodes(t_, name, name);
  const bool is_common = !t_[name.begin].is_capitalised();
  std::vector<Extent> rivals;
  for (Extent run{0, 0}; run.begin < t_.size(); run.begin = std::max(run.end, run.begin + 1)) {
    run.end = PastWord(t_, run.begin, 1);
    if (t_[run.begin].is_symbol() || IsKnown(run.begin)) continue;
    if (is_code) {
      if (AreLikeCodes(t_, name, run)) rivals.push_back(run);
    } else if (IsWordOfOtherName(run.begin)) {
      while (IsWordOfOtherName(run.end) && run.end < run.begin + kLongestName)
        run.end = PastWord(t_, run.end, 1);
      if (IsProperName(run) && IsCalendarWord(t_[run.begin]) == IsCalendarWord(t_[name.begin]) &&
          !t_.JoinedAt(run.begin) && !(t_.JoinedAt(run.end - 1) && t_[run.end - 1].is_digits()))
        rivals.push_back(run);
    } else if (is_common && t_[run.begin].is_word() && t_[run.begin].bold &&
               !t_[run.begin - 1].bold && reply_.place(run.begin).figure == nullptr &&
               !IsFunctionWord(t_[run.begin]) &&
               !question_.keywords().contains(Stem(t_[run.begin].text))) {
      rivals.push_back(run);
    }
  }
  return rivals;
}

}  // namespace gtest_ctx::accuracy
