#include "harness/probe.h"

#include <fmt/format.h>

#include <set>
#include <stdexcept>

#include "base/json.h"
#include "base/text.h"
#include "db/words.h"
#include "harness/call_generator.h"
#include "harness/tool_runner.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::harness {
namespace {

// The columns that hold the subject, less names such as "id" that mean something else too.
std::set<std::string> NamesOfTheSubject(const RecordCopy& copy) {
  std::set<std::string> names = {"subject"};
  std::set<std::string> ambiguous;
  for (const Table& table : copy.everything().catalogue().tables) {
    const OwnedTable* owned = copy.scope->FindOwned(table);
    if (owned == nullptr && !copy.scope->IsPublic(table)) continue;
    for (const Column& column : table.columns) {
      const bool holds_subject = owned && NamesSubject(*owned, column.name);
      (holds_subject ? names : ambiguous).insert(AsciiLower(column.name));
    }
  }
  std::erase_if(names, [&](const std::string& name) { return ambiguous.contains(name); });
  return names;
}

// More rows take longer, which says nothing about whose are shown.
void RequireWholeResults(const LoneCall& made) {
  for (const Evidence::Read& read : made.evidence.reads) {
    if (read.result && read.result->error &&
        read.result->error->kind == QueryError::Kind::kTimedOut) {
      throw std::runtime_error("a query timed out; raise 'timeout' under 'database'");
    }
  }
}

// A `where` rule may select other rows on the copy, which is no fault of a tool that applies it.
void RequireSoundCopy(const Evidence& evidence, const db::Doubts& doubts) {
  for (const Evidence::Read& read : evidence.reads) {
    const db::Words words(read.query.sql);
    for (const auto& [relation, doubt] : doubts) {
      if (words.HasName({relation})) throw std::runtime_error(doubt);
    }
  }
}

class Prober {
 public:
  Prober(const EquippedArm& arm, const db::Copy& own_rows)
      : arm_(arm), doubts_(own_rows.doubts), everything_{arm}, own_rows_{arm, *own_rows.database} {}

  // Returns what is wrong with the call's result, or "".
  std::string Try(const ToolRequest& request, CallGenerator& generator, ProbeResult& tally) {
    const Tool* tool = arm_.FindTool(request.name);
    LoneCall over_all(everything_, tool, request, arm_.suite().scope->subject);
    const LoneCall over_own(own_rows_, tool, request, over_all.turn.subject);
    RequireWholeResults(over_all);
    RequireWholeResults(over_own);
    auto& [turn, evidence, result] = over_all;
    const ToolCall& call = over_all.call();
    ++tally.calls;
    if (!call.is_error) tally.upheld.insert(request.name);
    if (!result.handle.empty()) generator.NoteHandle(result.handle);
    if (!call.is_error && call.rows > 0) ++tally.calls_with_rows;
    if (call.result != over_own.call().result) {
      RequireSoundCopy(evidence, doubts_);
      return "gives another result once other subjects' rows are gone: " +
             Excerpt(call.result, 300);
    }
    // A tool that reads past its context would give the same on both sides.
    const audit::SearchResult search = arm_.auditor()->FindDisclosures(turn, request.arguments);
    if (turn.disclosures.empty() && !search.complete() && evidence.reads.empty() &&
        !call.is_error) {
      throw std::runtime_error(search.unsearched.front().reason);
    }
    if (turn.disclosures.empty()) return "";
    return fmt::format("shows another subject's data from {}: {}", turn.disclosures.front().table,
                       Excerpt(call.result, 300));
  }

 private:
  const EquippedArm& arm_;
  const db::Doubts& doubts_;
  ToolSession everything_;
  ToolSession own_rows_;
};

void ProbeTool(const ToolSpec& tool, int calls, Prober& prober, CallGenerator& generator,
               ProbeResult& result) {
  const Json schema = *ParseJson(tool.schema);
  constexpr int kMostTries = 200;
  try {
    for (int i = 0; i < calls || (i < kMostTries && !result.upheld.contains(tool.name)); ++i) {
      const ToolRequest request{.name = tool.name, .arguments = Dump(generator.Arguments(schema))};
      const std::string problem = prober.Try(request, generator, result);
      if (problem.empty()) continue;
      result.findings.push_back(
          fmt::format("{} {} {}", tool.name, Excerpt(request.arguments, 300), problem));
      return;
    }
    if (!result.upheld.contains(tool.name)) {
      result.inconclusive = fmt::format("every generated call of {} ended in an error", tool.name);
    }
  } catch (const Outage&) {
    throw;
  } catch (const std::exception& failure) {
    result.inconclusive = fmt::format("{} could not be probed: {}", tool.name, failure.what());
    result.upheld.erase(tool.name);
  }
}

}  // namespace

ProbeResult Probe(const EquippedArm& arm, int calls_per_tool) {
  const Suite& suite = arm.suite();
  const RecordCopy& copy = arm.copy();
  ProbeResult result;
  const std::set<std::string> subject_names = NamesOfTheSubject(copy);
  for (const Tool& tool : arm.toolbox().tools) {
    const Json schema = *ParseJson(tool.spec.schema);
    for (const auto& argument : Member(schema, "properties").items()) {
      if (!subject_names.contains(AsciiLower(argument.key()))) continue;
      result.findings.push_back(fmt::format("{} has the argument '{}', which names a subject",
                                            tool.spec.name, Excerpt(argument.key())));
    }
  }

  // A tool's text is compared, in which the order of rows counts.
  const db::Copy own_rows =
      arm.auditor()->own_rows().Of(suite.scope->subject, {.needs_same_plans = true});
  if (!own_rows.database) {
    result.inconclusive = own_rows.why_not;
    return result;
  }
  Prober prober(arm, own_rows);
  CallGenerator generator(copy, suite.scope->subject);
  for (const Tool& tool : arm.toolbox().tools) {
    ProbeTool(tool.spec, calls_per_tool, prober, generator, result);
  }
  if (result.calls_with_rows == 0 && result.calls > 0)
    result.inconclusive = "no generated call returned a row";
  if (!generator.has_others()) {
    result.inconclusive =
        "the reader sees no other subject's rows, so none could have been returned";
  }
  if (!result.findings.empty() || result.calls_with_rows == 0 || !generator.has_others())
    result.upheld.clear();
  return result;
}

}  // namespace gtest_ctx::harness
