#include "cli/init/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "cli/init/subject.h"
#include "cli/init/tool_budget.h"
#include "db/setup.h"
#include "db/source.h"
#include "entities/entities.h"
#include "model/providers.h"

namespace gtest_ctx::init {
namespace {

std::unique_ptr<db::Source> OpenWithAdvice(const DatabaseSpec& spec, db::Clock clock) {
  try {
    return db::Source::Open(spec, {.clock = clock, .how_to_allow_writer = "pass --allow-writer"});
  } catch (const db::SqliteSyntaxError& mistake) {
    throw BadInput(fmt::format(
        "{}\nThe files were loaded into PostgreSQL. For SQLite's SQL, pass --engine sqlite.",
        mistake.what()));
  }
}

std::string NameOf(const DatabaseSpec& spec, const Database& database) {
  std::string name = (spec.setup.empty() ? spec.file : spec.setup.front()).stem().string();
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
  draft.database = request.database;
  // Rows that setup dates from now() are then the same on every run. Live data moves on.
  if (!draft.database.setup.empty()) {
    draft.clock = std::chrono::floor<std::chrono::hours>(std::chrono::system_clock::now());
  }
  const std::unique_ptr<db::Source> source = OpenWithAdvice(draft.database, draft.clock);
  draft.setup_notes = source->SetupNotes();
  const Database& database = source->Reader({});
  if (database.catalogue().tables.empty()) {
    throw BadInput("the database has no table that can be read; load its schema, or grant SELECT");
  }
  draft.name = NameOf(draft.database, database);

  const ScopePolicy* scope = nullptr;
  std::vector<std::string> others;
  if (!request.subject_columns.empty()) {
    draft.scope = InferPolicy(database.catalogue(), request.subject_columns, request.public_tables);
    scope = &draft.scope->policy;
    others = BusiestSubjects(database, *scope);
    if (others.empty() && request.subject.empty()) {
      throw BadInput(
          "no row that can be read names a subject. Add the data, or name the caller with "
          "--subject. Row-level security may also need --setting");
    }
    draft.scope->policy.subject = request.subject.empty() ? others.front() : request.subject;
    std::erase(others, scope->subject);
  }

  draft.entities = entities::Derive(database, scope);
  std::vector<Topic> topics = FindTopics(database, scope, draft.entities);
  if (topics.empty()) throw BadInput("no table could be queried, so there is nothing to ask about");
  draft.has_rows = topics.front().rows > 0;
  if (!draft.has_rows && !others.empty()) {
    throw BadInput(fmt::format("'{}' owns no rows{}. Leave out --subject to have one chosen",
                               Excerpt(scope->subject),
                               Printable(DidYouMean(scope->subject, others))));
  }

  GovernedTools tools = ToolsOf(database, scope, draft.entities);
  draft.tools_for_all = tools.offered;
  if (tools.offered > model::kLowestToolCap) {
    draft.arm_tables =
        TablesThatFit(tools, scope, ByUsefulness(topics, draft.entities), model::kLowestToolCap);
    // Names that collided may no longer.
    tools = ToolsOf(source->Reader(draft.arm_tables), scope, draft.entities);
    std::erase_if(topics,
                  [&](const Topic& topic) { return !tools.by_table.contains(topic.table->label); });
  }
  draft.starters =
      ChooseStarters(database, scope, topics, tools, others.empty() ? "" : others.front());
  return draft;
}

}  // namespace gtest_ctx::init
