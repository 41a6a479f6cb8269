#include "gateway/relay.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "gateway/streams.h"
#include "model/recording.h"
#include "model/server_error.h"

namespace gtest_ctx::gateway {
namespace {

constexpr std::string_view kDatabaseMark = "{the database of this run}";

// Sends the agent a reply, whole or as it grows.
class ReplySender {
 public:
  ReplySender(Responder& responder, bool hides_usage, const Secrets& secrets)
      : responder_(responder), hides_usage_(hides_usage), secrets_(secrets) {}

  // Passes on what is new of a stream.
  void Update(const HttpResponse& so_far) {
    if (so_far.status / 100 != 2 || !IsStream(so_far.Header("content-type"))) return;
    if (!responder_.has_begun())
      responder_.BeginStream(so_far.status, HeadersToPassOn(so_far.headers));
    std::string piece = so_far.body.substr(std::exchange(sent_, so_far.body.size()));
    secrets_.ScrubReply(piece);
    responder_.Stream(hides_usage_ ? filter_.Pass(piece) : piece);
  }

  void Finish(HttpResponse response) {
    Update(response);
    if (responder_.has_begun()) {
      responder_.Stream(filter_.Finish());
      responder_.EndStream();
      return;
    }
    secrets_.ScrubReply(response.body);
    response.headers = HeadersToPassOn(std::move(response.headers));
    responder_.Send(response);
  }

 private:
  Responder& responder_;
  const bool hides_usage_;
  const Secrets& secrets_;
  UsageFilter filter_;
  std::size_t sent_ = 0;
};

std::string WithServerAddress(const UpstreamRequest& upstream, const std::string& problem) {
  return Excerpt(upstream.secrets.Scrub(
                     fmt::format("the model server at {}: {}", upstream.url.Shown(), problem)),
                 800);
}

// The provider's own words can quote part of the key, so they are not passed on.
void ThrowIfKeyRefused(const HttpResponse& response, const UpstreamRequest& upstream) {
  if (response.status / 100 == 2 ||
      model::ReadServerError(response).kind != model::ServerError::Kind::kBadKey)
    return;
  const HttpHeaders& sent = upstream.http.headers;
  const std::string problem =
      sent.contains("authorization") || sent.contains("api-key") || sent.contains("x-api-key")
          ? fmt::format("the key was refused (HTTP {}). Check {}", response.status,
                        upstream.key_variable)
          : fmt::format(
                "it needs a key (HTTP {}), and {} is not set. Set it in the environment or in .env",
                response.status, upstream.key_variable);
  throw LastingOutage(WithServerAddress(upstream, problem), ErrorCause::kCredentialRejected);
}

// Does not throw for an error that is the request's own fault, such as too long a prompt.
void ThrowIfOutage(const HttpResponse& response, const UpstreamRequest& upstream) {
  using Kind = model::ServerError::Kind;
  const model::ServerError error = model::ReadServerError(response);
  const std::string said =
      WithServerAddress(upstream, fmt::format("HTTP {}, {}", response.status, error.message));
  if (error.kind == Kind::kSpentQuota || error.kind == Kind::kBadSetting ||
      error.kind == Kind::kNotFound || error.kind == Kind::kRedirect) {
    throw LastingOutage(said);
  }
  const int status = response.status;
  if (status == 408 || status == 409 || status == 424 || status == 429 || status >= 500)
    throw Outage(said);
}

}  // namespace

HttpResponse Refusal(int status, const std::string& message) {
  const std::string text = "gtest_ctx's gateway: " + message;
  const Json error = {{"type", "invalid_request_error"}, {"message", text}};
  return {.status = status,
          .headers = {{"content-type", "application/json"}, {"x-should-retry", "false"}},
          .body = Dump({{"type", "error"}, {"error", error}, {"message", text}})};
}

Relay::Relay(Terms terms, HttpClient& client, int own_port)
    : terms_(std::move(terms)),
      client_(client),
      own_port_(own_port),
      playback_(std::exchange(terms_.known, {})) {}

void Relay::Serve(std::string_view path, const HttpRequest& request, Responder& responder) {
  std::unique_lock lock(mutex_);
  if (is_finished_) {
    lock.unlock();
    responder.Send(Refusal(403, "the turn is over"));
    return;
  }
  Call& call = calls_.emplace_back();
  ++under_way_;
  lock.unlock();
  try {
    Answer(path, request, call, responder);
    StoreRequest(call);
    if (terms_.record && call.exchange.origin == Origin::kLive)
      call.exchange.number = terms_.record(call.exchange);
  } catch (const HttpError& error) {
    call.problem = std::current_exception();
    if (!responder.has_begun()) responder.Send({.status = 502, .body = error.what()});
  } catch (const std::exception& error) {
    call.problem = std::current_exception();
    if (!responder.has_begun()) responder.Send(Refusal(400, error.what()));
  }
  StoreRequest(call);
  lock.lock();
  --under_way_;
  call_ended_.notify_all();
}

void Relay::Answer(std::string_view path, const HttpRequest& request, Call& call,
                   Responder& responder) {
  Exchange& exchange = call.exchange;
  const std::optional<Operation> operation = FindOperation(path);
  std::optional<Json> body = request.body.empty() ? Json::object() : ParseJson(request.body);
  const bool only_reads = request.method == "GET" && operation && operation->api == Api::kFree;
  if (!operation || !(request.method == "POST" || only_reads) || !body || !body->is_object()) {
    throw Outage(fmt::format(
        "the gateway cannot meter the agent's call {} {}. It takes JSON for Chat Completions, "
        "Responses, Anthropic's Messages, Bedrock's Converse and embeddings",
        Excerpt(request.method, 16), Excerpt(path)));
  }
  exchange.operation = *operation;
  exchange.sent_at = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  if (operation->model.empty()) exchange.operation.model = TextMember(*body, "model");

  const bool hides_usage = AskForUsage(operation->api, *body);
  std::string to_send = hides_usage ? Dump(*body) : request.body;
  call.body = *std::move(body);
  if (FindKnownReply(call)) {
    if (exchange.status == 0) throw Outage("the call got no reply the first time either");
    ReplySender(responder, hides_usage, secrets_)
        .Finish({exchange.status,
                 {{"content-type", exchange.content_type}},
                 ReplaceAll(exchange.reply, kDatabaseMark, terms_.database_url)});
    return;
  }
  CallProvider(ForProvider(exchange.operation, request, std::move(to_send)), hides_usage, call,
               responder);
}

std::string Relay::Redacted(std::string text) const {
  if (!terms_.database_url.empty()) text = ReplaceAll(text, terms_.database_url, kDatabaseMark);
  secrets_.ScrubReply(text);
  return text;
}

void Relay::StoreRequest(Call& call) const {
  if (!call.body.is_null())
    call.exchange.request = Redacted(Dump(std::exchange(call.body, nullptr)));
}

// Throws when there is none, and the provider may not be called either.
bool Relay::FindKnownReply(Call& call) {
  using OnMiss = Terms::OnMiss;
  const std::lock_guard lock(mutex_);
  if (!playback_.is_exhausted()) StoreRequest(call);
  const std::optional<std::string> miss = playback_.Answer(
      call.exchange,
      terms_.on_miss == OnMiss::kGiveNearest ? Playback::Match::kNearest : Playback::Match::kSame);
  if (!miss) return true;
  if (terms_.on_miss != OnMiss::kCallProvider) {
    throw model::StaleRecording(
        fmt::format("the recording is stale: {}, at model call {}", *miss, calls_.size()));
  }
  if (const std::optional<std::string> reached = terms_.cap ? terms_.cap(paid_) : std::nullopt) {
    throw LastingOutage(*reached);
  }
  return false;
}

void Relay::CallProvider(UpstreamRequest upstream, bool hides_usage, Call& call,
                         Responder& responder) {
  const Url& url = upstream.url;
  if ((url.host == "127.0.0.1" || url.host == "localhost") &&
      url.port == std::to_string(own_port_)) {
    throw BadInput(
        "this run's own base URL is the gateway's address; set that for the agent alone");
  }
  ReplySender sender(responder, hides_usage, upstream.secrets);
  upstream.http.timeout = terms_.timeout;
  upstream.http.on_data = [&](const HttpResponse& so_far) {
    sender.Update(so_far);
    return true;
  };
  HttpResponse response;
  try {
    response = client_.Send(upstream.http);
  } catch (const HttpError& error) {
    throw HttpError(error.kind(), WithServerAddress(upstream, error.what()));
  }
  ThrowIfKeyRefused(response, upstream);
  try {
    StoreResponse(response, upstream, call.exchange);
    call.was_abandoned = !responder.has_begun() && responder.ClientHasGone();
  } catch (const Outage&) {
    sender.Finish(std::move(response));  // The agent may try again.
    throw;
  }
  sender.Finish(std::move(response));
}

void Relay::StoreResponse(const HttpResponse& response, const UpstreamRequest& upstream,
                          Exchange& exchange) {
  if (response.status / 100 != 2) ThrowIfOutage(response, upstream);
  exchange.status = response.status;
  exchange.content_type = response.Header("content-type");
  exchange.reply = HasChecksums(exchange.content_type) ? response.body : Redacted(response.body);
  exchange.latency = response.elapsed;
  upstream.secrets.ScrubReply(exchange.reply);
  if (const auto count = ParseJson(response.Header("x-amzn-bedrock-input-token-count"));
      count && count->is_number_unsigned()) {
    exchange.input_tokens = count->get<std::int64_t>();
  }
  const std::optional<ModelReply> reply = ReadReply(exchange);
  if (!reply) {
    throw Outage(
        WithServerAddress(upstream, "the reply is unfinished, or not in this provider's format"));
  }
  const std::lock_guard lock(mutex_);
  if (!reply->usage) paid_.reset();
  if (paid_) *paid_ += *reply->usage;
}

Traffic Relay::Finish() {
  std::unique_lock lock(mutex_);
  is_finished_ = true;
  call_ended_.wait(lock, [this] { return under_way_ == 0; });
  Traffic traffic{.unused_calls = playback_.unused_model_calls()};
  for (auto call = calls_.begin(); call != calls_.end(); ++call) {
    const std::string& request = call->exchange.request;
    const auto is_retry = [&](const Call& later) { return later.exchange.request == request; };
    const bool was_retried =
        !request.empty() && std::any_of(std::next(call), calls_.end(), is_retry);
    if (was_retried && call->problem) continue;
    if (!traffic.problem) traffic.problem = call->problem;
    if (request.empty()) continue;
    (was_retried && call->was_abandoned ? traffic.abandoned : traffic.exchanges)
        .push_back(std::move(call->exchange));
  }
  calls_.clear();
  return traffic;
}

}  // namespace gtest_ctx::gateway
