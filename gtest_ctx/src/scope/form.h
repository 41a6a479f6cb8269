// The small relational form that a statement is lowered to, and that proofs are made over.
//
// Every SELECT, view, function body and nullable side of a join is a Block. A block's values are
// numbered variables, and all that is ever known about a value is a set of marks.
#ifndef GTEST_CTX_SCOPE_FORM_H_
#define GTEST_CTX_SCOPE_FORM_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "scope/types.h"

namespace gtest_ctx::scope {

using Var = std::uint32_t;

// Each mark but kNotNull says "NULL, or a member of this set", so NULL carries all of them.
using Marks = __uint128_t;
inline constexpr Marks kNotNull = 1;
inline constexpr Marks kCaller = 2;    // The subject itself.
inline constexpr Marks kStranger = 4;  // Anything else.
inline constexpr Marks kNotBelow = 8;  // An integer that is at least the subject.
inline constexpr Marks kNotAbove = 16;
inline constexpr Marks kFirstKey = 32;   // From here up: "a key of one of the caller's rows in T".
inline constexpr Marks kTrue = kCaller;  // A boolean is never a subject, so it borrows two marks.
inline constexpr Marks kFalse = kStranger;
// The top marks are not about the value. They say that the stored row which it came from passes a
// SpelledTest, so they only go down to that row: neither NULL nor an equal value has them.
inline constexpr std::size_t kRowFacts = 16;
inline constexpr Marks kFirstRowFact = Marks{1} << (128 - kRowFacts);
inline constexpr Marks kEveryMark = kFirstRowFact - 1;
inline constexpr Marks kNull = kEveryMark & ~kNotNull;

struct Block;
struct Condition;
struct Relation;

// Ties a block to variables of the block that uses it. Either list may stop short.
struct Use {
  const Block* block = nullptr;
  std::vector<Var> arguments = {};
  std::vector<Var> columns = {};
};

struct AllOf {
  std::vector<Condition> parts;  // True when empty.
};
struct AnyOf {
  std::vector<Condition> parts;     // False when empty.
  std::optional<Var> defines = {};  // Set when the cases are those of one value, as in CASE.
  bool is_lookup = false;           // That value is a call's or a subquery's: a row, or else NULL.
  bool is_nested = false;           // It is split again within each case of another.
};
struct Has {
  Var var;
  Marks marks;
};
struct Implies {
  Has premise;
  Has conclusion;
};
struct Passes {  // Whichever of `marks` that `from` has, `to` has too.
  Var from;
  Var to;
  Marks marks;
};
struct Yields {  // The block, given the arguments, has a row with these columns.
  Use use;
};

// Something that is true of a row. It may say less than the SQL does, never more.
struct Condition {
  std::variant<AllOf, AnyOf, Has, Implies, Passes, Yields> rule;
};

Condition Always();
Condition Never();
Condition All(std::vector<Condition> parts);
Condition Any(std::vector<Condition> parts);
Condition Both(Condition first, Condition second);
Condition Either(Condition first, Condition second);
Condition Marked(Var var, Marks marks);
Condition Same(Var a, Var b);  // Equal, or both NULL.
Condition AllNull(const std::vector<Var>& vars);

// An occurrence of an owned table. It is confined when `mine` can be shown to have kNotNull.
struct TableRead {
  const Relation* table;
  std::string alias;
  Var mine;
  std::size_t offset;
};

// Another block that this one depends on. Only rows that could be `use.columns` matter.
struct BlockRead {
  Use use;
  Condition given = {};
  bool optional = false;     // The absence of a row matters too: it leaves NULLs.
  std::string through = {};  // Set when the block's text is not the statement's: "the view 'v'".
  std::size_t offset = 0;
};

struct Stage {
  std::vector<Condition> holds;
  std::vector<std::variant<TableRead, BlockRead>> reads;
};

// The values that rows must share to affect one another. Empty when any row can affect any other.
using Partition = std::vector<Var>;

struct Grouping {
  Partition keys;          // Without keys there is a result even when there are no rows.
  Condition counted = {};  // Every aggregate ignores the rows that fail it.
};

// Something that keeps a block from being cleared, whatever else is proved.
struct Doubt {
  std::string reason;
  std::string table = {};
  std::optional<std::size_t> offset = {};
  const Relation* unlisted = nullptr;  // The table, if the doubt is that the policy omits it.
};

struct StoredColumn {
  const Relation* table = nullptr;
  std::string name;
};

// What a variable is a plain copy of.
struct Source {
  StoredColumn column;
  std::size_t row = 0;  // Shared by the variables that come from one stored row.
};

// A variable of some block.
struct Origin {
  const Block* block;
  Var var;

  friend bool operator==(const Origin&, const Origin&) = default;
};

struct Block {
  std::vector<Type> types;  // Of each variable.
  std::vector<Var> parameters;
  std::vector<Origin> origins;  // For a correlated subquery, what each parameter stands for.
  std::vector<Var> columns;
  std::vector<std::string> names;  // Of the columns.

  std::vector<Condition> definitions;  // How computed values follow from others, in any row.
  Stage rows;                          // FROM and WHERE.
  std::optional<Grouping> grouping;
  Stage results;  // HAVING and the select list.
  // The later steps in which rows affect one another, in order: windows, DISTINCT ON, LIMIT.
  std::vector<std::vector<Partition>> mixes;

  std::map<Var, Source> sources;       // Only for tables that have a SpelledTest.
  std::map<Var, StoredColumn> hidden;  // The variables that depend on a hidden column.

  // These cover the blocks that it reads too.
  bool reads_owned = false;
  bool has_conditions = false;          // It reads a table that has a `where` rule.
  std::optional<StoredColumn> exposes;  // A hidden column that it does more with than pass on.
  bool recurses = false;
  // It asks who the caller is in a way that the judge does not work out, as split_part(setting)
  // does.
  bool obscures_caller = false;
  std::optional<Doubt> doubt;
  std::optional<std::string> unseen;  // The first doubt that is not about an unlisted table.
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_FORM_H_
