// DuckDB's values, spelled as in db/results.h. Lists, structs and maps are written as JSON.
#ifndef GTEST_CTX_DB_DUCKDB_VALUES_H_
#define GTEST_CTX_DB_DUCKDB_VALUES_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "db/duckdb/connection.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::db::duckdb {

// Reads the values of one type.
class ValueReader {
 public:
  // Takes over `type`, a duckdb_logical_type.
  explicit ValueReader(Handle type);

  // What to cast the column to, when its storage is not one that we can read. Otherwise empty.
  std::string_view needed_cast() const;

  // `bytes_left` is lowered by about the memory that the value takes. Once it is negative, the
  // value may be cut short.
  Value Read(Handle vector, Index row, std::int64_t& bytes_left) const;

 private:
  enum class Type : std::uint8_t;

  bool is_readable() const;
  Value ReadScalar(Handle vector, Index row) const;
  Value ReadList(Handle elements, Index first, Index count, std::int64_t& bytes_left) const;
  Value ReadMap(Handle entries, Index first, Index count, std::int64_t& bytes_left) const;
  Value ReadStruct(Handle vector, Index row, std::int64_t& bytes_left) const;
  static std::string IntegerAt(Type type, Handle vector, Index row);

  Type type_;
  Type stored_as_;  // The integer type behind a decimal or an enum.
  bool is_json_ = false;
  std::size_t size_ = 0;            // A decimal's scale, or an array's length.
  std::vector<std::string> names_;  // An enum's labels, or a struct's fields.
  std::vector<ValueReader> parts_;
};

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_VALUES_H_
