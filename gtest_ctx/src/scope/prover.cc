#include "scope/prover.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "scope/facts.h"

namespace gtest_ctx::scope {
namespace {

using Seeds = std::vector<std::pair<Var, Marks>>;

Seeds SeedsOf(const Block& block, const Signature& known) {
  Seeds seeds;
  for (const Var var : block.parameters) seeds.emplace_back(var, known[seeds.size()]);
  for (const Var var : block.columns) seeds.emplace_back(var, known[seeds.size()]);
  return seeds;
}

// What a row that matters has in common with the others of its partition.
Seeds Shared(const Block& block, const Partition& partition, const Facts& facts) {
  Seeds seeds;
  for (const Var var : block.parameters) seeds.emplace_back(var, facts.Of(var));
  for (const Var var : partition) {
    if (facts.Of(var) != 0) seeds.emplace_back(var, facts.Of(var));
  }
  return seeds;
}

// Keeps in `guess` only what `found` bears out. Returns whether that changed it.
bool Weaken(std::optional<Signature>& guess, const std::optional<Signature>& found) {
  if (!found) return false;
  Signature common = *found;
  for (std::size_t i = 0; guess && i < common.size(); ++i) common[i] &= (*guess)[i];
  return std::exchange(guess, common) != common;
}

// Each block is looked at once for each signature, however many times it is used.
class Prover : public BlockInference {
 public:
  Prover(Effort& effort, std::vector<Unconfined>& found) : effort_(effort), found_(found) {}

  std::optional<Signature> Infer(const Block& block, const Signature& known) override {
    effort_.Spend(known.size());
    const auto [entry, is_new] = inferred_.try_emplace({&block, known});
    Answer& answer = entry->second;
    if (!is_new) {
      answer.was_used = true;
      return answer.marks;
    }
    history_.push_back(entry);

    // A block that meets itself is first taken to have no rows, and the guess is weakened until it
    // reproduces itself. What was inferred from a guess that failed is forgotten.
    const std::size_t sound = history_.size();
    while (Weaken(answer.marks, Derive(block, known)) && answer.was_used) {
      for (; history_.size() > sound; history_.pop_back()) inferred_.erase(history_.back());
    }
    return answer.marks;
  }

  // Looks only at the block's rows that have `known`.
  void Check(const Block& block, const Signature& known) {
    const Effort::Level level(effort_);
    if (!block.reads_owned && !block.recurses) return;
    // A recursive block that meets itself is confined by induction on its rounds.
    if (!checked_.emplace(&block, known).second) return;
    CheckBefore(block.mixes.size(), block, SeedsOf(block, known));
  }

 private:
  using Question = std::pair<const Block*, Signature>;
  struct Answer {
    std::optional<Signature> marks;
    bool was_used = false;
  };
  using Answers = std::map<Question, Answer>;

  Facts Start(const Block& block, const Seeds& seeds) {
    Facts facts(block.types.size(), *this, effort_);
    for (const auto& [var, marks] : seeds) facts.Add(var, marks);
    facts.Assume(block.definitions);
    return facts;
  }

  // A group speaks through any one of its rows, if it is sure to have one.
  Facts OfResult(const Block& block, const Seeds& seeds) {
    Facts facts = Start(block, seeds);
    if (!block.grouping || !block.grouping->keys.empty()) facts.Assume(block.rows.holds);
    facts.Assume(block.results.holds);
    return facts;
  }

  std::optional<Signature> Derive(const Block& block, const Signature& known) {
    Facts facts = OfResult(block, SeedsOf(block, known));
    if (!facts.Settle()) return std::nullopt;
    return facts.Of({&block, block.parameters, block.columns});
  }

  // `seeds` describe the rows that matter once the first `mixes` of the block's mixes are done.
  void CheckBefore(std::size_t mixes, const Block& block, const Seeds& seeds) {
    Facts facts = OfResult(block, seeds);
    if (!facts.Settle()) return;
    if (mixes == 0) {
      block.grouping ? CheckGroups(block, facts) : Check(block.rows, facts);
      Check(block.results, facts);
      return;
    }
    std::set<Seeds> tried;
    for (const Partition& partition : block.mixes[mixes - 1]) {
      const auto [shared, is_new] = tried.insert(Shared(block, partition, facts));
      if (is_new) CheckBefore(mixes - 1, block, *shared);
    }
  }

  void CheckGroups(const Block& block, const Facts& of_group) {
    Facts facts = Start(block, Shared(block, block.grouping->keys, of_group));
    facts.Assume(block.rows.holds);
    facts.Assume(block.grouping->counted);
    if (facts.Settle()) Check(block.rows, facts);
  }

  void Check(const Stage& stage, Facts& facts) {
    for (const auto& read : stage.reads) {
      if (const auto* table = std::get_if<TableRead>(&read)) {
        const bool is_confined = (facts.Of(table->mine) & kNotNull) != 0;
        if (!is_confined && accused_.insert(table->table).second) {
          found_.push_back({table, through_});
        }
      } else {
        Check(std::get<BlockRead>(read), facts);
      }
    }
  }

  void Check(const BlockRead& read, Facts& facts) {
    std::optional<Signature> known = facts.Supposing(read.given, read.use);
    if (!known) return;
    // Unless a row of NULLs would be dropped, any row matters: it is what keeps that row away.
    const auto is_present = [&](Var column) { return (facts.Of(column) & kNotNull) != 0; };
    if (read.optional && std::ranges::none_of(read.use.columns, is_present)) {
      std::fill(known->begin() + std::ssize(read.use.block->parameters), known->end(), 0);
    }
    const BlockRead* const outer = through_;
    if (outer == nullptr && !read.through.empty()) through_ = &read;
    Check(*read.use.block, *known);
    through_ = outer;
  }

  Effort& effort_;
  std::vector<Unconfined>& found_;
  std::set<const Relation*> accused_;
  const BlockRead* through_ = nullptr;
  Answers inferred_;
  std::vector<Answers::iterator> history_;
  std::set<Question> checked_;
};

}  // namespace

std::vector<Unconfined> FindUnconfined(const Block& statement, Effort& effort) {
  std::vector<Unconfined> found;
  try {
    Prover(effort, found).Check(statement, Signature(statement.columns.size()));
  } catch (const Undecidable&) {
    if (found.empty()) throw;
  }
  return found;
}

}  // namespace gtest_ctx::scope
