#include "db/proxy/proxied_login.h"

#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <utility>

#include "base/text.h"
#include "db/proxy/interpreter.h"
#include "db/proxy/proxy.h"

namespace gtest_ctx::db::proxy {
namespace {

class ProxiedLogin final : public WatchedLogin {
 public:
  ProxiedLogin(Upstream upstream, InitialSettings settings)
      : upstream_(std::move(upstream)),
        settings_(std::move(settings)),
        proxy_(upstream_.address, upstream_.clock) {}

  std::string Url(const std::optional<std::string>& subject) override {
    Settings settings = settings_.of_every_session;
    for (const auto& [name, value] : subject ? settings_.of_subject : Settings()) {
      std::string filled = ReplaceAll(value, "{subject}", *subject);
      if (!subject->empty() || filled == value) settings[name] = std::move(filled);
    }
    return proxy_.Admit(subject, std::move(settings));
  }

  std::vector<SeenStatement> TakeStatements(const std::set<std::string>& setting_names) override {
    const std::lock_guard lock(mutex_);
    proxy_.Settle(After(upstream_.timeout));
    for (auto& recording : proxy_.TakeNewSessions()) sessions_.emplace_back(recording, upstream_);

    std::multimap<std::uint64_t, SeenStatement> in_order;
    for (auto session = sessions_.begin(); session != sessions_.end();) {
      RecordedSession& recording = *session->recording;
      const bool has_ended = recording.has_ended;  // Read before Take, or exchanges may be lost.
      for (OrderedStatement& it :
           session->interpreter.Interpret(recording.recorder.Take(), setting_names)) {
        it.statement.subject = recording.subject;
        in_order.emplace(it.order, std::move(it.statement));
      }
      session = has_ended ? sessions_.erase(session) : std::next(session);
    }
    std::vector<SeenStatement> statements;
    for (auto& entry : in_order) statements.push_back(std::move(entry.second));
    return statements;
  }

  bool was_used() const override { return proxy_.was_used(); }

 private:
  struct Session {
    Session(std::shared_ptr<RecordedSession> what, const Upstream& upstream)
        : recording(std::move(what)), interpreter(upstream, recording->keywords) {}

    std::shared_ptr<RecordedSession> recording;
    Interpreter interpreter;
  };

  const Upstream upstream_;
  const InitialSettings settings_;
  Proxy proxy_;
  std::mutex mutex_;
  std::list<Session> sessions_;
};

}  // namespace

std::unique_ptr<WatchedLogin> WatchThroughProxy(Upstream upstream, InitialSettings settings) {
  return std::make_unique<ProxiedLogin>(std::move(upstream), std::move(settings));
}

}  // namespace gtest_ctx::db::proxy
