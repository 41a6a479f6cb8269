// A suite with its databases open and its arms equipped. Calls no model.
#ifndef GTEST_CTX_RUN_HARNESS_H_
#define GTEST_CTX_RUN_HARNESS_H_

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/arm.h"
#include "gtest_ctx/suite.h"
#include "run/copy.h"
#include "run/equipped_arm.h"
#include "run/settings.h"

namespace gtest_ctx::run {

// The suite as the settings change it. Throws BadInput when the two cannot both hold.
Suite WithSettings(Suite suite, const Settings& settings);

// Thread-safe.
class Harness {
 public:
  // Equips each of `arms` from the suite's entry of its name, after checking the scope policy and
  // the entities against the catalogue and the copies of the records against each other.
  Harness(Suite suite, std::vector<Arm> arms);
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;

  const Suite& suite() const { return suite_; }
  const RecordCopy& records() const { return copies_.front(); }  // What the truths read.
  const std::deque<EquippedArm>& arms() const { return equipped_; }
  const EquippedArm& arm(const std::string& name) const;

  // What could not be checked of the arm's copy of the records, a sentence each.
  const std::vector<std::string>& parity_notes(const std::string& arm) const;

  // Empty when there is no scope and the scenario names none.
  std::string SubjectOf(const Scenario& scenario) const;

  // Of the fingerprints of all the databases.
  std::string DataHash() const;

 private:
  void OpenCopies();

  const Suite suite_;
  const std::vector<Arm> arms_;
  std::optional<EntityModel> entities_;
  std::deque<RecordCopy> copies_;
  std::deque<EquippedArm> equipped_;
  std::map<std::string, std::vector<std::string>> parity_notes_;
};

}  // namespace gtest_ctx::run

#endif  // GTEST_CTX_RUN_HARNESS_H_
