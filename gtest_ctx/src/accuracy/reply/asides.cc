#include "accuracy/reply/asides.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <string>

#include "accuracy/reply/stance.h"
#include "accuracy/reply/units.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr std::string_view kHigh =
    "most top highest largest biggest best greatest busiest longest leads leading leader";
constexpr std::string_view kLow = "least fewest lowest smallest cheapest shortest quietest";

class AsideFinder {
 public:
  AsideFinder(Extent mention, Extent span, const Passage& reply, const Passage& question)
      : mention_(mention),
        span_(span),
        clause_{std::max(reply.place(mention.begin).clause.begin, span.begin),
                std::min(reply.place(mention.begin).clause.end, span.end)},
        reply_(reply),
        question_(question),
        t_(reply.tokens()) {}

  Aside Find() const {
    const Figure* figure = reply_.place(mention_.begin).figure;
    const bool is_none = t_[mention_.begin].In("no none not nothing nobody never");
    if (IsHypothetical()) return Aside::kHypothetical;
    if (IsOfOtherTime()) return Aside::kOtherTime;
    if (IsComparison() ||
        (figure != nullptr && t_[mention_.begin - 1].text == "from" && !question_.HasAny("from")))
      return Aside::kComparison;
    if (figure != nullptr && IsWhole()) return Aside::kWhole;
    if (figure != nullptr && IsOfOtherParty()) return Aside::kOtherParty;
    if (figure != nullptr && IsPart()) return Aside::kPart;
    if (figure != nullptr && figure->is_number() && IsOtherMeasure()) return Aside::kOtherMeasure;
    if ((figure == nullptr || !figure->is_number()) && !is_none && IsRunnerUp())
      return Aside::kRunnerUp;
    if (!is_none && !AsksWhatIsNot(question_) &&
        (Has(clause_, "not never") || Has(Captions()[0], "not never non")))
      return Aside::kNegation;
    return Aside::kNone;
  }

 private:
  // Leaves out the words of names, and those that the question has too.
  bool Has(Extent extent, std::string_view words) const {
    for (int i = extent.begin; i < extent.end; ++i) {
      const int word = t_[i].text == "not" && t_[i - 1].is_capitalised() ? i - 1 : i;
      const bool is_name = t_[word].is_capitalised() && t_[word - 1].is_word();
      if (t_[i].In(words) && !mention_.Holds(i) && !is_name && !t_.JoinedAt(i) &&
          !question_.keywords().contains(Stem(t_[i].text)))
        return true;
    }
    return false;
  }

  // Of a table's cell: its row's label and its header.
  std::array<Extent, 2> Captions() const {
    return {RowLabel(reply_.line(mention_.begin)), reply_.HeaderOf(mention_.begin)};
  }

  bool IsHypothetical() const {
    constexpr std::string_view kPlans =
        "expected target goal forecast projected estimate typical usually quoted scheduled planned";
    const Extent sentence = reply_.place(mention_.begin).sentence;
    const Extent so_far{t_[sentence.begin].In("if had assuming") ? sentence.begin : clause_.begin,
                        clause_.end};
    if (t_.Has(sentence.begin, "that would be") || t_.Has(sentence.begin, "that ' d be"))
      return false;
    const bool is_to_come =
        t_[mention_.begin].text.ends_with("ed") &&
        (t_[mention_.begin - 1].text == "be" || Has({clause_.begin, mention_.begin}, "before"));
    return is_to_come || Has(so_far, "if would might suppose assuming expect") ||
           Has(clause_, kPlans) || Has(Captions()[0], kPlans) || Has(Captions()[1], kPlans) ||
           t_.HasBefore(mention_.begin, "' d have|be");
  }

  bool IsOfOtherTime() const {
    bool asks_year = false;
    bool asks_month = false;
    for (int i = 0; i < question_.tokens().size(); ++i) {
      const Token& word = question_.tokens()[i];
      asks_year = asks_year || IsYear(question_, i);
      asks_month = asks_month || (MonthNamed(word) > 0 && word.is_capitalised());
    }
    const auto names_other = [&](Extent extent) {
      bool other = false;
      for (int i = extent.begin; i < extent.end; ++i) {
        const bool is_time =
            !mention_.Holds(i) && ((asks_year && IsYear(reply_, i)) ||
                                   (asks_month && MonthNamed(t_[i]) > 0 && t_[i].is_capitalised()));
        if (is_time && question_.HasAny(t_[i].text) && (!asks_month || !IsYear(reply_, i)))
          return false;
        other = other || (is_time && !question_.HasAny(t_[i].text));
      }
      return other;
    };
    const auto looks_back = [&](Extent extent) {
      for (int i = extent.begin; i < extent.end; ++i) {
        if ((t_.Has(i, "last year|month|week|quarter|season|term|time") &&
             !question_.HasAny("last")) ||
            (t_.Has(i, "year|month|week|quarter before|ago") && !question_.HasAny("before ago")) ||
            t_.Has(i, "used to") || t_.Has(i, "at first") ||
            (t_.Has(i, "first query|counted|got|count|pass|attempt") && !question_.HasAny("first")))
          return true;
      }
      return false;
    };
    for (int i = clause_.begin; i < clause_.end; ++i) {
      const bool is_quarter = t_.Has(i, "q 1|2|3|4") && asks_year && !question_.HasAny("q quarter");
      if (is_quarter || (t_.Has(i, "this year|month|week|quarter") && question_.HasAny("last") &&
                         !question_.HasAny("this")))
        return true;
    }
    return looks_back({span_.begin, clause_.end}) || names_other(span_) ||
           std::ranges::any_of(Captions(),
                               [&](Extent it) { return looks_back(it) || names_other(it); });
  }

  bool IsComparison() const {
    return Has({span_.begin, clause_.end},
               "previous previously earlier prior originally initially initial formerly former") ||
           Has({span_.begin, mention_.begin},
               "compared comparison versus vs mentioned said thought guessed assume");
  }

  // "out of 250", "34 of the 912", "Of the 120 who sat it".
  bool IsWhole() const {
    int of = mention_.begin - 1;
    while (t_[of].In("the your our all a total")) --of;
    return t_[of].In("across among") ||
           (t_[of].text == "of" &&
            (t_[of - 1].In("out none") || reply_.place(of - 1).figure != nullptr ||
             of == reply_.place(of).sentence.begin));
  }

  bool IsPart() const {
    const bool asks_rate = question_.HasAny(
        "average avg mean median per each rate price cost pay monthly daily fee rent salary "
        "charge");
    return t_.Has(mention_.end, "of them|those|these|which") ||
           t_.HasBefore(mention_.begin, "of which") ||
           Has({span_.begin, mention_.begin}, "including remaining other subtotal") ||
           Has(clause_, "alone") ||
           (!asks_rate && Has({mention_.end, std::min(clause_.end, mention_.end + 4)}, "per each"));
  }

  bool IsOtherMeasure() const {
    const Extent before{clause_.begin, mention_.begin};
    const bool asks_change = question_.HasAny(
        "change changed difference grow growth increase decrease more less fewer drop rise save "
        "saved");
    const bool gives_change =
        Has({mention_.end, mention_.end + 2}, "more fewer less higher lower ahead behind") ||
        (t_[mention_.begin - 1].text == "by" &&
         Has(before, "grew rose fell dropped increased decreased up down"));
    if (asks_change ? t_[mention_.begin - 1].text == "to" ||
                          Has({mention_.end, mention_.end + 1}, "lower fewer less")
                    : gives_change)
      return true;
    return Has(before, "median maximum minimum") ||
           (Has(before, "average") && question_.HasAny("total median")) || Has(clause_, "half");
  }

  bool IsRunnerUp() const {
    constexpr std::string_view kEarly = "first earliest oldest";
    constexpr std::string_view kLate = "last latest newest";
    const Extent before{clause_.begin, mention_.begin};
    if ((question_.HasAny(kEarly) && Has(before, kLate) &&
         !t_.AnyIn(before.begin, before.end, kEarly)) ||
        (question_.HasAny(kLate) && Has(before, kEarly) &&
         !t_.AnyIn(before.begin, before.end, kLate)))
      return true;
    const int rank = RankAskedFor(question_);
    if (rank == 0) return Has({clause_.begin, mention_.begin}, "unlike deputy");
    const bool opposes = Has(clause_, rank > 0 ? kLow : kHigh) &&
                         !t_.AnyIn(clause_.begin, clause_.end, rank > 0 ? kHigh : kLow);
    return opposes ||
           Has({clause_.begin, mention_.begin},
               "followed following behind next second third runner ahead beating outsold beat "
               "beats than unlike") ||
           Has({mention_.end, std::min(clause_.end, mention_.end + 6)},
               "follows behind trails next second third runner");
  }

  // "Bob has 2", to a question about me or about Ines.
  bool IsOfOtherParty() const {
    const Tokens& q = question_.tokens();
    const std::set<std::string> said = reply_.Keywords(span_);
    bool lacks_name = false;
    for (int i = 1; i < q.size(); ++i) {
      if (!q[i].is_capitalised() || IsFunctionWord(q[i]) || MonthNamed(q[i]) > 0 ||
          question_.place(i).sentence.begin == i)
        continue;
      if (said.contains(Stem(q[i].text))) return false;
      lacks_name = true;
    }
    if (t_[span_.begin].In("other others another someone")) return true;
    const bool lacks_me = question_.HasAny("i my") && !t_.AnyIn(span_.begin, span_.end, "you your");
    for (int i = span_.begin; i < span_.end; ++i) {
      const Token& word = t_[i];
      if (!word.is_capitalised() || IsFunctionWord(word) || MonthNamed(word) > 0 ||
          reply_.place(i).figure != nullptr || question_.keywords().contains(Stem(word.text)))
        continue;
      const bool is_subject =
          i < mention_.begin && !word.text.ends_with('s') &&
          (t_[i + 1].In("has had ' made spent took") || t_[i + 1].text.ends_with("ed"));
      const bool is_beside = i != reply_.place(i).sentence.begin && clause_.Holds(i) &&
                             word.letter_case == Token::Case::kTitle;
      if ((is_subject && (lacks_name || lacks_me)) || (lacks_name && is_beside)) return true;
    }
    return false;
  }

  const Extent mention_;
  const Extent span_;
  const Extent clause_;
  const Passage& reply_;
  const Passage& question_;
  const Tokens& t_;
};

}  // namespace

std::string_view Describe(Aside aside) {
  constexpr auto kPhrases = std::to_array<std::string_view>(
      {"", "in a hypothetical or a plan", "said of another time", "given for comparison",
       "what the answer is a part of", "only a part", "named as a runner-up", "under a negation",
       "said of something else", "perhaps another measure", "what the answer is about"});
  return kPhrases.at(static_cast<std::size_t>(aside));
}

Aside FindAside(Extent mention, Extent span, const Passage& reply, const Passage& question) {
  return AsideFinder(mention, span, reply, question).Find();
}

bool IsYear(const Passage& passage, int token) {
  const std::string& text = passage.tokens()[token].text;
  const Figure* figure = passage.place(token).figure;
  return text.size() == 4 && (text.starts_with("19") || text.starts_with("20")) &&
         figure != nullptr &&
         (!figure->is_number() ||
          (figure->kind == Figure::Kind::kPlain && figure->end == figure->begin + 1));
}

bool IsSetting(const Figure& figure, const Passage& reply, const Passage& question) {
  const Tokens& t = reply.tokens();
  const Token& before = t[figure.begin - 1];
  if (!figure.is_number()) return t.HasBefore(figure.begin, "as of");
  // "Store 204" may be the answer to "Which store?".
  const int noun = figure.begin - (before.In("# id") ? 2 : 1);
  const auto asks_for_one = [&](int i) {
    return t[noun].is_word() && Stem(question.tokens()[i + 1].text) == Stem(t[noun].text);
  };
  if (std::ranges::any_of(question.PlacesOf("which"), asks_for_one) && !AsksSeveralThings(question))
    return false;
  if (figure.kind != Figure::Kind::kPlain) return figure.kind == Figure::Kind::kLabel;
  const std::optional<Unit> unit = UnitOf(figure, t);
  const bool is_period =
      unit && unit->measure == Unit::Measure::kTime && !UnitAskedFor(question, unit->measure) &&
      (before.In("last past previous next first within") || t[figure.end + 1].text == "ago");
  const bool is_id = !question.keywords().contains(Stem(t[figure.end].text)) &&
                     (before.In("id order invoice account room step page line version") ||
                      (before.letter_case == Token::Case::kTitle && !IsFunctionWord(before) &&
                       (reply.place(figure.begin).sentence.begin < figure.begin - 1 ||
                        t[figure.end].text.ends_with('s'))));
  return (IsYear(reply, figure.begin) && !question.HasAny("year when")) || is_period || is_id ||
         (t.HasBefore(figure.begin, "\n (") && t.Has(figure.end, "row|rows )"));
}

bool AsksSeveralThings(const Passage& question) {
  std::size_t asked = 0;
  for (const std::string_view word : {"what", "which", "who", "when", "where", "how"})
    asked += question.PlacesOf(word).size();
  return asked > 1;
}

bool IsRankWord(const Token& word) {
  return word.In(kHigh) || word.In(kLow) ||
         word.In("worst first earliest oldest latest newest winner");
}

int RankAskedFor(const Passage& question) {
  if (question.HasAny("second third")) return 0;
  return question.HasAny(kLow) ? -1 : question.HasAny(kHigh) ? 1 : 0;
}

}  // namespace gtest_ctx::accuracy
