#include "suite/load.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "base/instant.h"
#include "base/text.h"
#include "input/dotenv.h"
#include "input/format.h"
#include "input/text_file.h"
#include "input/yaml_tree.h"
#include "suite/fields.h"
#include "suite/layers.h"
#include "suite/sections.h"
#include "types/model_name.h"

namespace gtest_ctx {
namespace suite {
namespace {

constexpr double kAnyAmount = std::numeric_limits<double>::max();
constexpr int kMaxRepeats = 10'000;

std::optional<int> ReadCount(const Config& value, int min, int max) {
  const std::optional<std::int64_t> count = value.Integer(min, max);
  return count ? std::optional(static_cast<int>(*count)) : std::nullopt;
}

void CheckTopKeys(const Config& root) {
  std::vector<std::string_view> keys = {
      "name",   "database",     "scope",     "entities", "wide_tables", "brief",     "guardrail",
      "clock",  "model",        "replay",    "prices",   "arms",        "scenarios", "scorer",
      "budget", "allowed_rise", "max_steps", "repeats",  "min_correct", "seed",      "sample_rows",
      "format", "grader",       "extends",   "plant"};
  // Keys that start with x- are the user's own, as a place for anchors.
  const auto entries = root.Entries();
  for (const auto& entry : entries) {
    if (entry.first.starts_with("x-")) keys.push_back(entry.first);
  }
  root.AllowKeys(keys);
}

// Text, or {file: PATH}.
std::string ReadPrompt(const Config& prompt) {
  if (!prompt.is_map()) return std::string(Trim(prompt.Text()));
  prompt.AllowKeys({"file"});
  const Config file = prompt.Required("file");
  const std::filesystem::path path = ExistingFile(file);
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored) || std::filesystem::is_directory(path, ignored))
    return "";
  try {
    return std::string(Trim(input::WithUnixLineEnds(input::ReadText(path, input::kMaxYamlBytes))));
  } catch (const BadInput& error) {
    file.Reject(error.what());
    return "";
  }
}

std::optional<std::chrono::sys_seconds> ReadClock(const Config& clock) {
  const std::optional<std::chrono::sys_seconds> instant = ParseInstant(clock.Expanded());
  if (clock.is_scalar() && !instant) {
    clock.Reject(fmt::format("'clock' must be a time such as 2026-09-15T12:00:00Z, not '{}'",
                             Excerpt(clock.Text())));
  }
  return instant;
}

ModelSpec ReadModel(const Config& model) {
  ModelSpec spec{.name = (model.is_map() ? model["name"] : model).Expanded(),
                 .base_url = model.is_map() ? model["base_url"].Expanded() : "",
                 .options = model.Without({"name", "base_url"}),
                 .where = model.where()};
  if (spec.name.starts_with(kScriptPrefix) && spec.name != kScriptPrefix) {
    const std::filesystem::path folder = std::filesystem::path(spec.where.file).parent_path();
    spec.name =
        std::string(kScriptPrefix) + (folder / spec.name.substr(kScriptPrefix.size())).string();
  }
  return spec;
}

std::optional<Prices> ReadPrices(const Config& prices) {
  if (!prices) return std::nullopt;
  prices.AllowKeys({"input", "output", "cached", "cache_write"});
  return Prices{.input = prices.Required("input").Number(0, kAnyAmount).value_or(0),
                .output = prices.Required("output").Number(0, kAnyAmount).value_or(0),
                .cached = prices["cached"].Number(0, kAnyAmount),
                .cache_write = prices["cache_write"].Number(0, kAnyAmount)};
}

// Where the suite's model is on a server of its own, a bare name must not send the truths to the
// provider's public one.
ModelSpec ReadGradersModel(const Config& config, const ModelSpec& suites) {
  ModelSpec spec = ReadModel(config);
  if (!spec.base_url.empty() || suites.base_url.empty() ||
      ProviderOf(spec.name) != ProviderOf(suites.name)) {
    return spec;
  }
  if (spec.name == suites.name && !config.is_map()) return suites;
  throw BadInput(spec.where,
                 "the suite's model has a 'base_url', so say where the grader is too: "
                 "grader: {model: {name: ..., base_url: ...}}");
}

// none, a model's name, or {model, when, prices}.
GraderSpec ReadGrader(const Config& grader, const ModelSpec& suites_model) {
  using When = GraderSpec::When;
  if (!grader.is_map()) {
    if (grader.Expanded() == "none") return {.when = When::kNever};
    return {.model = ReadGradersModel(grader, suites_model)};
  }
  grader.AllowKeys({"model", "when", "prices"});
  const bool always = grader["when"].OneOf({"unclear", "always"}) == "always";
  GraderSpec spec{.when = always ? When::kAlways : When::kUnclear,
                  .model = ReadGradersModel(grader["model"], suites_model),
                  .prices = ReadPrices(grader["prices"])};
  if (grader["model"].is_map()) RequiredText(grader["model"], "name");
  if (spec.model.name == "none") return {.when = When::kNever};
  return spec;
}

AllowedRise ReadAllowedRise(const Config& rise) {
  rise.AllowKeys({"tokens", "model_calls", "cost"});
  const AllowedRise defaults;
  return {.tokens = rise["tokens"].Number(0, kAnyAmount).value_or(defaults.tokens),
          .model_calls = rise["model_calls"].Number(0, kAnyAmount).value_or(defaults.model_calls),
          .cost = rise["cost"].Number(0, kAnyAmount).value_or(defaults.cost)};
}

ArmEntry ReadArm(const Config& entry) {
  ArmEntry arm;
  arm.where = entry.where();
  arm.options = entry.Without(
      {"name", "kind", "gate", "tables", "database", "allow_unchecked", "apply_settings"});
  if (!entry.is_map()) {
    arm.kind = arm.name = entry.Text();
    if (!entry.is_list() && Trim(arm.name).empty())
      entry.Reject("an arm needs a name, such as sql");
    return arm;
  }
  arm.name = RequiredText(entry, "name");
  arm.kind = entry["kind"] ? RequiredText(entry, "kind") : arm.name;
  arm.gate = entry["gate"].Boolean().value_or(arm.gate);
  arm.allow_unchecked = entry["allow_unchecked"].Boolean().value_or(arm.allow_unchecked);
  arm.apply_settings = entry["apply_settings"].Boolean().value_or(arm.apply_settings);
  arm.tables = FilledTexts(entry, "tables");
  if (entry["tables"].is_list() && arm.tables.empty()) {
    entry["tables"].Reject(
        "'tables' is empty; list some, or remove it to show the arm every table");
  }
  if (entry["database"]) arm.database = ReadDatabase(entry["database"]);
  return arm;
}

std::vector<ArmEntry> ReadArms(const Config& list) {
  std::vector<ArmEntry> arms;
  UniqueNames names("arm");
  for (const Config& entry : list.Items()) {
    ArmEntry arm = ReadArm(entry);
    names.Add(arm.name, entry);
    if (arm.name.find(',') != std::string::npos) {
      entry.Reject("an arm's name cannot hold a comma; write a list as [governed, sql]");
    }
    if (!arm.name.empty()) arms.push_back(std::move(arm));
  }
  return arms;
}

void ReadSampleRows(const Config& rows, Suite& suite) {
  constexpr int kMaxSampleRows = 50;
  // Other subjects' rows may then be real people's, and would be sent to the provider.
  const auto is_external = [](const DatabaseSpec& it) {
    return !it.url.empty() || !it.file.empty();
  };
  suite.own_sample_rows = suite.scope && (is_external(suite.database) ||
                                          std::ranges::any_of(suite.arms, [&](const ArmEntry& it) {
                                            return it.database && is_external(*it.database);
                                          }));
  if (rows.is_map()) {
    rows.AllowKeys({"count", "own"});
    suite.own_sample_rows = rows["own"].Boolean().value_or(suite.own_sample_rows);
  }
  suite.sample_rows = ReadCount(rows.is_map() ? rows["count"] : rows, 0, kMaxSampleRows)
                          .value_or(suite.sample_rows);
  if (suite.own_sample_rows && !suite.scope) {
    rows["own"].Reject("'own' needs a 'scope' that says which rows are whose; add one");
  }
}

void ReadRunSettings(const Layers& root, Suite& suite) {
  constexpr int kMaxSteps = 1000;
  using Seed = std::numeric_limits<std::int64_t>;
  if (root["scorer"].OneOf({"answer", "execution"}) == "execution")
    suite.scorer = Scorer::kExecution;
  suite.budget = ReadBudget(root["budget"]);
  suite.allowed_rise = ReadAllowedRise(root["allowed_rise"]);
  suite.max_steps = ReadCount(root["max_steps"], 1, kMaxSteps).value_or(suite.max_steps);
  suite.repeats = ReadCount(root["repeats"], 1, kMaxRepeats).value_or(suite.repeats);
  suite.min_correct = ReadCount(root["min_correct"], 1, kMaxRepeats);
  if (suite.min_correct > suite.repeats) {
    root["min_correct"].Reject(
        fmt::format("'min_correct' is more than 'repeats' ({}); lower the one "
                    "or raise the other",
                    suite.repeats));
  }
  suite.seed = root["seed"].Integer(Seed::min(), Seed::max()).value_or(suite.seed);
  ReadSampleRows(root["sample_rows"], suite);
}

// A `scope` that only sets `forbid_writes` amends the one that its file extends.
std::optional<ScopePolicy> ReadLayeredScope(std::span<const Config> layers) {
  const Config scope = layers.front()["scope"];
  if (layers.size() > 1 && !HasKey(layers.front(), "scope")) {
    return ReadLayeredScope(layers.subspan(1));
  }
  if (!scope) return std::nullopt;
  const bool amends = layers.size() > 1 && scope.is_map() && scope.Entries().size() == 1 &&
                      HasKey(scope, "forbid_writes");
  std::optional<ScopePolicy> policy = amends ? ReadLayeredScope(layers.subspan(1)) : std::nullopt;
  if (!policy) return ReadScope(scope);
  policy->forbid_writes =
      NotBlank(scope, "forbid_writes").Boolean().value_or(policy->forbid_writes);
  return policy;
}

// With the top-level `plant` of every layer, from the base up.
DatabaseSpec ReadLayeredDatabase(const Layers& root) {
  DatabaseSpec database = ReadDatabase(root.Required("database"));
  for (auto layer = root.all().rbegin(); layer != root.all().rend(); ++layer) {
    if (layer->is_map()) ReadPlant(*layer, database);
  }
  return database;
}

Suite ReadSuite(const Layers& root) {
  for (const Config& layer : root.all()) {
    input::RefuseNewerFormat(layer);
    CheckTopKeys(layer);
  }
  Suite suite;
  suite.name = RequiredText(root.own(), "name");
  suite.database = ReadLayeredDatabase(root);
  suite.scope = ReadLayeredScope(root.all());
  suite.entities = ExistingFile(root["entities"]);
  for (const auto& entry : root["wide_tables"].Entries()) {
    suite.wide_tables[entry.first] = RequiredText(root["wide_tables"], entry.first);
  }
  suite.brief = ReadPrompt(root["brief"]);
  suite.guardrail = ReadPrompt(root["guardrail"]);
  suite.clock = ReadClock(root["clock"]);
  suite.model = ReadModel(root["model"]);
  suite.replay = root.own()["replay"].Path();
  suite.prices = ReadPrices(root["prices"]);
  suite.grader = ReadGrader(root["grader"], suite.model);
  suite.arms = ReadArms(root["arms"]);
  suite.scenarios = ReadScenarios(root.own()["scenarios"], suite);
  ReadRunSettings(root, suite);
  return suite;
}

}  // namespace
}  // namespace suite

Suite LoadSuite(const std::filesystem::path& file, const std::function<void(const Suite&)>& check) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) {
    throw BadInput({file.string()}, fmt::format("is a folder; name the suite's file, as in {}",
                                                (file / "suite.yaml").string()));
  }
  const suite::Layers root(file);
  input::LoadDotenv(".env");
  Suite loaded = suite::ReadSuite(root);
  loaded.file = file;
  try {
    check(loaded);
  } catch (const BadInput&) {
    root.ThrowIfMistaken();  // One of these may be the cause.
    throw;
  }
  root.ThrowIfMistaken();
  return loaded;
}

Suite LoadSuite(const std::filesystem::path& file) {
  return LoadSuite(file, [](const Suite& /*suite*/) {});
}

std::vector<std::filesystem::path> PlantedByScenarios(const Suite& loaded) {
  const DatabaseSpec inherited = suite::ReadLayeredDatabase(suite::Layers(loaded.file));
  std::vector<std::filesystem::path> files = loaded.database.setup;
  std::erase_if(files,
                [&](const auto& file) { return std::ranges::count(inherited.setup, file) > 0; });
  return files;
}

}  // namespace gtest_ctx
