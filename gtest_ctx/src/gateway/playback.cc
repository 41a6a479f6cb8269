#include "gateway/playback.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "gateway/text_comparison.h"

namespace gtest_ctx::gateway {
namespace {

// How far a request is from one that is known.
struct Distance {
  std::size_t differences = 0;
  std::size_t variations = 0;
  std::string first_difference = {};
  std::map<std::string, std::string> new_ids = {};  // By the old.

  void Add(std::string difference, std::size_t weight = 1) {
    if (differences == 0) first_difference = std::move(difference);
    differences += weight;
  }
  bool operator<(const Distance& other) const {
    return std::tie(differences, variations) < std::tie(other.differences, other.variations);
  }
};

bool IsExcused(const Change& change, const Exchange& known, const Exchange& asked) {
  if (change.kind == Change::Kind::kMoment) {
    return IsAboutNow(change.before, known.sent_at) && IsAboutNow(change.after, asked.sent_at);
  }
  return change.kind == Change::Kind::kId || change.kind == Change::Kind::kStopwatch;
}

bool IsOption(const RequestPart& part) {
  return !part.name.empty() && part.kind != RequestPart::Kind::kToolResult;
}

// Each part beside the one in the same place. Either may be null.
std::vector<std::pair<const RequestPart*, const RequestPart*>> LineUp(
    const std::vector<RequestPart>& known, const std::vector<RequestPart>& asked) {
  std::map<std::pair<std::size_t, std::string>, std::pair<const RequestPart*, const RequestPart*>>
      places;
  for (const auto* parts : {&known, &asked}) {
    std::size_t messages = 0;
    for (const RequestPart& part : *parts) {
      auto& pair = IsOption(part) ? places[{0, part.name}] : places[{++messages, ""}];
      (parts == &known ? pair.first : pair.second) = &part;
    }
  }
  std::vector<std::pair<const RequestPart*, const RequestPart*>> pairs;
  for (const auto& entry : places) pairs.push_back(entry.second);
  return pairs;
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
  for (const auto& [before, now] : LineUp(known_parts, asked_parts)) {
    if (before == nullptr || now == nullptr) {
      const RequestPart& lone = before == nullptr ? *now : *before;
      distance.Add(fmt::format("{} was {}: {}", lone.Describe(),
                               before == nullptr ? "added" : "removed", Excerpt(lone.json, 120)),
                   2);
      continue;
    }
    for (const Change& change : CompareTexts(before->json, now->json)) {
      if (!IsExcused(change, known, asked)) {
        distance.Add(fmt::format("{} changed from `{}` to `{}`", now->Describe(),
                                 Excerpt(change.before), Excerpt(change.after)));
        break;
      }
      ++distance.variations;
      if (change.kind == Change::Kind::kId) distance.new_ids[change.before] = change.after;
    }
  }
  return distance;
}

// An id may be data. A reply that kept the old one would then look right when it is not. Returns an
// id that could not be replaced, as when a stream splits it.
std::optional<std::string> RenewIds(Exchange& exchange,
                                    const std::map<std::string, std::string>& new_ids) {
  if (new_ids.empty()) return std::nullopt;
  const bool has_checksums = exchange.content_type.starts_with("application/vnd.amazon");
  for (const auto& [old, renewed] : new_ids) {
    if (!has_checksums) exchange.reply = ReplaceAll(exchange.reply, old, renewed);
  }
  const Message message = ReadReply(exchange).value_or(ModelReply{}).message;
  std::string said = message.text;
  for (const ToolRequest& call : message.tool_requests) said += ' ' + call.arguments;
  for (const auto& [old, renewed] : new_ids) {
    if (said.find(old) != std::string::npos) return old;
  }
  return std::nullopt;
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
  }
  if (match == Match::kSame && least.differences > 0) return least.first_difference;

  Exchange answered = nearest->exchange;
  if (const auto kept = RenewIds(answered, least.new_ids); kept && match == Match::kSame) {
    return fmt::format("the id {}, which the model's streamed reply repeats, is now {}", *kept,
                       least.new_ids.at(*kept));
  }
  unused_.erase(nearest);
  answered.operation = asked.operation;
  answered.request = std::move(asked.request);
  answered.sent_at = asked.sent_at;
  answered.origin = Origin::kReplay;
  asked = std::move(answered);
  return std::nullopt;
}

}  // namespace gtest_ctx::gateway
