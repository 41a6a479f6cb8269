// What a Snowflake query reads from, found without parsing it. Whatever stands where a table could
// is listed, so a mistake lists too much and never too little.
#ifndef GTEST_CTX_SQL_SNOWFLAKE_OUTLINE_H_
#define GTEST_CTX_SQL_SNOWFLAKE_OUTLINE_H_

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "sql/snowflake/tokens.h"

namespace gtest_ctx::sql::snowflake {

struct FromItem {
  enum class Kind {
    kRelation,
    kEither,    // A common table has its name, but a relation of that name may be meant.
    kFunction,  // With or without TABLE().
    kComputed,  // A string, a variable or a stage.
  };

  Kind kind = Kind::kRelation;
  std::size_t first = 0;  // The tokens of its name.
  std::size_t last = 0;
  std::vector<std::string> name = {};  // Its parts, as they are stored.
  bool has_alias = false;
};

struct Outline {
  explicit Outline(const Tokens& tokens);

  std::vector<FromItem> items;  // In order, less those that are certainly common tables.
  std::multiset<std::string> common_tables;
};

// Whether it is one of Snowflake's table functions that read only their arguments.
bool MakesRowsFromArguments(const FromItem& function);

}  // namespace gtest_ctx::sql::snowflake

#endif  // GTEST_CTX_SQL_SNOWFLAKE_OUTLINE_H_
