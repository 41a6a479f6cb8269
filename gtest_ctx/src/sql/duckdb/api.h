// The part of DuckDB's C interface that we use, declared here so that the build needs no DuckDB.
#ifndef GTEST_CTX_SQL_DUCKDB_API_H_
#define GTEST_CTX_SQL_DUCKDB_API_H_

#include <array>
#include <cstdint>

namespace gtest_ctx::sql::duckdb {

using Handle = void*;
using Index = std::uint64_t;
enum class State : int { kSuccess, kError };  // NOLINT(performance-enum-size): C's.

struct RawResult {
  std::array<void*, 6> opaque = {};
};

// Each is named as in duckdb.h, less "duckdb_".
#define GTEST_CTX_DUCKDB_FUNCTIONS(F)                                   \
  F(library_version, const char*())                                     \
  F(free, void(void*))                                                  \
  F(create_config, State(Handle*))                                      \
  F(set_config, State(Handle, const char*, const char*))                \
  F(destroy_config, void(Handle*))                                      \
  F(open_ext, State(const char*, Handle*, Handle, char**))              \
  F(close, void(Handle*))                                               \
  F(connect, State(Handle, Handle*))                                    \
  F(disconnect, void(Handle*))                                          \
  F(interrupt, void(Handle))                                            \
  F(query, State(Handle, const char*, RawResult*))                      \
  F(extract_statements, Index(Handle, const char*, Handle*))            \
  F(extract_statements_error, const char*(Handle))                      \
  F(destroy_extracted, void(Handle*))                                   \
  F(prepare_extracted_statement, State(Handle, Handle, Index, Handle*)) \
  F(prepare_error, const char*(Handle))                                 \
  F(prepared_statement_type, int(Handle))                               \
  F(destroy_prepare, void(Handle*))                                     \
  F(nparams, Index(Handle))                                             \
  F(parameter_name, char*(Handle, Index))                               \
  F(bind_varchar_length, State(Handle, Index, const char*, Index))      \
  F(execute_prepared, State(Handle, RawResult*))                        \
  F(execute_prepared_streaming, State(Handle, RawResult*))              \
  F(result_error, const char*(RawResult*))                              \
  F(destroy_result, void(RawResult*))                                   \
  F(column_count, Index(RawResult*))                                    \
  F(column_name, const char*(RawResult*, Index))                        \
  F(column_logical_type, Handle(RawResult*, Index))                     \
  F(fetch_chunk, Handle(RawResult))                                     \
  F(destroy_data_chunk, void(Handle*))                                  \
  F(data_chunk_get_size, Index(Handle))                                 \
  F(data_chunk_get_vector, Handle(Handle, Index))                       \
  F(vector_get_data, void*(Handle))                                     \
  F(vector_get_validity, std::uint64_t*(Handle))                        \
  F(list_vector_get_child, Handle(Handle))                              \
  F(array_vector_get_child, Handle(Handle))                             \
  F(struct_vector_get_child, Handle(Handle, Index))                     \
  F(get_type_id, int(Handle))                                           \
  F(logical_type_get_alias, char*(Handle))                              \
  F(destroy_logical_type, void(Handle*))                                \
  F(decimal_scale, std::uint8_t(Handle))                                \
  F(decimal_internal_type, int(Handle))                                 \
  F(enum_internal_type, int(Handle))                                    \
  F(enum_dictionary_size, std::uint32_t(Handle))                        \
  F(enum_dictionary_value, char*(Handle, Index))                        \
  F(list_type_child_type, Handle(Handle))                               \
  F(array_type_child_type, Handle(Handle))                              \
  F(array_type_array_size, Index(Handle))                               \
  F(map_type_key_type, Handle(Handle))                                  \
  F(map_type_value_type, Handle(Handle))                                \
  F(struct_type_child_count, Index(Handle))                             \
  F(struct_type_child_name, char*(Handle, Index))                       \
  F(struct_type_child_type, Handle(Handle, Index))

struct Api {
  template <typename Function>
  using Pointer = Function*;
// NOLINTNEXTLINE(bugprone-macro-parentheses): they are a name and a type.
#define GTEST_CTX_DUCKDB_MEMBER(name, type) Pointer<type> name = nullptr;
  GTEST_CTX_DUCKDB_FUNCTIONS(GTEST_CTX_DUCKDB_MEMBER)
#undef GTEST_CTX_DUCKDB_MEMBER
};

}  // namespace gtest_ctx::sql::duckdb

#endif  // GTEST_CTX_SQL_DUCKDB_API_H_
