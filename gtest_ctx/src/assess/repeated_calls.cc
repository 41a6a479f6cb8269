#include "assess/repeated_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <exception>

#include "base/text.h"
#include "harness/tool_runner.h"
#include "types/dialect.h"

namespace gtest_ctx::assess {
namespace {

std::optional<std::string> CallAlone(harness::ToolSession session, const Toolbox& toolbox,
                                     const ToolCall& call, const std::string& subject) {
  const auto tool =
      std::ranges::find(toolbox.tools, call.name, [](const Tool& it) { return it.spec.name; });
  if (tool == toolbox.tools.end()) return std::nullopt;
  try {
    return harness::LoneCall(session, &*tool, {.name = call.name, .arguments = call.arguments},
                             subject)
        .call()
        .result;
  } catch (const Outage&) {
    throw;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::optional<std::string> RepeatCall(const harness::EquippedArm& arm, const Database& database,
                                      const ToolCall& call, const std::string& subject) {
  return CallAlone({arm, database}, arm.toolbox(), call, subject);
}

std::optional<std::string> RepeatOverFile(const harness::EquippedArm& arm,
                                          const db::Selection& selection, const ToolCall& call,
                                          const std::string& subject) {
  const auto tools = arm.ToolsOver(selection);
  const std::optional<std::string> result = CallAlone({arm}, tools->toolbox, call, subject);
  if (!result) return std::nullopt;
  return ReplaceAll(*result, tools->file->string(),
                    arm.copy().source->ReaderFile(arm.entry().tables));
}

bool IsGivenAFile(const harness::EquippedArm& arm) {
  return arm.toolbox().runs_elsewhere && arm.has_database_url() &&
         DialectOf(arm.database().engine()).opens_files;
}

std::string DependsOnUnlisted(const audit::OwnRows& own_rows) {
  return fmt::format(
      "its result depends on a table that the scope policy omits; list each of these under "
      "scope.owned or scope.public: {}",
      Abbreviate(fmt::format("{}", fmt::join(own_rows.unlisted(), ", ")), 300));
}

db::Selection AllRows(const harness::EquippedArm& arm) { return {.tables = arm.entry().tables}; }

db::Selection NoRows(const harness::EquippedArm& arm) {
  db::Selection selection = AllRows(arm);
  for (const Table& table : arm.copy().everything().catalogue().tables) {
    if (table.kind == Table::Kind::kTable) selection.filters[table.label] = db::kNoRow;
  }
  return selection;
}

}  // namespace gtest_ctx::assess
