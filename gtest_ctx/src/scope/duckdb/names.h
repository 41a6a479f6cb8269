// What names mean at some point of a statement, by DuckDB's rules.
#ifndef GTEST_CTX_SCOPE_DUCKDB_NAMES_H_
#define GTEST_CTX_SCOPE_DUCKDB_NAMES_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scope/duckdb/nodes.h"
#include "scope/duckdb/objects.h"
#include "scope/effort.h"

namespace gtest_ctx::scope::duckdb {

// A column of an item of FROM, or an entry of a select list.
struct BoundColumn {  // NOLINT(bugprone-exception-escape): the check misreads Tree's destructor.
  enum class Kind {
    kNamed,
    kUnnamed,  // DuckDB names it after the text of its expression.
    kOpen,     // It stands for any number of columns, with any names.
  };

  std::string name;
  Tree value;  // Null for a column that cannot be used in a proof.
  Kind kind = Kind::kNamed;
  bool is_alias = false;         // Other clauses can use the entry by its name.
  std::string source = {};       // The name of its item of FROM, if it has just one.
  std::string second_name = {};  // As `unnest` is, for `unnest(list) AS item`.

  bool IsNamed(std::string_view folded) const;
};
using BoundColumns = std::vector<BoundColumn>;

struct NamedSource {
  std::string name;
  BoundColumns columns;
  const Relation* relation = nullptr;
  bool is_aliased = false;
};

// What some items of FROM provide.
struct Sources {
  std::vector<NamedSource> named = {};
  BoundColumns columns = {};  // Those that need no qualifier, in the order of `*`.

  void Append(const Sources& more);
};

struct CommonQuery {
  std::string id;
  BoundColumns columns;
};

// One layer of names. Inner layers hide outer ones.
struct Layer {
  const Layer* outer = nullptr;
  const Sources* sources = nullptr;
  const BoundColumns* select_list = nullptr;  // As far as it is bound.
  // Set in HAVING and ORDER BY, where an alias may hide any column but one of these keys.
  const Tree* group_keys = nullptr;
  const std::map<std::string, CommonQuery>* common_queries = nullptr;
  std::vector<std::string> lambda_parameters = {};
  mutable std::size_t hits = 0;  // How many references have resolved here.
};

// What is shared while one statement is bound.
struct Binding {
  const Schema& schema;
  const Objects& objects;
  std::vector<std::string> path;  // For tables and macros.
  Effort effort = {};
  int ids = 0;
  std::size_t doubts = 0;  // How many parts so far can read data that the statement does not name.

  // A name that nothing else in the statement has.
  std::string NewId() { return "#" + std::to_string(++ids); }
  Tree Copy(const Tree& tree);
};

// Whether DuckDB writes out the table of each column before it expands a macro in this clause.
enum class Qualifies { kNo, kYes, kPerhaps };

// Where a piece of a statement stands. Passed down, and copied to change a part.
struct BindContext {
  Binding& binding;
  const Layer* layer = nullptr;
  Qualifies qualifies = Qualifies::kNo;
  bool in_aggregate = false;

  BindContext Under(const Layer& inner, Qualifies clause = Qualifies::kNo) const {
    return {binding, &inner, clause};
  }
  // The nearest layer that has a FROM clause, unless a lambda's parameter has that name first.
  const Layer* OwnLayer(const std::string& folded = "") const;
};

// Where a name has several possible meanings, the value is an unknown one that depends on them all.
// Throws Invalid for a name that does not exist.
Tree Resolve(const std::vector<std::string>& words, const BindContext& context);
std::optional<Tree> TryResolve(const std::vector<std::string>& words, const BindContext& context);
Tree OneOfMeanings(Tree meanings);

// Null when no column surely has the name. Throws Invalid when two do.
const BoundColumn* FindBoundColumn(const BoundColumns& columns, const std::string& folded);
Tree ValueOf(const BoundColumn& column, const BindContext& context);
Tree ValuesOf(const BoundColumns& columns, const BindContext& context);
bool HasKind(const BoundColumns& columns, BoundColumn::Kind kind);
// By its number, from 1.
const BoundColumn& BoundColumnAt(const BoundColumns& columns, int position);

// Whether a bound value has an aggregate, a window or an unnest, outside any subquery.
bool SpansRows(const Tree& value, const Objects& objects);

}  // namespace gtest_ctx::scope::duckdb

#endif  // GTEST_CTX_SCOPE_DUCKDB_NAMES_H_
