// Finds turns in turns.jsonl by their keys.
#ifndef GTEST_CTX_STORE_TURN_INDEX_H_
#define GTEST_CTX_STORE_TURN_INDEX_H_

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "gtest_ctx/turn.h"
#include "store/journal.h"
#include "store/plan.h"

namespace gtest_ctx::store {

// The plan's scenarios and arms, by name.
class PlanIndex {
 public:
  // A case's place in the plan: its scenario's, then its arm's.
  using Position = std::pair<std::size_t, std::size_t>;

  explicit PlanIndex(const Plan& plan);

  std::optional<Position> Find(const std::string& scenario, const std::string& arm) const;

 private:
  std::unordered_map<std::string, std::size_t> scenarios_;
  std::unordered_map<std::string, std::size_t> arms_;
};

// Each line carries a stamp of its scenario's and its arm's versions. One whose stamp is not the
// plan's is left over from before an edit, and is never found.
class TurnIndex {
 public:
  struct Entry {
    const Journal* journal = nullptr;
    Place place;
    bool measured = false;
    bool live = false;
    std::shared_ptr<const Turn> decoded = {};  // Kept when it was loaded from a small journal.
    std::string inputs = {};                   // As given to Line.

    Turn Read() const;
  };
  // Ordered by scenario and arm as in the plan, then by purpose, repeat and step.
  using Key = std::tuple<PlanIndex::Position, Purpose, int, int>;

  explicit TurnIndex(const Plan& plan);

  // The turn's line, stamped. Thread-safe.
  std::string Line(const Turn& turn, const std::string& inputs) const;

  // Adds the journal's current turns of the cases that `wanted` accepts. Returns its warnings.
  std::vector<std::string> Load(const Journal& journal,
                                const std::function<bool(PlanIndex::Position)>& wanted);
  Entry& Add(const Turn& turn, const Journal& journal, Place place);
  // Files each live repeat of `others` after its case's confirming repeats.
  void AddAsConfirming(const TurnIndex& others);

  std::optional<Entry> Find(const TurnKey& key) const;
  const std::map<Key, Entry>& entries() const { return entries_; }

 private:
  std::optional<Key> KeyOf(const TurnKey& key) const;
  std::string Stamp(PlanIndex::Position position) const;

  int repeats_;
  PlanIndex names_;
  std::vector<std::string> scenario_hashes_;
  std::vector<std::string> arm_hashes_;
  std::set<PlanIndex::Position> gaps_;
  std::map<Key, Entry> entries_;
};

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_TURN_INDEX_H_
