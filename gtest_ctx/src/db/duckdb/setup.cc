#include "db/duckdb/setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "base/hash.h"
#include "base/interrupt.h"
#include "base/text.h"
#include "db/duckdb/catalogue.h"
#include "db/duckdb/clock.h"
#include "db/duckdb/cloner.h"
#include "db/duckdb/watchdog.h"
#include "db/file_source.h"
#include "db/script.h"
#include "db/setup.h"
#include "db/words.h"
#include "input/glob.h"

namespace gtest_ctx::db::duckdb {
namespace {

namespace fs = std::filesystem;

// The line that an error points at, counted from 0 at the statement's first.
int LinesBefore(std::string_view error) {
  constexpr std::string_view kMark = "\nLINE ";
  const std::size_t at = error.rfind(kMark);
  int line = 1;
  if (at != std::string_view::npos) {
    std::from_chars(error.data() + at + kMark.size(), error.data() + error.size(), line);
  }
  return line - 1;
}

// With the explanation that follows it, as for a bad line of a CSV file.
std::string SetupErrorText(std::string_view error) {
  return Printable(Abbreviate(Trim(error.substr(0, error.rfind("\nLINE "))), 1000));
}

// Whether the string at `at` is where a statement names a file to read: FROM 'a.csv',
// read_parquet('a.parquet') or read_csv(['a.csv', 'b.csv']).
bool NamesDataFile(const Words& words, std::size_t at) {
  if (words.Is(at - 1, {"from", "join", "database"})) {
    return !words.Is(at - 2, {"distinct"}) && !words.Is(at + 1, {")"});
  }
  std::size_t first = at;
  while (words.Is(first - 1, {","}) && words.IsKind(first - 2, sql::Token::Kind::kString))
    first -= 2;
  if (words.Is(first - 1, {"["})) at = first - 1;
  const std::string& function = words.Meaning(at - 2);
  return words.Is(at - 1, {"("}) && (function.starts_with("read_") || function == "parquet_scan");
}

class Loader {
 public:
  Loader(const SourceOptions& options, fs::path database)
      : options_(options), database_(std::move(database)) {}

  void Load(const std::string& text, const fs::path& file) {
    const fs::path folder = fs::absolute(file).parent_path();
    const Connection connection = Connect();
    // For paths that are not plain strings. The setting is a list, and has no way to quote a comma.
    if (folder.string().find(',') == std::string::npos) {
      connection.Execute("SET file_search_path = " + QuoteLiteral(folder.string()));
    }
    const Watchdog until_interrupted(connection, Deadline::max());
    Script script(text);
    while (const std::optional<Script::Piece> piece = script.Next()) {
      const std::optional<std::string> error =
          connection.Try(WithSeedAndPaths(piece->text, folder));
      if (Interrupted()) throw Outage("interrupted while loading the database");
      if (error) throw BadInput({file, piece->line + LinesBefore(*error)}, SetupErrorText(*error));
    }
    if (connection.Try("BEGIN; ROLLBACK")) {
      throw BadInput({file}, "the file ends inside a transaction; add COMMIT");
    }
  }

  // A reader can open no file, so a view of one becomes a table. Views of such views stay views.
  void StoreViewsOfFiles(const Location& where) {
    for (;;) {
      Close();
      const Connection reader(Instance(database_, Instance::Mode::kLocked));
      std::vector<Table> blocked;
      for (auto& [view, error] : ReadCatalogueAndErrors(reader).unreadable_views) {
        if (error.starts_with("Permission Error")) blocked.push_back(std::move(view));
      }
      if (blocked.empty()) return;
      const std::map<std::string, std::string> definitions = ReadDefinitions(reader);
      std::vector<Table> direct = blocked;
      std::erase_if(direct, [&](const Table& view) {
        return std::ranges::any_of(blocked, [&](const Table& other) {
          return other.label != view.label && MentionsName(definitions.at(view.Sql()), other.name);
        });
      });
      Store(direct.empty() ? blocked : direct, where);
    }
  }

  Connection Connect() {
    if (!instance_) instance_.emplace(database_, Instance::Mode::kWrite);
    Connection connection(*instance_);
    constexpr std::int64_t kSeeds = 1'000'000'007;
    connection.Execute(fmt::format("SELECT setseed({} / {}); {}", options_.seed % kSeeds, kSeeds,
                                   ClockMacros(connection, options_.clock)));
    return connection;
  }

  void Close() {
    Connect().Execute("CHECKPOINT");
    instance_.reset();
  }

  SetupRecord& record() { return record_; }

 private:
  void Store(const std::vector<Table>& views, const Location& where) {
    try {
      StoreViews(Connect(), views);
    } catch (const BadInput& error) {
      throw BadInput(where, error.what());
    }
    for (const Table& view : views) {
      record_.notes.push_back(fmt::format(
          "the view '{}' reads files, so its rows were stored as a table", Printable(view.label)));
    }
  }

  // With the seed in place, and with data files' paths made absolute: DuckDB would look in the
  // current folder first.
  std::string WithSeedAndPaths(std::string_view statement, const fs::path& folder) {
    const Words words(statement);
    std::string filled;
    std::size_t copied = 0;
    const auto replace = [&](std::size_t first, std::size_t last, const std::string& text) {
      filled += statement.substr(copied, words[first].offset - copied);
      filled += QuoteLiteral(text);
      copied = words.EndOf(last);
    };
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (!words.IsKind(at, sql::Token::Kind::kString)) continue;
      const std::string& text = words.Meaning(at);
      if (text == "gtest_ctx.seed" && words.MatchesAt(at - 2, {"current_setting", "("}) &&
          words.Is(at + 1, {")"})) {
        replace(at - 2, at + 1, std::to_string(options_.seed));
      } else if (NamesDataFile(words, at) && NoteDataFiles(folder, text)) {
        replace(at, at, (folder / text).string());
      }
    }
    return filled.append(statement.substr(copied));
  }

  // Whether there are any.
  bool NoteDataFiles(const fs::path& folder, const std::string& pattern) {
    std::error_code ignored;
    if (pattern.empty()) return false;
    std::vector<fs::path> files = {folder / pattern};
    if (!fs::exists(files[0], ignored)) {
      files = input::IsGlob(pattern) ? input::Glob(folder, pattern) : std::vector<fs::path>();
    }
    for (const fs::path& file : files) record_.digest += FingerprintWholeFile(file);
    return !files.empty();
  }

  const SourceOptions& options_;
  const fs::path database_;
  std::optional<Instance> instance_;
  SetupRecord record_;
};

}  // namespace

SetupRecord SetUp(const DatabaseSpec& spec, const SourceOptions& options,
                  const std::filesystem::path& database) {
  if (!spec.setup_command.empty()) RunSetupCommand(spec, options, database);
  Loader loader(options, database);
  for (const fs::path& file : spec.setup) {
    const std::string text = ReadSetupFile(file, SetupEncoding::kUtf8);
    loader.record().digest += Sha256(text);
    loader.Load(text, file);
  }
  loader.StoreViewsOfFiles(spec.where);
  if (options.after_setup) {
    const Catalogue made = ReadCatalogueAndErrors(loader.Connect()).catalogue;
    for (const std::string& sql : options.after_setup(made)) {
      loader.Load(sql, spec.where.file.empty() ? database : fs::path(spec.where.file));
    }
    loader.Close();
  }
  return std::move(loader.record());
}

}  // namespace gtest_ctx::db::duckdb
