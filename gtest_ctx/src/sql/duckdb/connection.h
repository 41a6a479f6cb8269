// DuckDB's objects, with ownership.
#ifndef GTEST_CTX_SQL_DUCKDB_CONNECTION_H_
#define GTEST_CTX_SQL_DUCKDB_CONNECTION_H_

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sql/duckdb/library.h"

namespace gtest_ctx::sql::duckdb {

// Owns a handle. `kDestroy` is the member of Api that frees it.
template <auto kDestroy>
class Owned {
 public:
  explicit Owned(Handle handle = nullptr) : handle_(handle) {}
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {  // NOLINT(bugprone-exception-escape): with a handle, the library is loaded.
    if (handle_ != nullptr) Release(handle_, Library().*kDestroy);
  }

  Handle get() const { return handle_; }
  Handle* out() { return &handle_; }
  explicit operator bool() const { return handle_ != nullptr; }

 private:
  Handle handle_;
};

using Chunk = Owned<&Api::destroy_data_chunk>;

// Frees a string that DuckDB allocated. Null is "".
std::string TakeString(char* text);

bool IsNullAt(Handle vector, Index row);
std::string_view StringAt(Handle vector, Index row);  // Of a VARCHAR or BLOB.

class Result {
 public:
  Result() = default;
  ~Result() { api_.destroy_result(&raw_); }
  Result(const Result&) = delete;
  Result& operator=(const Result&) = delete;

  RawResult* get() { return &raw_; }
  // None at the end, which for a stream may be an error.
  Chunk Next() { return Chunk(api_.fetch_chunk(raw_)); }
  std::optional<std::string> error();

 private:
  const Api& api_ = Library();
  RawResult raw_;
};

// An open database. It works on its callers' threads alone, so that rows come in the same order on
// every run, in UTC, and it never fetches an extension. Thread-safe.
class Instance {
 public:
  enum class Mode {
    kWrite,
    kLocked,  // Reads its own file and no other, and no setting can be changed.
  };

  // In memory when `file` is empty. Throws BadInput.
  Instance(const std::filesystem::path& file, Mode mode);

  Handle get() const { return handle_.get(); }

 private:
  Owned<&Api::close> handle_;
};

using TextRows = std::vector<std::vector<std::string>>;  // NULL is "".

// Used by one thread at a time. Temporary objects, variables and the random seed go with it. It
// keeps its database open.
class Connection {
 public:
  explicit Connection(const Instance& instance);

  Handle get() const { return handle_.get(); }

  // For SQL that we trust. Each throws Outage when the disk fails.
  //
  // Runs any number of statements, and returns the error, if any.
  std::optional<std::string> Try(const std::string& sql) const;
  // These throw it as BadInput.
  void Execute(const std::string& sql) const;
  TextRows Rows(const std::string& query) const;

 private:
  Owned<&Api::disconnect> handle_;
};

// An error's first line, without the excerpt of the statement and the suggestions that follow.
std::string FirstLineOf(std::string_view error);

}  // namespace gtest_ctx::sql::duckdb

#endif  // GTEST_CTX_SQL_DUCKDB_CONNECTION_H_
