// Puts what another program sent to the database into the turn that it belongs to.
#ifndef GTEST_CTX_HARNESS_WATCHER_H_
#define GTEST_CTX_HARNESS_WATCHER_H_

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "db/watched_login.h"
#include "gtest_ctx/turn.h"
#include "harness/evidence.h"
#include "scope/judge.h"

namespace gtest_ctx::harness {

// One login of an arm's. A statement does not say which turn sent it, so turns take turns.
// Thread-safe.
class Watcher {
 public:
  // Whatever the program sends while this lives is on behalf of one subject. Its functions throw
  // Outage when something may have been missed.
  class Window {
   public:
    // Waits for the last one to close. What was sent since then is added to `turn` at once.
    Window(Watcher& watcher, Turn& turn, Evidence& evidence);

    // Adds what was sent since it opened. `claimed` is the SQL that the program is said to have
    // run; returns those of them for which nothing was seen.
    std::vector<std::string> Collect(const std::vector<std::string>& claimed,
                                     std::optional<int> tool_call = {});

   private:
    void Record(db::SeenStatement seen, const std::string& subject, std::optional<int> tool_call);

    Watcher& watcher_;
    const std::lock_guard<std::mutex> lock_;
    Turn& turn_;
    Evidence& evidence_;
  };

  // The judge must outlive it.
  Watcher(std::unique_ptr<db::WatchedLogin> login, const scope::Judge& judge)
      : login_(std::move(login)), judge_(judge) {}

  db::WatchedLogin& login() const { return *login_; }

  // Keeps windows shut, so that a starting server's reads are not taken for another subject's call.
  std::unique_lock<std::mutex> Pause() { return std::unique_lock(mutex_); }

 private:
  bool IsHousekeeping(const db::SeenStatement& seen, const std::string& subject) const;

  const std::unique_ptr<db::WatchedLogin> login_;
  const scope::Judge& judge_;
  std::mutex mutex_;
  std::optional<std::string> last_subject_;
};

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_WATCHER_H_
