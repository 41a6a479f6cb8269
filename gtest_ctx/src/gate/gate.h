// Compares a run with a committed baseline.
#ifndef GTEST_CTX_GATE_GATE_H_
#define GTEST_CTX_GATE_GATE_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "gtest_ctx/result.h"
#include "store/outcome.h"
#include "store/saved_run.h"

namespace gtest_ctx::gate {

// What the baseline makes of one failed check in one case.
struct Ruling {
  enum class Kind { kStands, kKnown, kDeferred };

  Kind kind = Kind::kStands;
  std::string reason;  // Why it is excused; or what is new about it, when the case has known ones.
};

struct Finding {
  enum class Kind { kWorse, kBetter, kNew, kRemoved, kEdited, kConfiguration, kSensitivity };

  Kind kind = Kind::kWorse;
  std::string arm;       // Empty when it concerns the whole run.
  std::string scenario;  // Empty when it concerns the whole arm.
  std::string text;      // One sentence that stands alone.
  bool fails = false;    // Whether it fails the build.
};

// What the baseline excuses in one case.
struct Excused {
  std::set<Violation> violations;
  std::set<std::pair<std::string, std::string>> checks;  // Each with its expectation.
};

struct Decision {
  std::vector<Finding> findings;
  // Why the gate could not decide, as for one shard of a live run or turns that were not measured.
  std::string undecided;
  std::vector<std::string> excused_violations;  // "leak of table cards in spend/sql"
  std::map<store::CaseKey, Excused> excused;
  bool lacks_fingerprints = false;  // The baseline knows some of those only by kind and table.
  bool has_new_violation = false;
  std::int64_t cases = 0;
  std::int64_t cases_compared = 0;  // The rest are new or edited.
  bool claim_refuted = false;       // That fails it, whatever the baseline says.
  bool against_itself = false;      // The baseline has just been written from this run.

  bool failed() const;
  store::GateOutcome outcome() const;
};

class Gate {
 public:
  // Throws BadInput for a baseline that is missing or malformed.
  explicit Gate(const std::filesystem::path& baseline);
  ~Gate();

  // Before any model call: throws BadInput for another suite's baseline, or one too thin for the
  // gate ever to fire on this plan, with the repeats that it needs. Call it before Rule and
  // WantsConfirmation: it notes which scenarios have been edited.
  void Admit(const store::Plan& plan);

  Ruling Rule(const Result& result, const CheckOutcome& failure) const;

  // Whether the case should run one more confirming repeat, given those it has run.
  bool WantsConfirmation(const Result& result, std::span<const Turn> confirming) const;

  Decision Decide(const store::SavedRun& run) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_GATE_H_
