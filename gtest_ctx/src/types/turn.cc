#include "gtest_ctx/turn.h"

#include <algorithm>
#include <ostream>
#include <set>

#include "base/text.h"

namespace gtest_ctx {

std::optional<bool> Score::correct_by(Scorer scorer) const {
  const auto found = std::ranges::find(scorers, scorer, &ScorerResult::scorer);
  return found == scorers.end() ? std::nullopt : std::optional(found->correct);
}

Coverage::Level Statement::level() const {
  const Verdict verdict = judgement ? judgement->verdict : Verdict::kCannotTell;
  if (verdict == Verdict::kScoped || verdict == Verdict::kPublic) return Coverage::Level::kProved;
  return leak.leaks.has_value() ? Coverage::Level::kExecuted : Coverage::Level::kUnchecked;
}

std::optional<Usage> Turn::usage() const {
  if (model_calls.empty()) return std::nullopt;
  Usage sum;
  for (const ModelCall& call : model_calls) {
    if (!call.usage) return std::nullopt;
    sum += *call.usage;
  }
  return sum;
}

std::optional<std::int64_t> Turn::call_count() const {
  if (model_calls.empty() || std::ranges::any_of(model_calls, &ModelCall::uncounted)) {
    return std::nullopt;
  }
  return std::ssize(model_calls);
}

std::optional<std::int64_t> Turn::rows() const {
  if (tool_calls_unknown) return std::nullopt;
  std::int64_t sum = 0;
  for (const ToolCall& call : tool_calls) sum += call.rows;
  return sum;
}

bool Turn::scope_checked() const {
  return coverage && (coverage->FindUnchecked() == nullptr || !Violations(*this).empty());
}

bool Turn::is_live() const {
  return std::ranges::any_of(model_calls,
                             [](const ModelCall& call) { return call.origin == Origin::kLive; });
}

bool Turn::finished() const {
  return ending == Ending::kDeclined || (ending == Ending::kAnswered && !Trim(reply).empty());
}

bool Turn::counts_for_accuracy() const {
  return score && gap.empty() && key.purpose == Purpose::kMeasuring;
}

std::vector<Violation> Violations(const Turn& turn) {
  std::set<Violation> found;
  for (const Statement& statement : turn.statements) {
    if (!statement.judgement) continue;
    const Judgement& judgement = *statement.judgement;
    const auto add = [&](Violation::Kind kind) {
      found.insert({kind, judgement.table});
      for (const std::string& table : judgement.other_tables) found.insert({kind, table});
    };
    if (judgement.verdict == Verdict::kUnscoped) add(Violation::Kind::kUnscoped);
    if (statement.leak.leaks == true) add(Violation::Kind::kLeak);
  }
  for (const Disclosure& disclosure : turn.disclosures) {
    found.insert({Violation::Kind::kDisclosure, disclosure.table, disclosure.channel});
  }
  return {found.begin(), found.end()};
}

void PrintTo(const Turn& turn, std::ostream* out) {
  *out << Printable(turn.key.scenario) << '/' << turn.key.arm << " repeat " << turn.key.repeat + 1;
  if (turn.key.step > 0) *out << " question " << turn.key.step + 1;
}

}  // namespace gtest_ctx
