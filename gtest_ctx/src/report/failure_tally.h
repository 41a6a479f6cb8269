// Finds why cases did not pass, and groups those that failed alike.
#ifndef GTEST_CTX_REPORT_FAILURE_TALLY_H_
#define GTEST_CTX_REPORT_FAILURE_TALLY_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "report/summary.h"
#include "store/saved_run.h"

namespace gtest_ctx::report {

class FailureTally {
 public:
  explicit FailureTally(const gate::Decision* decision) : decision_(decision) {}

  // `scenario` and `arm` are indices into the summary's lists.
  void Add(const store::SavedCase& saved, const CaseSummary& figures, std::size_t scenario,
           std::size_t arm);

  // Gives the summary the failures that explain its exit code.
  void Finish(Summary& summary) &&;

 private:
  // Those of one effect and kind. Each has a limit of its own, so none crowds out a graver one.
  struct Groups {
    std::vector<Failure> failures;
    std::map<std::pair<std::size_t, std::string>, std::size_t> by_arm_and_topic;
    std::int64_t left_out = 0;
  };

  void Group(Failure failure);

  const gate::Decision* decision_;
  std::map<std::pair<Failure::Effect, Failure::Kind>, Groups> groups_;
};

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_FAILURE_TALLY_H_
