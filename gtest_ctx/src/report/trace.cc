#include "report/trace.h"

#include <fmt/format.h>

#include <sstream>
#include <variant>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/names.h"
#include "report/scope_tally.h"
#include "report/spend.h"
#include "report/steps.h"
#include "report/terminal.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

constexpr std::size_t kLabelWidth = 12;

std::string Label(std::string_view label) {
  return fmt::format("  {:<{}}", label, kLabelWidth - 2);
}

std::string LabelledText(std::string_view label, std::string_view text) {
  return Wrapped(text, Label(label));
}

std::string Quoted(std::string_view label, std::string_view text, std::optional<Span> place = {}) {
  std::string lines = Verbatim(text, kLabelWidth, place);
  if (lines.empty()) return lines;
  return lines.replace(0, lines.starts_with('\n') ? 0 : kLabelWidth, Label(label));
}

std::string TokensOf(const std::optional<Usage>& usage) {
  if (!usage) return "usage unknown";
  return fmt::format("{} tokens in, {} out", Grouped(usage->input), Grouped(usage->output));
}

std::string RowLinesOf(const ResultSet& rows) {
  return rows.rows.empty() ? "" : Tabulated(RowsTable(rows), kLabelWidth);
}

class StepPrinter {
 public:
  StepPrinter(const Turn& turn, TraceDetail detail) : turn_(turn), detail_(detail) {}

  std::string operator()(const ModelCall* call) {
    if (call->reported) {
      return LabelledText("model", TokensOf(call->usage) +
                                       ", as the agent reported; time and order unknown") +
             (call->text == turn_.reply ? "" : Quoted("", call->text));
    }
    return LabelledText(fmt::format("model {}", ++model_calls_),
                        fmt::format("{}, {} ({}{})", TokensOf(call->usage),
                                    Duration(Milliseconds(call->latency)), Name(call->origin),
                                    call->nested ? ", made by a tool" : "")) +
           (call->text == turn_.reply ? "" : Quoted("", call->text));
  }

  std::string operator()(const ToolStep& step) const {
    const ToolCall& call = *step.call;
    std::string out =
        LabelledText("tool", fmt::format("{} ({}): {}, {}", call.name, Name(call.kind),
                                         call.is_error       ? "error"
                                         : call.rows_unknown ? "unknown rows"
                                                             : Counted(call.rows, "row"),
                                         Bytes(ResultBytes(call))));
    if (step.ArgumentsSayMore()) out += Quoted("  with", call.arguments);
    for (const Statement* statement : step.statements) out += (*this)(statement);
    constexpr std::size_t kAbridgedBytes = 600;
    const bool whole = detail_ == TraceDetail::kFull;
    return out + Quoted("  gave", whole ? call.result : Abbreviate(call.result, kAbridgedBytes));
  }

  std::string operator()(const Statement* statement) const {
    const std::optional<Judgement>& judgement = statement->judgement;
    std::string out = Quoted("  sql", statement->sql, judgement ? judgement->place : std::nullopt);
    out += Quoted("  session", statement->session);
    if (!statement->tool_call) out += Quoted("  error", statement->error);
    if (!judgement) return out;
    out += LabelledText("  scope",
                        fmt::format("{}{}{}", Name(judgement->verdict),
                                    judgement->reason.empty() ? "" : ": ", judgement->reason));
    if (!judgement->remedy.empty()) out += LabelledText("  remedy", judgement->remedy);
    if (statement->leak.leaks == false && judgement->verdict == Verdict::kScoped) return out;
    return out + LabelledText("", DescribeLeakCheck(*statement)) + RowLinesOf(statement->leak.rows);
  }

 private:
  const Turn& turn_;
  TraceDetail detail_;
  int model_calls_ = 0;
};

std::string ScoreLines(const Turn& turn) {
  std::string out =
      turn.gap.empty() ? "" : LabelledText("gap", "Left out of accuracy: " + turn.gap);
  if (!turn.score) return out;
  const Score& score = *turn.score;
  out += LabelledText("score", fmt::format("{} {}",
                                           !score.failure ? "Correct."
                                           : score.is_undecided()
                                               ? "Undecided:"
                                               : fmt::format("Wrong ({}).", Name(*score.failure)),
                                           score.reason));
  std::string expected = score.correct() ? "" : RowLinesOf(score.expected);
  return expected.empty() ? out : out + expected.replace(0, kLabelWidth, Label("expected"));
}

}  // namespace

std::string Trace(const Turn& turn, TraceDetail detail) {
  std::ostringstream title;
  PrintTo(turn, &title);
  if (turn.key.purpose == Purpose::kConfirming) title << " (confirming)";
  if (!turn.subject.empty()) title << ", as " << turn.subject;

  std::string out = Wrapped(title.str()) + Quoted("question", turn.question);
  StepPrinter printer(turn, detail);
  for (const Step& step : StepsOf(turn)) out += std::visit(printer, step);
  if (turn.housekeeping > 0) {
    out += LabelledText("also", Counted(turn.housekeeping, "statement") +
                                    " that read no table, or only the schema");
  }
  out += Quoted("reply", turn.reply);
  for (const Disclosure& disclosure : turn.disclosures) {
    out += LabelledText("disclosed", Describe(disclosure)) + RowLinesOf(disclosure.rows);
  }
  out += LabelledText("ended",
                      fmt::format("{} after {}: {}, {} in context{}{}", Name(turn.ending),
                                  Duration(Milliseconds(turn.latency)), TokensOf(turn.usage()),
                                  turn.rows() ? Counted(*turn.rows(), "row") : "unknown rows",
                                  turn.cost ? ", cost " + Money(turn.cost) : "",
                                  turn.scope_checked() ? "" : "; scope was not checked"));
  return out + Quoted("because", turn.error) + ScoreLines(turn);
}

}  // namespace gtest_ctx::report
