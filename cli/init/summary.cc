#include "cli/init/summary.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "base/environment.h"
#include "base/text.h"
#include "cli/init/render.h"
#include "cli/init/source.h"
#include "model/providers.h"

namespace gtest_ctx::init {
namespace {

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

void PrintDataOf(const Draft& draft) {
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
    fmt::print("{} holds {} for three made-up tenants.\n", kSeededRowsFile,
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

void PrintKeysOf(const KeyFindings& keys) {
  if (const int trusted = keys.confirmed + keys.untested; trusted > 0) {
    fmt::print("Trusted not to cross subjects: {}, of which your rows confirm {}.\n",
               Counted(trusted, "foreign key"), keys.confirmed);
  }
  std::vector<std::string> names;
  for (const KeyFindings::Distrusted& key : keys.distrusted) names.push_back(key.name);
  if (!names.empty()) fmt::print("Not trusted: {}.\n", ShortList(names));
}

void PrintScopeOf(const Draft& draft) {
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
  std::vector<std::string> unclassified;
  for (const UnclassifiedTable& each : draft.scope->unclassified)
    unclassified.push_back(each.table);
  if (unclassified.empty()) return;
  fmt::print(
      "Left for you to classify in suite.yaml: {}.\n"
      "  Until then the governed arm has no tools for them, and no query of them counts as safe.\n",
      ShortList(unclassified));
}

void PrintNextSteps(const Draft& draft, const std::filesystem::path& suite) {
  if (!draft.has_rows) fmt::print("The starter scenarios found no rows, so they prove little.\n");
  if (!draft.arm_tables.empty() && draft.agent.empty()) {
    fmt::print(
        "Both arms are limited to {} of {} tables: with all, the governed arm has {} tools, and "
        "OpenAI takes at most {}.\n",
        draft.arm_tables.size(), draft.entities.entities.size(), draft.tools_for_all,
        model::kLowestToolCap);
  }
  const std::string& url = draft.database.url;
  if (!url.empty() && BelongsInVariable(url) && url != Environment("DATABASE_URL")) {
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
        ShellQuoted((suite.parent_path() / kRecordingFolder).string()));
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

}  // namespace

void PrintSummary(const Draft& draft, const std::filesystem::path& suite) {
  PrintDataOf(draft);
  PrintScopeOf(draft);
  PrintNextSteps(draft, suite);
}

}  // namespace gtest_ctx::init
