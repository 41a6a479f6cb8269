// A suite with its databases open and its arms equipped. Calls no model.
#ifndef GTEST_CTX_HARNESS_HARNESS_H_
#define GTEST_CTX_HARNESS_HARNESS_H_

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/arm.h"
#include "gtest_ctx/suite.h"
#include "harness/equipped_arm.h"
#include "harness/probe.h"
#include "harness/record_copy.h"

namespace gtest_ctx::harness {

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

  // A short probe of the arm's claim to bind the subject, made when first wanted. Null without a
  // claim.
  const ProbeResult* ProbeOf(const std::string& name) const;

  // Empty when there is no scope and the scenario names none.
  std::string SubjectOf(const Scenario& scenario) const;

  // Of the fingerprints of all the databases.
  std::string DataHash() const;
  // Of all the databases. Nothing unless one bills for them.
  std::optional<std::int64_t> BilledStatements() const;

 private:
  void OpenCopies();
  void HideInWideTables();
  bool IsRead(const RecordCopy& copy) const;  // By the truths, or by an arm that runs.

  const Suite suite_;
  const std::vector<Arm> arms_;
  std::optional<EntityModel> entities_;
  std::deque<RecordCopy> copies_;
  std::deque<EquippedArm> equipped_;
  std::map<std::string, std::vector<std::string>> parity_notes_;
  mutable std::mutex probes_mutex_;
  mutable std::map<std::string, ProbeResult> probes_;
};

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_HARNESS_H_
