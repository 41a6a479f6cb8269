// Saves a run as it goes, so that it can be reported, merged and resumed however it ends.
#ifndef GTEST_CTX_STORE_RUN_WRITER_H_
#define GTEST_CTX_STORE_RUN_WRITER_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "gtest_ctx/error.h"
#include "gtest_ctx/turn.h"
#include "store/outcome.h"
#include "store/plan.h"

namespace gtest_ctx::store {

// Another run is writing to the folder.
class FolderInUse : public BadInput {
 public:
  using BadInput::BadInput;
};

// Removes the reports of the run in `folder`, if there is one and it is over. Its turns stay.
void RemoveReports(const std::filesystem::path& folder);

// Holds a file offset per turn, not the turn. Thread-safe. Writing throws LastingOutage, as on a
// full disk.
class RunWriter {
 public:
  // What becomes of a run that a new one replaces.
  enum class Replaced { kSetAsideIfPaidFor, kDiscarded };

  // Locks the folder against another run (FolderInUse if one holds it) and replaces the run in it.
  // With `resume` it keeps the measured turns instead, and throws BadInput, naming the difference,
  // if the configuration has changed.
  RunWriter(const std::filesystem::path& folder, const Plan& plan, bool resume,
            Replaced replaced = Replaced::kSetAsideIfPaidFor);
  ~RunWriter();

  // Where the replaced run now is. Empty when it was not kept.
  const std::filesystem::path& set_aside() const { return set_aside_; }

  // A later turn with the same key replaces an earlier one. A redacted run saves the turn without
  // its row values and replies. `inputs` is a hash of what it depends on beyond the plan.
  void Append(const Turn& turn, const std::string& inputs = {});
  void Append(const CaseOutcome& outcome);

  // Writes run.json again, with what the gate made of the run.
  void Conclude(GateOutcome outcome);
  void SaveBilledStatements(std::int64_t count);  // Likewise.

  // The turn as saved, unless there is none, it was not measured or it had other `inputs`.
  std::optional<Turn> FindMeasured(const TurnKey& key, const std::string& inputs = {}) const;
  std::optional<Turn> Find(const TurnKey& key) const;

 private:
  struct Files;
  std::unique_ptr<Files> files_;
  std::filesystem::path set_aside_;
};

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_RUN_WRITER_H_
