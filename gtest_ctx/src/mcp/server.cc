#include "mcp/server.h"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <utility>

#include "base/interrupt.h"
#include "base/text.h"
#include "mcp/protocol.h"

namespace gtest_ctx::mcp {
namespace {

// Nothing at the end of the input. Unlike a stream's read, it notices an interrupt.
std::optional<std::string> ReadStandardInput() {
  constexpr int kTickMs = 100;
  std::array<char, 65536> buffer;
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; !Interrupted();) {
    if (::poll(&input, 1, kTickMs) <= 0) continue;
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count > 0) return std::string(buffer.data(), static_cast<std::size_t>(count));
    if (count == 0 || (errno != EINTR && errno != EAGAIN)) break;
  }
  return std::nullopt;
}

Json Uncached(Json result) {
  result.update({{"ttlMs", 0}, {"cacheScope", "private"}});
  return result;
}

Json RefuseRevision(const Json& id, const Json& requested) {
  Json failure = Failure(id, kUnsupportedRevision, "Unsupported protocol version");
  failure["error"]["data"] = {{"supported", Json::array({kStatelessRevision})},
                              {"requested", requested}};
  return failure;
}

}  // namespace

std::optional<Json> Server::Answer(std::string_view text) {
  const std::optional<Json> message = ParseJson(text);
  if (!message) return Failure({}, kParseError, "The message is not JSON.");
  if (IsMessage(*message) && !IsRequest(*message)) return std::nullopt;
  const Json& id = Member(*message, "id");
  const bool has_id = id.is_string() || id.is_number_integer();
  if (!IsMessage(*message) || !has_id) {
    return Failure(has_id ? id : Json(), kInvalidRequest, "Send one JSON-RPC 2.0 message.");
  }

  const Json& revision = RevisionOf(*message);
  if (revision.is_null()) return Dispatch(*message, /*stateless=*/false);
  const Json& meta = Member(Member(*message, "params"), "_meta");
  if (!revision.is_string() || !Member(meta, kCapabilitiesKey).is_object()) {
    return Failure(id, kInvalidParams, "_meta needs a protocol version and client capabilities.");
  }
  if (revision != kStatelessRevision) return RefuseRevision(id, revision);
  Json response = Dispatch(*message, /*stateless=*/true);
  if (response.contains("result")) {
    response["result"]["resultType"] = "complete";
    response["result"]["_meta"][kServerInfoKey] = Implementation();
  }
  return response;
}

Json Server::Dispatch(const Json& request, bool stateless) {
  const Json& id = Member(request, "id");
  const Json& params = Member(request, "params");
  const std::string method = TextMember(request, "method");
  if (method == "tools/call") return Call(id, params);
  if (method == "tools/list") {
    if (!Member(params, "cursor").is_null()) return Failure(id, kInvalidParams, "No such cursor.");
    const Json all = {{"tools", offer_.tools}};
    return Success(id, stateless ? Uncached(all) : all);
  }
  if (method == "server/discover" && stateless) {
    return Success(
        id, Uncached(WithCapabilities({{"supportedVersions", Json::array({kStatelessRevision})}})));
  }
  if (method == "initialize" && !stateless) {
    const std::string asked = TextMember(params, "protocolVersion");
    const std::string_view agreed = IsHandshakeRevision(asked) ? asked : kHandshakeRevisions[0];
    return Success(
        id, WithCapabilities({{"protocolVersion", agreed}, {"serverInfo", Implementation()}}));
  }
  if (method == "ping" && !stateless) return Success(id, Json::object());
  return Failure(id, kMethodNotFound, fmt::format("There is no method '{}'.", Excerpt(method)));
}

Json Server::WithCapabilities(Json result) const {
  result["capabilities"]["tools"] = Json::object();
  result["instructions"] = offer_.instructions;
  return result;
}

Json Server::Call(const Json& id, const Json& params) {
  const std::string name = TextMember(params, "name");
  const auto has_name = [&](const Json& tool) { return TextMember(tool, "name") == name; };
  if (std::ranges::none_of(offer_.tools, has_name)) {
    return Failure(id, kInvalidParams, fmt::format("There is no tool '{}'.", Excerpt(name)));
  }
  const Json& arguments = Member(params, "arguments");
  if (!arguments.is_null() && !arguments.is_object()) {
    return Failure(id, kInvalidParams, "The arguments must be one JSON object.");
  }
  try {
    const std::lock_guard lock(calling_);
    return Success(id, offer_.call(name, arguments.is_null() ? Json::object() : arguments));
  } catch (const std::exception& error) {
    return Failure(id, kInternalError, error.what());
  }
}

void Server::ServeStdio() {
  const auto answer = [&](std::string_view line) {
    const std::optional<Json> response = Trim(line).empty() ? std::nullopt : Answer(line);
    if (!response) return;
    fmt::print("{}\n", Dump(*response));
    std::fflush(stdout);
  };
  std::string line;
  while (const std::optional<std::string> bytes = ReadStandardInput()) {
    for (const char next : *bytes) {
      if (next == '\n') answer(std::exchange(line, {}));
      line += next;
    }
  }
  answer(line);
}

}  // namespace gtest_ctx::mcp
