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
#include "db/sqlite/reader.h"
#include "db/sqlite/scratch.h"
#include "db/sqlite/script.h"
#include "db/sqlite/virtual_tables.h"
#include "db/tables.h"
#include "db/temp_folder.h"
#include "db/words.h"

namespace gtest_ctx::db::sqlite {
namespace {

void DropTriggers(const Connection& copy) {
  for (const auto& row : copy.Execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")) {
    copy.Execute("DROP TRIGGER " + QuoteIdentifier(row[0]));
  }
}

// SQLite keeps only the whole CREATE VIEW, whose query follows the first AS.
void NarrowView(const Connection& copy, const Table& view, const std::string& filter) {
  const std::string whole = QuoteIdentifier(view.name + " unfiltered");
  std::vector<std::string> columns;
  for (const Column& column : view.columns) columns.push_back(QuoteIdentifier(column.name));
  const std::string stored =
      copy.Execute("SELECT sql FROM sqlite_master WHERE name = " + QuoteLiteral(view.name))[0][0];
  const Words words(stored);
  std::size_t as = 0;
  while (as < words.size() && !words.Is(as, {"as"})) ++as;
  if (as == words.size()) throw BadInput(fmt::format("cannot read the view '{}'", view.name));
  copy.Execute(
      fmt::format("DROP VIEW {0}; CREATE VIEW {0}({1}) AS WITH {2}({1}) AS ({3}\n) "
                  "SELECT * FROM {2} AS kept WHERE {4}",
                  QuoteIdentifier(view.name), fmt::join(columns, ", "), whole,
                  stored.substr(words.EndOf(as)), filter));
}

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
  std::string ReaderUrl(const std::vector<std::string>& tables) override {
    const std::lock_guard lock(mutex_);
    if (const auto found = handed_out_.find(tables); found != handed_out_.end())
      return found->second;
    const std::filesystem::path file = NewFile();
    const Connection copy = CopyInto(file);
    if (const std::optional<Visibility> visible = VisibilityOf(tables)) {
      for (const Table& table : catalogue_.tables) {
        const std::string name = AsciiLower(table.name);
        if (!visible->hidden.contains(name) || visible->behind_views.contains(name)) continue;
        copy.Execute(fmt::format("DROP {} IF EXISTS {}",
                                 table.kind == Table::Kind::kView ? "VIEW" : "TABLE", table.Sql()));
      }
    }
    std::filesystem::permissions(file, std::filesystem::perms::owner_read);
    return handed_out_[tables] = file;
  }

  const StreamingReader* Unrestricted() override { return &Reader({}); }

  Copy Filtered(const RowFilters& filters, const std::string& subject,
                const std::vector<std::string>& tables) override {
    return copies_.Get(filters, subject, tables, [&] {
      const std::lock_guard lock(mutex_);
      const std::shared_ptr<std::filesystem::path> file(new auto(NewFile()), [](const auto* path) {
        std::error_code ignored;
        std::filesystem::remove(*path, ignored);
        delete path;
      });
      const Connection copy = CopyInto(*file);
      for (const auto& [label, filter] : filters) {
        const Table* table = catalogue_.Find(label);
        if (table == nullptr || filter == kEveryRow) continue;
        if (table->kind == Table::Kind::kView) {
          NarrowView(copy, *table, filter);
        } else {
          copy.Execute(fmt::format("DELETE FROM {} AS kept WHERE NOT coalesce({}, 0)", table->Sql(),
                                   filter));
        }
      }
      RebuildFullTextIndexes(copy);
      return Copy{.database = ReaderOf(*file, tables, file), .url = *file};
    });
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
  bool is_private() const { return spec_.file.empty(); }
  Connection Open() const { return {file_, Connection::Mode::kRead, clock_}; }

  std::filesystem::path NewFile() {
    if (!folder_) folder_.emplace(TempFolder::Needs{});
    return folder_->path() / fmt::format("{}.sqlite", ++files_);
  }

  Connection CopyInto(const std::filesystem::path& file) const {
    Connection copy(file, Connection::Mode::kWrite, clock_);
    Open().CopyTo(copy);
    copy.Execute("PRAGMA journal_mode = MEMORY");  // The original may have been in WAL mode.
    DropTriggers(copy);
    return copy;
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
  std::map<std::vector<std::string>, std::string> handed_out_;
  CopyCache copies_;
};

}  // namespace

std::unique_ptr<Source> OpenSource(const DatabaseSpec& spec, const SourceOptions& options) {
  return std::make_unique<SqliteSource>(spec, options);
}

}  // namespace gtest_ctx::db::sqlite
