// Parameterised SQL in which every owned table is limited to the session's subject.
#ifndef GTEST_CTX_ARMS_GOVERNED_SQL_BUILDER_H_
#define GTEST_CTX_ARMS_GOVERNED_SQL_BUILDER_H_

#include <functional>
#include <string>
#include <vector>

#include "arms/src/governed/surface.h"
#include "gtest_ctx/tool.h"
#include "types/dialect.h"

namespace gtest_ctx::arms {

class SqlBuilder;

// One occurrence of a table in a statement.
struct Alias {
  std::string name;

  std::string operator[](const Field& field) const {
    return name + "." + QuoteIdentifier(field.column);
  }
};

// Writes a predicate on one record.
using Condition = std::function<std::string(SqlBuilder&, const Alias&)>;

// The subject's records in `collection` that meet every condition. It holds no rows and no subject,
// so it means the same whenever it is run.
struct Selection {
  const Collection* collection;
  std::vector<Condition> conditions = {};
  int steps = 1;  // How many calls it is built from.
};

class SqlBuilder {
 public:
  SqlBuilder(const Surface& surface, ToolContext& context) : surface_(surface), context_(context) {}

  const Dialect& dialect() const { return DialectOf(surface_.database.engine()); }

  // The placeholder that stands for `value`.
  std::string Bind(std::string value);
  Alias NewAlias();

  // "FROM table AS alias WHERE …". The only way for a table to enter a statement, and so the one
  // place where the subject is bound.
  std::string From(const Selection& selection, const Alias& alias);
  // The selection's conditions as one predicate, for a table that From has brought in.
  std::string Predicate(const Selection& selection, const Alias& alias);

  // `columns` names the result's columns, which SQL would cut at 63 bytes.
  QueryResult Run(const std::string& sql, std::vector<std::string> columns);

 private:
  const Surface& surface_;
  ToolContext& context_;
  std::vector<std::string> parameters_;
  int aliases_ = 0;
};

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_GOVERNED_SQL_BUILDER_H_
