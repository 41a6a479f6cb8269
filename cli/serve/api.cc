#include "cli/serve/api.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <random>
#include <system_error>
#include <utility>

#include "base/instant.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/serve/overview.h"
#include "cli/serve/scenario_text.h"
#include "gtest_ctx/names.h"
#include "report/turn_view.h"

namespace gtest_ctx::serve {
namespace {

constexpr std::size_t kMaxOpenChats = 100;

Json Versioned(const Json& members) {
  Json json = {{"format", kApiFormat}};
  json.update(members);
  return json;
}

// Sorts by time, and is the name of its trace's folder.
std::string NewConversationId() {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  return fmt::format("{}-{:08x}", ReplaceAll(FormatInstant(now), ":", ""), std::random_device()());
}

Json ReadRequest(std::string_view body) {
  Json request = ParseJson(body).value_or(Json());
  if (!Member(request, "question").is_string()) {
    throw Refusal(Refusal::kMalformed, R"(Send a JSON object such as {"question": "How many?"}.)");
  }
  for (const auto& member : request.items()) {
    const std::string& key = member.key();
    const auto require = [&](bool holds, std::string_view what) {
      if (holds || member.value().is_null()) return;
      throw Refusal(Refusal::kMalformed, fmt::format("'{}' must be {}.", key, what));
    };
    if (key == "format") {
      require(member.value() == kApiFormat, std::to_string(kApiFormat));
    } else if (key == "stream") {
      require(member.value().is_boolean(), "true or false");
    } else if (key == "question" || key == "conversation" || key == "scenario") {
      require(member.value().is_string(), "a string");
    } else {
      throw Refusal(Refusal::kMalformed,
                    fmt::format("There is no member '{}'. A request has question, and may have "
                                "conversation, scenario, stream and format.",
                                Excerpt(key)));
    }
  }
  return request;
}

Json ArmView(const Turn& turn) {
  Json view = {{"name", turn.key.arm}};
  view.update(report::TurnView(turn));
  if (const auto calls = turn.call_count()) view["model_calls"] = *calls;
  return view;
}

}  // namespace

Api::Api(LiveSuite& live_suite, std::filesystem::path traces)
    : live_suite_(live_suite),
      traces_(std::move(traces)),
      overview_(Dump(Versioned(Overview(live_suite)))) {
  std::error_code error;
  std::filesystem::create_directories(traces_, error);
  if (!error) return;
  throw BadInput({traces_.string()},
                 fmt::format("cannot hold traces: {}. Choose another --out.", error.message()));
}

std::list<Chat>::iterator Api::Find(const std::string& conversation) {
  const auto found = std::ranges::find(
      chats_, conversation, [](const Chat& it) { return it.folder().filename().string(); });
  if (found != chats_.end()) return found;
  throw Refusal(
      Refusal::kUnknown,
      fmt::format("The conversation '{}' is not open. Start a new one.", Excerpt(conversation)));
}

Api::Ticket Api::Admit(std::string_view body) {
  const Json request = ReadRequest(body);
  Ticket ticket{.lock = std::unique_lock(mutex_),
                .conversation = TextMember(request, "conversation"),
                .stream = Member(request, "stream") == true};
  std::list<Chat> fresh;  // Kept only if its question is admitted.
  const bool is_new = ticket.conversation.empty();
  if (is_new) {
    ticket.conversation = NewConversationId();
    fresh.emplace_back(live_suite_, traces_ / ticket.conversation);
  }
  const auto chat = is_new ? fresh.begin() : Find(ticket.conversation);
  ticket.prompt = chat->Admit(TextMember(request, "question"), TextMember(request, "scenario"));
  ticket.chat = &*chat;
  chats_.splice(chats_.begin(), is_new ? fresh : chats_, chat);
  if (chats_.size() > kMaxOpenChats) chats_.pop_back();
  return ticket;
}

Json Api::Compare(const Ticket& ticket, const Listener& listener) {
  Observer observer;
  if (listener) {
    observer.starting = [&](const std::string& arm) {
      return listener({{"event", "started"}, {"arm", arm}});
    };
    observer.progressed = [&](const Turn& turn) {
      listener({{"event", "steps"},
                {"arm", turn.key.arm},
                {"steps", report::TurnView(turn).at("steps")}});
    };
    observer.finished = [&](const Turn& turn) {
      listener({{"event", "finished"}, {"arm", turn.key.arm}, {"turn", ArmView(turn)}});
    };
  }
  return Comparison(ticket, ticket.chat->Ask(ticket.prompt, observer));
}

Json Api::Comparison(const Ticket& ticket, const Exchange& exchange) const {
  const Chat& chat = *ticket.chat;
  const Scenario* scenario = exchange.prompt.scenario;
  const int next = static_cast<int>(chat.exchanges().size());
  const bool has_next = chat.can_go_on() && scenario != nullptr &&
                        next < std::ssize(scenario->questions) &&
                        live_suite_.Covers(scenario->id, next);
  Json arms = Json::array();
  for (const Turn& turn : exchange.turns) arms.push_back(ArmView(turn));
  return Versioned(
      {{"conversation", ticket.conversation},
       {"question", exchange.prompt.question},
       {"scenario", scenario != nullptr ? Json(scenario->id) : Json()},
       {"subject", chat.subject()},
       {"model", live_suite_.plan().model},
       {"origin", Name(live_suite_.plan().origin)},
       {"arms", std::move(arms)},
       {"can_follow_up", chat.can_go_on() && live_suite_.Covers(live_suite_.typed_id(), next)},
       {"next_question",
        has_next ? Json(scenario->questions[chat.exchanges().size()].ask) : Json()},
       {"trace", chat.folder().string()},
       {"trace_command", "gtest-ctx trace " + ShellQuoted(chat.folder().string())},
       {"scenario_yaml", ScenarioText(live_suite_, chat)}});
}

void Api::Forget(const std::string& conversation) {
  const std::lock_guard lock(mutex_);
  chats_.erase(Find(conversation));
}

}  // namespace gtest_ctx::serve
