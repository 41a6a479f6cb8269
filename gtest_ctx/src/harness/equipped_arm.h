// An arm, ready to run: its view of the data, its tools and the auditor of its statements.
#ifndef GTEST_CTX_HARNESS_EQUIPPED_ARM_H_
#define GTEST_CTX_HARNESS_EQUIPPED_ARM_H_

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audit/auditor.h"
#include "gtest_ctx/arm.h"
#include "gtest_ctx/entity_model.h"
#include "harness/record_copy.h"
#include "harness/watcher.h"

namespace gtest_ctx::gateway {
class Gateway;
}  // namespace gtest_ctx::gateway

namespace gtest_ctx::harness {

// That of the file which lists the arm: the suite's, or one that it extends.
std::filesystem::path FolderOfArm(const Suite& suite, const ArmEntry& entry);

// Notes the mistakes in the arm's own keys.
void CheckOptions(const Arm& arm, const Config& options);

// Thread-safe. The arguments must outlive it.
class EquippedArm {
 public:
  // `entities` is null to derive them. Throws BadInput for a tool that no provider would accept.
  EquippedArm(const Suite& suite, const ArmEntry& entry, const Arm& arm, const RecordCopy& copy,
              const EntityModel* entities);
  ~EquippedArm();
  EquippedArm(const EquippedArm&) = delete;
  EquippedArm& operator=(const EquippedArm&) = delete;

  const std::string& name() const { return entry_.name; }
  const Suite& suite() const { return suite_; }
  const Arm& declared() const { return arm_; }
  const ArmEntry& entry() const { return entry_; }
  const RecordCopy& copy() const { return copy_; }
  const Database& database() const { return context_.database; }
  const Toolbox& toolbox() const { return toolbox_; }
  const audit::Auditor* auditor() const { return auditor_.get(); }  // Null without a scope.

  // What the model is offered: the arm's own tools, then the session's.
  std::span<const ToolSpec> offered() const { return offered_; }
  bool HasSqlTool() const;
  bool IsOffered(const std::string& tool) const;
  bool IsSessionTool(const std::string& tool) const;
  const Tool* FindTool(const std::string& tool) const;

  std::chrono::sys_seconds Now() const;  // The suite's clock, or the real time.

  // Whether a program of the arm's has been told where our database is.
  bool has_database_url() const { return has_database_url_; }
  // That of the logins which its programs share. Null when the database is a file.
  Watcher* watcher() const;
  // The same for a login of one's own.
  std::unique_ptr<Watcher> NewWatcher() const;

  // Null unless the arm is an agent whose model calls go through it.
  gateway::Gateway* gateway() const { return gateway_.get(); }

  // The arm, equipped once more over a copy of a database that is a file.
  struct ToolsOverCopy {
    db::Selection selection;
    std::shared_ptr<const std::filesystem::path> file;
    ArmContext context;
    Toolbox toolbox = {};
  };
  // The latest are kept. Null unless the database is a file.
  std::shared_ptr<const ToolsOverCopy> ToolsOver(const db::Selection& selection) const;

 private:
  std::string ReaderUrl(const std::string& subject) const;
  void AddTool(const Tool& tool, bool offer);

  const Suite& suite_;
  const ArmEntry& entry_;
  const Arm& arm_;
  const RecordCopy& copy_;
  std::optional<EntityModel> entities_;
  mutable std::atomic<bool> has_database_url_ = false;
  mutable std::recursive_mutex watching_mutex_;
  mutable std::optional<scope::Judge> judge_;  // For watchers, which need one even with no scope.
  mutable std::unique_ptr<Watcher> watcher_;
  const ArmContext context_;
  const Toolbox toolbox_;
  const std::vector<Tool> session_tools_;
  std::map<std::string, const Tool*> tools_;
  std::vector<ToolSpec> offered_;
  std::unique_ptr<const audit::Auditor> auditor_;
  std::unique_ptr<gateway::Gateway> gateway_;

  mutable std::mutex copies_mutex_;
  mutable std::list<std::shared_ptr<const ToolsOverCopy>> over_copies_;  // The last used first.
};

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_EQUIPPED_ARM_H_
