// Snowflake's ADBC driver, loaded at run time. The structs are those of ADBC 1.1 and of Arrow's C
// data interface, whose layouts never change.
#ifndef GTEST_CTX_DB_SNOWFLAKE_DRIVER_H_
#define GTEST_CTX_DB_SNOWFLAKE_DRIVER_H_

#include <array>
#include <cstdint>
#include <filesystem>

#include "gtest_ctx/error.h"

namespace gtest_ctx::db::snowflake {

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowStream {
  int (*get_schema)(ArrowStream*, ArrowSchema*);
  int (*get_next)(ArrowStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowStream*);
  void (*release)(ArrowStream*);
  void* private_data;
};

struct AdbcError {
  char* message;
  std::int32_t vendor_code;
  std::array<char, 5> sqlstate;
  void (*release)(AdbcError*);
  void* private_data;
  void* private_driver;
};

// A database, a connection or a statement.
struct AdbcHandle {
  void* private_data;
  void* private_driver;
};

// One of the structs above, released if the driver filled it.
template <typename Struct>
struct Owned : Struct {
  Owned() : Struct{} {}
  ~Owned() { Reset(); }
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;

  void Reset() {
    if (this->release != nullptr) this->release(this);
    static_cast<Struct&>(*this) = {};
  }
};

// Each returns 0 for success.
struct Driver {
  template <typename... Arguments>
  using Function = std::uint8_t (*)(AdbcHandle*, Arguments..., AdbcError*);

  Function<> database_new;
  Function<const char*, const char*> database_set_option;
  Function<> database_init;
  Function<> database_release;
  Function<> connection_new;
  Function<AdbcHandle*> connection_init;
  Function<> connection_release;
  Function<AdbcHandle*> statement_new;
  Function<const char*> statement_set_sql;
  Function<ArrowStream*, std::int64_t*> statement_execute;
  Function<> statement_cancel;
  Function<> statement_release;
};

// Looks for the library if `file` is empty. It stays loaded. Throws BadInput.
// REQUIRES: during the first call, no other thread uses the environment, which it changes.
Driver LoadDriver(const std::filesystem::path& file, const Location& where);

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_DRIVER_H_
