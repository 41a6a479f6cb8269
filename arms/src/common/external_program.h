// Another program that an arm talks to: the keys that say how to start or reach it.
#ifndef GTEST_CTX_ARMS_COMMON_EXTERNAL_PROGRAM_H_
#define GTEST_CTX_ARMS_COMMON_EXTERNAL_PROGRAM_H_

#include <chrono>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/http.h"
#include "base/process.h"
#include "gtest_ctx/config.h"

namespace gtest_ctx::arms {

// What "{NAME}" stands for, by NAME.
using Placeholders = std::map<std::string, std::string>;

// Whether a command that starts with `program` finds it: in `folder` if it has a slash, and
// otherwise on `search_path`, a list like PATH.
bool ProgramExists(const std::string& program, const std::filesystem::path& folder,
                   const std::string& search_path);

class ExternalProgram {
 public:
  // Notes mistakes in `command`, `env`, `folder`, `url`, `headers` and `timeout`, and any key that
  // is not one of those or of `own_keys`. It expands no variable, so those of an arm that does not
  // run need not be set.
  static void Check(const Config& options, std::vector<std::string_view> own_keys);

  // Throws BadInput for an unset variable or a bad URL. `folder` is the suite's.
  ExternalProgram(const Config& options, const std::filesystem::path& folder,
                  std::chrono::milliseconds default_timeout);

  bool has_command() const { return !command_.empty(); }
  bool has_url() const { return !url_.empty(); }
  std::chrono::milliseconds timeout() const { return timeout_; }
  // Whether any of the keys holds "{name}".
  bool Uses(const std::string& name) const;

  // `env` is laid over `inherited`. Throws BadInput when there is no such program.
  ProcessSpec Command(const Placeholders& values, Variables inherited) const;
  std::string Address(Placeholders values) const;
  HttpHeaders Headers(const Placeholders& values) const;

 private:
  Location where_;
  std::filesystem::path folder_;
  std::vector<std::string> command_;
  Variables env_;
  std::string url_;
  HttpHeaders headers_;
  std::chrono::milliseconds timeout_;
};

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_COMMON_EXTERNAL_PROGRAM_H_
