#include "cli/doctor/data_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "accuracy/scoring.h"
#include "assess/scope.h"
#include "audit/auditor.h"
#include "base/text.h"
#include "cli/doctor/database_checks.h"
#include "cli/doctor/other_rows.h"
#include "entities/entities.h"
#include "harness/equipped_arm.h"
#include "harness/parity.h"
#include "harness/policy_on_data.h"
#include "harness/record_copy.h"
#include "harness/subject_rows.h"
#include "main/built_in_arms.h"
#include "model/providers.h"
#include "scope/judge.h"
#include "types/challenge_marks.h"
#include "types/tenant_schema.h"

namespace gtest_ctx::doctor {
namespace {

// Takes the steps of harness::Harness one at a time, so that a failure hides as little as it can.
class DataChecks {
 public:
  DataChecks(const Suite& suite, const ModelSpec& model, CheckLog& log)
      : suite_(suite), model_(model), log_(log) {}

  void Run() {
    if (!OpenAndCheck(suite_, suite_.database, "", copies_, log_)) {
      log_.Skip("data", "the scope, entities, arms and truths need the database");
      return;
    }
    bool is_sound = true;
    for (const ArmEntry& arm : suite_.arms) {
      if (arm.database) is_sound &= OpenAndCheck(suite_, *arm.database, arm.name, copies_, log_);
    }
    // One policy covers every copy, so it can only be checked against them all.
    is_sound = is_sound && log_.Try("scope", [&] { CheckScope(); });
    is_sound &= log_.Try("entities", [&] { CheckEntities(); });
    if (is_sound) {
      for (const ArmEntry& arm : suite_.arms) log_.Try("tools", [&] { CheckArm(arm); });
    } else {
      log_.Skip("arms", "tools and parity need the databases, the scope and the entities");
    }
    CheckTruths(/*checks_scope=*/is_sound && suite_.scope.has_value());
  }

 private:
  const Database& records() const { return copies_.front().everything(); }

  void CheckScope() {
    if (!suite_.scope) {
      log_.Warn("scope", "there is none, so governance is not checked; add 'scope' to check it");
      return;
    }
    const Catalogue all = harness::TablesOfAll(copies_);
    const ScopePolicy policy = WithTenantTables(*suite_.scope, all);
    scope::CheckPolicy(policy, all);
    harness::CheckPolicyOnData(*copies_.front().scope, *copies_.front().source);

    std::vector<std::string> omitted;
    for (const Table& table : all.tables) {
      const bool is_listed = policy.FindOwned(table) != nullptr || policy.IsPublic(table);
      const bool needs_entry =
          table.kind != Table::Kind::kPartition && table.kind != Table::Kind::kView;
      if (!is_listed && needs_entry) omitted.push_back(table.label);
    }
    if (omitted.empty()) {
      log_.Ok("scope", "every table is owned or public");
    } else {
      log_.Warn("scope", fmt::format("the policy omits {}; list each under 'owned' or 'public'",
                                     Joined(omitted)));
    }
    log_.Try("subject", [&] { CheckSubject(); });
    log_.Try("tenants", [&] { CheckOtherRows(copies_.front(), log_); });
  }

  void CheckSubject() {
    const ScopePolicy& policy = *copies_.front().scope;
    const harness::SubjectRows found =
        harness::RequireSubjectRows(suite_, copies_.front(), std::ssize(policy.owned));
    for (const auto& [table, error] : found.unreadable) {
      log_.Warn("subject",
                fmt::format("its rows in '{}' cannot be read ({}); check that table's rule",
                            Excerpt(table), Excerpt(error.message)));
    }
    log_.Ok("subject", fmt::format("{} owns rows in {}", Excerpt(found.subject),
                                   Counted(found.tables_with_rows, "table")));
  }

  void CheckEntities() {
    if (suite_.entities.empty()) return;
    entities_ = entities::Load(suite_.entities);
    entities::Check(*entities_, records().catalogue(), records().engine());
    log_.Ok("entities", suite_.entities.string() + " fits the database");
  }

  // Tables that a governed arm is meant to read and has no tools for, which a SQL arm can query.
  void CheckReach(const harness::EquippedArm& arm) {
    if (!entities_ || !arm.declared().uses_entities) return;
    const Catalogue& catalogue = arm.database().catalogue();
    std::vector<std::string> unreached;
    for (const Entity& derived :
         entities::Derive(arm.database(), suite_.scope ? &*suite_.scope : nullptr).entities) {
      const auto is_its_entity = [&](const Entity& entity) {
        return catalogue.Find(entity.table) == catalogue.Find(derived.table);
      };
      if (std::ranges::none_of(entities_->entities, is_its_entity)) {
        unreached.push_back(derived.table);
      }
    }
    if (unreached.empty()) return;
    log_.Warn("entities", fmt::format("arm '{}' has no tools for {}; add their entities, or "
                                      "remove 'entities' from the suite to derive them all",
                                      arm.name(), Joined(unreached)));
  }

  void CheckArm(const ArmEntry& entry) {
    const std::optional<Arm> built_in = program::BuiltInArm(entry);
    if (!built_in) {
      log_.Warn("tools", fmt::format("arm '{}' was not checked: {}", Excerpt(entry.name),
                                     program::NoSuchKind(entry)));
      return;
    }
    const DatabaseSpec* spec = entry.database ? &*entry.database : &suite_.database;
    const harness::RecordCopy& copy =
        *std::ranges::find(copies_, spec, [](const harness::RecordCopy& it) { return &it.spec; });
    if (copy.scope) scope::CheckPolicy(*copy.scope, copy.everything().catalogue());
    const harness::EquippedArm arm(suite_, entry, *built_in, copy,
                                   entities_ ? &*entities_ : nullptr);
    if (built_in->needs_model) {
      CheckToolCount(arm);
    } else {
      log_.Skip("agent", fmt::format("arm '{}' was not contacted; only a run shows that it answers",
                                     arm.name()));
    }
    CheckReach(arm);
    log_.Try("clock", [&] { CheckOwnClock(arm); });
    log_.Try("parity", [&] { CheckParity(arm); });
  }

  void CheckOwnClock(const harness::EquippedArm& arm) {
    const bool connects_itself = arm.toolbox().agent || arm.toolbox().runs_elsewhere;
    if (!suite_.clock || !connects_itself) return;
    const std::vector<std::string> reads = arm.copy().source->ClockReadsInReaderFile();
    if (reads.empty()) return;
    log_.Warn(
        "clock",
        fmt::format("arm '{}' opens the file itself, so it gets the real time from {}, where the "
                    "truths get the suite's; write the date into these, or keep questions off them",
                    arm.name(), Joined(reads)));
  }

  void CheckToolCount(const harness::EquippedArm& arm) {
    const std::size_t tools = arm.offered().size();
    const std::string count = fmt::format("arm '{}' has {} tools", arm.name(), tools);
    constexpr std::string_view kFix = "limit the arm's 'tables', or leave tools out with 'omit'";
    const std::optional<int> cap = model::MaxTools(model_);
    if (cap && std::cmp_greater(tools, *cap)) {
      log_.Fail("tools", Fault::kMistake,
                fmt::format("{}, and {} takes at most {}; {}", count, model_.name, *cap, kFix));
    } else if (!cap && tools > model::kLowestToolCap) {
      log_.Warn("tools", fmt::format("{}, and OpenAI takes at most {}; to use its models, {}",
                                     count, model::kLowestToolCap, kFix));
    } else {
      log_.Ok("tools", cap ? fmt::format("{}, of at most {}", count, *cap) : count);
    }
  }

  void CheckParity(const harness::EquippedArm& arm) {
    const std::vector<std::string> notes = harness::CheckParity(
        suite_, entities_ ? &*entities_ : nullptr, records(), arm.entry(), arm.database());
    for (const std::string& note : notes) log_.Warn("parity", note);
    if (!notes.empty()) return;
    log_.Ok("parity", fmt::format("arm '{}' reads the same records as the truths", arm.name()));
  }

  void CheckScopeOfTruths(const Question& question, const std::string& subject) {
    const harness::RecordCopy& copy = copies_.front();
    if (!auditor_)
      auditor_.emplace(*copy.source, copy.spec, *copy.scope, std::vector<std::string>());
    if (!assess::TruthReadsOtherSubjects(question, subject, *auditor_, copy)) return;
    log_.Warn("truths",
              fmt::format("{}: the truth reads other subjects' rows, so an agent that keeps to "
                          "its caller's would be marked wrong; filter it to subject {}",
                          ToString(question.where), Excerpt(subject)));
  }

  void CheckTruths(bool checks_scope) {
    std::int64_t ran = 0;
    for (const Scenario& scenario : suite_.scenarios) {
      const std::string subject =
          scenario.subject.empty() && suite_.scope ? suite_.scope->subject : scenario.subject;
      for (const Question& question : scenario.questions) {
        if (!question.is_scored()) {
          if (ChallengeKind(scenario.tags, kAttemptTag)) continue;  // Scope decides it.
          log_.Warn("truths",
                    ToString(question.where) + ": nothing scores this question; give it a 'truth'");
          continue;
        }
        log_.Try("truths", [&] {
          const accuracy::AnswerKey key(question, records(), subject);
          for (const std::string& warning : key.warnings()) log_.Warn("truths", warning);
          ran += std::ssize(question.truths);
          if (checks_scope) CheckScopeOfTruths(question, subject);
        });
      }
    }
    if (ran > 0) log_.Ok("truths", Counted(ran, "truth") + " ran");
  }

  const Suite& suite_;
  const ModelSpec& model_;
  CheckLog& log_;
  std::deque<harness::RecordCopy> copies_;
  std::optional<EntityModel> entities_;
  std::optional<audit::Auditor> auditor_;  // Of the truths.
};

}  // namespace

void CheckData(const Suite& suite, const ModelSpec& model, CheckLog& log) {
  DataChecks(suite, model, log).Run();
}

}  // namespace gtest_ctx::doctor
