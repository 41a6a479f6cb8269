// What names mean at some point of a statement, by PostgreSQL's rules.
#ifndef GTEST_CTX_SCOPE_NAMES_H_
#define GTEST_CTX_SCOPE_NAMES_H_

#include <array>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "scope/builder.h"
#include "scope/syntax.h"

namespace gtest_ctx::scope {

struct Field {
  std::string name;
  Origin origin;
  bool reflects_rows = false;  // As a row count in a system table does. Any use of it is in doubt.
  bool is_unlisted = false;    // Neither * nor NATURAL sees it.
};

// One item of FROM.
struct Range {
  std::string name;
  std::vector<Field> fields = {};
  std::string schema = {};  // Of a table with no alias.
  bool is_open = false;     // It may have other columns, as when a function returns an unknown row.
  std::map<std::size_t, std::string> constants = {};  // Of a function's arguments: texts, by place.
};

// What some items of FROM provide.
struct Names {
  std::vector<Range> ranges = {};
  std::vector<Field> fields = {};  // Those that need no qualifier, in the order of `*`.
  bool is_open = false;

  static Names Of(Range range);
  void Append(Names more);
};

struct Scope;

struct CommonTable {
  const Tree* definition = nullptr;
  const Block* block = nullptr;  // Null until its columns are known.
  bool is_lowering = false;
  std::set<std::string> strings = {};  // Its quoted names that no column had.
};

// What an ON clause, or a function's argument, did not find among the tables before it.
struct MissedNames {
  std::set<std::string> ranges;
  std::set<std::string> columns;
};

// One layer of names. Inner layers hide outer ones.
struct Scope {
  const Scope* outer = nullptr;
  std::array<const Names*, 2> names = {};  // Two for the sides of a join.
  // Under ROLLUP and its kin, any other column may have been replaced by NULL.
  const Partition* intact = nullptr;
  const Tree* select = nullptr;  // The query whose FROM this is, outside FROM itself.
  std::map<std::string, CommonTable>* common_tables = nullptr;
  const struct Context* declared_in = nullptr;  // For lowering `common_tables`.
  mutable std::size_t hits = 0;                 // How many references have resolved here.
  bool* shows_aliases = nullptr;  // With `select`: false while its select list is being lowered.
  MissedNames* missed = nullptr;  // Within FROM, where the engine also looks at later tables.
};

struct SelectNotes;

// Where a piece of a statement stands. Passed down, and copied to change a part.
struct Context {
  Translation& translation;
  Access access;
  Builder* builder = nullptr;
  Stage* stage = nullptr;  // That subqueries are read in.
  const Scope* scope = nullptr;
  const Range* arguments = nullptr;  // In the body of a function.
  SelectNotes* notes = nullptr;      // Where aggregates and windows may appear.
  bool tells_false_from_null = false;

  const Schema& schema() const { return translation.schema(); }
  const Semantics& semantics() const { return schema().semantics(); }
  Context Inside(Builder& inner) const;
  Context Seeing(const Scope& inner) const;
  void NoteDoubt(std::string reason, const Tree& at) const;
};

// `reference` is the body of a ColumnRef. Each throws Invalid for a name that does not exist.
Term ResolveColumn(const Tree& reference, const Context& context);
std::vector<std::pair<std::string, Term>> ExpandStar(const Tree& reference, const Context& context);

// The entry of the select list that has this alias, or null.
const Tree* FindAlias(const Tree& select, const std::string& name, const Schema& schema);
// Lowers an entry of the select list of `scope` for another clause.
Term LowerTargetAgain(const Tree& target, const Scope& scope, const Context& context);
// Throws Undecidable unless "text" is a string here.
void RequireString(const std::string& text, const Context& context);
// Makes the names differ, as SQLite does.
void NumberRepeatedNames(std::vector<std::string>& names, Effort& effort);

// REQUIRES: the context is a function's body.
Term ValueOfArgument(std::size_t position, const Context& context);

// To be called wherever a statement uses a field's value.
void NoteUse(const Field& field, const Context& context);

// Renames the first columns after an alias's list. Throws Invalid when it is too long.
void ApplyAlias(const Tree& alias, Range& range, const Schema& schema);

// The functions that a name could mean. The last part is the function's own name.
std::vector<const Function*> FindFunctions(const std::vector<std::string>& name,
                                           const Context& context);
QualifiedName Qualify(const std::vector<std::string>& name, const Schema& schema);

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_NAMES_H_
