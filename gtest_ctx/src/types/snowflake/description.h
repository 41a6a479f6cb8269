// All that is known of a Snowflake database. It is read once, since each statement is billed, and
// its readers share it with the judge.
#ifndef GTEST_CTX_TYPES_SNOWFLAKE_DESCRIPTION_H_
#define GTEST_CTX_TYPES_SNOWFLAKE_DESCRIPTION_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gtest_ctx/catalogue.h"
#include "sql/snowflake/outline.h"

namespace gtest_ctx::snowflake {

struct Description {
  std::string version;
  std::string database;
  std::string schema;  // The session's. A name that it lacks is looked for in PUBLIC.
  // A view whose text Snowflake withholds is listed as a foreign table.
  Catalogue catalogue;
  // By label, with every relation's name qualified. A view whose names are unclear has none.
  std::map<std::string, std::string> view_queries;
  std::set<std::string> user_functions;

  // Null for a relation outside the catalogue.
  const Table* Resolve(const std::vector<std::string>& name) const;
  bool IsInInformationSchema(const std::vector<std::string>& name) const;

  // Why it is not known which relations and functions the query reads, going by its own text.
  std::optional<std::string> FindUnclearName(const sql::snowflake::Tokens& tokens,
                                             const sql::snowflake::Outline& outline) const;
};

// What every Database of this engine also is.
class Described {
 public:
  virtual ~Described() = default;
  virtual const Description& description() const = 0;
};

}  // namespace gtest_ctx::snowflake

#endif  // GTEST_CTX_TYPES_SNOWFLAKE_DESCRIPTION_H_
