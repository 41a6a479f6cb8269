#include "session/reply_log.h"

#include <limits>
#include <system_error>

#include "base/json.h"
#include "model/exchange.h"
#include "session/evidence_json.h"
#include "session/turn_secrets.h"
#include "store/codec.h"
#include "store/plan_json.h"
#include "store/turn_json.h"

namespace gtest_ctx::session {
namespace {

// A restored conversation gives its tool calls new ids, which changes the history's hash. The
// history is sound without it: each reply that is saved displaces all those after it.
model::RequestHashes HashesWithoutHistory(const ModelRequest& request) {
  model::RequestHashes hashes = model::HashRequest(request);
  hashes.history.clear();
  return hashes;
}

}  // namespace

ReplyLog::ReplyLog(const std::filesystem::path& folder)
    : file_(folder / store::kRepliesFile), journal_(file_, store::Journal::Mode::kWrite) {
  journal_.Mend();
  journal_.Scan([this](const Json& line, store::Place place) {
    Index({store::TurnKeyFromJson(Member(line, "key")), store::Decode<int>(Member(line, "call"))},
          place);
  });
}

ReplyLog::~ReplyLog() {
  std::error_code ignored;
  if (places_.empty()) std::filesystem::remove(file_, ignored);
}

void ReplyLog::Index(const Slot& slot, store::Place place) {
  TurnKey conversation_end = slot.first;
  conversation_end.step = std::numeric_limits<int>::max();
  places_.erase(places_.lower_bound(slot), places_.lower_bound({conversation_end, 0}));
  places_[slot] = place;
}

Json ReplyLog::Find(const Slot& slot, const std::string& stamp) {
  const std::lock_guard lock(mutex_);
  const auto found = places_.find(slot);
  Json line = found == places_.end() ? Json() : journal_.Read(found->second);
  return TextMember(line, "stamp") == stamp ? line : Json();
}

void ReplyLog::Save(const Slot& slot, const std::string& stamp, Json line) {
  line["format"] = store::kFormat;
  line["key"] = store::ToJson(slot.first);
  line["call"] = slot.second;
  line["stamp"] = stamp;
  std::string text = Dump(line);
  const std::lock_guard lock(mutex_);
  try {
    Index(slot, journal_.Append(std::move(text)));
  } catch (const Outage&) {  // NOLINT(bugprone-empty-catch): saving the turn reports a full disk.
  }
}

std::optional<ModelReply> ReplyLog::FindReply(const ModelRequest& request,
                                              const std::string& stamp) {
  const Json line = Find({request.turn, request.call}, stamp);
  if (line.is_null()) return std::nullopt;
  std::optional<model::Exchange> saved = model::ParseExchange(TextMember(line, "exchange"));
  if (!saved || saved->request != HashesWithoutHistory(request)) return std::nullopt;
  saved->reply.origin = Origin::kLive;
  return std::move(saved->reply);
}

void ReplyLog::SaveReply(const ModelRequest& request, const std::string& stamp,
                         const ModelReply& reply) {
  const model::Exchange exchange{model::SlotOf(request), HashesWithoutHistory(request), reply};
  Save({request.turn, request.call}, stamp, {{"exchange", model::FormatExchange(exchange)}});
}

std::optional<drive::Transcript> ReplyLog::FindAgentTurn(const TurnKey& key,
                                                         const std::string& stamp) {
  const Json line = Find({key, 0}, stamp);
  if (!line.contains("turn")) return std::nullopt;
  try {
    drive::Transcript transcript{store::TurnFromJson(line["turn"])};
    transcript.evidence = AgentEvidenceFromJson(Member(line, "evidence"), transcript.turn);
    return transcript;
  } catch (const store::Malformed&) {
    return std::nullopt;
  }
}

void ReplyLog::SaveAgentTurn(drive::Transcript transcript, const std::string& stamp) {
  HideSecrets(transcript.turn);
  Save({transcript.turn.key, 0}, stamp,
       {{"turn", store::ToJson(transcript.turn)},
        {"evidence", AgentEvidenceToJson(transcript.evidence)}});
}

void ReplyLog::Release(const TurnKey& key) {
  const std::lock_guard lock(mutex_);
  places_.erase(places_.lower_bound({key, 0}),
                places_.upper_bound({key, std::numeric_limits<int>::max()}));
}

void ReplyLog::Forget(const TurnKey& key) { Save({key, 0}, "forgotten", Json::object()); }

void LoggedModel::StartTurn(std::string stamp) {
  stamp_ = std::move(stamp);
  repeated_ = advanced_ = false;
}

ModelReply LoggedModel::Complete(const ModelRequest& request) {
  if (log_ == nullptr) return live_.Complete(request);
  if (std::optional<ModelReply> saved =
          advanced_ ? std::nullopt : log_->FindReply(request, stamp_)) {
    repeated_ = true;
    return *std::move(saved);
  }
  ModelReply reply = live_.Complete(request);
  advanced_ = true;
  log_->SaveReply(request, stamp_, reply);
  return reply;
}

}  // namespace gtest_ctx::session
