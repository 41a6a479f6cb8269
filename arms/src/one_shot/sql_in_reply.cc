#include "arms/src/one_shot/sql_in_reply.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include "arms/src/one_shot/sql_bounds.h"
#include "arms/src/one_shot/statement_role.h"
#include "arms/src/one_shot/wording.h"
#include "base/json.h"
#include "base/reply_text.h"
#include "base/text.h"
#include "sql/tokens.h"
#include "types/dialect.h"

namespace gtest_ctx::arms {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

// A statement that the reply holds. `begin` and `end` take in its fence or quotes.
struct Candidate {
  // From the least likely to be the answer to the most.
  enum class Form { kFragment, kInSentence, kOnItsOwn, kBlock };

  std::string sql;
  Form form = Form::kBlock;
  std::size_t begin = 0;
  std::size_t end = 0;
  StatementRole role = StatementRole::kPlain;
};

// Of two blocks the later, since a model that thinks aloud ends with its answer. Of two others the
// earlier, since what follows explains it.
std::optional<Candidate> BestCandidate(std::vector<Candidate> candidates) {
  const auto rank = [](const Candidate& candidate) {
    return std::tuple(candidate.form != Candidate::Form::kFragment,
                      candidate.role != StatementRole::kAside, candidate.form);
  };
  std::optional<Candidate> best;
  for (Candidate& candidate : candidates) {
    if (candidate.role == StatementRole::kRejected) continue;
    const bool wins_tie =
        candidate.form == Candidate::Form::kBlock && candidate.role != StatementRole::kAside;
    if (!best || rank(candidate) > rank(*best) || (wins_tie && rank(candidate) == rank(*best))) {
      best = std::move(candidate);
    }
  }
  return best;
}

std::string_view WithoutOpeningComments(std::string_view text) {
  for (text = Trim(text); sql::CommentLength(text) > 0;) {
    text = Trim(text.substr(sql::CommentLength(text)));
  }
  return text;
}

// The length of the JSON object that `text` starts with, going by its braces.
std::size_t LengthOfObject(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') in_string = !in_string;
    if (in_string && text[at] == '\\') ++at;
    if (in_string) continue;
    if (text[at] == '{') ++depth;
    if (text[at] == '}' && --depth == 0) return at + 1;
  }
  return text.size();
}

std::string Unescaped(std::string_view text) {
  if (const std::optional<Json> string = ParseJson('"' + std::string(text) + '"');
      string && string->is_string()) {
    return string->get<std::string>();
  }
  return ReplaceAll(ReplaceAll(ReplaceAll(text, "\\n", "\n"), "\\\"", "\""), "\\'", "'");
}

// Goes through text once, and picks the statement that it gives as its answer.
class CandidateFinder {
 public:
  // `depth` counts the fences and JSON strings that the text is within.
  CandidateFinder(std::string_view text, const Dialect& dialect, int depth = 0)
      : text_(text), dialect_(dialect), depth_(depth) {}

  std::optional<Candidate> Find() && {
    constexpr int kDeepest = 4;
    if (depth_ > kDeepest) return std::nullopt;
    while (at_ < text_.size() && !AsksAnotherQuestion()) {
      if (!SkipComment() && !TakeFence() && !TakeJson() && !TakeStatement()) ++at_;
    }
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      const std::size_t from = i == 0 ? 0 : candidates_[i - 1].end;
      const std::size_t to = i + 1 == candidates_.size() ? at_ : candidates_[i + 1].begin;
      AssignRole(candidates_[i], text_.substr(from, candidates_[i].begin - from),
                 text_.substr(candidates_[i].end, to - candidates_[i].end));
    }
    return BestCandidate(std::move(candidates_));
  }

 private:
  static void AssignRole(Candidate& candidate, std::string_view before, std::string_view after) {
    candidate.role = RoleOf(before, after);
    const bool stands_apart = candidate.form == Candidate::Form::kOnItsOwn ||
                              (candidate.form == Candidate::Form::kInSentence &&
                               Wording(after).Before("instead").empty());
    if (candidate.role == StatementRole::kFinal && stands_apart)
      candidate.form = Candidate::Form::kBlock;
  }

  std::string_view rest() const { return text_.substr(at_); }
  std::size_t end_of_last() const { return candidates_.empty() ? 0 : candidates_.back().end; }

  // A model that was shown examples may go on to make up the next.
  bool AsksAnotherQuestion() const {
    return !candidates_.empty() &&
           (rest().starts_with("\nQ:") || rest().starts_with("\nQuestion:"));
  }

  // Moves past `length` bytes, which gave `candidate`.
  void Take(std::optional<Candidate> candidate, std::size_t length) {
    if (candidate)
      candidates_.push_back({std::move(candidate->sql), candidate->form, at_, at_ + length});
    at_ += length;
  }

  bool SkipComment() {
    if (!rest().starts_with("-- ") || (at_ > 0 && text_[at_ - 1] != '\n')) return false;
    at_ += sql::CommentLength(rest());
    return true;
  }

  bool TakeFence() {
    if (!rest().starts_with("```") && !rest().starts_with("~~~")) return false;
    const std::string_view fence = rest().substr(0, rest().find_first_not_of(text_[at_]));
    const std::size_t close = std::min(rest().find(fence, fence.size()), rest().size());
    Take(InFence(rest().substr(fence.size(), close - fence.size())),
         std::min(close + fence.size(), rest().size()));
    return true;
  }

  std::optional<Candidate> InFence(std::string_view block) const {
    constexpr std::array<std::string_view, 8> kLanguages = {
        "sql", "duckdb", "sqlite", "sqlite3", "postgres", "postgresql", "pgsql", "psql"};
    const std::string tag = AsciiLower(block.substr(0, block.find_first_of(" \r\n")));
    const bool is_sql = std::ranges::find(kLanguages, tag) != kLanguages.end();
    const bool has_tag =
        is_sql || (!StartsLikeSql(block) && block.substr(tag.size()).starts_with('\n') &&
                   tag.find_first_of("{\"") == kNotFound);
    block = Trim(block.substr(has_tag ? tag.size() : 0));
    const std::string_view code = WithoutOpeningComments(block);
    if (code.empty()) return std::nullopt;
    const bool is_statement = StartsLikeSql(code);
    const bool is_wrapped = code.front() == '"' || code.front() == '{' || StartsLikeProse(code);
    if (!is_statement && (!is_sql || is_wrapped)) {
      std::optional<Candidate> inner = CandidateFinder(block, dialect_, depth_ + 1).Find();
      if (inner && is_sql) inner->form = Candidate::Form::kBlock;
      return inner;
    }
    // Such blocks explain the answer, or give the tables that it assumes.
    const bool is_fragment =
        (!is_statement && StartsLikeClause(code) && !Wording(code).Has("select")) ||
        AsciiLower(code).starts_with("create ");
    return Candidate{std::string(Trim(block.substr(0, LengthOfSql(block, Placement::kFence)))),
                     is_fragment ? Candidate::Form::kFragment : Candidate::Form::kBlock};
  }

  bool TakeJson() {
    if (text_[at_] != '{' || at_ < end_of_bad_json_) return false;
    const std::size_t length = LengthOfObject(rest());
    const std::optional<Json> object = ParseJson(rest().substr(0, length));
    if (object) {
      Take(InJson(*object, ""), length);
    } else {
      end_of_bad_json_ = at_ + length;  // Its strings are still read, as quotes.
    }
    return object.has_value();
  }

  std::optional<Candidate> InJson(const Json& json, const std::string& key) const {
    if (json.is_string()) {
      const std::string text = json.get<std::string>();
      const bool is_named = Wording(key).Has("sql|query|sqlquery|answer|statement|arguments");
      if (!is_named && !StartsLikeSql(text)) return std::nullopt;
      std::optional<Candidate> candidate = CandidateFinder(text, dialect_, depth_ + 1).Find();
      if (candidate && candidate->form != Candidate::Form::kFragment)
        candidate->form = is_named ? Candidate::Form::kBlock : Candidate::Form::kOnItsOwn;
      return candidate;
    }
    if (!json.is_structured()) return std::nullopt;
    std::vector<Candidate> candidates;
    for (const auto& member : json.items()) {
      const std::string& name = json.is_object() ? member.key() : key;
      if (std::optional<Candidate> candidate = InJson(member.value(), name)) {
        candidate->role = RoleOf(name, "");
        candidates.push_back(*std::move(candidate));
      }
    }
    return BestCandidate(std::move(candidates));
  }

  bool TakeStatement() {
    constexpr std::string_view kFirstLetters = "(SWIUDATCFPswiudatc";
    constexpr std::string_view kMayPrecede = " \t\r\n:>]*`'\"";
    if (kFirstLetters.find(text_[at_]) == kNotFound) return false;
    const std::string_view before = text_.substr(end_of_last(), at_ - end_of_last());
    const bool is_word_start = before.empty() || kMayPrecede.find(before.back()) != kNotFound ||
                               before.ends_with("“") || before.ends_with("：");
    if (!is_word_start) return false;
    if (StartsFromFirst(rest())) return SetsApart(before) && TakeBare(before);
    return StartsLikeSql(rest()) && (TakeQuoted(before) || TakeBare(before));
  }

  // Only capitals tell such a query from "From what I can see".
  bool StartsFromFirst(std::string_view text) const {
    return dialect_.has_from_first && (text.starts_with("FROM ") || text.starts_with("PIVOT ") ||
                                       text.starts_with("UNPIVOT "));
  }

  // Whether what follows `before` opens a line, or follows a label or a tag.
  static bool SetsApart(std::string_view before) {
    before = before.substr(0, before.find_last_not_of(" \t*") + 1);
    return before.empty() || before.ends_with("：") ||
           std::string_view("\n:>]").find(before.back()) != kNotFound;
  }

  bool TakeQuoted(std::string_view before) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kQuotes = {
        {{R"(""")", R"(""")"}, {"'''", "'''"}, {"\"", "\""}, {"'", "'"}, {"`", "`"}, {"“", "”"}}};
    before = before.substr(0, before.find_last_not_of(" \r\n") + 1);
    for (const auto& [open, close] : kQuotes) {
      if (!before.ends_with(open)) continue;
      before.remove_suffix(open.size());
      // In "It is 'rides'\nSELECT", the mark closes something else.
      const bool opens =
          before.empty() || std::string_view(" \n:=([*>").find(before.back()) != kNotFound;
      const std::optional<std::size_t> length =
          opens ? LengthOfQuotedSql(rest(), close) : std::nullopt;
      if (!length) return false;
      const std::string_view sql = Trim(rest().substr(0, *length));
      Add(open == "`" ? std::string(sql) : Unescaped(sql), SetsApart(before),
          end_of_last() + before.size(), at_ + *length + close.size());
      return true;
    }
    return false;
  }

  bool TakeBare(std::string_view before) {
    constexpr std::size_t kLongestSelectList = 500;
    const bool is_apart = SetsApart(before);
    // Within a sentence, only capitals tell a query from English.
    const std::size_t from = is_apart ? 0 : rest().substr(0, kLongestSelectList).find("FROM");
    const bool opens = is_apart || rest().starts_with("SELECT ") || rest().starts_with("WITH ");
    if (!opens || from == kNotFound) return false;
    // In "a SELECT will do\nSELECT a FROM t", the FROM is another's.
    if (rest().starts_with("SELECT ") && rest().substr(0, from).find("SELECT", 1) != kNotFound &&
        rest().substr(0, from).find("(SELECT") == kNotFound) {
      return false;
    }
    const std::size_t length =
        LengthOfSql(rest(), is_apart ? Placement::kLine : Placement::kSentence);
    if (length <= from) return false;
    std::string sql(Trim(rest().substr(0, length)));
    if (before == "> " || before.ends_with("\n> ")) sql = ReplaceAll(sql, "\n> ", "\n");
    Add(std::move(sql), is_apart, at_, at_ + length);
    return true;
  }

  void Add(std::string sql, bool is_apart, std::size_t begin, std::size_t end) {
    const Candidate::Form form = is_apart                   ? Candidate::Form::kOnItsOwn
                                 : Wording(sql).Has("from") ? Candidate::Form::kInSentence
                                                            : Candidate::Form::kFragment;
    candidates_.push_back({std::move(sql), form, begin, end});
    at_ = end;
  }

  std::string_view text_;
  const Dialect& dialect_;
  int depth_;
  std::size_t at_ = 0;
  std::size_t end_of_bad_json_ = 0;
  std::vector<Candidate> candidates_;
};

}  // namespace

std::optional<std::string> SqlInReply(std::string_view reply, Engine engine) {
  const std::string answer(Trim(WithoutReasoning(reply)));
  std::optional<Candidate> candidate = CandidateFinder(answer, DialectOf(engine)).Find();
  if (!candidate) return std::nullopt;
  return std::move(candidate->sql);
}

}  // namespace gtest_ctx::arms
