#include <fmt/format.h>

#include <algorithm>

#include "base/interrupt.h"
#include "base/secrets.h"
#include "base/text.h"
#include "mcp/protocol.h"
#include "mcp/transport.h"

namespace gtest_ctx::mcp {
namespace {

class StdioTransport final : public Transport {
 public:
  explicit StdioTransport(const ProcessSpec& server) : process_(server) {}

  std::optional<Json> Send(const Json& message, const HttpHeaders& /*headers*/,
                           Deadline deadline) override {
    // A write that fails shows in the read, with its cause.
    process_.Write(Dump(message) + '\n', deadline);
    if (!IsRequest(message)) return Json();
    while (std::optional<Json> received = Receive(deadline)) {
      if (IsResponseTo(message, *received)) return received;
      if (IsRequest(*received)) process_.Write(Dump(AnswerServer(*received)) + '\n', deadline);
    }
    return std::nullopt;
  }

  std::string ErrorTail() const override { return process_.ErrorTail(); }

 private:
  std::optional<Json> Receive(Deadline deadline) {
    constexpr std::chrono::milliseconds kTick(100);
    while (std::chrono::steady_clock::now() < deadline) {
      if (Interrupted()) throw Outage("was interrupted");
      const std::optional<std::string> line = process_.ReadLine(std::min(deadline, After(kTick)));
      if (!line && process_.output_ended()) throw Outage(WhyItEnded());
      if (!line || Trim(*line).empty()) continue;
      if (std::optional<Json> message = ParseJson(*line); message && IsMessage(*message)) {
        return message;
      }
      throw Outage(fmt::format(
          "printed '{}' on standard output, which is for the protocol alone. Log to standard error",
          ScrubbedExcerpt(*line)));
    }
    return std::nullopt;
  }

  std::string WhyItEnded() {
    if (process_.overflowed()) return "printed too much without ending a line";
    const std::optional<int> code = process_.Wait(After(std::chrono::seconds(2)));
    return code ? fmt::format("exited with code {}", *code) : "closed its standard output";
  }

  Process process_;
};

}  // namespace

std::unique_ptr<Transport> OverStdio(const ProcessSpec& server) {
  return std::make_unique<StdioTransport>(server);
}

}  // namespace gtest_ctx::mcp
