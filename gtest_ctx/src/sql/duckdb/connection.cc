#include "sql/duckdb/connection.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>

#include "base/text.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::sql::duckdb {
namespace {

// Several databases may be open at once, and DuckDB would let each take most of the memory.
std::string MemoryLimit() {
  return fmt::format("{}B", ::sysconf(_SC_PHYS_PAGES) / 4 * ::sysconf(_SC_PAGESIZE));
}

std::optional<std::string> RunTrusted(Handle connection, const std::string& sql, Result& result) {
  if (Library().query(connection, sql.c_str(), result.get()) == State::kSuccess) return {};
  std::string error = result.error().value_or("DuckDB gave no reason");
  if (error.find("No space left on device") != std::string::npos) {
    throw Outage("cannot write the DuckDB database: " + FirstLineOf(error));
  }
  return error;
}

}  // namespace

std::string TakeString(char* text) {
  const std::unique_ptr<char, void (*)(void*)> owned(text, Library().free);
  return text == nullptr ? "" : text;
}

bool IsNullAt(Handle vector, Index row) {
  const std::uint64_t* valid = Library().vector_get_validity(vector);
  return valid != nullptr && ((valid[row / 64] >> (row % 64)) & 1U) == 0;
}

// Sixteen bytes: the length, and then a short string itself, or a prefix and a pointer.
std::string_view StringAt(Handle vector, Index row) {
  const char* entry = static_cast<const char*>(Library().vector_get_data(vector)) + (row * 16);
  std::uint32_t length = 0;
  std::memcpy(&length, entry, sizeof length);
  const char* start = entry + 4;
  if (length > 12) std::memcpy(static_cast<void*>(&start), entry + 8, sizeof start);
  return {start, length};
}

std::optional<std::string> Result::error() {
  const char* text = api_.result_error(&raw_);
  return text == nullptr ? std::nullopt : std::optional<std::string>(text);
}

Instance::Instance(const std::filesystem::path& file, Mode mode) {
  const Api& api = Library();
  Owned<&Api::destroy_config> config;
  api.create_config(config.out());
  const auto set = [&](const char* name, const std::string& value) {
    if (api.set_config(config.get(), name, value.c_str()) != State::kSuccess) {
      throw BadInput(fmt::format("this DuckDB does not take the setting {} = {}", name, value));
    }
  };
  set("threads", "1");
  set("memory_limit", MemoryLimit());
  set("autoinstall_known_extensions", "false");
  if (mode == Mode::kLocked) {
    set("autoload_known_extensions", "false");
    if (!file.empty()) set("access_mode", "READ_ONLY");
  }
  // Absolute, since DuckDB takes "md:x" and its like for a service to call.
  const std::string path = file.empty() ? ":memory:" : std::filesystem::absolute(file).string();
  char* error = nullptr;
  if (api.open_ext(path.c_str(), handle_.out(), config.get(), &error) != State::kSuccess) {
    throw BadInput({file}, "DuckDB cannot open it: " + FirstLineOf(TakeString(error)));
  }
  const Connection first(*this);
  first.Execute("SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'");
  // An index scan in DuckDB 2.0.1 can drop a filter, and so give rows that a proof rules out.
  first.Execute("SET GLOBAL index_scan_max_count = 0; SET GLOBAL index_scan_percentage = 0");
  if (mode != Mode::kLocked) return;
  // With external access off, read_blob could still read the database's own file.
  first.Execute(
      "SET temp_directory = ''; SET allow_persistent_secrets = false; "
      "SET enable_external_access = false; SET disabled_filesystems = 'LocalFileSystem'; "
      "SET lock_configuration = true");
}

Connection::Connection(const Instance& instance) {
  if (Library().connect(instance.get(), handle_.out()) != State::kSuccess) {
    throw Outage("cannot connect to the DuckDB database");
  }
}

std::optional<std::string> Connection::Try(const std::string& sql) const {
  Result result;
  return RunTrusted(get(), sql, result);
}

void Connection::Execute(const std::string& sql) const {
  if (const std::optional<std::string> error = Try(sql)) throw BadInput(FirstLineOf(*error));
}

TextRows Connection::Rows(const std::string& query) const {
  const Api& api = Library();
  Result result;
  const std::string as_text = fmt::format("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM ({}\n)", query);
  if (const std::optional<std::string> error = RunTrusted(get(), as_text, result)) {
    throw BadInput(FirstLineOf(*error));
  }
  TextRows rows;
  while (const Chunk chunk = result.Next()) {
    for (Index at = 0; at < api.data_chunk_get_size(chunk.get()); ++at) {
      std::vector<std::string>& row = rows.emplace_back();
      for (Index column = 0; column < api.column_count(result.get()); ++column) {
        Handle vector = api.data_chunk_get_vector(chunk.get(), column);
        row.emplace_back(IsNullAt(vector, at) ? "" : StringAt(vector, at));
      }
    }
  }
  return rows;
}

std::string FirstLineOf(std::string_view error) {
  return Printable(Trim(error.substr(0, error.find('\n'))));
}

}  // namespace gtest_ctx::sql::duckdb
