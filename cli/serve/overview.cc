#include "cli/serve/overview.h"

#include <map>
#include <set>
#include <string>
#include <utility>

#include "arms/src/semantic/glossary.h"
#include "base/json.h"
#include "gtest_ctx/names.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::serve {
namespace {

Json ArmsView(const Panel& panel) {
  Json arms = Json::array();
  for (const store::PlannedArm& arm : panel.plan().arms) {
    arms.push_back({{"name", arm.name}, {"external", arm.own_loop}, {"notes", arm.notes}});
  }
  return arms;
}

Json QuestionsView(const Panel& panel) {
  Json questions = Json::array();
  for (const Scenario& scenario : panel.suite().scenarios) {
    if (!panel.Covers(scenario.id, 0)) continue;
    questions.push_back({{"scenario", scenario.id}, {"question", scenario.questions[0].ask}});
  }
  return questions;
}

Json TableView(const Table& table, const run::RecordCopy& copy) {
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
Json TablesView(const run::Harness& harness) {
  std::map<std::string, Json> by_label;
  for (const run::EquippedArm& arm : harness.arms()) {
    for (const Table& table : arm.database().catalogue().tables) {
      if (table.kind == Table::Kind::kPartition || by_label.contains(table.label)) continue;
      by_label[table.label] = TableView(table, arm.copy());
    }
  }
  Json tables = Json::array();
  for (auto& entry : by_label) tables.push_back(std::move(entry.second));
  return tables;
}

Json TermsView(const run::Harness& harness) {
  Json terms = Json::array();
  std::set<std::pair<std::string, std::string>> seen;
  for (const run::EquippedArm& arm : harness.arms()) {
    const Config file = arm.entry().options["glossary"];
    if (arm.entry().kind != "semantic" || !file) continue;
    const arms::Glossary glossary(Config::Load(file.Path()));
    for (const arms::Glossary::Term& term : glossary.terms()) {
      if (!seen.emplace(term.name, term.definition).second) continue;
      terms.push_back(
          {{"name", term.name}, {"definition", term.definition}, {"synonyms", term.synonyms}});
    }
  }
  return terms;
}

}  // namespace

Json Overview(const Panel& panel) {
  const bool takes_any = panel.Covers(panel.typed_id(), 0);
  return {{"suite", panel.suite().name},
          {"subject", panel.harness().SubjectOf({})},
          {"model", panel.plan().model},
          {"origin", Name(panel.plan().origin)},
          {"provenance", panel.Provenance()},
          {"limited", takes_any ? Json() : Json(panel.WhyLimited())},
          {"warnings", panel.plan().warnings},
          {"arms", ArmsView(panel)},
          {"questions", QuestionsView(panel)},
          {"tables", TablesView(panel.harness())},
          {"terms", TermsView(panel.harness())}};
}

}  // namespace gtest_ctx::serve
