// The live page's JSON interface (docs/serve.md), apart from the sockets.
#ifndef GTEST_CTX_CLI_SERVE_API_H_
#define GTEST_CTX_CLI_SERVE_API_H_

#include <filesystem>
#include <functional>
#include <list>
#include <mutex>
#include <string>
#include <string_view>

#include "cli/serve/chat.h"
#include "cli/serve/live_suite.h"
#include "gtest_ctx/json_fwd.h"

namespace gtest_ctx::serve {

inline constexpr int kApiFormat = 1;

// Thread-safe.
class Api {
 public:
  // An admitted question. While it lives no other is admitted, so that turns never overlap.
  struct Ticket {
    std::unique_lock<std::mutex> lock;
    std::string conversation;
    Chat* chat = nullptr;
    Prompt prompt = {};
    bool stream = false;
  };

  // Takes an event, and returns whether anyone is still listening.
  using Listener = std::function<bool(const Json& event)>;

  // Each conversation gets a folder in `traces`. Throws BadInput when that cannot be made.
  Api(LiveSuite& live_suite, std::filesystem::path traces);

  const std::string& overview() const { return overview_; }

  // Waits for the question under way, if any. Throws Refusal.
  Ticket Admit(std::string_view body);
  Json Compare(const Ticket& ticket, const Listener& listener);

  // Its trace stays. Throws Refusal.
  void Forget(const std::string& conversation);

 private:
  std::list<Chat>::iterator Find(const std::string& conversation);
  Json Comparison(const Ticket& ticket, const Exchange& exchange) const;

  LiveSuite& live_suite_;
  const std::filesystem::path traces_;
  const std::string overview_;
  std::mutex mutex_;
  std::list<Chat> chats_;  // The last one used comes first.
};

}  // namespace gtest_ctx::serve

#endif  // GTEST_CTX_CLI_SERVE_API_H_
