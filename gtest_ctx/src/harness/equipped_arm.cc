#include "harness/equipped_arm.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "base/json.h"
#include "base/text.h"
#include "entities/entities.h"
#include "gateway/gateway.h"
#include "harness/shared_prompt.h"
#include "types/dialect.h"

namespace gtest_ctx::harness {

std::filesystem::path FolderOfArm(const Suite& suite, const ArmEntry& entry) {
  const std::filesystem::path file =
      entry.where.file.empty() ? suite.file : std::filesystem::path(entry.where.file);
  return std::filesystem::absolute(file.empty() ? "." : file).parent_path();
}

namespace {

bool IsLegalToolName(const std::string& name) {
  return !name.empty() && name.size() <= 64 && std::ranges::all_of(name, [](unsigned char c) {
    return c < 0x80 && (std::isalnum(c) || c == '_' || c == '-');
  });
}

// `declared` is null when the suite has no entity model.
EntityModel EntitiesFor(const ArmContext& context, const EntityModel* declared,
                        const ScopePolicy& withheld) {
  EntityModel model =
      declared != nullptr ? *declared : entities::Derive(context.database, context.scope);
  if (context.scope == nullptr) return model;
  return entities::WithoutHidden(std::move(model), withheld, context.database.catalogue());
}

}  // namespace

void CheckOptions(const Arm& arm, const Config& options) {
  if (arm.check_options) {
    arm.check_options(options);
  } else {
    options.AllowKeys({});
  }
}

EquippedArm::EquippedArm(const Suite& suite, const ArmEntry& entry, const Arm& arm,
                         const RecordCopy& copy, const EntityModel* entities)
    : suite_(suite),
      entry_(entry),
      arm_(arm),
      copy_(copy),
      context_{.database = copy.source->Reader(entry.tables),
               .scope = copy.scope ? &*copy.scope : nullptr,
               .options = entry.options,
               .entities = [this, entities]() -> const EntityModel& {
                 if (!entities_) entities_ = EntitiesFor(context_, entities, copy_.withheld);
                 return *entities_;
               },
               .folder = FolderOfArm(suite, entry),
               .clock = suite.clock,
               .reader_url = [this](const std::string& subject) { return ReaderUrl(subject); }},
      toolbox_(arm.equip(context_)),
      session_tools_(SessionTools()) {
  entry.options.ThrowIfMistaken();
  for (const Tool& tool : toolbox_.tools) AddTool(tool, /*offer=*/!toolbox_.reply_to_call);
  for (const Tool& tool : session_tools_) AddTool(tool, /*offer=*/!toolbox_.agent);
  if (suite.scope) {
    auditor_ = std::make_unique<audit::Auditor>(*copy.source, copy.spec, *copy.scope, entry.tables);
  }
  if (!toolbox_.agent || !toolbox_.agent->gateway) return;
  try {
    gateway_ = std::make_unique<gateway::Gateway>(toolbox_.agent->gateway->port);
  } catch (const Outage& outage) {
    throw Outage(
        fmt::format("the gateway of arm '{}' {}. Let any other run end, or choose another "
                    "'gateway_port'",
                    name(), outage.what()));
  }
}

EquippedArm::~EquippedArm() = default;

std::string EquippedArm::ReaderUrl(const std::string& subject) const {
  if (const Dialect& dialect = DialectOf(database().engine());
      !dialect.has_wire && !dialect.opens_files) {
    throw BadInput(
        entry_.where,
        fmt::format("there is no {{url}} on {}; give the program a login of its own in 'env'",
                    dialect.name));
  }
  has_database_url_ = true;
  return watcher() ? watcher()->login().Url(subject) : copy_.source->ReaderFile(entry_.tables);
}

Watcher* EquippedArm::watcher() const {
  const std::lock_guard lock(watching_mutex_);
  if (!watcher_) watcher_ = NewWatcher();
  return watcher_.get();
}

std::unique_ptr<Watcher> EquippedArm::NewWatcher() const {
  static const ScopePolicy kNoPolicy;
  std::unique_ptr<db::WatchedLogin> login = copy_.source->Watch(entry_.tables);
  if (!login) return nullptr;
  const std::lock_guard lock(watching_mutex_);
  if (!judge_) {
    judge_.emplace(copy_.everything(), copy_.scope ? *copy_.scope : kNoPolicy, copy_.spec.settings);
  }
  return std::make_unique<Watcher>(std::move(login), *judge_);
}

std::shared_ptr<const EquippedArm::ToolsOverCopy> EquippedArm::ToolsOver(
    const db::Selection& selection) const {
  constexpr std::size_t kMostKept = 8;
  const std::lock_guard lock(copies_mutex_);
  const auto found = std::ranges::find(over_copies_, selection, &ToolsOverCopy::selection);
  if (found != over_copies_.end()) {
    over_copies_.splice(over_copies_.begin(), over_copies_, found);
    return over_copies_.front();
  }
  const auto file = copy_.source->FilteredFile(selection);
  if (!file) return nullptr;
  const auto tools = std::make_shared<ToolsOverCopy>(ToolsOverCopy{selection, file, context_});
  tools->context.reader_url = [file](const std::string& /*subject*/) { return file->string(); };
  tools->toolbox = arm_.equip(tools->context);
  if (over_copies_.size() == kMostKept) over_copies_.pop_back();
  return over_copies_.emplace_front(tools);
}

void EquippedArm::AddTool(const Tool& tool, bool offer) {
  const auto refuse = [&](std::string_view problem) {
    throw BadInput(entry_.where, fmt::format("in arm '{}', the tool '{}' {}", name(),
                                             Excerpt(tool.spec.name), problem));
  };
  if (!IsLegalToolName(tool.spec.name)) refuse("needs a name of 1 to 64 letters, digits, _ or -");
  if (!tool.call) refuse("has no function to call");
  if (!ParseJson(tool.spec.schema).value_or(Json()).is_object()) {
    refuse("needs a JSON object as its schema");
  }
  if (!tools_.emplace(tool.spec.name, &tool).second) {
    refuse(IsSessionTool(tool.spec.name) ? "has the name of a session tool; rename it"
                                         : "is there twice; rename one");
  }
  if (offer) offered_.push_back(tool.spec);
}

bool EquippedArm::HasSqlTool() const {
  return std::ranges::any_of(toolbox_.tools,
                             [](const Tool& tool) { return !tool.spec.sql_argument.empty(); });
}

bool EquippedArm::IsOffered(const std::string& tool) const {
  return std::ranges::find(offered_, tool, &ToolSpec::name) != offered_.end();
}

bool EquippedArm::IsSessionTool(const std::string& tool) const {
  return std::ranges::any_of(session_tools_, [&](const Tool& it) { return it.spec.name == tool; });
}

const Tool* EquippedArm::FindTool(const std::string& tool) const {
  const auto found = tools_.find(tool);
  return found == tools_.end() ? nullptr : found->second;
}

std::chrono::sys_seconds EquippedArm::Now() const {
  return suite_.clock.value_or(
      std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now()));
}

}  // namespace gtest_ctx::harness
