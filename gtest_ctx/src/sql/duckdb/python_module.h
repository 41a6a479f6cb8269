// Opens a Python extension module as a plain library, in a process that has no Python.
#ifndef GTEST_CTX_SQL_DUCKDB_PYTHON_MODULE_H_
#define GTEST_CTX_SQL_DUCKDB_PYTHON_MODULE_H_

#include <filesystem>

namespace gtest_ctx::sql::duckdb {

// A handle for dlsym, which is never closed. Any other shared library opens too. Only functions
// that do not call Python may be used. Throws BadInput with the loader's reason.
void* OpenWithoutPython(const std::filesystem::path& file);

}  // namespace gtest_ctx::sql::duckdb

#endif  // GTEST_CTX_SQL_DUCKDB_PYTHON_MODULE_H_
