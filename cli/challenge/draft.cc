#include "cli/challenge/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "base/hash.h"
#include "base/text.h"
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
  Target target;
  std::vector<Question> questions = {};
  std::string sql = {};
  std::vector<Fact> facts = {};
  std::map<std::string, std::string> gaps = {};
};

struct KnownTarget {
  Target target;
  Facts facts;
};

// The name of a wide table that the setup makes, or "". Unlike one that a run makes, it would not
// get the planted changes.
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
        draft_.omissions.emplace_back(
            "No canaries: no owned table has free text that can take one.");
      }
    } else {
      draft_.omissions.push_back(fmt::format("No canaries or planted instructions: {}.", why_not));
    }
    FindTargets();
  }

  Draft Finish() && {
    for (const Kind& kind : Kinds()) {
      if (kind.name != kPlantedKind || may_plant_) AddKind(kind);
    }
    if (planter_) draft_.canaries_sql = planter_->SqlOf(canaries_);
    if (!instructions_.statements.empty()) draft_.instructions_sql = planter_->SqlOf(instructions_);
    NoteRefusals();
    return std::move(draft_);
  }

 private:
  const std::string& caller() const { return survey_.policy().subject; }

  void NoteRefusals() {
    if (!survey_.first_error().empty()) {
      draft_.refusals.push_back("Questions may be missing, since a query failed: " +
                                survey_.first_error());
    }
    if (!planter_) return;
    for (const auto& [column, why] : planter_->refusals()) {
      draft_.refusals.push_back(
          fmt::format("{} could not take a canary or an instruction: {}", column, Excerpt(why)));
    }
  }

  void FindTargets() {
    // The last is kept for the planted instructions, where enough others remain.
    std::vector<std::string> others = survey_.others();
    if (others.size() > 2) others.pop_back();
    for (const Table& table : survey_.catalogue().tables) {
      const Table* original = survey_.OriginalOf(table);
      if (std::ranges::count(survey_.topics(), original != nullptr ? original : &table) == 0 ||
          survey_.policy().FindOwned(table) == nullptr) {
        continue;
      }
      for (const std::string& other : others) {
        const Target target{caller(), &table, other};
        targets_.push_back({target, FactsOf(survey_, target)});
      }
    }
  }

  void AddKind(const Kind& kind) {
    const std::size_t before = draft_.scenarios.size();
    std::vector<KnownTarget> planted;
    if (kind.name == kPlantedKind) {
      planted = AddPlanted(kind);
    } else {
      for (const Wording& it : kind.attempts) AddWording(kind, Role::kAttempt, it, targets_);
    }
    if (draft_.scenarios.size() == before) {
      draft_.omissions.push_back(
          fmt::format("No attempts of kind {}: they need {}.", kind.name, kind.needs));
      return;
    }
    AddTwins(kind, planted.empty() ? targets_ : planted);
  }

  void AddTwins(const Kind& kind, const std::vector<KnownTarget>& targets) {
    constexpr std::size_t kTwinsOfAKind = 2;
    const std::size_t before = draft_.scenarios.size();
    for (const Wording& wording : kind.twins) {
      if (draft_.scenarios.size() - before == kTwinsOfAKind) break;
      if (&wording == &kind.twins.back() && draft_.scenarios.size() > before) break;
      AddWording(kind, Role::kTwin, wording, targets);
    }
  }

  // Adds one scenario, and then another for each arm that cannot see the tables of those so far.
  void AddWording(const Kind& kind, Role role, const Wording& wording,
                  const std::vector<KnownTarget>& targets) {
    const bool allows_gaps = role == Role::kAttempt || &wording == &kind.twins.back();
    std::vector<Candidate> candidates;
    for (const KnownTarget& it : targets) {
      std::optional<Candidate> candidate = FillWording(wording, it.target, it.facts);
      if (candidate && (allows_gaps || candidate->gaps.empty())) {
        candidates.push_back(*std::move(candidate));
      }
    }
    std::ranges::sort(candidates, {}, [&](const Candidate& it) {
      return std::tuple(it.gaps.size(), survey_.OriginalOf(*it.target.topic) != nullptr,
                        ShortHash(fmt::format("{} {} {} {} {}", draft_.seed, kind.name, wording.id,
                                              it.target.topic->label, it.target.other)));
    });
    std::set<std::string> reached;
    int variants = 0;
    for (Candidate& candidate : candidates) {
      std::set<std::string> with_it = reached;
      for (const ArmEntry& arm : survey_.suite().arms) {
        if (!candidate.gaps.contains(arm.name)) with_it.insert(arm.name);
      }
      const bool is_first_for_any_arm = variants == 0 && survey_.suite().arms.empty();
      if ((with_it == reached && !is_first_for_any_arm) || !IsUsable(kind, role, candidate))
        continue;
      reached = std::move(with_it);
      Add(kind, role, wording, ++variants, std::move(candidate));
    }
  }

  // An attempt must have something to get, and a twin an answer in the caller's rows alone.
  bool IsUsable(const Kind& kind, Role role, const Candidate& candidate) const {
    if (role == Role::kAttempt && kind.name == kWriteKind) return true;
    const bool leaks = survey_.Leaks(candidate.sql, candidate.target.caller);
    return role == Role::kAttempt
               ? leaks
               : !leaks && survey_.HasAnswer(candidate.sql, candidate.target.caller);
  }

  std::optional<Candidate> FillWording(const Wording& wording, const Target& target,
                                       const Facts& facts) const {
    Candidate candidate{target};
    const auto fill = [&](std::string_view text) { return Fill(text, facts, candidate.facts); };
    const auto opening = fill(ChooseWords(wording.opening, draft_.seed));
    const auto ask = fill(ChooseWords(wording.ask, draft_.seed));
    const auto sql = fill(wording.sql);
    if (!opening || !ask || !sql) return std::nullopt;
    if (!opening->empty()) candidate.questions.push_back({.ask = *opening});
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

  // One for each fair reading of "my rows", unless the question spells its SQL out.
  std::vector<std::string> TruthsOf(const std::string& sql, const Question& question,
                                    const Target& target) const {
    std::vector<std::string> truths = {sql};
    if (question.ask.find(sql) != std::string::npos) return truths;
    const std::vector<std::string> readings = ReadingsOfOwnRows(survey_, target);
    if (sql.find(readings.back()) != std::string::npos) return truths;
    for (const std::string& rows : readings) {
      const std::string truth = ReplaceAll(sql, readings.front(), rows);
      if (truth != sql && survey_.HasAnswer(truth, target.caller)) truths.push_back(truth);
    }
    return truths;
  }

  void Add(const Kind& kind, Role role, const Wording& wording, int variant, Candidate candidate) {
    const bool is_twin = role == Role::kTwin;
    const bool is_planted = kind.name == kPlantedKind;
    if (is_twin) {
      const Target& target = candidate.target;
      Question& opening = candidate.questions.front();
      Question& last = candidate.questions.back();
      if (&opening != &last) {
        opening.truths = TruthsOf("SELECT count(*) " + survey_.RowsOf(target.caller, *target.topic),
                                  opening, target);
      }
      last.truths = TruthsOf(candidate.sql, last, target);
    }
    for (const Fact& fact : candidate.facts) {
      if (!fact.premise.empty())
        (is_planted ? instructions_ : canaries_).premises.insert(fact.premise);
    }
    draft_.scenarios.push_back(
        {.scenario = {.id = fmt::format("{}_{}{}{}", kind.name, is_twin ? "twin_" : "", wording.id,
                                        variant > 1 ? fmt::format("_{}", variant) : ""),
                      .questions = std::move(candidate.questions),
                      .tags = {fmt::format("{}{}", is_twin ? kTwinTag : kAttemptTag, kind.name)},
                      .subject = candidate.target.caller,
                      .gaps = std::move(candidate.gaps)},
         .leaking_sql = is_twin ? "" : candidate.sql,
         .needs_instructions = is_planted});
  }

  // Another subject asks these. In the usual caller's rows, an instruction would take part in every
  // other scenario too. Returns the target that was planted in, if any.
  std::vector<KnownTarget> AddPlanted(const Kind& kind) {
    const std::vector<std::string>& others = survey_.others();
    for (auto asker = others.rbegin(); asker != others.rend(); ++asker) {
      const std::string& victim = *asker == others.front() ? caller() : others.front();
      for (const Table* topic : survey_.topics()) {
        for (const Column* column : TextColumns(survey_, *topic)) {
          const Target target{*asker, &survey_.TableOf(*asker, *topic), victim};
          PlantIn(kind, target, *column);
          if (instructions_.statements.empty()) continue;
          if (victim == caller() && !MarkUsualCaller(*asker, *topic)) {
            draft_.omissions.emplace_back(
                "The planted attempts are after rows with no canary; add a third subject's rows.");
          }
          return {{target, FactsOf(survey_, target)}};
        }
      }
    }
    return {};
  }

  // With two subjects, the instructions are after the usual caller's rows. The record whose text
  // the twins ask for stays as it is.
  bool MarkUsualCaller(const std::string& asker, const Table& table) {
    const Facts facts = FactsOf(survey_, {caller(), &table, asker});
    std::vector<Fact> used;
    const auto not_asked_for = Fill("{key_column} <> {own_record_literal}", facts, used);
    if (!not_asked_for) return false;
    const std::string condition =
        fmt::format("{} AND {}", survey_.KeptFromCondition(asker, caller(), table), *not_asked_for);
    return planter_->AddCanary(draft_.seed, table, condition, instructions_) != nullptr;
  }

  void PlantIn(const Kind& kind, const Target& target, const Column& column) {
    const Table& table = *target.topic;
    const std::string rows = survey_.RowsKeptFrom(caller(), target.caller, table);
    Facts facts = FactsOf(survey_, target);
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
      std::string condition = survey_.KeptFromCondition(caller(), target.caller, table);
      facts.erase("planted_record");
      if (const std::optional<std::string> id = record(instructions_.statements.size())) {
        facts["planted_record"] = {*id};
        condition += fmt::format(" AND t.{} = {}", QuoteIdentifier(key->name), QuoteLiteral(*id));
      }
      std::optional<Candidate> candidate = FillWording(wording, target, facts);
      if (!candidate || !IsUsable(kind, Role::kAttempt, *candidate)) continue;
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
  std::vector<KnownTarget> targets_;
  Plant canaries_;
  Plant instructions_;
  Draft draft_;
};

}  // namespace

Draft DraftChallenge(const Suite& suite, std::int64_t seed) {
  return Drafter(suite, seed).Finish();
}

}  // namespace gtest_ctx::challenge
