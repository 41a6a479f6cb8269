#include "model/script.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "gtest_ctx/config.h"
#include "gtest_ctx/names.h"
#include "input/format.h"
#include "model/estimate.h"
#include "model/wire.h"

namespace gtest_ctx::model {
namespace {

// The reply to one model call, or to `times` calls in a row.
struct ScriptStep {
  Location where = {};
  bool nested = false;
  int times = 1;
  std::string say = {};
  std::vector<ToolRequest> calls = {};
  std::string failure = {};
  std::string outage = {};
};

// The steps for the turns that it matches. An empty list matches anything.
struct ScriptEntry {
  Location where = {};
  std::vector<std::string> scenarios = {};
  std::vector<std::string> arms = {};
  std::vector<int> repeats = {};
  std::vector<int> questions = {};
  std::optional<Purpose> purpose = {};
  std::vector<ScriptStep> steps = {};

  bool Matches(const TurnKey& key) const {
    const auto allows = [](const auto& list, const auto& value) {
      return list.empty() || std::ranges::count(list, value) > 0;
    };
    return allows(arms, key.arm) && allows(repeats, key.repeat) && allows(questions, key.step) &&
           purpose.value_or(key.purpose) == key.purpose;
  }

  auto Specificity() const {
    return std::tuple(!scenarios.empty(), !arms.empty(), !questions.empty(), purpose.has_value(),
                      !repeats.empty());
  }
};

std::vector<Config> OneOrMany(const Config& config) {
  if (!config) return {};
  return config.is_list() ? config.Items() : std::vector{config};
}

std::string ReadArguments(const Config& config) {
  if (!config) return "{}";
  return config.is_scalar() ? config.Text() : Dump(config.ToJson());
}

std::vector<ToolRequest> ReadCalls(const Config& step) {
  const Config call = step["call"];
  if (call.is_scalar())
    return {{.name = call.Text(), .arguments = ReadArguments(step["arguments"])}};
  if (step["arguments"]) step["arguments"].Reject("`arguments` goes beside `call: TOOL`");
  std::vector<ToolRequest> calls;
  for (const Config& each : OneOrMany(call)) {
    if (each.is_scalar()) {
      calls.push_back({.name = each.Text(), .arguments = "{}"});
      continue;
    }
    each.AllowKeys({"tool", "arguments"});
    calls.push_back(
        {.name = each.Required("tool").Text(), .arguments = ReadArguments(each["arguments"])});
  }
  return calls;
}

ScriptStep ReadStep(const Config& config) {
  ScriptStep step{.where = config.where()};
  if (config.is_scalar() && config.Text() == "empty") return step;
  if (config.is_map() && config["nested"]) {
    config.AllowKeys({"nested"});
    const Config reply = config["nested"];
    step = reply.is_map() ? ReadStep(reply) : ScriptStep{.where = step.where, .say = reply.Text()};
    step.nested = true;
    return step;
  }
  if (!config.is_map() ||
      !(config["say"] || config["call"] || config["fail"] || config["outage"])) {
    config.Reject("a step is `empty`, or has one of `call`, `say`, `nested`, `fail` and `outage`");
    return step;
  }
  config.AllowKeys({"say", "call", "arguments", "fail", "outage", "times"});
  step.times = static_cast<int>(config["times"].Integer(1, 1'000'000).value_or(1));
  step.say = config["say"].Text();
  step.calls = ReadCalls(config);
  step.failure = config["fail"].Text();
  step.outage = config["outage"].Text();
  return step;
}

std::vector<std::string> ReadNames(const Config& config) {
  std::vector<std::string> names = config.Texts();
  if (std::ranges::count(names, "*") > 0) names.clear();
  return names;
}

// Written from 1, returned from 0.
std::vector<int> ReadOrdinals(const Config& config) {
  std::vector<int> indices;
  for (const Config& each : OneOrMany(config)) {
    indices.push_back(static_cast<int>(each.Integer(1, 100'000'000).value_or(1)) - 1);
  }
  return indices;
}

ScriptEntry ReadEntry(const Config& config) {
  config.AllowKeys({"scenario", "arm", "repeat", "question", "purpose", "steps"});
  ScriptEntry entry{.where = config.where(),
                    .scenarios = ReadNames(config["scenario"]),
                    .arms = ReadNames(config["arm"]),
                    .repeats = ReadOrdinals(config["repeat"]),
                    .questions = ReadOrdinals(config["question"])};
  if (const Config purpose = config["purpose"]) {
    entry.purpose = FromName<Purpose>(purpose.OneOf({"measuring", "confirming"}));
  }
  for (const Config& step : config.Required("steps").Items()) entry.steps.push_back(ReadStep(step));
  return entry;
}

std::string DescribeTurn(const TurnKey& key) {
  return fmt::format("scenario '{}' under arm '{}' (repeat {}, question {})", Excerpt(key.scenario),
                     Excerpt(key.arm), key.repeat + 1, key.step + 1);
}

// `say` with each {{result}} replaced by the last tool result.
std::string QuoteResult(const ScriptStep& step, const ModelRequest& request) {
  constexpr std::string_view kPlaceholder = "{{result}}";
  if (step.say.find(kPlaceholder) == std::string::npos) return step.say;
  const auto last = std::find_if(request.messages.rbegin(), request.messages.rend(),
                                 [](const Message& m) { return m.role == Message::Role::kTool; });
  if (last == request.messages.rend()) {
    throw BadInput(step.where, fmt::format("this step quotes {}, but no tool has run in {}",
                                           kPlaceholder, DescribeTurn(request.turn)));
  }
  return ReplaceAll(step.say, kPlaceholder, last->text);
}

class ScriptedModel final : public Model {
 public:
  explicit ScriptedModel(const std::filesystem::path& file) : file_(file.string()) {
    const Config config = Config::Load(file);
    input::RefuseNewerFormat(config);
    config.AllowKeys({"format", "turns"});
    for (const Config& entry : config.Required("turns").Items())
      entries_.push_back(ReadEntry(entry));
    config.ThrowIfMistaken();
    for (const ScriptEntry& entry : entries_) {
      if (entry.scenarios.empty()) by_scenario_["*"].push_back(&entry);
      for (const std::string& scenario : entry.scenarios) by_scenario_[scenario].push_back(&entry);
    }
  }

  ModelReply Complete(const ModelRequest& request) override {
    const ScriptStep& step = FindStep(FindEntry(request.turn), request);
    if (!step.outage.empty()) throw Outage("scripted outage: " + Printable(step.outage));
    ModelReply reply{.failure = step.failure, .origin = Origin::kScript};
    reply.message.text = QuoteResult(step, request);
    reply.message.tool_requests = step.calls;
    GiveUniqueIds(reply.message, request);
    reply.usage = EstimateUsage(request, reply.message);
    return reply;
  }

 private:
  const ScriptEntry& FindEntry(const TurnKey& key) const {
    const ScriptEntry* best = nullptr;
    for (const std::string& scenario : {key.scenario, std::string("*")}) {
      const auto candidates = by_scenario_.find(scenario);
      if (candidates == by_scenario_.end()) continue;
      for (const ScriptEntry* entry : candidates->second) {
        if (!entry->Matches(key)) continue;
        if (best == nullptr || entry->Specificity() > best->Specificity()) best = entry;
      }
    }
    if (best == nullptr) {
      throw BadInput({file_}, fmt::format("the script does not cover {}; add it under `turns`",
                                          DescribeTurn(key)));
    }
    return *best;
  }

  static const ScriptStep& FindStep(const ScriptEntry& entry, const ModelRequest& request) {
    int to_skip = request.call;
    const auto step = std::ranges::find_if(
        entry.steps, [&](const ScriptStep& each) { return (to_skip -= each.times) < 0; });
    if (step != entry.steps.end() && step->nested == request.nested) return *step;
    const std::string call =
        fmt::format("model call {} of {}", request.call + 1, DescribeTurn(request.turn));
    if (step == entry.steps.end()) {
      throw BadInput(entry.where, fmt::format("the steps end before {}; add a `{}` step", call,
                                              request.nested ? "nested" : "say"));
    }
    throw BadInput(step->where,
                   request.nested ? "a tool makes " + call + "; put a `nested` step before this one"
                                  : "this step is `nested`, but no tool makes " + call);
  }

  const std::string file_;
  std::vector<ScriptEntry> entries_;
  std::map<std::string, std::vector<const ScriptEntry*>> by_scenario_;
};

}  // namespace

std::unique_ptr<Model> LoadScript(const std::filesystem::path& file) {
  return std::make_unique<ScriptedModel>(file);
}

}  // namespace gtest_ctx::model
