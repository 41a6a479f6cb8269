#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/text.h"
#include "input/glob.h"
#include "input/timeout.h"
#include "suite/fields.h"
#include "suite/sections.h"
#include "types/dialect.h"
#include "types/engine_of_file.h"

namespace gtest_ctx::suite {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> FilesNamedBy(const Config& item) {
  const std::string pattern = item.Expanded();
  std::error_code ignored;
  if (!input::IsGlob(pattern) || fs::exists(item.Path(), ignored)) {
    return {ExistingFile(item)};
  }
  std::vector<fs::path> files = input::Glob(fs::path(item.where().file).parent_path(), pattern);
  if (files.empty()) {
    item.Reject(
        fmt::format("no file matches '{}'; paths are relative to the suite", Excerpt(pattern)));
  }
  return files;
}

std::vector<fs::path> ReadSetupFiles(const Config& setup) {
  std::vector<fs::path> files;
  for (const Config& item : setup.is_list() ? setup.Items() : std::vector{setup}) {
    if (!item) item.Reject("'setup' has a blank item; name a file or remove it");
    for (const fs::path& file : FilesNamedBy(item)) {
      // [schema.sql, "*.sql"] puts one file first, and does not mean to run it twice.
      if (std::ranges::find(files, file) == files.end()) files.push_back(file);
    }
  }
  if (files.empty() && setup.is_list() && setup.Items().empty()) {
    setup.Reject("'setup' is empty; list at least one SQL file");
  }
  return files;
}

// ${DATABASE_URL} is left for the command, where it is the private database. Filling it in from
// our own environment could aim a migration at a real one.
std::vector<std::string> ReadSetupCommand(const Config& setup) {
  setup.AllowKeys({"command"});
  const Config command = setup.Required("command");
  std::vector<std::string> words = command.Texts();
  if (command && (!command.is_list() || words.empty())) {
    command.Reject(
        "'command' must be a list of a program and its arguments, as in [make, migrate]");
  }
  return words;
}

// While the URL's variable is not set, only the keys beside it can tell the engine.
std::optional<Engine> EngineOfOwnKeys(const Config& database) {
  for (const Engine engine : AllEngines()) {
    for (const std::string& key : Split(DialectOf(engine).own_keys, ' ')) {
      if (!key.empty() && database[key]) return engine;
    }
  }
  return std::nullopt;
}

Engine EngineOfUrl(const Config& database) {
  const std::string url = database["url"].Expanded();
  const std::optional<Engine> engine = url.starts_with("${")
                                           ? EngineOfOwnKeys(database)
                                           : FindEngine(url.substr(0, url.find("://")));
  return engine && DialectOf(*engine).opens_urls ? *engine : Engine::kPostgres;
}

Engine ReadEngine(const Config& database) {
  const std::optional<Engine> named = FindEngine(database["engine"].OneOf(EngineKeys()));
  Engine engine = named.value_or(Engine::kPostgres);
  const std::optional<Engine> of_file =
      database["file"] ? EngineOfFile(database["file"].Path()) : std::nullopt;
  if (!named && database["file"]) {
    engine = of_file.value_or(Engine::kSqlite);
  } else if (!named) {
    engine = EngineOfUrl(database);
  }
  const Dialect& dialect = DialectOf(engine);
  if (dialect.opens_files && of_file && *of_file != engine) {
    database["file"].Reject(fmt::format("the file is a {} database, and not {}'s; set 'engine: {}'",
                                        DialectOf(*of_file).name, dialect.name,
                                        DialectOf(*of_file).key));
  }
  if (!dialect.opens_files && database["file"]) {
    database["file"].Reject(fmt::format("'file' is for {}; give {} {}'url'",
                                        EnginesWith(&Dialect::opens_files), dialect.name,
                                        dialect.runs_setup ? "'setup' or " : ""));
  }
  if (named && !dialect.opens_urls && database["url"]) {
    database["url"].Reject(fmt::format("'url' is for {}; give {} 'setup' or 'file'",
                                       EnginesWith(&Dialect::opens_urls), dialect.name));
  }
  if (!dialect.has_settings && database["settings"]) {
    database["settings"].Reject(
        fmt::format("{} has no session settings; remove 'settings'", dialect.name));
  }
  if (!dialect.runs_setup && database["setup"]) {
    database["setup"].Reject(fmt::format(
        "{} has no private database for 'setup'; load the data yourself, and give 'url'",
        dialect.name));
  }
  return engine;
}

Config ReadOwnKeys(const Config& database, const Dialect& dialect) {
  const std::vector<std::string_view> common = {
      "engine", "setup", "url", "file", "settings", "timeout", "allow_copy", "allow_writer"};
  const std::vector<std::string> own = Split(dialect.own_keys, ' ');
  std::vector<std::string_view> keys = common;
  if (!dialect.own_keys.empty()) keys.insert(keys.end(), own.begin(), own.end());
  database.AllowKeys(keys);
  for (const std::string& key : own) {
    // The value is not shown, for it may be a secret.
    if (!key.empty() && database[key] && !database[key].is_scalar()) {
      database[key].Reject(fmt::format("'{}' must be text, and not a list or a map", key));
    }
  }
  return database.Without(common);
}

}  // namespace

DatabaseSpec ReadDatabase(const Config& database) {
  DatabaseSpec spec;
  spec.where = database.where();
  if (!database.is_map()) {
    // The value is not shown, for it may be a URL with a password.
    if (database) database.Reject("'database' must be a map with 'setup', 'url' or 'file'");
    return spec;
  }
  spec.engine = ReadEngine(database);
  spec.options = ReadOwnKeys(database, DialectOf(spec.engine));
  const Config setup = database["setup"];
  if (std::ranges::count_if(std::vector{setup, database["url"], database["file"]},
                            [](const Config& source) { return static_cast<bool>(source); }) != 1) {
    database.Reject("'database' needs exactly one of 'setup', 'url' and 'file'");
  }
  if (setup.is_map()) {
    spec.setup_command = ReadSetupCommand(setup);
  } else if (setup) {
    spec.setup = ReadSetupFiles(setup);
  }
  spec.url = database["url"].Expanded();
  if (database["url"].is_scalar() && Trim(spec.url).empty()) {
    database["url"].Reject("'url' is blank; give it a value");
  }
  spec.file = ExistingFile(database["file"]);
  for (const auto& [name, value] : database["settings"].Entries())
    spec.settings[name] = value.Expanded();
  spec.timeout = input::ReadTimeout(database["timeout"]).value_or(spec.timeout);
  spec.allow_copy = database["allow_copy"].Boolean().value_or(spec.allow_copy);
  spec.allow_writer = database["allow_writer"].Boolean().value_or(spec.allow_writer);
  return spec;
}

void ReadPlant(const Config& map, DatabaseSpec& database) {
  if (!HasKey(map, "plant")) return;
  const Config plant = map["plant"];
  if (!database.url.empty()) {
    plant.Reject(
        "'plant' needs a private database, and one given by 'url' is never changed; load a dump of "
        "it with 'setup'");
    return;
  }
  for (const Config& item : plant.is_list() ? plant.Items() : std::vector{plant}) {
    const fs::path file = ExistingFile(item);
    const auto is_it = [&](const fs::path& other) { return IsSameFile(file, other); };
    if (file.empty()) {
      item.Reject("'plant' is blank; name a SQL file or remove it");
    } else if (std::ranges::none_of(database.setup, is_it)) {
      database.setup.push_back(file);
    }
  }
}

}  // namespace gtest_ctx::suite
