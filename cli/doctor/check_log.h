// What `doctor` finds, printed a line at a time, and the exit code that it adds up to.
#ifndef GTEST_CTX_CLI_DOCTOR_CHECK_LOG_H_
#define GTEST_CTX_CLI_DOCTOR_CHECK_LOG_H_

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/error.h"

namespace gtest_ctx::doctor {

enum class Fault {
  kMissingSetting,
  kMistake,  // Anything else that `run` would refuse as bad input.
  kUnreachable,
  kRejected,
  kServiceError,  // It was reached, and did not give what was asked.
  kUnsafe,
};

Fault FaultOf(const BadInput& mistake);

class CheckLog {
 public:
  void Ok(std::string_view check, std::string_view finding);
  void Warn(std::string_view check, std::string_view finding);
  void Skip(std::string_view check, std::string_view why);
  void Fail(std::string_view check, Fault fault, std::string_view finding);

  // Runs `step`, and notes its BadInput or Outage as a failure. Returns whether it threw neither.
  bool Try(std::string_view check, const std::function<void()>& step);

  // Prints the totals. Bad input beats an outage, which beats a failed check.
  ExitCode Close() const;

 private:
  std::vector<Fault> faults_;
  int warnings_ = 0;
  int skipped_ = 0;
};

// "a, b, c", cut short when it is very long.
std::string Joined(const std::vector<std::string>& names);

}  // namespace gtest_ctx::doctor

#endif  // GTEST_CTX_CLI_DOCTOR_CHECK_LOG_H_
