#include "session/database_use.h"

namespace gtest_ctx::session {

// Such a read is its turn's first.
bool DatabaseUse::IsAwaitedBy(const Turn& turn) {
  const Coverage::Read* read = turn.coverage ? turn.coverage->FindUnchecked() : nullptr;
  return read != nullptr && read->source == Coverage::Source::kSilence;
}

void DatabaseUse::Note(const Turn& turn) {
  const std::lock_guard lock(mutex_);
  if (turn.coverage && turn.coverage->agent_used_database) arms_.insert(turn.key.arm);
}

bool DatabaseUse::WasShownBy(const std::string& arm) const {
  const std::lock_guard lock(mutex_);
  return arms_.contains(arm);
}

bool DatabaseUse::Settle(Turn& turn) const {
  if (!IsAwaitedBy(turn) || !WasShownBy(turn.key.arm)) return false;
  turn.coverage->reads.front() = {Coverage::Source::kSilence, "", Coverage::Level::kSearched};
  return true;
}

}  // namespace gtest_ctx::session
