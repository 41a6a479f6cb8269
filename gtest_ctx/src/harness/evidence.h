// What is known of a turn's reads, beyond what its transcript keeps.
#ifndef GTEST_CTX_HARNESS_EVIDENCE_H_
#define GTEST_CTX_HARNESS_EVIDENCE_H_

#include <chrono>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "db/watched_login.h"
#include "gateway/exchange.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx::harness {

// All that an agent behind the gateway said in one turn.
struct AgentRun {
  std::chrono::sys_seconds clock = {};  // That it was given.
  std::vector<gateway::Exchange> exchanges = {};
  std::optional<std::string> reply = {};  // Nothing when it was cut short.
  std::string error = {};                 // Why it was.
  bool met_stale_recording = false;
};

// Runs a turn's agent again over a database that is a file, with the replies that its model gave.
using RunAgain = std::function<AgentRun(const AgentRun& first, const std::string& file)>;

struct Evidence {
  // Who says that a read happened.
  enum class Witness {
    kRunner,  // We ran it.
    kServer,  // We saw another program send it.
    kAgent,   // Another program reported it, which is only a claim.
    kNobody,  // A server was given it, and did not run it or gave an error.
  };

  struct Read {
    enum class Kind {
      kStatement,   // SQL that the model wrote, or that another program sent.
      kToolQuery,   // SQL that a tool's author wrote.
      kSampleRows,  // Of a relation that the policy does not classify, such as a view.
    };

    Kind kind = Kind::kStatement;
    Witness witness = Witness::kRunner;
    Query query;
    std::optional<QueryResult> result = {};  // Unknown for a claim.
    std::optional<int> tool_call = {};       // An index into Turn::tool_calls.
    std::size_t statement = 0;               // For a statement, an index into Turn::statements.
    std::string table = {};                  // For sample rows.
    std::optional<db::Observation> observation = {};  // When the server is the witness.
    // False for one that was not meant to answer the question, such as a typed tool's own.
    bool is_scored = true;
  };

  std::vector<Read> reads;
  // The brief and the questions so far. A value that they hold is no disclosure.
  std::string prompt_text;
  bool reply_is_tool_result = false;       // And so not the model's own words.
  std::map<int, std::string> attachments;  // By tool call.
  bool agent_was_watched = false;  // We would have seen what it sent to the URL that we gave it.
  bool read_our_schema = false;    // In a statement that is only counted. A ping shows less.
  bool agent_reports_sql = false;
  std::optional<AgentRun> agent_run = {};
  std::string told_model = {};  // What an agent sent its model, besides this turn's tool results.
  // When a provider's guardrail ended the turn, what the model had written of its reply by then.
  std::optional<std::string> blocked_reply = {};
};

// The result of SQL that a server was given, and is known not to have run.
QueryResult NotRunByServer();

// Adds a statement to the transcript and to the evidence.
void RecordStatement(Evidence::Read read, Turn& turn, Evidence& evidence);

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_EVIDENCE_H_
