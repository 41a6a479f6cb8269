// Works out the marks that a row's values must have, given conditions that the row meets.
#ifndef GTEST_CTX_SCOPE_FACTS_H_
#define GTEST_CTX_SCOPE_FACTS_H_

#include <array>
#include <cstddef>
#include <list>
#include <optional>
#include <vector>

#include "scope/effort.h"
#include "scope/form.h"

namespace gtest_ctx::scope {

// The marks of a block's parameters, then of its columns.
using Signature = std::vector<Marks>;

// Answers for the blocks that a condition mentions.
class BlockInference {
 public:
  virtual ~BlockInference() = default;
  // What else is true of a row of `block` that has `known`. Nothing when there is no such row.
  virtual std::optional<Signature> Infer(const Block& block, const Signature& known) = 0;
};

class Facts {
 public:
  Facts(std::size_t variables, BlockInference& inference, Effort& effort);

  // The condition must outlive this object. Consequences are drawn by Settle.
  void Assume(const Condition& condition);
  void Assume(const std::vector<Condition>& conditions);
  void Add(Var var, Marks marks);
  // Returns false when no row can meet what was assumed.
  bool Settle();

  Marks Of(Var var) const { return marks_[var]; }
  Signature Of(const Use& use) const;

  // What would be known of `use` if `condition` held too; nothing if it could not hold.
  std::optional<Signature> Supposing(const Condition& condition, const Use& use);
  // For each OR that was assumed, what would be known of `use` in each of its cases that can hold.
  std::vector<std::vector<Signature>> Splits(const Use& use);

 private:
  // A condition that is looked at again whenever one of its variables gains a mark.
  struct Rule {
    const Condition* condition;
    bool ignores_changes = false;  // It is queued, running or finished with.
  };

  void Watch(const Condition& condition, std::size_t rule);
  void Watch(Var var, std::size_t rule);
  bool WakesInSupposition(std::size_t rule, Var changed) const;
  void Wake(std::size_t rule);
  void Apply(std::size_t rule);
  void Apply(const Use& use);
  // Returns true when a single case was left, and has been assumed.
  bool ApplyCases(const AnyOf& cases);

  // Calls `look(first_change)` if `condition` can hold, then forgets the condition.
  template <typename Look>
  bool Suppose(const Condition& condition, const Look& look);

  BlockInference& inference_;
  Effort& effort_;
  std::vector<Marks> marks_;
  bool impossible_ = false;

  std::vector<Rule> rules_;
  std::vector<std::vector<std::size_t>> watchers_;  // The rules of each variable.
  // Cheap rules run first, then subqueries, then splits into cases.
  enum Cost { kCheap, kSubquery, kCases };
  using Agenda = std::array<std::list<std::size_t>, 3>;
  Agenda agenda_;
  std::size_t first_own_rule_ = 0;  // Those before it are from outside the current supposition.
  int suppositions_ = 0;

  // Logs, for undoing a supposition.
  std::vector<Has> earlier_marks_;
  std::vector<Var> watched_;
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_FACTS_H_
