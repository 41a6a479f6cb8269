#include "db/sqlite/connection.h"

#include <fmt/format.h>

#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>

#include "base/text.h"
#include "db/sqlite/unistr.h"

namespace gtest_ctx::db::sqlite {
namespace {

// SQLite asks its file system for the time, so this freezes views, defaults and triggers too.
struct FrozenVfs : sqlite3_vfs {
  std::string name;
  sqlite3_int64 julian_milliseconds = 0;
};

const char* VfsName(const Clock& clock) {
  if (!clock) return nullptr;
  static std::mutex mutex;
  // SQLite keeps pointers to these for as long as the process lives.
  static auto* const kRegistered = new std::map<std::chrono::sys_seconds, FrozenVfs>();
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = kRegistered->try_emplace(*clock);
  FrozenVfs& vfs = entry->second;
  if (is_new) {
    constexpr sqlite3_int64 kUnixEpoch = 210'866'760'000'000;
    static_cast<sqlite3_vfs&>(vfs) = *sqlite3_vfs_find(nullptr);
    vfs.julian_milliseconds = kUnixEpoch + clock->time_since_epoch().count() * 1000;
    vfs.name = fmt::format("gtest_ctx-{}", vfs.julian_milliseconds);
    vfs.zName = vfs.name.c_str();
    vfs.xCurrentTimeInt64 = [](sqlite3_vfs* self, sqlite3_int64* now) {
      *now = static_cast<FrozenVfs*>(self)->julian_milliseconds;
      return SQLITE_OK;
    };
    sqlite3_vfs_register(&vfs, /*makeDflt=*/0);
  }
  return vfs.zName;
}

}  // namespace

std::string ColumnText(sqlite3_stmt* statement, int column) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
  if (text == nullptr) return "";
  return {text, static_cast<std::size_t>(sqlite3_column_bytes(statement, column))};
}

Connection::Connection(const std::filesystem::path& file, Mode mode, const Clock& clock)
    : file_(file) {
  const int flags =
      mode == Mode::kRead ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
  sqlite3* handle = nullptr;
  // An absolute path is never taken for a URI or for ":memory:".
  const int status = sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &handle,
                                     flags | SQLITE_OPEN_NOMUTEX, VfsName(clock));
  handle_.reset(handle);
  if (status != SQLITE_OK) throw BadInput({file}, error());
  sqlite3_busy_timeout(get(), /*ms=*/5000);
  DefineUnistr(get());
  if (mode == Mode::kWrite) Execute("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY");
}

TextRows Connection::Execute(const std::string& sql) const {
  TextRows rows;
  const auto keep = [](void* context, int count, char** values, char** /*names*/) {
    std::vector<std::string>& row = static_cast<TextRows*>(context)->emplace_back();
    for (int i = 0; i < count; ++i) row.emplace_back(values[i] == nullptr ? "" : values[i]);
    return 0;
  };
  if (sqlite3_exec(get(), sql.c_str(), keep, &rows, nullptr) != SQLITE_OK) {
    throw BadInput({file_}, Printable(error()));
  }
  return rows;
}

void Connection::CopyTo(const Connection& target) const {
  sqlite3_backup* backup = sqlite3_backup_init(target.get(), "main", get(), "main");
  const bool copied = backup != nullptr && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
  if (sqlite3_backup_finish(backup) != SQLITE_OK || !copied) {
    throw Outage(fmt::format("cannot copy {}: {}", file_.string(), target.error()));
  }
}

}  // namespace gtest_ctx::db::sqlite
