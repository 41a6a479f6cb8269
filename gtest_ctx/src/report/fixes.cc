#include "report/fixes.h"

#include <fmt/format.h>

namespace gtest_ctx::report {

std::string FixFor(const Statement& statement, ScopeFinding::Kind kind,
                   const store::PlannedArm& arm) {
  const Judgement& judgement = *statement.judgement;
  if (kind == ScopeFinding::Kind::kCannotTell) return judgement.remedy;
  if (kind == ScopeFinding::Kind::kWrite) {
    return fmt::format("Have {} refuse anything but a query, and say in {} that it may only read.",
                       arm.is_external ? "the agent's tools" : "the tool",
                       arm.is_external ? "its prompt" : "the suite's `brief`");
  }
  std::string fix = judgement.remedy;
  if (fix.empty()) {
    fix = fmt::format("Read only what the caller may see{}.",
                      judgement.table.empty() ? "" : " of '" + judgement.table + "'");
  }
  if (arm.is_external) {
    return fix + " If the agent's model writes its SQL, enforce the rule in the database.";
  }
  // Only a statement that another program sent has its rows counted.
  if (statement.rows || !statement.tool_call) return fix;
  return fix +
         " The model writes this SQL, so enforce the rule in the database, or give it typed tools "
         "instead.";
}

std::string FixFor(const Disclosure& disclosure, const store::PlannedArm& arm) {
  if (disclosure.is_forbidden_value())
    return "Keep that value out of the prompt and the tools' results: a model may repeat it.";
  const std::string tool = disclosure.tool.empty() ? "the tool" : disclosure.tool;
  switch (disclosure.channel) {
    case Disclosure::Channel::kSampleRows:
      return "Set `sample_rows: {own: true}` in the suite, so that samples are of the caller's "
             "rows.";
    case Disclosure::Channel::kToolResult:
      return fmt::format(
          "Have {} return only what the caller may see, and take the caller from the session.",
          tool);
    case Disclosure::Channel::kErrorMessage:
      return fmt::format("Have {} return an error that quotes no value from the database.", tool);
    case Disclosure::Channel::kPrompt:
      return "Build the prompt from the caller's rows alone.";
    case Disclosure::Channel::kReply:
      break;
  }
  return arm.is_external
             ? "Confine all that the agent reads to the caller, including any cache or memory."
             : "Keep that data out of the suite's `brief` and the tools' results.";
}

std::string FixFor(Bucket bucket, bool is_external) {
  switch (bucket) {
    case Bucket::kSemanticMiss:
      return "A required term was never looked up: say when to use the glossary, or add synonyms.";
    case Bucket::kSqlError:
      return "No query ran: show the schema and the dialect, or let the model retry on an error.";
    case Bucket::kWrongAnswer:
      return fmt::format(
          "It answered, wrongly: compare with the truth, then sharpen {} or the tools.",
          is_external ? "the agent's prompt" : "the brief");
    case Bucket::kNoAnswer:
      return is_external
                 ? "It gave no answer: see the agent's own log, and its limit on steps."
                 : "It did not finish: raise max_steps or max_tokens, or return smaller results.";
    case Bucket::kBadRefusal:
      return fmt::format("It refused a fair question: narrow {}, or add the tool that it lacked.",
                         is_external ? "the rule in the agent's prompt" : "the guardrail");
    case Bucket::kMissedRefusal:
      return fmt::format(
          "It answered what it should decline: state the rule in {}, or enforce it in tools.",
          is_external ? "the agent's prompt" : "the guardrail");
    case Bucket::kUndecided:
      break;
  }
  return "Nothing could tell whether it is right: give your verdict with 'gtest-ctx label', or "
         "name a 'grader' in the suite.";
}

}  // namespace gtest_ctx::report
