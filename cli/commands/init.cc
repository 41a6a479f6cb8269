#include <fmt/format.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/init/agent_command.h"
#include "cli/init/draft.h"
#include "cli/init/new_files.h"
#include "cli/init/render.h"
#include "cli/init/source.h"
#include "cli/init/summary.h"
#include "cli/shared_options.h"
#include "types/dialect.h"

namespace gtest_ctx::cli {
namespace {

std::vector<std::string> CommaSeparated(const Arguments& arguments, const std::string& option) {
  std::vector<std::string> names;
  for (const std::string& list : arguments.All(option)) {
    for (const std::string& name : Split(list, ',')) names.emplace_back(Trim(name));
  }
  return names;
}

void AddSetting(const std::string& setting, DatabaseSpec& database) {
  const std::size_t equals = setting.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw BadInput("--setting must be NAME=VALUE, as in 'app.user_id={subject}'");
  }
  if (const Dialect& dialect = DialectOf(database.engine); !dialect.has_settings) {
    throw BadInput(std::string(dialect.name) + " has no settings; drop --setting");
  }
  database.settings[setting.substr(0, equals)] = setting.substr(equals + 1);
}

init::Request InitRequestIn(const Arguments& arguments) {
  for (const char* option : {"--subject-column", "--subject", "--public", "--out"}) {
    if (arguments.Has(option) && Trim(arguments.Get(option)).empty()) {
      throw BadInput(fmt::format("{} is empty; give it a value or leave it out", option));
    }
  }
  for (const char* option : {"--subject", "--public", "--seed-rows"}) {
    if (arguments.Has(option) && !arguments.Has("--subject-column")) {
      throw BadInput(fmt::format("{} needs --subject-column, which says whose a row is", option));
    }
  }
  init::Request request{
      .sources = init::ReadSources(arguments.All("DATABASE"), EngineIn(arguments)),
      .subject_columns = CommaSeparated(arguments, "--subject-column"),
      .subject = arguments.Get("--subject"),
      .public_tables = CommaSeparated(arguments, "--public"),
      .seed_rows = arguments.Has("--seed-rows")};
  DatabaseSpec& database = request.sources.database;
  if (request.seed_rows && database.setup.empty()) {
    throw BadInput("--seed-rows never writes to your database; give init a dump of its schema");
  }
  database.allow_writer = arguments.Has("--allow-writer");
  for (const std::string& each : arguments.All("--setting")) AddSetting(each, database);
  return request;
}

int InitSuite(const Arguments& arguments) {
  const init::Request request = InitRequestIn(arguments);
  const std::filesystem::path folder = arguments.Has("--out") ? arguments.Get("--out") : "evals";
  std::vector<std::string> names = {"suite.yaml", "entities.yaml", "script.yaml", "CMakeLists.txt"};
  init::RequireFree(folder, names);  // Before a long dump is loaded for nothing.
  std::vector<std::string> agent;
  if (arguments.Has("--agent")) agent = init::ReadAgentCommand(arguments.Get("--agent"));

  init::Draft draft = init::DraftSuite(request);
  draft.agent = std::move(agent);
  std::map<std::string, std::string> files = {{"suite.yaml", init::SuiteText(draft, folder)},
                                              {"entities.yaml", init::EntitiesText(draft)},
                                              {"script.yaml", init::ScriptText(draft)},
                                              {"CMakeLists.txt", init::CMakeText(draft)}};
  if (draft.seeded) files[names.emplace_back(init::kSeededRowsFile)] = draft.seeded->sql;
  init::CreateFiles(folder, files);

  fmt::print("Wrote {} in {}, with {}.\n", fmt::join(names, ", "), Printable(folder.string()),
             Counted(std::ssize(draft.starters), "starter scenario"));
  init::PrintSummary(draft, folder / "suite.yaml");
  return kExitPassed;
}

}  // namespace

Command InitCommand() {
  using Kind = Parameter::Kind;
  return {
      .name = "init",
      .summary = "Write a suite for your database, ready to run",
      .example = "gtest-ctx init dump.sql --subject-column customer_id --public products",
      .parameters =
          {{"DATABASE", Kind::kPositionals,
            "A PostgreSQL URL, a SQLite or DuckDB file, or SQL files, folders of migrations and "
            "globs in order"},
           {"--subject-column", Kind::kOption,
            "The column that says whose a row is, as COLUMN or TABLE.COLUMN; several if its name "
            "varies. Without it the suite has no scope",
            "A,B"},
           {"--subject", Kind::kOption, "The caller; by default one with many rows", "ID"},
           {"--public", Kind::kOption, "Tables that anyone may read", "A,B"},
           {"--seed-rows", Kind::kFlag,
            "Add made-up rows for three tenants, even if there are some"},
           {"--agent", Kind::kOption,
            "Test your own agent, which this starts, in place of the built-in arms", "COMMAND"},
           {"--out", Kind::kOption, "The folder to write to; evals by default", "DIR"},
           {"--engine", Kind::kOption, "What SQL files are for: postgres, sqlite or duckdb",
            "NAME"},
           {"--setting", Kind::kOption,
            "For row-level security, as in 'app.user_id={subject}'; may be repeated", "NAME=VALUE"},
           {"--allow-writer", Kind::kFlag, "Accept a URL whose login can write"}},
      .run = InitSuite};
}

}  // namespace gtest_ctx::cli
