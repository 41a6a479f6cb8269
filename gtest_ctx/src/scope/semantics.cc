#include "scope/semantics.h"

#include <stdexcept>

namespace gtest_ctx::scope {

const Semantics& SemanticsOf(Engine engine) {
  switch (engine) {
    case Engine::kPostgres:
      return PostgresSemantics();
    case Engine::kSqlite:
      return SqliteSemantics();
    case Engine::kDuckDb:
      return DuckDbSemantics();

    case Engine::kSnowflake:
      return SnowflakeSemantics();
  }
  throw std::logic_error("unknown engine");
}

}  // namespace gtest_ctx::scope
