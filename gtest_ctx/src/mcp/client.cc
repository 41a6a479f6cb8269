#include "mcp/client.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/secrets.h"
#include "base/text.h"
#include "mcp/protocol.h"

namespace gtest_ctx::mcp {
namespace {

// Some older servers ignore a method that they do not know.
constexpr std::chrono::milliseconds kProbeTimeout = std::chrono::seconds(5);
constexpr std::size_t kMaxPages = 1000;
constexpr int kMaxRounds = 10;

const Json& ErrorCodeOf(const Json& response) { return Member(Member(response, "error"), "code"); }

const Json& ResultOf(const Json& response, std::string_view method) {
  const Json& result = Member(response, "result");
  if (result.is_object()) return result;
  throw Outage(fmt::format("answered {} with {}", method,
                           ScrubbedExcerpt(Dump(response.value("error", result)), 400)));
}

// Whether the error is about the protocol, so that other arguments would not help.
bool IsProtocolFault(const Json& response) {
  return Member(response, "id").is_null() ||
         std::ranges::any_of(
             std::array{kInvalidRequest, kMethodNotFound, kHeaderMismatch, kUnsupportedRevision},
             [&](int code) { return ErrorCodeOf(response) == code; });
}

Json AsErrorResult(const Json& error) {
  const Json text = {{"type", "text"}, {"text", "Error: " + TextMember(error, "message")}};
  return {{"content", Json::array({text})}, {"isError", true}};
}

// A failure often quotes the server's own settings, and its text goes on to the model's provider.
Json WithoutSecretsInError(Json result) {
  if (Member(result, "isError") == true) Secrets::Known().ScrubReply(result);
  return result;
}

}  // namespace

template <typename Work>
auto Client::WhileConnected(const Work& work) {
  const auto disconnect = [&](const Outage& outage) {
    const std::unique_ptr<Transport> broken = std::move(transport_);
    return fmt::format("{} {}{}", options_.label, outage.what(), broken ? broken->ErrorTail() : "");
  };
  try {
    if (!transport_) Open();
    try {
      return work();
    } catch (const SessionExpired&) {
      Initialize();
      return work();
    }
  } catch (const LastingOutage& outage) {
    throw LastingOutage(disconnect(outage));
  } catch (const Outage& outage) {
    throw Outage(disconnect(outage));
  }
}

void Client::Connect() {
  WhileConnected([] {});
}

void Client::Open() {
  transport_ = options_.connect();
  if (options_.opening == Opening::kStateless) {
    if (Discover(options_.timeout)) return;
    throw Outage(fmt::format("did not agree to revision {}. Remove 'protocol' to try the others",
                             kStatelessRevision));
  }
  if (options_.opening == Opening::kEither) {
    try {
      if (Discover(std::min(options_.timeout, kProbeTimeout))) return;
    } catch (const Outage&) {  // Some older servers exit at the probe. Other causes will recur.
      transport_.reset();
      transport_ = options_.connect();
    }
  }
  Initialize();
}

bool Client::Discover(std::chrono::milliseconds wait) {
  revision_ = kStatelessRevision;
  const Json response = TryRequest("server/discover", Json::object(), {}, wait).value_or(Json());
  const Json& result = Member(response, "result");
  const Json& revisions = Member(result, "supportedVersions");
  instructions_ = TextMember(result, "instructions");
  return std::find(revisions.begin(), revisions.end(), kStatelessRevision) != revisions.end();
}

void Client::Initialize() {
  revision_ = kHandshakeRevisions.front();
  const Json response = Request("initialize", {{"protocolVersion", revision_},
                                               {"capabilities", Json::object()},
                                               {"clientInfo", Implementation()}});
  // A server that was slow to start has taken the probe, and now holds to that revision.
  if (ErrorCodeOf(response) == kUnsupportedRevision && options_.opening == Opening::kEither &&
      Discover(options_.timeout)) {
    return;
  }
  const Json& result = ResultOf(response, "initialize");
  revision_ = TextMember(result, "protocolVersion");
  instructions_ = TextMember(result, "instructions");
  if (!IsHandshakeRevision(revision_)) {
    throw Outage(fmt::format("offers revision '{}', and the handshake is known only in {}",
                             Excerpt(revision_), fmt::join(kHandshakeRevisions, ", ")));
  }
  transport_->Send({{"jsonrpc", "2.0"}, {"method", "notifications/initialized"}}, {},
                   After(options_.timeout));
}

std::optional<Json> Client::TryRequest(const std::string& method, Json params, HttpHeaders headers,
                                       std::chrono::milliseconds wait) {
  const bool stateless = revision_ == kStatelessRevision;
  if (stateless) {
    params["_meta"] = {{kRevisionKey, revision_},
                       {kCapabilitiesKey, Json::object()},
                       {kClientInfoKey, Implementation()}};
  }
  const Json request = {
      {"jsonrpc", "2.0"}, {"id", ++last_id_}, {"method", method}, {"params", std::move(params)}};
  headers.merge(RoutingHeaders(request));
  return transport_->Send(request, stateless ? headers : HttpHeaders(), After(wait));
}

Json Client::Request(const std::string& method, const Json& params, const HttpHeaders& headers) {
  std::optional<Json> response = TryRequest(method, params, headers, options_.timeout);
  if (response) return *std::move(response);
  const std::string tool = Excerpt(TextMember(params, "name"));
  throw Outage(fmt::format("did not answer {} within {} ms. If it needs longer, raise 'timeout'",
                           tool.empty() ? method : "a call of " + tool,
                           Grouped(options_.timeout.count())));
}

std::vector<Json> Client::ListTools() {
  return WhileConnected([&] {
    std::vector<Json> tools;
    std::set<std::string> cursors;
    for (Json params = Json::object();;) {
      const Json response = Request("tools/list", params);
      const Json& page = ResultOf(response, "tools/list");
      for (const Json& tool : Member(page, "tools")) {
        if (TextMember(tool, "name").empty() || !Member(tool, "inputSchema").is_object()) {
          throw Outage("lists a tool with no name or no inputSchema: " +
                       ScrubbedExcerpt(Dump(tool)));
        }
        tools.push_back(tool);
      }
      const Json& next = Member(page, "nextCursor");
      if (!next.is_string()) return tools;
      if (!cursors.insert(next.get<std::string>()).second || cursors.size() > kMaxPages) {
        throw Outage("lists its tools without end");
      }
      params["cursor"] = next;
    }
  });
}

Json Client::CallTool(const Json& tool, const Json& arguments) {
  return WithoutSecretsInError(WhileConnected([&] {
    Json params = {{"name", Member(tool, "name")}, {"arguments", arguments}};
    const HttpHeaders headers = ArgumentHeaders(Member(tool, "inputSchema"), arguments);
    for (int round = 0; round < kMaxRounds; ++round) {
      const Json response = Request("tools/call", params, headers);
      if (response.contains("error") && !IsProtocolFault(response)) {
        return AsErrorResult(Member(response, "error"));
      }
      Json result = ResultOf(response, "tools/call");
      if (TextMember(result, "resultType") != "input_required") return result;
      if (!Member(result, "inputRequests").empty() || !result.contains("requestState")) break;
      params["requestState"] = result["requestState"];
    }
    throw Outage(fmt::format("asks the user for more input to {}, which a test cannot give",
                             Excerpt(TextMember(tool, "name"))));
  }));
}

}  // namespace gtest_ctx::mcp
