#include "gateway/playback.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "gateway/streams.h"
#include "gateway/text_comparison.h"

namespace gtest_ctx::gateway {
namespace {

using NewIds = std::map<std::string, std::string>;  // By the old.

// How far a request is from one that is known.
struct Distance {
  std::size_t differences = 0;
  std::size_t variations = 0;
  std::string first_difference = {};
  NewIds new_ids = {};

  void Add(std::string difference, std::size_t weight = 1) {
    if (differences == 0) first_difference = std::move(difference);
    differences += weight;
  }
  bool operator<(const Distance& other) const {
    return std::tie(differences, variations) < std::tie(other.differences, other.variations);
  }
};

std::string TextOfReply(const Exchange& exchange) {
  const Message message = ReadReply(exchange).value_or(ModelReply{}).message;
  std::string said = message.text;
  for (const ToolRequest& call : message.tool_requests) said += ' ' + call.arguments;
  return said;
}

bool RepeatsNumber(const std::string& said, const std::string& time) {
  const std::string number = time.substr(0, time.find_last_of("0123456789") + 1);
  const auto is_digit = [&](std::size_t at) {
    return at < said.size() && said[at] >= '0' && said[at] <= '9';
  };
  for (auto at = said.find(number); at != std::string::npos; at = said.find(number, at + 1)) {
    if (!is_digit(at - 1) && !is_digit(at + number.size())) return true;
  }
  return false;
}

// A time in a tool's result may be data, and then the old reply is no answer to the new request.
bool IsExcused(const Change& change, const RequestPart& part, const Exchange& known,
               const Exchange& asked) {
  using Kind = Change::Kind;
  if (change.kind == Kind::kId) return true;
  if (change.kind == Kind::kOther || change.kind == Kind::kDuration) return false;
  const bool is_result = part.kind == RequestPart::Kind::kToolResult;
  if (change.kind != Kind::kStopwatch) {
    if (!IsAboutNow(change.before, known.sent_at) || !IsAboutNow(change.after, asked.sent_at))
      return false;
    if (!is_result) return true;
    if (!HasTimeOfDay(change.before)) return false;
  }
  return !RepeatsNumber(TextOfReply(known), change.before);
}

bool IsOption(const RequestPart& part) {
  return !part.name.empty() && part.kind != RequestPart::Kind::kToolResult;
}

struct PartPair {
  const RequestPart* known = nullptr;
  const RequestPart* asked = nullptr;
};

// By a message's number, or else an option's key.
std::map<std::pair<std::size_t, std::string>, PartPair> LineUp(
    const std::vector<RequestPart>& known, const std::vector<RequestPart>& asked) {
  std::map<std::pair<std::size_t, std::string>, PartPair> places;
  for (const auto* parts : {&known, &asked}) {
    std::size_t messages = 0;
    for (const RequestPart& part : *parts) {
      PartPair& pair = IsOption(part) ? places[{0, part.name}] : places[{++messages, ""}];
      (parts == &known ? pair.known : pair.asked) = &part;
    }
  }
  return places;
}

void MeasurePart(const PartPair& pair, const Exchange& known, const Exchange& asked,
                 Distance& distance) {
  if (pair.known == nullptr || pair.asked == nullptr) {
    const RequestPart& lone = pair.known == nullptr ? *pair.asked : *pair.known;
    distance.Add(
        fmt::format("{} was {}: {}", lone.Describe(), pair.known == nullptr ? "added" : "removed",
                    Excerpt(lone.text.empty() ? lone.json : lone.text, 120)),
        2);
    return;
  }
  // The text goes first only because it reads better.
  for (const auto form : {&RequestPart::text, &RequestPart::json}) {
    for (const Change& change : CompareTexts(pair.known->*form, pair.asked->*form)) {
      if (!IsExcused(change, *pair.asked, known, asked)) {
        distance.Add(
            fmt::format("{} changed from `{}` to `{}`{}", pair.asked->Describe(),
                        Excerpt(change.around_before), Excerpt(change.around_after),
                        change.kind == Change::Kind::kOther
                            ? ""
                            : " (if that time differs on every run, keep it from the model)"));
        return;
      }
      ++distance.variations;
      if (change.kind == Change::Kind::kId) distance.new_ids[change.before] = change.after;
    }
  }
}

Distance Measure(const Exchange& known, const std::vector<RequestPart>& known_parts,
                 const Exchange& asked, const std::vector<RequestPart>& asked_parts) {
  Distance distance;
  if (known.operation.Name() != asked.operation.Name()) {
    constexpr std::size_t kFarthest = 1'000'000;
    distance.Add(
        fmt::format("it calls {} in place of {}", asked.operation.Name(), known.operation.Name()),
        kFarthest);
    return distance;
  }
  for (const auto& [place, pair] : LineUp(known_parts, asked_parts))
    MeasurePart(pair, known, asked, distance);
  return distance;
}

// In one pass, since two ids may have changed places.
std::string WithNewIds(std::string_view text, const NewIds& new_ids) {
  std::string replaced;
  while (!text.empty()) {
    const auto id =
        std::ranges::find_if(new_ids, [&](const auto& it) { return text.starts_with(it.first); });
    replaced += id == new_ids.end() ? text.substr(0, 1) : id->second;
    text.remove_prefix(id == new_ids.end() ? 1 : id->first.size());
  }
  return replaced;
}

// An id may be data. A reply that kept the old one would then look right when it is not. False when
// one could not be replaced, as when a stream splits it.
bool ReplaceIds(Exchange& exchange, const NewIds& new_ids) {
  if (new_ids.empty()) return true;
  const std::string wanted = WithNewIds(TextOfReply(exchange), new_ids);
  if (!HasChecksums(exchange.content_type)) exchange.reply = WithNewIds(exchange.reply, new_ids);
  return TextOfReply(exchange) == wanted;
}

}  // namespace

Playback::Playback(std::vector<Exchange> known) : had_any_(!known.empty()) {
  for (Exchange& exchange : known) {
    std::vector<RequestPart> parts = PartsOf(exchange);
    unused_.push_back({std::move(exchange), std::move(parts)});
  }
}

std::optional<std::string> Playback::Answer(Exchange& asked, Match match) {
  if (unused_.empty()) {
    return had_any_ ? "it makes more model calls than were recorded" : "this turn was not recorded";
  }
  const std::vector<RequestPart> parts = PartsOf(asked);
  auto nearest = unused_.end();
  Distance least;
  for (auto known = unused_.begin(); known != unused_.end(); ++known) {
    Distance distance = Measure(known->exchange, known->parts, asked, parts);
    if (nearest != unused_.end() && !(distance < least)) continue;
    nearest = known;
    least = std::move(distance);
    if (least.differences + least.variations == 0) break;
  }
  if (match == Match::kSame && least.differences > 0) return least.first_difference;

  Exchange answered = nearest->exchange;
  if (!ReplaceIds(answered, least.new_ids) && match == Match::kSame) {
    return "an id that the model's streamed reply repeats has changed";
  }
  unused_.erase(nearest);
  answered.operation = asked.operation;
  answered.request = std::move(asked.request);
  answered.sent_at = asked.sent_at;
  answered.origin = Origin::kReplay;
  asked = std::move(answered);
  return std::nullopt;
}

std::int64_t Playback::unused_model_calls() const {
  return std::ranges::count_if(unused_, [](const Known& it) {
    return it.exchange.operation.api != Api::kEmbeddings && it.exchange.operation.api != Api::kFree;
  });
}

}  // namespace gtest_ctx::gateway
