// A block under construction.
#ifndef GTEST_CTX_SCOPE_BUILDER_H_
#define GTEST_CTX_SCOPE_BUILDER_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "scope/form.h"
#include "scope/term.h"
#include "scope/translation.h"

namespace gtest_ctx::scope {

// The value of an integer constant that is far from overflowing.
std::optional<std::int64_t> SmallInteger(const Term& term);

// What TRUE or FALSE is when it meets a value of `type`, in an engine that keeps them as integers.
std::optional<Term> TruthAsNumber(const Term& constant, Type type, const Schema& schema);

class Builder {
 public:
  explicit Builder(Translation& translation)
      : translation_(translation), block_(translation.NewBlock()) {}
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  Block& block() { return block_; }

  Var NewVar(Type type);
  Term TermOf(Var var) const { return {Term::Kind::kVariable, block_.types[var], var}; }
  // A variable of another block becomes a parameter of this one.
  Var Import(const Origin& origin);
  std::size_t imports() const { return imports_; }
  // Each time that Import gave a variable which has a source.
  const std::vector<Var>& mentions() const { return mentions_; }

  // A variable that holds `term` as a value of `type`, with what marks survive the conversion.
  Var Hold(const Term& term, Type type);
  Var Hold(const Term& term) { return Hold(term, term.type); }
  // The marks that a constant has once it is read as `type`.
  Marks MarksOf(const Term& constant, Type type) const;

  // REQUIRES: whatever the other variables are, the new ones can be chosen so that it holds.
  void Define(Condition condition) { block_.definitions.push_back(std::move(condition)); }
  void Define(Var value, Condition cases);
  // The columns are those of one of the block's rows, or NULLs.
  void DefineLookup(const Use& use);
  void AddColumn(std::string name, Var var);

  // A use of `other` with new variables for its columns. It is not yet read, or known to have a
  // row.
  Use Open(const Block& other);
  void Read(Stage& stage, BlockRead read);
  // The same, where its columns go unused or `read.use.columns` stand for them in what follows.
  void ReadRows(Stage& stage, BlockRead read);
  // Reads `read.use`, and joins its rows to those of the stage: NULLs stand in if it is optional.
  void Join(Stage& stage, BlockRead read);

  void NoteDoubt(Doubt doubt);

 private:
  Translation& translation_;
  Block& block_;
  std::map<std::pair<const Block*, Var>, Var> imported_;
  std::size_t imports_ = 0;
  std::vector<Var> mentions_;
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_BUILDER_H_
