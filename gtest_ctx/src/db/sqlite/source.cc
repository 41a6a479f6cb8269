#include "db/sqlite/source.h"

#include <fmt/format.h>

#include <mutex>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
#include "db/copy_cache.h"
#include "db/file_source.h"
#include "db/setup.h"
#include "db/sqlite/catalogue.h"
#include "db/sqlite/cloner.h"
#include "db/sqlite/reader.h"
#include "db/sqlite/scratch.h"
#include "db/sqlite/script.h"
#include "db/tables.h"

namespace gtest_ctx::db::sqlite {
namespace {

std::string FingerprintWithLog(const std::filesystem::path& file) {
  return FingerprintFile(file) + FingerprintFile(file.string() + "-wal");
}

class SqliteSource final : public FileSource {
 public:
  SqliteSource(const DatabaseSpec& spec, const SourceOptions& options)
      : FileSource("database.sqlite"), spec_(spec), clock_(options.clock), file_(spec.file) {
    const std::string digest = is_private() ? SetUp(options) : "";
    catalogue_ = ReadCatalogue(Open());
    cloner_.emplace(file_, catalogue_, clock_, [this] { return NewFile(); });
    fingerprint_ = is_private()
                       ? FingerprintSetup(spec, options, catalogue_, digest)
                       : ShortHash(FingerprintSchema(catalogue_) + FingerprintWithLog(file_));
  }

  Copy Filtered(const Selection& selection) override {
    return copies_.Get(selection, [&] {
      const std::lock_guard lock(mutex());
      const TemporaryFile file = NewTemporaryFile();
      Doubts doubts = cloner_->Make(selection, Connection(*file, Connection::Mode::kWrite, clock_));
      return Copy{.database = ReaderOf(*file, selection.tables, file),
                  .doubts = std::move(doubts),
                  .bytes = std::filesystem::file_size(*file)};
    });
  }

  std::vector<std::string> UnfrozenClockReads() override { return {}; }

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
    const std::lock_guard lock(mutex());
    return ScratchCopyOf(Open(), Connection(NewFile(), Connection::Mode::kWrite, clock_));
  }

  std::string version() const override { return fmt::format("SQLite {}", sqlite3_libversion()); }
  std::string fingerprint() const override { return fingerprint_; }

 private:
  bool is_private() const { return IsPrivate(spec_); }
  Connection Open() const { return {file_, Connection::Mode::kRead, clock_}; }

  std::shared_ptr<const StreamingReader> NewReader(
      const std::vector<std::string>& tables) override {
    return ReaderOf(file_, tables, nullptr);
  }

  void WriteForProgram(const Selection& selection, const std::filesystem::path& file) override {
    const Connection copy(file, Connection::Mode::kWrite, clock_);
    cloner_->Make(selection, copy, Cloner::Layout::kOriginal);
    if (const std::optional<Visibility> visible = VisibilityOf(selection.tables)) {
      for (const Table& table : catalogue_.tables) {
        const std::string name = AsciiLower(table.name);
        if (!visible->hidden.contains(name) || visible->behind_views.contains(name)) continue;
        copy.Execute(fmt::format("DROP {} IF EXISTS {}",
                                 table.kind == Table::Kind::kView ? "VIEW" : "TABLE", table.Sql()));
      }
    }
  }

  // Returns the hashes of the files.
  std::string SetUp(const SourceOptions& options) {
    file_ = NewFile();
    if (!spec_.setup_command.empty()) RunSetupCommand(spec_, options, file_);
    const Connection connection(file_, Connection::Mode::kWrite, clock_);
    std::string digest;
    if (!spec_.file.empty()) {
      Connection(spec_.file, Connection::Mode::kRead, clock_).CopyTo(connection);
      digest = FingerprintWithLog(spec_.file);
    }
    DefineSeedSetting(connection, options.seed);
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

  std::optional<Cloner> cloner_;
  CopyCache copies_;
};

}  // namespace

std::unique_ptr<Source> OpenSource(const DatabaseSpec& spec, const SourceOptions& options) {
  return std::make_unique<SqliteSource>(spec, options);
}

}  // namespace gtest_ctx::db::sqlite
