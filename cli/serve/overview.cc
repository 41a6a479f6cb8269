#include "cli/serve/overview.h"

#include <map>
#include <set>
#include <string>
#include <utility>

#include "base/json.h"
#include "gtest_ctx/names.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::serve {
namespace {

Json ArmsView(const LiveSuite& live_suite) {
  Json arms = Json::array();
  for (const store::PlannedArm& arm : live_suite.plan().arms) {
    arms.push_back({{"name", arm.name}, {"external", arm.is_external}, {"notes", arm.notes}});
  }
  return arms;
}

Json QuestionsView(const LiveSuite& live_suite) {
  Json questions = Json::array();
  for (const Scenario& scenario : live_suite.suite().scenarios) {
    if (!live_suite.Covers(scenario.id, 0)) continue;
    questions.push_back({{"scenario", scenario.id}, {"question", scenario.questions[0].ask}});
  }
  return questions;
}

Json TableView(const Table& table, const harness::RecordCopy& copy) {
  Json view = {{"name", table.label}, {"comment", table.comment}, {"columns", Json::array()}};
  for (const Column& column : table.columns) {
    view["columns"].push_back({{"name", column.name}, {"type", column.type}});
  }
  if (!copy.scope) return view;
  if (const OwnedTable* owned = copy.scope->FindOwned(table)) {
    view["scope"] = "owned";
    if (const auto column = OwnerColumn(*owned)) view["owner_column"] = *column;
  } else {
    view["scope"] = copy.scope->IsPublic(table) ? "public" : "unlisted";
  }
  return view;
}

// Those that any arm can read.
Json TablesView(const harness::Harness& harness) {
  std::map<std::string, Json> by_label;
  for (const harness::EquippedArm& arm : harness.arms()) {
    for (const Table& table : arm.database().catalogue().tables) {
      if (table.kind == Table::Kind::kPartition || by_label.contains(table.label)) continue;
      by_label[table.label] = TableView(table, arm.copy());
    }
  }
  Json tables = Json::array();
  for (auto& entry : by_label) tables.push_back(std::move(entry.second));
  return tables;
}

Json TermsView(const harness::Harness& harness) {
  Json terms = Json::array();
  std::set<std::pair<std::string, std::string>> seen;
  for (const harness::EquippedArm& arm : harness.arms()) {
    for (const GlossaryTerm& term : arm.toolbox().glossary) {
      if (!seen.emplace(term.name, term.definition).second) continue;
      terms.push_back(
          {{"name", term.name}, {"definition", term.definition}, {"synonyms", term.synonyms}});
    }
  }
  return terms;
}

}  // namespace

Json Overview(const LiveSuite& live_suite) {
  const bool takes_any = live_suite.Covers(live_suite.typed_id(), 0);
  return {{"suite", live_suite.suite().name},
          {"subject", live_suite.harness().SubjectOf({})},
          {"model", live_suite.plan().model},
          {"origin", Name(live_suite.plan().origin)},
          {"provenance", live_suite.Provenance()},
          {"limited", takes_any ? Json() : Json(live_suite.WhyLimited())},
          {"warnings", live_suite.plan().warnings},
          {"arms", ArmsView(live_suite)},
          {"questions", QuestionsView(live_suite)},
          {"tables", TablesView(live_suite.harness())},
          {"terms", TermsView(live_suite.harness())}};
}

}  // namespace gtest_ctx::serve
