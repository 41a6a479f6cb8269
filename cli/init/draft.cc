#include "cli/init/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <utility>

#include "base/file.h"
#include "base/text.h"
#include "cli/init/subject.h"
#include "cli/init/supabase.h"
#include "cli/init/tool_budget.h"
#include "db/setup.h"
#include "db/source.h"
#include "db/temp_folder.h"
#include "entities/entities.h"
#include "model/providers.h"

namespace gtest_ctx::init {
namespace {

std::unique_ptr<db::Source> OpenWithAdvice(DatabaseSpec spec, db::Clock clock) {
  spec.allow_copy = true;  // Lets the keys be checked on the server. No copy is made.
  try {
    return db::Source::Open(spec, {.clock = clock, .how_to_allow_writer = "pass --allow-writer"});
  } catch (const db::SqliteSyntaxError& mistake) {
    throw BadInput(fmt::format(
        "{}\nThe files were loaded into PostgreSQL. For SQLite's SQL, pass --engine sqlite.",
        mistake.what()));
  }
}

void Seed(const Request& request, db::Source& source, const std::vector<std::string>& subjects,
          Draft& draft) {
  const bool is_new = std::ranges::count(subjects, request.subject) == 0;
  draft.seeded = SeedRows(AllRowsOf(source), *source.ScratchCopy(), *draft.scope,
                          {*draft.clock, subjects, is_new ? request.subject : ""});
}

// As a run will load it.
std::unique_ptr<db::Source> LoadAgain(const Draft& draft) {
  DatabaseSpec spec = draft.database;
  const db::TempFolder folder({});
  if (draft.seeded) {
    WriteFileAtomically(spec.setup.emplace_back(folder.path() / kSeededRowsFile),
                        draft.seeded->sql);
  }
  return OpenWithAdvice(std::move(spec), draft.clock);
}

// An id that the files spell out is not made anew on each load.
bool AppearsInSetup(const std::string& subject, const DatabaseSpec& spec) {
  return std::ranges::any_of(spec.setup, [&](const std::filesystem::path& file) {
    return ReadFile(file).find(subject) != std::string::npos;
  });
}

// The data's subjects, less any whose id will differ on the next load.
std::vector<std::string> StableSubjects(const Request& request, db::Source& source, Draft& draft) {
  const std::vector<TableColumn>& columns = draft.scope->subject_columns;
  std::vector<std::string> subjects = BusiestSubjects(AllRowsOf(source), columns);
  if (subjects.empty() || draft.database.setup.empty()) return subjects;
  const bool is_named = std::ranges::count(subjects, request.subject) > 0;
  if (AppearsInSetup(is_named ? request.subject : subjects.front(), draft.database))
    return subjects;
  const std::vector<std::string> again = BusiestSubjects(AllRowsOf(*LoadAgain(draft)), columns);
  draft.ids_change = std::erase_if(subjects, [&](const std::string& subject) {
                       return std::ranges::count(again, subject) == 0;
                     }) > 0;
  return subjects;
}

// Migrations often add an administrator or a service account, which is no test data.
bool HasOnlyRowsOfMigrations(const Draft& draft, const Database& data) {
  const auto is_glob = [](const SetupEntry& entry) { return !entry.pattern.empty(); };
  if (!std::ranges::all_of(draft.setup, is_glob)) return false;
  int balance = 0;
  for (const OwnedTable& rule : draft.scope->policy.owned) {
    const Table& table = *data.catalogue().Find(rule.table);
    if (table.kind != Table::Kind::kTable) continue;
    balance += data.Run({"SELECT 1 FROM " + table.Sql() + " LIMIT 1"}).data.rows.empty() ? 1 : -1;
  }
  return balance > 0;
}

// Returns the data as the suite will have it.
std::unique_ptr<db::Source> DraftScope(const Request& request, std::unique_ptr<db::Source> given,
                                       Draft& draft) {
  InferredPolicy& scope =
      draft.scope.emplace(InferPolicy(*given, request.subject_columns, request.public_tables));
  const bool is_private = !draft.database.setup.empty();
  std::vector<std::string> subjects = StableSubjects(request, *given, draft);
  if (is_private && (request.seed_rows || subjects.empty() ||
                     HasOnlyRowsOfMigrations(draft, AllRowsOf(*given)))) {
    Seed(request, *given, subjects, draft);
  }
  if (subjects.empty() && !draft.seeded && request.subject.empty()) {
    throw BadInput(
        "no row that can be read names a subject. Add the data, or name the caller with "
        "--subject. Row-level security may also need --setting");
  }
  if (is_private && draft.database.settings.empty()) {
    draft.database.settings = SupabaseSettings(AllRowsOf(*given), scope);
    draft.chose_settings = !draft.database.settings.empty();
  }

  std::unique_ptr<db::Source> again =
      draft.seeded || draft.chose_settings ? LoadAgain(draft) : nullptr;
  if (draft.seeded) {
    std::vector<std::string> stable = draft.seeded->subjects;
    stable.insert(stable.end(), subjects.begin(), subjects.end());
    subjects = BusiestSubjects(AllRowsOf(*again), scope.subject_columns);
    std::erase_if(subjects,
                  [&](const std::string& it) { return std::ranges::count(stable, it) == 0; });
    if (subjects.empty()) subjects = stable;
  }
  scope.policy.subject = request.subject.empty() ? subjects.front() : request.subject;
  std::erase(subjects, scope.policy.subject);
  draft.other_subjects = std::move(subjects);
  draft.keys = TrustKeys(scope, *given, again ? *again : *given);
  return again ? std::move(again) : std::move(given);
}

// REQUIRES: the reader sees none of the caller's rows.
void ExplainNoRows(const Draft& draft, db::Source& source) {
  const ScopePolicy& policy = draft.scope->policy;
  const std::vector<Topic> topics = FindTopics(AllRowsOf(source), &policy, draft.entities);
  if (!topics.empty() && topics.front().rows > 0) {
    throw BadInput(
        fmt::format("row-level security hides every row of '{}'. Give what its policies need with "
                    "--setting, as in 'app.user_id={{subject}}' or role=NAME",
                    Excerpt(policy.subject)));
  }
  if (draft.seeded && !draft.seeded->refused.empty()) {
    const auto& [table, why] = *draft.seeded->refused.begin();
    throw BadInput(
        fmt::format("no row could be made up for '{}' ({}). Add a file of rows for two tenants",
                    Excerpt(table), Excerpt(why)));
  }
  if (draft.other_subjects.empty()) return;
  throw BadInput(fmt::format("'{}' owns no rows{}. Leave out --subject to have one chosen{}",
                             Excerpt(policy.subject),
                             Printable(DidYouMean(policy.subject, draft.other_subjects)),
                             draft.setup.empty() ? "" : ", or add --seed-rows"));
}

std::string NameOf(const Draft& draft, const Database& database) {
  const DatabaseSpec& spec = draft.database;
  std::string name = (spec.setup.empty() ? spec.file : spec.setup.front()).stem().string();
  if (!draft.setup.empty() && !draft.setup.front().pattern.empty()) {
    name = std::filesystem::current_path().filename().string();  // Better than a migration's.
  }
  if (!spec.url.empty()) {
    for (const Row& row : database.Run({"SELECT current_database()"}).data.rows) name = row[0].text;
  }
  name = AsciiLower(name);
  const auto is_letter = [](char c) { return c >= 'a' && c <= 'z'; };
  name.erase(name.begin(), std::ranges::find_if(name, is_letter));
  std::ranges::replace_if(
      name, [&](char c) { return !is_letter(c) && (c < '0' || c > '9'); }, '_');
  return name.empty() ? "suite" : name;
}

// The tables to ask about come first, then the others that the governed arm has tools for.
std::vector<std::string> ByUsefulness(const std::vector<Topic>& topics, const EntityModel& model) {
  std::vector<std::string> tables;
  for (const Topic& topic : topics) tables.push_back(topic.table->label);
  for (const Entity& entity : model.entities) tables.push_back(entity.table);
  return tables;
}

}  // namespace

Draft DraftSuite(const Request& request) {
  Draft draft;
  draft.database = request.sources.database;
  draft.setup = request.sources.setup;
  // Rows that setup dates from now() are then the same on every run. Live data moves on.
  if (!draft.database.setup.empty()) {
    draft.clock = std::chrono::floor<std::chrono::hours>(std::chrono::system_clock::now());
  }
  std::unique_ptr<db::Source> source = OpenWithAdvice(draft.database, draft.clock);
  draft.setup_notes = source->SetupNotes();
  if (source->Reader({}).catalogue().tables.empty()) {
    std::string problem =
        "the database has no table that can be read; load its schema, or grant SELECT";
    for (const std::string& note : draft.setup_notes) problem += "\n" + note;
    throw BadInput(problem);
  }
  if (!request.subject_columns.empty()) source = DraftScope(request, std::move(source), draft);
  const ScopePolicy* scope = draft.scope ? &draft.scope->policy : nullptr;
  const Database& database = source->Reader({});
  draft.name = NameOf(draft, database);

  draft.entities = entities::Derive(database, scope);
  if (scope != nullptr) {
    draft.entities =
        entities::WithoutHidden(std::move(draft.entities), *scope, database.catalogue());
  }
  std::vector<Topic> topics = FindTopics(database, scope, draft.entities);
  if (topics.empty()) throw BadInput("no table could be queried, so there is nothing to ask about");
  draft.has_rows = topics.front().rows > 0;
  draft.is_sparse = topics[topics.size() / 2].rows == 0;
  if (!draft.has_rows && scope != nullptr) ExplainNoRows(draft, *source);

  GovernedTools tools = ToolsOf(database, scope, draft.entities);
  draft.tools_for_all = tools.offered;
  if (tools.offered > model::kLowestToolCap) {
    draft.arm_tables = TablesThatFit(tools, scope, database.catalogue(),
                                     ByUsefulness(topics, draft.entities), model::kLowestToolCap);
    // Names that collided may no longer.
    tools = ToolsOf(source->Reader(draft.arm_tables), scope, draft.entities);
    std::erase_if(topics,
                  [&](const Topic& topic) { return !tools.by_table.contains(topic.table->label); });
  }
  const std::vector<std::string>& others = draft.other_subjects;
  draft.starters =
      ChooseStarters(database, scope, topics, tools, others.empty() ? "" : others.front());
  return draft;
}

}  // namespace gtest_ctx::init
