// From DuckDB's parse tree to the one that the lowering reads. Each function throws Invalid or
// Undecidable.
//
// DuckDB resolves names otherwise than PostgreSQL, so that is all done here: each column gets an id
// that nothing else has, and stars, aliases and macros are written out. What PostgreSQL lacks
// becomes a query that depends on the same rows, and promises no more about its result.
#ifndef GTEST_CTX_SCOPE_DUCKDB_BIND_H_
#define GTEST_CTX_SCOPE_DUCKDB_BIND_H_

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "scope/duckdb/names.h"

namespace gtest_ctx::scope::duckdb {

struct BoundQuery {      // NOLINT(bugprone-exception-escape): the check misreads Tree's destructor.
  Tree select;           // The body of a SelectStmt.
  BoundColumns columns;  // Of their values, only the nested types are of use outside it.
};

struct BoundSource {  // NOLINT(bugprone-exception-escape): as above.
  Tree item;          // Null when there is no FROM.
  Sources sources = {};
};

// bind_query.cc

// For Semantics::parse.
sql::Parsed ParseStatement(std::string_view sql, const Schema& schema);
sql::Parsed ParseView(std::string_view sql, const Relation& view, const Schema& schema);
BoundQuery BindQuery(const Tree& node, const BindContext& context);
// For a query that is held as text.
BoundQuery BindText(std::string_view sql, int location, const BindContext& context);
BoundQuery SelectOf(BoundColumns entries, Tree item = {});

// bind_select.cc. WITH and LIMIT are the caller's.

BoundQuery BindSelect(const Tree& node, const BindContext& context);

// bind_from.cc

BoundSource BindFrom(const Tree& node, const BindContext& context);
// `names` replace those of the first columns.
BoundSource AsSource(BoundQuery query, const std::string& alias, const Tree& names,
                     const BindContext& context);
// Which of its rows come out depends on all the others.
Tree SomeRowsOf(Tree item);
Tree Sampled(Tree item, const Tree& sample);
BoundSource BindTable(const std::vector<std::string>& name, const Tree& node,
                      const BindContext& context);

// bind_joins.cc

BoundSource BindJoin(const Tree& node, const BindContext& context);

// bind_pivots.cc

BoundQuery BindPivot(const Tree& node, const BindContext& context);

// bind_table_functions.cc

BoundSource BindTableFunction(const Tree& node, const BindContext& context);
// A system table or function that describes the schema.
BoundSource SchemaSource(const std::string& name, Tree arguments, const Tree& node,
                         const BindContext& context);
// DESCRIBE, SHOW and SUMMARIZE.
BoundQuery BindShow(const Tree& node, const BindContext& context);

// bind_stars.cc

// One value for each column that a star or COLUMNS() in the expression stands for. Nothing if it
// has none.
std::optional<BoundColumns> ExpandStars(const Tree& node, const BindContext& context);

// bind_values.cc

Tree BindValue(const Tree& node, const BindContext& context);
Tree BindValues(const Tree& nodes, const BindContext& context);
// Stands in DuckDB's tree for a value that is already bound.
Tree AlreadyBound(Tree value);
std::optional<int> IntegerIn(const Tree& node);
std::optional<std::string> StringIn(const Tree& node);
// The items of a bound list, if they are all integers or all quoted.
std::optional<Tree> ConstantsInList(const Tree& value);
std::vector<std::string> ParametersOfLambda(const Tree& lambda);

// bind_calls.cc

// For FUNCTION and WINDOW.
Tree BindCall(const Tree& node, const BindContext& context);
// Those of a call, if it is one of that built-in function.
std::optional<Tree> ArgumentsOf(const Tree& node, std::string_view function,
                                const BindContext& context);
Tree ArgumentsOf(const Tree& call);
Tree BindArguments(const Tree& call, const BindContext& context);
// a.b.f(x) is f(a.b, x).
Tree MethodAsCall(Tree call);
// A call that the lowering doubts.
Tree OpaqueCall(const std::string& name, Tree arguments, int location, const BindContext& context);

// macros.cc

// The overloads that a name means, if it is a macro's.
const std::vector<Macro>* FindMacro(const std::vector<std::string>& name, bool is_table,
                                    const BindContext& context);
// The macro's query, with the call's arguments in place of its parameters.
Tree ExpandMacro(const std::vector<Macro>& overloads, const Tree& call, const BindContext& context);

}  // namespace gtest_ctx::scope::duckdb

#endif  // GTEST_CTX_SCOPE_DUCKDB_BIND_H_
