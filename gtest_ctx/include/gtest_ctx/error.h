// The failures that stop a command, and the exit codes they lead to.
#ifndef GTEST_CTX_ERROR_H_
#define GTEST_CTX_ERROR_H_

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace gtest_ctx {

enum ExitCode : int {
  kExitPassed = 0,       // Every check passed or is a known failure.
  kExitFailed = 1,       // A check failed or regressed.
  kExitBadInput = 2,     // Bad input or usage, or a filter that selects nothing.
  kExitNotMeasured = 3,  // An outage, a refused key or a stale recording.
};

// A place in a file that a user wrote.
struct Location {
  std::string file = {};
  int line = 0;  // From 1; 0 when the whole file is meant.

  friend bool operator==(const Location&, const Location&) = default;
};

// "suite.yaml:17", "suite.yaml" or "".
std::string ToString(const Location& where);

// Which problem an error is, for callers that treat some differently. Messages may be reworded.
enum class ErrorCause {
  kOther,
  kMissingSetting,  // A variable, key, password, region or model that was not given.
  kLoginCanWrite,
  kCredentialRejected,
  kUnreachable,
};

// Something that the user must mend. The message names the place and the fix.
class BadInput : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  BadInput(const Location& where, const std::string& problem, ErrorCause code = ErrorCause::kOther);
  // One error for several mistakes, whose message lists theirs.
  static BadInput Listing(std::vector<BadInput> all);

  ErrorCause cause() const { return cause_; }
  // What was given to Listing, or else this error alone.
  std::vector<BadInput> mistakes() const;

 private:
  ErrorCause cause_ = ErrorCause::kOther;
  std::shared_ptr<const std::vector<BadInput>> listed_ =
      {};  // Shared, so that copies cannot throw.
};

// A service failed, so nothing can be said about the agent. Never scored as wrong.
class Outage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  Outage(const std::string& problem, ErrorCause code) : std::runtime_error(problem), cause_(code) {}

  ErrorCause cause() const { return cause_; }

 private:
  ErrorCause cause_ = ErrorCause::kOther;
};

// An outage that every further turn would meet too, such as a refused key. Stops the run.
class LastingOutage : public Outage {
 public:
  using Outage::Outage;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_ERROR_H_
