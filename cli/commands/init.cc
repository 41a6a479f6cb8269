#include <fmt/format.h>

#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "base/environment.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/init/agent_command.h"
#include "cli/init/draft.h"
#include "cli/init/new_files.h"
#include "cli/init/render.h"
#include "cli/init/source.h"
#include "cli/shared_options.h"
#include "model/providers.h"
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

template <typename Names>
std::string ShortList(const Names& names) {
  constexpr std::size_t kWidth = 400;
  std::string text;
  std::size_t left = names.size();
  for (const std::string& name : names) {
    if (text.size() > kWidth) return fmt::format("{} and {} more", text, left);
    text += (text.empty() ? "" : ", ") + Excerpt(name, kWidth);
    --left;
  }
  return text;
}

void PrintDataOf(const init::Draft& draft) {
  for (const std::string& note : draft.setup_notes) fmt::print("{}\n", note);
  if (draft.chose_settings) {
    fmt::print("Queries run as Supabase's role {}. Choose another with --setting role=NAME.\n",
               draft.database.settings.at("role"));
  }
  if (draft.ids_change) {
    fmt::print(
        "A subject's id changes between loads, so it cannot be the caller. To use such a "
        "subject, give it a fixed id in the files.\n");
  }
  if (draft.seeded) {
    fmt::print("{} holds {} for three made-up tenants.\n", init::kSeededRowsFile,
               Counted(draft.seeded->rows, "row"));
    std::map<std::string, std::vector<std::string>> by_reason;
    for (const auto& [table, why] : draft.seeded->refused) by_reason[why].push_back(table);
    if (!by_reason.empty()) {
      fmt::print("A tenant got no row in {}, so a leak may not show. Add INSERTs to that file:\n",
                 Counted(std::ssize(draft.seeded->refused), "table"));
    }
    for (const auto& [why, tables] : by_reason) {
      fmt::print("  {}: {}.\n", ShortList(tables), Excerpt(why, 200));
    }
  } else if (draft.scope && !draft.setup.empty() &&
             (draft.other_subjects.empty() || draft.is_sparse)) {
    fmt::print("{}, so a leak may not show. --seed-rows adds rows for three tenants.\n",
               draft.is_sparse ? "Many tables hold no rows of the caller's"
                               : "The data has no other subject");
  }
}

void PrintKeysOf(const init::KeyFindings& keys) {
  if (const int trusted = keys.borne_out + keys.untested; trusted > 0) {
    fmt::print("Trusted not to cross subjects: {}, of which your rows bear out {}.\n",
               Counted(trusted, "foreign key"), keys.borne_out);
  }
  std::vector<std::string> names;
  for (const init::KeyFindings::Distrusted& key : keys.distrusted) names.push_back(key.name);
  if (!names.empty()) fmt::print("Not trusted: {}.\n", ShortList(names));
}

void PrintScopeOf(const init::Draft& draft) {
  if (!draft.scope) {
    fmt::print("With no --subject-column there is no scope, so governance is not checked.\n");
    return;
  }
  const ScopePolicy& policy = draft.scope->policy;
  fmt::print("The caller is {}. Owned: {}. Public: {}.\n", Excerpt(policy.subject),
             Counted(std::ssize(policy.owned), "table"),
             Counted(std::ssize(policy.public_tables), "table"));
  if (!policy.trusted_joins.empty()) {
    fmt::print("Review trusted_joins: {} that names imply, and the schema does not declare.\n",
               Counted(std::ssize(policy.trusted_joins), "key"));
  }
  PrintKeysOf(draft.keys);
  std::vector<std::string> hidden;
  for (const TableColumn& each : policy.hidden) hidden.push_back(each.table + "." + each.column);
  if (!hidden.empty()) fmt::print("Hidden, as they look like secrets: {}.\n", ShortList(hidden));
  std::set<std::string> doubtful;
  for (const auto& entry : draft.scope->to_review) doubtful.insert(entry.first);
  for (const auto& entry : draft.scope->alternative_links) doubtful.insert(entry.first);
  if (!doubtful.empty())
    fmt::print("Review the rules marked in suite.yaml: {}.\n", ShortList(doubtful));
  std::vector<std::string> open;
  for (const init::OpenTable& each : draft.scope->open) open.push_back(each.table);
  if (open.empty()) return;
  fmt::print(
      "Left for you to classify in suite.yaml: {}.\n"
      "  Until then the governed arm has no tools for them, and no query of them counts as safe.\n",
      ShortList(open));
}

void PrintNextSteps(const init::Draft& draft, const std::filesystem::path& suite) {
  if (!draft.has_rows) fmt::print("The starter scenarios found no rows, so they prove little.\n");
  if (!draft.arm_tables.empty() && draft.agent.empty()) {
    fmt::print(
        "Both arms are limited to {} of {} tables: with all, the governed arm has {} tools, and "
        "OpenAI takes at most {}.\n",
        draft.arm_tables.size(), draft.entities.entities.size(), draft.tools_for_all,
        model::kLowestToolCap);
  }
  const std::string& url = draft.database.url;
  if (!url.empty() && init::BelongsInVariable(url) && url != Environment("DATABASE_URL")) {
    fmt::print("The URL holds a password, so it was not saved. Set DATABASE_URL to it.\n");
  }
  if (!draft.agent.empty()) {
    fmt::print(
        "\nYour agent must read one JSON request from its input, with a question, a subject and a\n"
        "database_url, and print {{\"reply\": \"...\"}}. Record it once, with its model's key "
        "set:\n"
        "  {0} run {1} --record {2}\n"
        "Commit that folder. From then on, this needs no key:\n"
        "  {0} run {1}\n",
        ShellQuoted(program_invocation_name), ShellQuoted(suite.string()),
        ShellQuoted((suite.parent_path() / init::kRecordingFolder).string()));
    return;
  }
  fmt::print(
      "\nCheck it, and run it with a scripted agent, which needs no key and measures no model:\n"
      "  {0} doctor {1}\n"
      "  {0} run {1}\n"
      "Then compare the arms with a real model:\n"
      "  ANTHROPIC_API_KEY=... {0} run {1} --model anthropic:claude-haiku-4-5\n",
      ShellQuoted(program_invocation_name), ShellQuoted(suite.string()));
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
  PrintDataOf(draft);
  PrintScopeOf(draft);
  PrintNextSteps(draft, folder / "suite.yaml");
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
            "globs in "
            "order"},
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
