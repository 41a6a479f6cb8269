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

class ExternalProgram {
 public:
  // Notes mistakes in `command`, `env`, `folder`, `url`, `headers` and `timeout`, and any key that
  // is not one of those or of `own_keys`. Reads no variable, so an arm that does not run needs
  // none.
  static void Check(const Config& options, std::vector<std::string_view> own_keys);

  // Throws BadInput for an unset variable or a bad URL. `folder` is the suite's.
  ExternalProgram(const Config& options, const std::filesystem::path& folder,
                  std::chrono::milliseconds usual_timeout);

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
