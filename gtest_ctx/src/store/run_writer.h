// Saves a run as it goes, so that it can be reported, merged and resumed however it ends.
#ifndef GTEST_CTX_STORE_RUN_WRITER_H_
#define GTEST_CTX_STORE_RUN_WRITER_H_

#include <filesystem>
#include <memory>
#include <optional>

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

// Holds a file offset per turn, not the turn. Thread-safe. Writing throws LastingOutage, as on a
// full disk.
class RunWriter {
 public:
  // Locks the folder against another run (FolderInUse if one holds it) and replaces the run in it.
  // With `resume` it keeps the measured turns instead, and throws BadInput, naming the difference,
  // if the configuration has changed.
  RunWriter(const std::filesystem::path& folder, const Plan& plan, bool resume);
  ~RunWriter();

  // A later turn with the same key replaces an earlier one. A redacted run saves the turn without
  // its row values and replies.
  void Append(const Turn& turn);
  void Append(const CaseOutcome& outcome);

  // Writes run.json again, with what the gate made of the run.
  void Conclude(GateOutcome outcome);

  // The turn as saved, unless there is none or it was not measured.
  std::optional<Turn> FindMeasured(const TurnKey& key) const;
  std::optional<Turn> Find(const TurnKey& key) const;

 private:
  struct Files;
  std::unique_ptr<Files> files_;
};

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_RUN_WRITER_H_
