#include "db/sqlite/source.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <map>
#include <mutex>
#include <system_error>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "db/copy_cache.h"
#include "db/setup.h"
#include "db/sqlite/catalogue.h"
#include "db/sqlite/cloner.h"
#include "db/sqlite/reader.h"
#include "db/sqlite/scratch.h"
#include "db/sqlite/script.h"
#include "db/tables.h"
#include "db/temp_folder.h"

namespace gtest_ctx::db::sqlite {
namespace {

// Its size and its start, where the header counts the writes: a file may hold gigabytes.
std::string FingerprintFile(const std::filesystem::path& file) {
  constexpr std::uintmax_t kMostRead = std::uintmax_t{4} << 20U;
  std::error_code absent;
  const std::uintmax_t size = std::filesystem::file_size(file, absent);
  if (absent || size == 0) return "";
  std::string start(std::min(size, kMostRead), '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
  return fmt::format("{} {}", size, Sha256(start));
}

class SqliteSource final : public Source {
 public:
  SqliteSource(const DatabaseSpec& spec, const SourceOptions& options)
      : spec_(spec), clock_(options.clock), file_(spec.file) {
    const std::string digest = is_private() ? SetUp(options) : "";
    catalogue_ = ReadCatalogue(Open());
    cloner_.emplace(file_, catalogue_, clock_, [this] { return NewFile(); });
    fingerprint_ = is_private() ? FingerprintSetup(spec, options, catalogue_, digest)
                                : ShortHash(FingerprintSchema(catalogue_) + FingerprintFile(file_) +
                                            FingerprintFile(file_.string() + "-wal"));
  }

  const StreamingReader& Reader(const std::vector<std::string>& tables) override {
    const std::lock_guard lock(mutex_);
    std::shared_ptr<const StreamingReader>& reader = readers_[tables];
    if (!reader) reader = ReaderOf(file_, tables, nullptr);
    return *reader;
  }

  // A copy, since nothing else could keep another process from writing or from reading the rest.
  std::string ReaderFile(const std::vector<std::string>& tables) override {
    const std::lock_guard lock(mutex_);
    HandedOut& handed = handed_out_[tables];
    std::error_code ignored;
    if (!handed.file) {
      handed.file = HandOut({.tables = tables});
    } else if (std::filesystem::last_write_time(*handed.file, ignored) != handed.written) {
      // Root can write to it all the same, and other subjects' rows must be there for the next
      // turn.
      std::filesystem::rename(*HandOut({.tables = tables}), *handed.file);
      for (const char* suffix : {"-wal", "-shm"})
        std::filesystem::remove(handed.file->string() + suffix);
    }
    handed.written = std::filesystem::last_write_time(*handed.file);
    return *handed.file;
  }

  const StreamingReader* Unrestricted() override { return &Reader({}); }

  Copy Filtered(const Selection& selection) override {
    return copies_.Get(selection, [&] {
      const std::lock_guard lock(mutex_);
      const std::shared_ptr<const std::filesystem::path> file = NewPassingFile();
      Doubts doubts = cloner_->Make(selection, Connection(*file, Connection::Mode::kWrite, clock_));
      return Copy{.database = ReaderOf(*file, selection.tables, file),
                  .doubts = std::move(doubts),
                  .bytes = std::filesystem::file_size(*file)};
    });
  }

  std::shared_ptr<const std::filesystem::path> FilteredFile(const Selection& selection) override {
    const std::lock_guard lock(mutex_);
    return HandOut(selection);
  }

  std::vector<std::string> UnfrozenClockReads() override { return {}; }
  std::vector<std::string> WritePrivileges() override { return {}; }

  std::optional<std::vector<std::string>> TryWrites() override {
    if (!is_private()) return std::nullopt;
    const std::string attempt = "CREATE TABLE \"written by the reader\" (x)";
    const Connection connection = Open();
    const int status =
        sqlite3_exec(connection.get(), ("BEGIN; " + attempt).c_str(), nullptr, nullptr, nullptr);
    return status == SQLITE_OK ? std::vector{attempt} : std::vector<std::string>();
  }

  std::unique_ptr<Scratch> ScratchCopy() override {
    if (!is_private()) return nullptr;
    const std::lock_guard lock(mutex_);
    return ScratchCopyOf(Open(), Connection(NewFile(), Connection::Mode::kWrite, clock_));
  }

  std::string version() const override { return fmt::format("SQLite {}", sqlite3_libversion()); }
  std::string fingerprint() const override { return fingerprint_; }

 private:
  struct HandedOut {
    std::shared_ptr<const std::filesystem::path> file;
    std::filesystem::file_time_type written;
  };

  bool is_private() const { return spec_.file.empty(); }
  Connection Open() const { return {file_, Connection::Mode::kRead, clock_}; }

  std::filesystem::path NewFile() {
    if (!folder_) folder_.emplace(TempFolder::Needs{});
    return folder_->path() / fmt::format("{}.sqlite", ++files_);
  }

  // One that is removed with the last pointer to its path. All have one name, which a program may
  // show.
  std::shared_ptr<const std::filesystem::path> NewPassingFile() {
    const std::filesystem::path folder = NewFile().replace_extension();
    std::filesystem::create_directory(folder);
    return {new auto(folder / "database.sqlite"), [](const std::filesystem::path* path) {
              std::error_code ignored;
              std::filesystem::remove_all(path->parent_path(), ignored);
              delete path;
            }};
  }

  std::shared_ptr<const std::filesystem::path> HandOut(const Selection& selection) {
    std::shared_ptr<const std::filesystem::path> file = NewPassingFile();
    const Connection copy(*file, Connection::Mode::kWrite, clock_);
    cloner_->Make(selection, copy, Cloner::Layout::kOriginal);
    if (const std::optional<Visibility> visible = VisibilityOf(selection.tables)) {
      for (const Table& table : catalogue_.tables) {
        const std::string name = AsciiLower(table.name);
        if (!visible->hidden.contains(name) || visible->behind_views.contains(name)) continue;
        copy.Execute(fmt::format("DROP {} IF EXISTS {}",
                                 table.kind == Table::Kind::kView ? "VIEW" : "TABLE", table.Sql()));
      }
    }
    std::filesystem::permissions(*file, std::filesystem::perms::owner_read);
    return file;
  }

  // Returns the hashes of the files.
  std::string SetUp(const SourceOptions& options) {
    file_ = NewFile();
    if (!spec_.setup_command.empty()) RunSetupCommand(spec_, options, file_);
    const Connection connection(file_, Connection::Mode::kWrite, clock_);
    OfferSeed(connection, options.seed);
    std::string digest;
    for (const std::filesystem::path& file : spec_.setup) {
      const std::string text = ReadSetupFile(file, SetupEncoding::kUtf8);
      digest += Sha256(text);
      LoadScript(connection, text, file);
    }
    if (!options.after_setup) return digest;
    for (const std::string& sql : options.after_setup(ReadCatalogue(connection))) {
      LoadScript(connection, sql, spec_.where.file);
    }
    return digest;
  }

  std::optional<Visibility> VisibilityOf(const std::vector<std::string>& tables) const {
    if (tables.empty()) return std::nullopt;
    return Visibility(Open(), catalogue_, OnlyTables(catalogue_, tables, spec_.where));
  }

  std::shared_ptr<const StreamingReader> ReaderOf(const std::filesystem::path& file,
                                                  const std::vector<std::string>& tables,
                                                  std::shared_ptr<const void> keep_alive) const {
    return std::make_shared<sqlite::Reader>(
        OnlyTables(catalogue_, tables, spec_.where),
        sqlite::Reader::Options{file, spec_.timeout, clock_, VisibilityOf(tables),
                                std::move(keep_alive)});
  }

  const DatabaseSpec spec_;
  const Clock clock_;
  std::filesystem::path file_;
  Catalogue catalogue_;
  std::string fingerprint_;

  std::mutex mutex_;
  std::optional<TempFolder> folder_;
  int files_ = 0;
  std::map<std::vector<std::string>, std::shared_ptr<const StreamingReader>> readers_;
  std::map<std::vector<std::string>, HandedOut> handed_out_;
  std::optional<Cloner> cloner_;
  CopyCache copies_;
};

}  // namespace

std::unique_ptr<Source> OpenSource(const DatabaseSpec& spec, const SourceOptions& options) {
  return std::make_unique<SqliteSource>(spec, options);
}

}  // namespace gtest_ctx::db::sqlite
