// SQLite, with ownership and the suite's clock.
#ifndef GTEST_CTX_DB_SQLITE_CONNECTION_H_
#define GTEST_CTX_DB_SQLITE_CONNECTION_H_

#include <sqlite3.h>

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "db/source.h"

namespace gtest_ctx::db::sqlite {

struct Finalize {
  void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
};
using Prepared = std::unique_ptr<sqlite3_stmt, Finalize>;

using TextRows = std::vector<std::vector<std::string>>;  // NULL is "".

std::string ColumnText(sqlite3_stmt* statement, int column);

// Used by one thread at a time.
class Connection {
 public:
  enum class Mode { kRead, kWrite };

  // Throws BadInput.
  Connection(const std::filesystem::path& file, Mode mode, const Clock& clock);

  sqlite3* get() const { return handle_.get(); }
  std::string error() const { return sqlite3_errmsg(get()); }

  // Runs any number of statements and returns all their rows. Throws BadInput.
  TextRows Execute(const std::string& sql) const;
  // Replaces the contents of `target`, page for page.
  void CopyTo(const Connection& target) const;

 private:
  struct Close {
    void operator()(sqlite3* handle) const { sqlite3_close(handle); }
  };

  std::filesystem::path file_;
  std::unique_ptr<sqlite3, Close> handle_;
};

}  // namespace gtest_ctx::db::sqlite

#endif  // GTEST_CTX_DB_SQLITE_CONNECTION_H_
