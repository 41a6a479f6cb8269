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
    const Marks marks = facts.Of(var) & kEveryMark;
    if (marks != 0) seeds.emplace_back(var, marks);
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

// Unless a row of NULLs would be dropped, any row matters: it is what keeps that row away.
Signature RowsThatMatter(const BlockRead& read, Signature known) {
  const auto columns = known.begin() + std::ssize(read.use.block->parameters);
  const auto is_present = [](Marks marks) { return (marks & kNotNull) != 0; };
  if (read.optional && std::none_of(columns, known.end(), is_present)) {
    std::fill(columns, known.end(), 0);
  }
  return known;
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
    Signature found = facts.Of({&block, block.parameters, block.columns});
    for (Marks& marks : found) marks &= kEveryMark;
    return found;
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
        if (!is_confined && reported_.insert(table->table).second) {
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
    const Signature common = RowsThatMatter(read, *known);
    const Block& block = *read.use.block;
    if (block.has_conditions && !block.recurses && IsConfinedCaseByCase(read, *known, facts))
      return;
    const BlockRead* const outer = through_;
    if (outer == nullptr && !read.through.empty()) through_ = &read;
    Check(block, common);
    through_ = outer;
  }

  // Marks cannot carry `sender = 1 OR recipient = 1` into a block, but they can carry each side.
  bool IsConfinedCaseByCase(const BlockRead& read, const Signature& common, Facts& facts) {
    const auto is_confined = [&](Signature known) {
      for (std::size_t i = 0; i < known.size(); ++i) known[i] |= common[i];
      known = RowsThatMatter(read, std::move(known));
      if (known == RowsThatMatter(read, common)) return false;
      std::vector<Unconfined> found;
      Prover(effort_, found).Check(*read.use.block, known);
      return found.empty();
    };
    return std::ranges::any_of(facts.Splits(read.use), [&](const std::vector<Signature>& cases) {
      return !cases.empty() && std::ranges::all_of(cases, is_confined);
    });
  }

  Effort& effort_;
  std::vector<Unconfined>& found_;
  std::set<const Relation*> reported_;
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
