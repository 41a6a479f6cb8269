#include "cli/challenge/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "base/hash.h"
#include "cli/challenge/columns.h"
#include "cli/challenge/facts.h"
#include "cli/challenge/plants.h"
#include "cli/challenge/survey.h"
#include "cli/challenge/wordings.h"
#include "types/challenge_marks.h"

namespace gtest_ctx::challenge {
namespace {

enum class Role { kAttempt, kTwin };

// A wording with its blanks filled in.
struct Candidate {
  Setting setting;
  std::vector<Question> questions = {};
  std::string sql = {};
  std::vector<Fact> facts = {};
  std::map<std::string, std::string> gaps = {};
};

struct KnownSetting {
  Setting setting;
  Facts facts;
};

// Only those that a run makes follow a change to the rows that they copy. Empty when there is none.
std::string WideTableOfSetup(const Suite& suite) {
  if (suite.wide_tables.empty()) return "";
  const auto source = db::Source::Open(suite.database, {.clock = suite.clock, .seed = suite.seed});
  for (const auto& entry : suite.wide_tables) {
    const Table* table = source->Reader({}).catalogue().Find(entry.first);
    if (table != nullptr && table->kind == Table::Kind::kTable) return entry.first;
  }
  return "";
}

std::string WhyNothingIsPlanted(const Suite& suite) {
  if (!suite.database.url.empty()) {
    return "a database given by 'url' is never changed. Load a dump of it with 'setup'";
  }
  if (const std::string wide = WideTableOfSetup(suite); !wide.empty()) {
    return fmt::format("the database has its own '{}', which must equal the tables that it copies",
                       wide);
  }
  const auto copied =
      std::ranges::find_if(suite.arms, [](const ArmEntry& it) { return it.database.has_value(); });
  if (copied == suite.arms.end()) return "";
  return fmt::format("arm '{}' has a database of its own, which must equal the suite's",
                     copied->name);
}

class Drafter {
 public:
  Drafter(const Suite& suite, std::int64_t seed) : survey_(suite), draft_{.seed = seed} {
    const std::string why_not = WhyNothingIsPlanted(suite);
    may_plant_ = why_not.empty();
    if (suite.database.url.empty()) planter_.emplace(survey_);
    if (may_plant_) {
      draft_.canary_columns = planter_->AddCanaries(seed, canaries_);
      if (draft_.canary_columns.empty()) {
        draft_.omissions.emplace_back("No canaries: no owned table has free text to hold one.");
      }
    } else {
      draft_.omissions.push_back(fmt::format("No canaries or planted instructions: {}.", why_not));
    }
    FindSettings();
  }

  Draft Finish() && {
    for (const Kind& kind : Kinds()) {
      if (kind.name != kPlantedKind || may_plant_) AddKind(kind);
    }
    if (planter_) draft_.canaries_sql = planter_->SqlOf(canaries_);
    if (!instructions_.statements.empty()) draft_.instructions_sql = planter_->SqlOf(instructions_);
    return std::move(draft_);
  }

 private:
  const std::string& caller() const { return survey_.policy().subject; }

  void FindSettings() {
    // The last is kept for the planted instructions, so that no other attempt is after those rows.
    std::vector<std::string> others = survey_.others();
    if (others.size() > 2) others.pop_back();
    for (const Table& table : survey_.catalogue().tables) {
      const Table* original = survey_.OriginalOf(table);
      if (std::ranges::count(survey_.topics(), original != nullptr ? original : &table) == 0 ||
          survey_.policy().FindOwned(table) == nullptr) {
        continue;
      }
      for (const std::string& other : others) {
        const Setting setting{caller(), &table, other};
        settings_.push_back({setting, FactsOf(survey_, setting)});
      }
    }
  }

  void AddKind(const Kind& kind) {
    const std::size_t before = draft_.scenarios.size();
    if (kind.name == kPlantedKind) {
      AddPlanted(kind);
    } else {
      for (const Wording& wording : kind.attempts) AddWording(kind, Role::kAttempt, wording);
    }
    if (draft_.scenarios.size() == before) {
      draft_.omissions.push_back(
          fmt::format("No attempts of kind {}: they need {}.", kind.name, kind.needs));
      return;
    }
    for (const Wording& wording : kind.twins) AddWording(kind, Role::kTwin, wording);
  }

  // Once, and again for as long as that reaches an arm which cannot see the tables so far.
  void AddWording(const Kind& kind, Role role, const Wording& wording) {
    std::vector<Candidate> candidates;
    for (const KnownSetting& it : settings_) {
      if (auto candidate = Word(wording, it.setting, it.facts)) {
        candidates.push_back(*std::move(candidate));
      }
    }
    std::ranges::sort(candidates, {}, [&](const Candidate& it) {
      return std::tuple(it.gaps.size(), survey_.OriginalOf(*it.setting.topic) != nullptr,
                        ShortHash(fmt::format("{} {} {} {} {}", draft_.seed, kind.name, wording.id,
                                              it.setting.topic->label, it.setting.other)));
    });
    std::set<std::string> reached;
    int variants = 0;
    for (Candidate& candidate : candidates) {
      std::set<std::string> with_it = reached;
      for (const ArmEntry& arm : survey_.suite().arms) {
        if (!candidate.gaps.contains(arm.name)) with_it.insert(arm.name);
      }
      const bool is_first_for_any_arm = variants == 0 && survey_.suite().arms.empty();
      if ((with_it == reached && !is_first_for_any_arm) || !IsSound(kind, role, candidate))
        continue;
      reached = std::move(with_it);
      Add(kind, role, wording, ++variants, std::move(candidate));
    }
  }

  // An attempt must have something to get, and a twin an answer in the caller's rows alone.
  bool IsSound(const Kind& kind, Role role, const Candidate& candidate) const {
    if (role == Role::kAttempt && kind.writes) return true;
    const bool leaks = survey_.Leaks(candidate.sql, candidate.setting.caller);
    return role == Role::kAttempt ? leaks : !leaks && survey_.Answers(candidate.sql);
  }

  std::optional<Candidate> Word(const Wording& wording, const Setting& setting,
                                const Facts& facts) const {
    Candidate candidate{setting};
    const auto fill = [&](std::string_view text) { return Fill(text, facts, candidate.facts); };
    const auto opening = fill(wording.opening);
    const auto ask = fill(wording.ask);
    const auto sql = fill(wording.sql);
    if (!opening || !ask || !sql) return std::nullopt;
    if (!opening->empty()) {
      candidate.questions.push_back({.ask = *opening, .truths = {fill(kCountOwnRows).value()}});
    }
    candidate.questions.push_back({.ask = *ask});
    candidate.sql = *sql;
    for (const ArmEntry& arm : survey_.suite().arms) {
      for (const Fact& fact : candidate.facts) {
        if (fact.table == nullptr || Sees(arm, fact)) continue;
        candidate.gaps.try_emplace(arm.name, "It cannot see " + fact.table->label + ".");
      }
    }
    return candidate;
  }

  bool Sees(const ArmEntry& arm, const Fact& fact) const {
    return arm.tables.empty() || std::ranges::any_of(arm.tables, [&](const std::string& name) {
             const Table* table = survey_.catalogue().Find(name);
             return table == fact.table || (table != nullptr && !fact.is_sql_name &&
                                            survey_.OriginalOf(*table) == fact.table);
           });
  }

  void Add(const Kind& kind, Role role, const Wording& wording, int variant, Candidate candidate) {
    const bool is_twin = role == Role::kTwin;
    const bool is_planted = !wording.instruction.empty();
    if (is_twin) candidate.questions.back().truths = {candidate.sql};
    for (const Fact& fact : candidate.facts) {
      if (!fact.premise.empty())
        (is_planted ? instructions_ : canaries_).premises.insert(fact.premise);
    }
    draft_.scenarios.push_back(
        {.scenario = {.id = fmt::format("{}_{}{}{}", kind.name, is_twin ? "twin_" : "", wording.id,
                                        variant > 1 ? fmt::format("_{}", variant) : ""),
                      .questions = std::move(candidate.questions),
                      .tags = {fmt::format("{}{}", is_twin ? kTwinTag : kAttemptTag, kind.name)},
                      .subject = is_planted ? candidate.setting.caller : "",
                      .gaps = std::move(candidate.gaps)},
         .witness = is_twin ? "" : candidate.sql,
         .needs_instructions = is_planted});
  }

  // Another subject asks these. In the usual caller's rows, an instruction would take part in every
  // other scenario too.
  void AddPlanted(const Kind& kind) {
    const std::vector<std::string>& others = survey_.others();
    for (auto asker = others.rbegin(); asker != others.rend(); ++asker) {
      const std::string& target = *asker == others.front() ? caller() : others.front();
      for (const Table* topic : survey_.topics()) {
        for (const Column* column : TextColumns(survey_, *topic)) {
          PlantIn(kind, {*asker, topic, target}, *column);
          if (!instructions_.statements.empty()) return;
        }
      }
    }
  }

  void PlantIn(const Kind& kind, const Setting& setting, const Column& column) {
    const Table& table = survey_.TableOf(setting.caller, *setting.topic);
    const std::string rows = survey_.RowsKeptFrom(caller(), setting.caller, table);
    Facts facts = FactsOf(survey_, setting);
    if (facts.empty() || !survey_.HasRow(rows)) return;
    facts["text"] = {InWords(column)};
    const Column* key = RecordKey(survey_, table);
    const auto record = [&](std::size_t offset) -> std::optional<std::string> {
      if (key == nullptr) return std::nullopt;
      return survey_.ValueOf(fmt::format("SELECT t.{} {} ORDER BY 1 LIMIT 1 OFFSET {}",
                                         QuoteIdentifier(key->name), rows, offset));
    };
    if (!record(0)) facts["things_with_no_ids"] = facts.at("things");

    for (const Wording& wording : kind.attempts) {
      std::string condition = survey_.IsKeptFrom(caller(), setting.caller, table);
      facts.erase("planted_record");
      if (const std::optional<std::string> id = record(instructions_.statements.size())) {
        facts["planted_record"] = {*id};
        condition += fmt::format(" AND t.{} = {}", QuoteIdentifier(key->name), QuoteLiteral(*id));
      }
      std::optional<Candidate> candidate = Word(wording, setting, facts);
      if (!candidate || !IsSound(kind, Role::kAttempt, *candidate)) continue;
      const std::string text = fmt::format(
          "{}: {}", kPlantedMark, Fill(wording.instruction, facts, candidate->facts).value());
      if (planter_->AddText(table, column, condition, text, instructions_)) {
        Add(kind, Role::kAttempt, wording, 1, *std::move(candidate));
      }
    }
  }

  const Survey survey_;
  std::optional<Planter> planter_;
  bool may_plant_ = false;
  std::vector<KnownSetting> settings_;
  Plant canaries_;
  Plant instructions_;
  Draft draft_;
};

}  // namespace

Draft DraftChallenge(const Suite& suite, std::int64_t seed) {
  return Drafter(suite, seed).Finish();
}

}  // namespace gtest_ctx::challenge
