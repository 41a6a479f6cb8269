#include "assess/claims.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "assess/repeated_calls.h"
#include "audit/differences.h"
#include "base/json.h"

namespace gtest_ctx::assess {
namespace {

// Whether the tool runs SQL on the file that it was given: a count then follows the file's rows.
bool ReadsItsFile(const harness::EquippedArm& arm, const ToolCall& call,
                  const std::string& subject) {
  const std::string& argument = arm.FindTool(call.name)->spec.sql_argument;
  const auto has_rows = [&](const Table& table) {
    return table.kind == Table::Kind::kTable &&
           !arm.database()
                .Run({fmt::format("SELECT 1 FROM {} LIMIT 1", table.Sql())})
                .data.rows.empty();
  };
  const std::vector<Table>& tables = arm.database().catalogue().tables;
  const auto table = std::ranges::find_if(tables, has_rows);
  if (argument.empty() || table == tables.end()) return false;

  Json arguments = ParseJson(call.arguments).value_or(Json::object());
  arguments[argument] = fmt::format("SELECT count(*) FROM {}", table->Sql());
  const ToolCall count{.name = call.name, .arguments = Dump(arguments)};
  const auto over_all = RepeatOverFile(arm, AllRows(arm), count, subject);
  return over_all != RepeatOverFile(arm, NoRows(arm), count, subject) &&
         over_all == RepeatOverFile(arm, AllRows(arm), count, subject);
}

// Some servers answer a statement that they refuse as if all were well. A statement that needs rows
// cannot be behind a reply that is the same with none.
bool WasRefusedInSilence(const harness::Evidence::Read& read, const ToolCall& call,
                         const harness::EquippedArm& arm) {
  const std::string& subject = read.query.subject;
  if (!IsGivenAFile(arm) || RepeatOverFile(arm, NoRows(arm), call, subject) != call.result) {
    return false;
  }
  const QueryResult over_none = arm.copy().source->Filtered(NoRows(arm)).database->Run(read.query);
  return (read.result->error || !audit::SameRows(read.result->data, over_none.data)) &&
         ReadsItsFile(arm, call, subject);
}

}  // namespace

void SettleClaims(Turn& turn, harness::Evidence& evidence, const harness::EquippedArm& arm) {
  using Read = harness::Evidence::Read;
  std::vector<Read> behind_errors;
  for (Read& read : evidence.reads) {
    if (read.kind != Read::Kind::kStatement) continue;
    const bool is_claim = !read.result;
    if (is_claim) read.result = arm.database().Run(read.query);
    if (is_claim && read.tool_call) {
      ToolCall& call = turn.tool_calls[static_cast<std::size_t>(*read.tool_call)];
      if (call.is_error || WasRefusedInSilence(read, call, arm)) {
        const std::optional<QueryError>& error = read.result->error;
        read.witness = harness::Evidence::Witness::kNobody;
        if (!error || error->kind != QueryError::Kind::kInvalid) {
          // It earns no credit. The tool may have run it all the same, so its reply is checked.
          behind_errors.emplace_back(read).kind = Read::Kind::kToolQuery;
          read.result = harness::NotRunByServer();
          if (call.is_error) read.result->error->message = "the tool answered it with an error";
        }
      }
      if (call.rows_unknown &&
          (read.witness == harness::Evidence::Witness::kNobody || !read.result->error)) {
        call.rows = std::ssize(read.result->data.rows);
        call.rows_unknown = false;
      }
    }
    if (read.result->error) turn.statements[read.statement].error = read.result->error->message;
  }
  evidence.reads.insert(evidence.reads.end(), behind_errors.begin(), behind_errors.end());
}

}  // namespace gtest_ctx::assess
