// What binding a DuckDB statement needs beyond a Schema. Names are in lower case.
#ifndef GTEST_CTX_SCOPE_DUCKDB_OBJECTS_H_
#define GTEST_CTX_SCOPE_DUCKDB_OBJECTS_H_

#include <any>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "scope/builtins.h"
#include "scope/schema.h"

namespace gtest_ctx::scope::duckdb {

struct Macro {
  struct Parameter {
    std::string name;
    std::string type;  // Empty when it takes any.
  };

  std::vector<Parameter> parameters;
  std::string body;  // A query. That of a scalar macro selects its one value.
};

struct DeclaredColumn {
  std::string name;  // In its own case, which patterns see.
  std::string type;
  bool calls_macro = false;  // In the expression that generates it.
};

struct Objects {
  std::string database;
  std::map<QualifiedName, std::vector<DeclaredColumn>> columns;
  // The overloads of each. DuckDB's own are in the schema "".
  std::map<QualifiedName, std::vector<Macro>> scalar_macros;
  std::map<QualifiedName, std::vector<Macro>> table_macros;
  WordSet built_ins;  // Functions of every kind, whether or not they can be cleared.
  WordSet aggregates;
  WordSet list_functions;  // Which always return one.
};

inline const Objects& ObjectsOf(const Schema& schema) {
  return *std::any_cast<const std::shared_ptr<const Objects>&>(schema.parser_state);
}

// Throws Outage when the catalogue cannot be read.
Schema ReadSchema(const Database& database, const std::string& subject);

}  // namespace gtest_ctx::scope::duckdb

#endif  // GTEST_CTX_SCOPE_DUCKDB_OBJECTS_H_
