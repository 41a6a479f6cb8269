#include "cli/doctor/check_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "base/text.h"

namespace gtest_ctx::doctor {
namespace {

struct FaultHandling {
  std::string_view label;
  ExitCode exit_code;
};

// In the order of Fault.
constexpr std::array<FaultHandling, 6> kFaultHandling = {{
    {"missing setting: ", kExitBadInput},
    {"", kExitBadInput},
    {"unreachable service: ", kExitNotMeasured},
    {"rejected credential: ", kExitNotMeasured},
    {"service error: ", kExitNotMeasured},
    {"", kExitFailed},
}};

const FaultHandling& HandlingOf(Fault fault) {
  return kFaultHandling.at(static_cast<std::size_t>(fault));
}

void PrintLine(std::string_view status, std::string_view check, std::string_view text) {
  const std::string head = fmt::format("{:<5} {:<9} ", status, check);
  fmt::print(
      "{}{}\n", head,
      ReplaceAll(WithoutCiCommands(Printable(text)), "\n", "\n" + std::string(head.size(), ' ')));
  std::fflush(stdout);  // The next check may take a while.
}

}  // namespace

Fault FaultOf(const BadInput& mistake) {
  return mistake.cause() == ErrorCause::kMissingSetting ? Fault::kMissingSetting : Fault::kMistake;
}

void CheckLog::Ok(std::string_view check, std::string_view finding) {  // NOLINT(*-to-static)
  PrintLine("ok", check, finding);
}

void CheckLog::Warn(std::string_view check, std::string_view finding) {
  ++warnings_;
  PrintLine("warn", check, finding);
}

void CheckLog::Skip(std::string_view check, std::string_view why) {
  ++skipped_;
  PrintLine("skip", check, why);
}

void CheckLog::Fail(std::string_view check, Fault fault, std::string_view finding) {
  faults_.push_back(fault);
  PrintLine("FAIL", check, fmt::format("{}{}", HandlingOf(fault).label, finding));
}

bool CheckLog::Try(std::string_view check, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const BadInput& mistake) {
    Fail(check, Fault::kMistake, mistake.what());
  } catch (const Outage& outage) {
    Fail(check, Fault::kServiceError, outage.what());
  }
  return false;
}

ExitCode CheckLog::Close() const {
  fmt::print("\n{}, {}, {} skipped.\n", Counted(std::ssize(faults_), "failure"),
             Counted(warnings_, "warning"), skipped_);
  for (const ExitCode code : {kExitBadInput, kExitNotMeasured, kExitFailed}) {
    const auto leads_to_it = [&](Fault fault) { return HandlingOf(fault).exit_code == code; };
    if (std::ranges::any_of(faults_, leads_to_it)) return code;
  }
  return kExitPassed;
}

std::string Joined(const std::vector<std::string>& names) {
  return Excerpt(fmt::to_string(fmt::join(names, ", ")), 8'000);
}

}  // namespace gtest_ctx::doctor
