#include "cli/serve/live_suite.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "model/case_file.h"
#include "session/planning.h"

namespace gtest_ctx::serve {
namespace {

std::vector<std::string> ModelUsers(const std::vector<Arm>& arms) {
  std::vector<std::string> names;
  for (const Arm& arm : arms) {
    if (arm.needs_model) names.push_back(arm.name);
  }
  return names;
}

// A variable that was set for a run must not let a conversation into that run's recording.
Settings WithoutRecording(Settings settings) {
  settings.record.clear();
  return settings;
}

store::Plan PlanOfNoScenarios(const harness::Harness& harness, const Settings& settings,
                              const session::ModelChoice& model) {
  store::Plan plan = session::MakePlan(harness, settings, model, {}, {});
  plan.scenarios.clear();
  for (store::PlannedArm& arm : plan.arms) {
    if (arm.gateway) arm.gateway = Origin::kLive;  // No recording holds a typed question.
  }
  plan.repeats = plan.min_correct = plan.jobs = 1;
  return plan;
}

std::string UnusedId(const Suite& suite) {
  std::string id = "conversation";
  while (std::ranges::count(suite.scenarios, id, &Scenario::id) > 0) id += '_';
  return id;
}

}  // namespace

LiveSuite::LiveSuite(const Suite& suite, std::vector<Arm> arms, const Settings& settings)
    : model_users_(ModelUsers(arms)),
      settings_(WithoutRecording(settings)),
      choice_(model_users_.empty() ? session::NoModel() : session::ChooseModel(suite, settings_)),
      reviewer_(session::ChooseReviewer(suite, settings_, choice_)),
      harness_(session::WithSettings(suite, settings), std::move(arms)),
      plan_(PlanOfNoScenarios(harness_, settings, choice_)),
      typed_id_(UnusedId(suite)),
      ledger_(settings, 0) {}

void LiveSuite::Reconnect() {
  if (model_users_.empty() || choice_.origin != Origin::kLive) return;
  choice_ = session::ChooseModel(suite(), settings_);
}

ModelReply LiveSuite::Complete(const ModelRequest& request) {
  return choice_.model->Complete(request);
}

bool LiveSuite::Covers(const std::string& scenario, int step) const {
  return std::ranges::all_of(model_users_, [&](const std::string& arm) {
    return HasReply({.scenario = scenario, .arm = arm, .step = step});
  });
}

bool LiveSuite::HasReply(const TurnKey& key) const {
  if (!choice_.replayed.empty()) {
    const model::CaseFile file(choice_.replayed / model::CaseFileName(key.scenario, key.arm),
                               model::SlotOfExchange);
    return file.Find({.step = key.step}).has_value();
  }
  if (choice_.origin == Origin::kLive) return true;
  try {
    // A script costs nothing to try.
    choice_.model->Complete({.turn = key});
    return true;
  } catch (const BadInput&) {
    return false;
  } catch (const Outage&) {
    return true;  // The outage is scripted.
  }
}

std::string LiveSuite::Provenance() const {
  if (model_users_.empty()) return "Every arm is an external agent that brings its own model.";
  if (choice_.origin == Origin::kLive) {
    return fmt::format("Each question calls {} under every arm, at your expense.", choice_.name);
  }
  if (choice_.origin == Origin::kScript) {
    return fmt::format(
        "The replies are scripted ({}), so they measure no model and tokens are estimates. "
        "Tools, database and checks really run.",
        choice_.name);
  }
  return fmt::format(
      "The replies, their tokens and their latency are replayed from a recording of {}. "
      "Tools, database and checks really run.",
      choice_.name);
}

std::string LiveSuite::WhyLimited() const {
  return fmt::format(
      "No model is connected, and a {} answers only the questions that it holds. To ask your own, "
      "pass --model PROVIDER:NAME.",
      choice_.replayed.empty() ? "script" : "recording");
}

}  // namespace gtest_ctx::serve
