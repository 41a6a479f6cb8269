#include "model/transport.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "model/server_error.h"
#include "model/wire.h"

namespace gtest_ctx::model {
namespace {

// Some servers give every reply an "error", which is null, false or empty when there is none.
bool IsAnError(const Json& error) {
  return error.is_string() ? !error.get_ref<const std::string&>().empty()
                           : error.is_object() && !error.empty();
}

// The status that an error sent with "200 OK" should have had.
int StatusOf(const Json& error) {
  const std::int64_t code = Count(error, "code");
  if (code >= 400 && code < 600) return static_cast<int>(code);
  const std::string name = TextMember(error, error.contains("code") ? "code" : "type");
  if (name.starts_with("rate_limit")) return 429;
  return name == "server_error" || name == "overloaded_error" ? 500 : 400;
}

}  // namespace

Transport::Transport(Endpoint endpoint, const Options& options, Decoder decode)
    : endpoint_(std::move(endpoint)),
      timeout_(options.timeout),
      retries_(options.retries),
      decode_(decode) {}

ModelReply Transport::Ask(const ModelRequest& request, std::string body) {
  HttpRequest post{.url = endpoint_.url.Text(),
                   .headers = endpoint_.headers,
                   .body = std::move(body),
                   .timeout = timeout_};
  std::chrono::milliseconds wait{};
  for (int attempt = 0;; ++attempt) {
    throttle_.Wait(wait);
    Attempt outcome = Try(post, attempt);
    if (auto* reply = std::get_if<ModelReply>(&outcome)) {
      // The calls of an unusable reply can be incomplete, so none may run.
      if (!reply->failure.empty()) reply->message.tool_requests.clear();
      GiveUniqueIds(reply->message, request);
      return std::move(*reply);
    }
    const RetryableError& error = std::get<RetryableError>(outcome);
    if (attempt == retries_) {
      const std::string problem =
          fmt::format("{} (after {})", error.problem, Counted(attempt + 1, "attempt"));
      if (error.unreachable && !ever_reached_) {
        StopAll(problem + ". Check that the server is running, and the base URL",
                ErrorCause::kUnreachable);
      }
      throw Outage(WithServerAddress(problem));
    }
    wait = error.wait;
  }
}

Transport::Attempt Transport::Try(HttpRequest& request, int attempt) {
  if (endpoint_.signer) {
    SignForBedrock(request, endpoint_.url, *endpoint_.signer,
                   std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
  }
  try {
    return Read(client_.Send(request), attempt);
  } catch (const HttpError& error) {
    return Explain(error, attempt);
  }
}

Transport::Attempt Transport::Read(HttpResponse response, int attempt) {
  ever_reached_ = true;
  if (response.status / 100 != 2) return ReadError(response, attempt);
  std::optional<Json> body = ParseJson(response.body);
  if (!body) {
    throw Outage(WithServerAddress("the reply is not JSON, or was cut short: " +
                                   Quote(DescribeBody(response.body))));
  }
  if (const Json& error = Member(*body, "error"); IsAnError(error)) {
    response.status = StatusOf(error);
    return ReadError(response, attempt);
  }
  endpoint_.secrets.ScrubReply(*body);
  std::optional<ModelReply> reply = decode_(*body);
  if (!reply) {
    throw Outage(WithServerAddress("the reply is unfinished, or not in this provider's format: " +
                                   Quote(Dump(*body))));
  }
  reply->latency = response.elapsed;
  return std::move(*reply);
}

Transport::Attempt Transport::ReadError(const HttpResponse& response, int attempt) {
  const ServerError error = ReadServerError(response);
  const std::string said = fmt::format("HTTP {}, {}", response.status, Quote(error.message));
  const auto failure = [&](std::string_view reason) {
    ModelReply reply{.failure = fmt::format("{} ({})", reason, said), .latency = response.elapsed};
    // A refused request used no tokens. Garbled output did, but nobody says how many.
    if (response.status < 500 && reason != kCallGarbled) reply.usage = Usage{};
    return reply;
  };
  switch (error.kind) {
    using Kind = ServerError::Kind;
    case Kind::kOverflow:
      return failure(kContextOverflowed);
    case Kind::kFiltered:
      return failure(kContentFiltered);
    case Kind::kGarbledCall:
      return failure(kCallGarbled);
    case Kind::kBadKey:
      StopAll(fmt::format("the key was refused ({}). Check {}", said, endpoint_.key_variable),
              ErrorCause::kCredentialRejected);
    case Kind::kSpentQuota:
      StopAll(fmt::format("the quota is spent ({}). Check the account's limits and billing", said));
    case Kind::kBadSetting:
      throw BadInput(
          WithServerAddress(said + ". Check the options under `model`, and the server's own"));
    case Kind::kBadTool:
      throw BadInput(WithServerAddress(
          fmt::format("it refused a tool's definition ({}). Mend that tool", said)));
    case Kind::kNotFound:
      StopAll(said + ". Check the model's name and the base URL, which often ends in /v1");
    case Kind::kRedirect:
      StopAll(said + ". Redirects are not followed; make the final address the base URL");
    case Kind::kOther:
      break;
  }
  if (!ShouldRetry(response, endpoint_.retry_rules)) throw Outage(WithServerAddress(said));
  const auto wait = RetryDelay(response, endpoint_.retry_rules, attempt);
  if (!wait) StopAll(said + ". It asks for too long a wait; try later, with --resume");
  if (response.status == 429) throttle_.HoldFor(*wait);
  return RetryableError{said, *wait};
}

Transport::RetryableError Transport::Explain(const HttpError& error, int attempt) const {
  using Kind = HttpError::Kind;
  std::string problem = error.what();
  if (error.kind() == Kind::kInterrupted) throw Outage(problem);
  if (error.kind() == Kind::kTooLarge) throw Outage(WithServerAddress(problem));
  if (error.kind() == Kind::kInvalid || error.kind() == Kind::kUntrusted) {
    throw LastingOutage(WithServerAddress(problem));
  }
  if (error.kind() == Kind::kTimedOut) problem += "; `timeout` under `model` allows longer";
  return {problem, Backoff(attempt), error.kind() == Kind::kUnreachable};
}

void Transport::StopAll(const std::string& problem, ErrorCause cause) {
  const std::string message = WithServerAddress(problem);
  throttle_.Close({message, cause});
  throw LastingOutage(message, cause);
}

std::string Transport::Quote(const std::string& servers_words) const {
  return Excerpt(endpoint_.secrets.Scrub(servers_words), 400);
}

std::string Transport::WithServerAddress(std::string_view problem) const {
  return endpoint_.secrets.Scrub(
      fmt::format("the model server at {}: {}", endpoint_.url.Shown(), problem));
}

}  // namespace gtest_ctx::model
