#include "db/duckdb/source.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <utility>

#include "base/descriptor.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/text.h"
#include "db/copy_cache.h"
#include "db/duckdb/catalogue.h"
#include "db/duckdb/clock.h"
#include "db/duckdb/cloner.h"
#include "db/duckdb/reader.h"
#include "db/duckdb/scratch.h"
#include "db/duckdb/setup.h"
#include "db/file_source.h"
#include "db/setup.h"
#include "db/tables.h"
#include "types/engine_of_file.h"

namespace gtest_ctx::db::duckdb {
namespace {

// Keeps writers out for as long as it is open. DuckDB's own lock would not: that kind is lost
// whenever the process closes any other descriptor of the file.
Descriptor LockForReading(const std::filesystem::path& file) {
  Descriptor opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!opened) throw BadInput({file}, "cannot be read: " + LastSystemError());
  if (EngineOfFile(file) != Engine::kDuckDb) {
    throw BadInput({file}, "is not a DuckDB database; load SQL, CSV or Parquet with 'setup'");
  }
  struct flock whole = {};
  whole.l_type = F_RDLCK;
  if (::fcntl(opened.get(), F_OFD_SETLK, &whole) != 0 && (errno == EAGAIN || errno == EACCES)) {
    throw BadInput({file},
                   "another program has it open for writing, and DuckDB then lets no one else read "
                   "it. Close that program, or have it open the file read-only");
  }
  return opened;
}

// With its write-ahead log. Returns the fingerprint of both.
std::string CopyUsersFile(const std::filesystem::path& file, const std::filesystem::path& copy) {
  namespace fs = std::filesystem;
  const Descriptor lock = LockForReading(file);
  std::string fingerprint;
  for (const char* ending : {"", ".wal"}) {
    if (!fs::exists(file.string() + ending)) continue;
    fs::copy_file(file.string() + ending, copy.string() + ending);
    fs::permissions(copy.string() + ending, fs::perms::owner_write, fs::perm_options::add);
    fingerprint += FingerprintFile(file.string() + ending);
  }
  return fingerprint;
}

class DuckDbSource final : public FileSource {
 public:
  // DuckDB names a database after its file, and views may use that name.
  DuckDbSource(const DatabaseSpec& spec, const SourceOptions& options)
      : FileSource(spec.file.empty() ? "gtest_ctx.duckdb" : spec.file.filename()),
        spec_(spec),
        original_{spec.file} {
    Library();  // Reports a missing library before any other mistake.
    SetupRecord setup;
    if (is_private()) {
      original_.file = NewFile();
      const std::string copied = spec.file.empty() ? "" : CopyUsersFile(spec.file, original_.file);
      setup = SetUp(spec, options, original_.file);
      setup.digest += copied;
    } else {
      lock_ = LockForReading(spec.file);
    }
    notes_ = std::move(setup.notes);
    const Connection connection = Connect();
    CatalogueAndErrors contents = ReadCatalogueAndErrors(connection);
    for (const auto& [view, error] : contents.unreadable_views) {
      notes_.push_back(fmt::format(
          "the view '{}' is left out, because {}", Printable(view.label),
          error.starts_with("Permission Error") ? "it reads other files; make it a table" : error));
    }
    original_.catalogue = std::move(contents.catalogue);
    original_.clock_macros = ClockMacros(connection, options.clock);
    fingerprint_ = is_private() ? FingerprintSetup(spec, options, original_.catalogue, setup.digest)
                                : ShortHash(FingerprintSchema(original_.catalogue) +
                                            FingerprintFile(spec.file) +
                                            FingerprintFile(spec.file.string() + ".wal"));
  }

  Copy Filtered(const Selection& selection) override {
    return copies_.Get(selection, [&] { return CopyOf(selection); });
  }

  std::vector<std::string> UnfrozenClockReads() override {
    return ViewsAndMacrosWhere(Connect(), ReadsRealClock);
  }
  std::vector<std::string> ClockReadsInReaderFile() override {
    return ViewsAndMacrosWhere(Connect(), ReadsClock);
  }
  std::string AdviceOnReaderFile(const std::string& error) const override {
    if (error.find("Could not set lock on file") == std::string::npos) return "";
    return "turns share the database's file, so open it with read_only=True";
  }

  std::optional<std::vector<std::string>> TryWrites() override {
    if (!is_private()) return std::nullopt;
    const std::string attempt = "CREATE TABLE \"written by the reader\" (x integer)";
    return Connect().Try("BEGIN; " + attempt) ? std::vector<std::string>() : std::vector{attempt};
  }

  std::unique_ptr<Scratch> ScratchCopy() override {
    if (!is_private()) return nullptr;
    return ScratchCopyOf(original_.file, NewFile());
  }

  std::vector<std::string> SetupNotes() const override { return notes_; }
  std::string version() const override { return "DuckDB " + sql::duckdb::LibraryVersion(); }
  std::string fingerprint() const override { return fingerprint_; }

 private:
  bool is_private() const { return IsPrivate(spec_); }
  Connection Connect() const {
    return Connection(Instance(original_.file, Instance::Mode::kLocked));
  }
  Catalogue Visible(const std::vector<std::string>& tables) const {
    return OnlyTables(original_.catalogue, tables, spec_.where);
  }

  std::shared_ptr<const StreamingReader> NewReader(
      const std::vector<std::string>& tables) override {
    if (!tables.empty()) return CopyOf({.tables = tables}).database;
    return std::make_shared<duckdb::Reader>(
        original_.catalogue,
        duckdb::Reader::Options{original_.file, spec_.timeout, original_.clock_macros});
  }

  void WriteForProgram(const Selection& selection, const std::filesystem::path& file) override {
    WriteCopy(original_, selection, Visible(selection.tables), file);
  }

  Copy CopyOf(const Selection& selection) {
    const TemporaryFile file = NewTemporaryFile();
    Catalogue visible = Visible(selection.tables);
    Doubts doubts = WriteCopy(original_, selection, visible, *file);
    return {.database = std::make_shared<duckdb::Reader>(
                std::move(visible),
                duckdb::Reader::Options{*file, spec_.timeout, original_.clock_macros, file}),
            // Joins and groups come in an order that follows the tables' sizes and ranges.
            .keeps_row_order = false,
            .doubts = std::move(doubts),
            .bytes = std::filesystem::file_size(*file)};
  }

  const DatabaseSpec spec_;
  Descriptor lock_;
  Original original_;
  std::vector<std::string> notes_;
  std::string fingerprint_;
  CopyCache copies_;
};

}  // namespace

std::unique_ptr<Source> OpenSource(const DatabaseSpec& spec, const SourceOptions& options) {
  return std::make_unique<DuckDbSource>(spec, options);
}

}  // namespace gtest_ctx::db::duckdb
