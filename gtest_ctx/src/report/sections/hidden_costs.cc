#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "report/sections/sections.h"
#include "report/wording.h"

namespace gtest_ctx::report {
namespace {

std::optional<double> PerRunnerCall(const ArmSummary& arm, std::int64_t tokens) {
  if (arm.split_calls == 0) return std::nullopt;
  return static_cast<double>(tokens) / static_cast<double>(arm.split_calls);
}

std::string PercentOfInput(const ArmSummary& arm, std::int64_t tokens) {
  const Share share{tokens, arm.spend.reported_usage.input};
  return share.of == 0 ? kNone : Percent(share.rate());
}

void WriteSplit(const Summary& summary, SectionWriter& out) {
  out.Head("Where the input tokens went");
  out.Show(Chart::kTokens);
  out.PerArm(summary,
             {{"System prompt"},
              {"Tool schemas"},
              {"Conversation"},
              {"Inspection results"},
              {"Retrieval results"}},
             [](const ArmSummary& arm) {
               Cells cells;
               const InputSplit& split = arm.split;
               for (const std::int64_t part : {split.system, split.schemas, split.conversation,
                                               split.inspection, split.retrieval}) {
                 cells.push_back(arm.split_calls == 0 ? kUnknown
                                                      : fmt::format("{} ({})", Grouped(part),
                                                                    PercentOfInput(arm, part)));
               }
               return cells;
             });
  out.Note(
      "The parts are estimates; their sum is the reported input. Schemas are sent with every "
      "model call, and a tool's result is carried by every call after the one that asked for it.");
}

void WriteUsageRemarks(const Summary& summary, SectionWriter& out) {
  std::vector<std::string> remarks;
  for (const ArmSummary& arm : summary.arms) {
    if (arm.nested_calls > 0) {
      remarks.push_back(fmt::format(
          "{}: its tools made {} of their own, whose {} input tokens count as conversation.",
          arm.name, Counted(arm.nested_calls, "model call"), Grouped(arm.nested_input)));
    }
    const Usage& usage = arm.spend.reported_usage;
    if (usage.cached + usage.cache_write > 0) {
      remarks.push_back(fmt::format("{}: {} input tokens ({}) were read from a cache, {} written.",
                                    arm.name, Grouped(usage.cached),
                                    PercentOfInput(arm, usage.cached), Grouped(usage.cache_write)));
    }
    if (usage.reasoning > 0) {
      remarks.push_back(
          fmt::format("{}: {} output tokens were reasoning.", arm.name, Grouped(usage.reasoning)));
    }
  }
  out.Bullets(std::move(remarks));
}

void WriteContext(const Summary& summary, SectionWriter& out) {
  out.Head("Drawn into context");
  out.PerArm(summary,
             {{"Schema tokens per call"},
              {"Rows"},
              {"by retrieval"},
              {"by inspection"},
              {"Bytes of results"}},
             [](const ArmSummary& arm) -> Cells {
               if (!arm.spend.rows()) return Cells(5, kUnknown);
               return {Mean(PerRunnerCall(arm, arm.split.schemas)), Total(arm.spend.rows()),
                       Grouped(arm.rows[ToolKind::kRetrieval]),
                       Grouped(arm.rows[ToolKind::kInspection]), Bytes(arm.spend.bytes)};
             });
}

// Empty when the arm called all its own tools.
std::string UnusedTools(const ArmSummary& arm) {
  std::vector<std::string> names;
  std::int64_t tokens = 0;
  for (const ToolUse& tool : arm.tools) {
    if (tool.calls > 0 || tool.shared) continue;
    names.push_back(tool.name);
    tokens += tool.schema_tokens;
  }
  if (names.empty() || arm.spend.reported_calls == 0) return "";
  std::string fact = fmt::format("{} never called {}.", arm.name, Listed(names));
  if (tokens == 0) return fact;
  return fmt::format(
      "{} Dropping {} would save an estimated {} input tokens ({} of its input) on these "
      "questions.",
      fact, names.size() == 1 ? "it" : "them", Grouped(tokens), PercentOfInput(arm, tokens));
}

void WriteTools(const Summary& summary, SectionWriter& out) {
  Table table{.columns = {{"Tool", Column::Kind::kText},
                          {"Kind", Column::Kind::kText},
                          {"Schema tokens per call"},
                          {"Calls"},
                          {"Errors"},
                          {"Rows"},
                          {"Bytes"}}};
  std::vector<std::string> unused;
  for (const ArmSummary& arm : summary.arms) {
    Table::Group group{.caption = arm.name};
    for (const ToolUse& tool : arm.tools) {
      const bool made_up = !tool.offered && !arm.planned->is_external && tool.errors == tool.calls;
      group.rows.push_back({tool.name, made_up ? "not offered" : std::string(Name(tool.kind)),
                            tool.offered ? Mean(PerRunnerCall(arm, tool.schema_tokens)) : kNone,
                            Grouped(tool.calls), Grouped(tool.errors), Grouped(tool.rows),
                            Bytes(tool.bytes)});
    }
    if (!group.rows.empty()) table.groups.push_back(std::move(group));
    if (std::string sentence = UnusedTools(arm); !sentence.empty()) {
      unused.push_back(std::move(sentence));
    }
  }
  if (table.groups.empty()) return;
  out.Head("Per tool");
  out.Bullets(std::move(unused));
  out.Tabulate(std::move(table));
}

void WritePrices(const Summary& summary, SectionWriter& out) {
  if (std::ranges::none_of(summary.arms, [](const ArmSummary& arm) {
        return arm.spend.cost() || arm.measured.cost() || arm.scored.cost();
      })) {
    out.Say("Cost is unknown: not every turn reported its usage.");
    return;
  }
  out.Head("Cost");
  out.PerArm(summary, {{"Total"}, {"Per case"}, {"Per turn"}, {"Per correct answer"}},
             [](const ArmSummary& arm) -> Cells {
               return {Money(arm.spend.cost()), Money(arm.cost_per_case()),
                       Money(arm.measured.PerTurn(arm.measured.cost())),
                       arm.accuracy.turns.count == 0 ? kNone : Money(arm.cost_per_correct())};
             });
  out.Note(
      "In the currency of the suite's prices. Per correct answer is the cost of all scored turns "
      "over those that were right.");
}

}  // namespace

void WriteHiddenCosts(const Summary& summary, SectionWriter& out) {
  const auto any_arm = [&](const auto& holds) { return std::ranges::any_of(summary.arms, holds); };
  if (any_arm([](const ArmSummary& arm) { return arm.split_calls > 0; })) {
    WriteSplit(summary, out);
  } else {
    out.Say(any_arm([](const ArmSummary& arm) {
      return arm.planned->is_external && !arm.planned->gateway;
    })
                ? "Where the input tokens went is unknown: set `gateway: true` on the agent's arm "
                  "to see it."
                : "Where the input tokens went is unknown: no model call reported its usage.");
  }
  WriteUsageRemarks(summary, out);
  if (any_arm([](const ArmSummary& arm) { return arm.split_calls > 0 || !arm.tools.empty(); }))
    WriteContext(summary, out);
  WriteTools(summary, out);
  if (AnyPrices(summary)) WritePrices(summary, out);
}

}  // namespace gtest_ctx::report
