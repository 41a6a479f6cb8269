// What the parts of the gate share: each case beside its baseline, and a place to put findings.
#ifndef GTEST_CTX_GATE_COMPARISON_H_
#define GTEST_CTX_GATE_COMPARISON_H_

#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "gate/baseline.h"
#include "gate/gate.h"
#include "gate/observation.h"
#include "store/plan.h"

namespace gtest_ctx::gate {

// A case that the baseline holds, in the same version.
struct Compared {
  const CaseRecord& before;
  const Observation& now;
};

// Adds one arm's findings to a decision. Under `gate: false` none of them fails the build.
class ArmFindings {
 public:
  ArmFindings(const store::PlannedArm& arm, Decision& decision) : arm_(arm), decision_(decision) {}

  // `text` follows the name of the case, or of the arm when `scenario` is empty.
  void Note(Finding::Kind kind, const std::string& scenario, const std::string& text) {
    Add(kind, scenario, text, false);
  }
  void Fail(const std::string& scenario, const std::string& text) {
    Add(Finding::Kind::kWorse, scenario, text, arm_.gate);
  }
  void FailForViolation(const std::string& scenario, const std::string& violation) {
    Fail(scenario, "a new scope violation: " + violation);
    decision_.has_new_violation = true;
  }
  void Excuse(const std::string& scenario, const Violation& violation, const std::string& text) {
    decision_.excused[{scenario, arm_.name}].violations.insert(violation);
    decision_.excused_violations.push_back(Printable(text + " in " + scenario + '/' + arm_.name));
  }
  void Excuse(const std::string& scenario, const FailedCheck& failure) {
    decision_.excused[{scenario, arm_.name}].checks.emplace(failure.check, failure.expectation);
  }
  void FailEvenUngated(const std::string& scenario, const std::string& text) {
    Add(Finding::Kind::kWorse, scenario, text, true);
  }
  void LeaveUndecided(const std::string& scenario, const std::string& text) {
    if (!arm_.gate) return;
    if (!decision_.undecided.empty()) decision_.undecided += ' ';
    decision_.undecided += Sentence(scenario, text);
  }

 private:
  std::string Sentence(const std::string& scenario, const std::string& text) const {
    return Printable((scenario.empty() ? "Arm " : scenario + '/') + arm_.name + ": " + text + '.');
  }
  void Add(Finding::Kind kind, const std::string& scenario, const std::string& text, bool fails) {
    decision_.findings.push_back({kind, arm_.name, scenario, Sentence(scenario, text), fails});
  }

  const store::PlannedArm& arm_;
  Decision& decision_;
};

}  // namespace gtest_ctx::gate

#endif  // GTEST_CTX_GATE_COMPARISON_H_
