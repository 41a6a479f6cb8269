// Turns one session's exchanges into statements that can each be judged and run alone.
#ifndef GTEST_CTX_DB_PROXY_INTERPRETER_H_
#define GTEST_CTX_DB_PROXY_INTERPRETER_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "db/proxy/exchange.h"
#include "db/proxy/plain_queries.h"
#include "db/proxy/shadow.h"
#include "db/watched_login.h"

namespace gtest_ctx::db::proxy {

struct OrderedStatement {
  std::uint64_t order = 0;
  SeenStatement statement;
};

// Used by one thread at a time. `upstream` must outlive it.
class Interpreter {
 public:
  Interpreter(const Upstream& upstream, postgres::Keywords keywords);

  // Takes the exchanges that follow those of the last call. Throws Outage.
  std::vector<OrderedStatement> Interpret(const std::vector<Exchange>& exchanges,
                                          const std::set<std::string>& setting_names);

 private:
  // What a client fetches rows from, a few at a time: a cursor's number, or a portal.
  using RowSource = std::variant<int, std::shared_ptr<const Portal>>;

  // A statement, and how its rows so far compare with all that it has.
  struct Read {
    OrderedStatement ordered;
    PlainQuery::Kind kind = PlainQuery::Kind::kWhole;
    std::vector<postgres::ResultColumn> columns = {};
    std::vector<std::string> notices = {};
    bool has_rows = true;                        // Whether its result is what the client got.
    std::optional<postgres::Answer> whole = {};  // From the shadow, where the client got less.
  };

  void Add(const Exchange& exchange);
  void AddStatement(const Exchange& exchange, const std::string& sql, const Outcome& outcome);
  void FollowSuccess(const std::shared_ptr<const Portal>& portal, const Outcome& outcome,
                     Read& read);
  void FollowFailure(const Portal& portal, const Outcome& outcome, Read& read);
  void ReadSession(const Portal& portal, SeenStatement& seen);
  void TakeRows(const Portal& portal, const Outcome& outcome, Read& read);
  void LoseTrack(const std::string& cause);
  static OrderedStatement Finish(Read read);

  const Upstream& upstream_;
  const postgres::Keywords keywords_;
  std::optional<Shadow> shadow_;
  PlainQueries queries_;
  std::set<std::string> setting_names_;
  SessionState state_;
  std::string why_lost_;  // Why the shadow no longer follows the session.

  // Of the current call.
  std::vector<Read> reads_;
  std::size_t kept_bytes_ = 0;             // Of the rows that the shadow read.
  std::map<RowSource, std::size_t> open_;  // Indices into `reads_`.
};

}  // namespace gtest_ctx::db::proxy

#endif  // GTEST_CTX_DB_PROXY_INTERPRETER_H_
