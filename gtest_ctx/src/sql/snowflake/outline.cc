#include "sql/snowflake/outline.h"

#include <map>
#include <optional>
#include <utility>

namespace gtest_ctx::sql::snowflake {
namespace {

// The state between one pair of brackets.
struct Bracket {
  std::size_t start = 0;  // Its first token.
  bool in_from = false;
  bool expects_item = false;
  bool in_values = false;
  bool in_with = false;
  bool from_is_argument = false;  // As in EXTRACT(year FROM day).
};

// A common table of the outermost WITH.
struct OuterTable {
  std::size_t start = 0;
  std::optional<std::size_t> end = {};
  bool may_recurse = false;  // Snowflake needs no RECURSIVE for that.
};

class Outliner {
 public:
  Outliner(const Tokens& tokens, Outline& outline) : tokens_(tokens), outline_(outline) {}

  void Run() {
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (tokens_.Is(at, {"(", "[", "{"})) {
        Open(at);
      } else if (tokens_.Is(at, {")", "]", "}"})) {
        Close(at);
      } else if (brackets_.back().expects_item && !tokens_.Is(at, {"SELECT", "WITH"})) {
        at = ReadItem(at);
      } else {
        ReadClauseWord(at);
      }
    }
    for (FromItem& item : std::exchange(outline_.items, {})) {
      if (!SettleCommonTable(item)) outline_.items.push_back(std::move(item));
    }
  }

 private:
  void Open(std::size_t at) {
    Bracket& outer = brackets_.back();
    const bool holds_items = std::exchange(outer.expects_item, false) && !outer.in_values;
    brackets_.push_back({.start = at + 1,
                         .in_from = holds_items,
                         .expects_item = holds_items,
                         .from_is_argument = tokens_.Is(at - 1, {"EXTRACT", "TRIM", "SUBSTRING"})});
  }

  void Close(std::size_t at) {
    if (brackets_.size() == 1) return;
    const bool was_body = tokens_.Is(brackets_.back().start - 2, {"AS"});
    brackets_.pop_back();
    if (brackets_.size() == 1 && defining_ != nullptr && was_body) {
      std::exchange(defining_, nullptr)->end = at;
    }
  }

  // Only reserved words end a FROM clause, since any other could be an alias.
  void ReadClauseWord(std::size_t at) {
    Bracket& here = brackets_.back();
    if (tokens_.IsName(at)) here.in_values = false;
    if (defining_ != nullptr && tokens_.Is(at, {"UNION"})) defining_->may_recurse = true;
    if (tokens_.Is(at, {"SELECT"})) {
      here = {.start = here.start};
    } else if (tokens_.Is(at, {"WHERE", "GROUP", "HAVING", "QUALIFY", "ORDER", "UNION", "INTERSECT",
                               "MINUS"})) {
      here.in_from = false;
    } else if (tokens_.Is(at, {"WITH"}) && StartsQuery(at)) {
      here = {.start = here.start, .in_with = true};
      const bool is_recursive = tokens_.Is(at + 1, {"RECURSIVE"}) && !tokens_.Is(at + 2, {"AS"});
      Declare(at + (is_recursive ? 2 : 1));
    } else if (tokens_.Is(at, {","}) && here.in_with) {
      Declare(at + 1);
    } else if (tokens_.Is(at, {"JOIN"}) || (tokens_.Is(at, {","}) && here.in_from) ||
               (tokens_.Is(at, {"FROM"}) && StartsFromClause(at))) {
      here.in_from = here.expects_item = true;
    }
  }

  bool StartsQuery(std::size_t at) const {
    return at == brackets_.back().start ||
           tokens_.Is(at - 1, {"UNION", "ALL", "INTERSECT", "EXCEPT", "MINUS"});
  }

  bool StartsFromClause(std::size_t at) const {
    const bool compares = tokens_.Is(at - 1, {"DISTINCT"}) && tokens_.Is(at - 2, {"IS", "NOT"});
    const bool picks_nth_value =
        tokens_.Is(at + 1, {"FIRST", "LAST"}) &&
        ((tokens_.Is(at + 2, {"OVER"}) && tokens_.Is(at + 3, {"("}) &&
          tokens_.Is(at + 4, {"PARTITION", "ORDER"}) && tokens_.Is(at + 5, {"BY"})) ||
         (tokens_.Is(at + 2, {"IGNORE", "RESPECT"}) && tokens_.Is(at + 3, {"NULLS"})));
    return !compares && !picks_nth_value && !brackets_.back().from_is_argument;
  }

  void Declare(std::size_t at) {
    outline_.common_tables.insert(tokens_.Name(at));
    if (brackets_.size() > 1 || !tokens_.Is(0, {"WITH"})) return;
    defining_ = &(outer_tables_[tokens_.Name(at)] = {.start = at});
  }

  // Returns the last token that it took.
  std::size_t ReadItem(std::size_t at) {
    Bracket& here = brackets_.back();
    here.in_values = tokens_.Is(at, {"VALUES"});
    if (tokens_.Is(at, {"LATERAL", "TABLE"}) || here.in_values) return at;
    here.expects_item = false;
    FromItem& item = outline_.items.emplace_back(FromItem{.first = at, .last = at});
    if (!tokens_.IsName(at)) {
      item.kind = FromItem::Kind::kComputed;
      return at;
    }
    item.name = {tokens_.Name(at)};
    while (tokens_.Is(item.last + 1, {"."})) {
      const bool omits_schema = tokens_.Is(item.last + 2, {"."});  // As in sales..orders.
      if (!omits_schema && !tokens_.IsName(item.last + 2)) break;
      item.name.push_back(omits_schema ? "PUBLIC" : tokens_.Name(item.last + 2));
      item.last += omits_schema ? 1 : 2;
    }
    if (tokens_.Is(item.last + 1, {"("})) item.kind = FromItem::Kind::kFunction;
    item.has_alias =
        tokens_.IsName(item.last + 1) &&
        !tokens_.Is(
            item.last + 1,
            {"ASOF",  "CONNECT",         "CROSS",           "EXCEPT",    "FETCH",   "FULL",
             "GROUP", "HAVING",          "INNER",           "INTERSECT", "JOIN",    "LEFT",
             "LIMIT", "MATCH_CONDITION", "MATCH_RECOGNIZE", "MINUS",     "NATURAL", "OFFSET",
             "ON",    "ORDER",           "PIVOT",           "QUALIFY",   "RIGHT",   "START",
             "UNION", "UNPIVOT",         "USING",           "WHERE"});
    return item.last;
  }

  // Returns whether it is certainly a common table.
  bool SettleCommonTable(FromItem& item) const {
    if (item.kind != FromItem::Kind::kRelation || item.name.size() > 1) return false;
    const std::size_t namesakes = outline_.common_tables.count(item.name.front());
    if (namesakes == 0) return false;
    const auto outer = outer_tables_.find(item.name.front());
    if (namesakes == 1 && outer != outer_tables_.end()) {
      const auto& [start, end, may_recurse] = outer->second;
      if (end && item.first > *end) return true;
      if (end && item.first > start && !may_recurse && !tokens_.Is(1, {"RECURSIVE"})) return false;
    }
    item.kind = FromItem::Kind::kEither;
    return false;
  }

  const Tokens& tokens_;
  Outline& outline_;
  std::vector<Bracket> brackets_ = {Bracket()};
  std::map<std::string, OuterTable> outer_tables_;
  OuterTable* defining_ = nullptr;
};

}  // namespace

Outline::Outline(const Tokens& tokens) { Outliner(tokens, *this).Run(); }

bool MakesRowsFromArguments(const FromItem& function) {
  const std::string& name = function.name.back();
  return function.name.size() == 1 && (name == "FLATTEN" || name == "GENERATOR" ||
                                       name == "SPLIT_TO_TABLE" || name == "STRTOK_SPLIT_TO_TABLE");
}

}  // namespace gtest_ctx::sql::snowflake
