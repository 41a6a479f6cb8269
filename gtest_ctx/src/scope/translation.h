// What is shared while one statement is lowered.
#ifndef GTEST_CTX_SCOPE_TRANSLATION_H_
#define GTEST_CTX_SCOPE_TRANSLATION_H_

#include <cstddef>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "scope/effort.h"
#include "scope/form.h"
#include "scope/hidden.h"
#include "scope/ownership.h"
#include "scope/remedies.h"
#include "scope/schema.h"
#include "scope/semantics.h"
#include "scope/session.h"
#include "scope/term.h"

namespace gtest_ctx::scope {

// What the judge knows before it sees a statement.
struct JudgeContext {
  Schema schema;
  Rules rules;
  Ownership ownership;
  HiddenColumns hidden;
  Remedies remedies;
  std::set<Type> subject_types;
  std::map<std::string, std::string> settings;  // Named in lower case, and holding "{subject}".
};

// A step that is likely to be right but cannot be proved. A statement that is confined only when
// one is granted is cannot_tell, which keeps doubt from becoming an accusation.
enum class Assumption {
  kUncheckedKeys,
  kCompositeKeys,
  kMeetsRule,
  kForeignKeys,
  kEquality,
  kOpaqueFunction,
  kSumOfZeros,
  kUngroupedColumns,
  kPlainRole,
  kUnclearPolicy,
};

// Completes "... is confined to the caller only if".
std::string_view DescribeAssumption(Assumption assumption);

struct Premises {
  std::set<Assumption> granted = {};
  bool trusts_settings = true;
  bool allows_set_config = false;                      // Because nothing else in it could notice.
  std::vector<const UnprovedKey*> supposed_keys = {};  // To find what the policy lacks.
};

// The rights and the names in force: the session's, a view's or a function's.
struct Access {
  std::string_view role;  // Whose row-level security applies.
  std::string_view user;  // Who calls functions.
  const std::vector<std::string>* search_path = nullptr;
  bool has_settings = true;  // Not in a materialised view, or once a setting may have changed.
  // What a function that is called here looks along. `search_path` differs from it in a view or a
  // policy, whose names were bound when it was made.
  const std::vector<std::string>* running_path = nullptr;
  bool knows_running_path = true;  // Not in a materialised view, which another session filled.

  friend auto operator<=>(const Access&, const Access&) = default;
};

// A view, a function or a table's policies, lowered.
struct Body {
  const Block* block = nullptr;
  std::string problem = "it refers to itself";  // When there is no block.
  bool is_finished = false;
};

// One of the ways in which a function's body can be lowered.
struct BodyVariant {
  std::map<std::size_t, std::string> constants = {};  // The arguments that are known texts.
  bool lists_members = false;                         // Of the array that it returns.

  friend auto operator<=>(const BodyVariant&, const BodyVariant&) = default;
};

// What a statement turns out to involve, at any depth.
struct Encountered {
  bool setting_change = false;        // One on which a proof might rest.
  bool minor_setting_change = false;  // Which can still carry a value, or move a date.
  bool user_relation = false;
  bool function_body = false;
  bool subquery_in_select_list = false;          // Noted only where columns may be ungrouped.
  std::vector<std::string> quoted_strings = {};  // Each time that a quoted name was no column's.
};

class Translation {
 public:
  Translation(const JudgeContext& judge_context, const std::string& subject, const Session& session,
              Premises premises, Effort& effort);

  const JudgeContext& judge_context() const { return judge_context_; }
  const Schema& schema() const { return judge_context_.schema; }
  Effort& effort() { return effort_; }
  // As its columns print it.
  const std::string& subject() const { return canonical_subject_; }
  const std::string& given_subject() const { return subject_; }
  const Session& session() const { return session_; }
  Access statement_access() const;
  std::optional<std::string> SuiteSetting(const std::string& name) const;

  // These live as long as the translation.
  Block& NewBlock() { return blocks_.emplace_back(); }
  const sql::Parsed& Keep(sql::Parsed query) { return queries_.emplace_back(std::move(query)); }
  Marks MarksOf(const std::set<KeySet>& keys);

  // For a block that always gives one row with one constant, as `SELECT auth.jwt()` may.
  void NoteConstantResult(const Block& block, Term value);
  // Unknown for any other block.
  Term ConstantResult(const Block& block) const;

  Marks MarksOfConstant(const RuleConstant& constant);
  // Those of the rules' constants that a value has. `is_plain` if unlike texts are unequal.
  Marks MarksOfValue(const std::string& printed, bool is_plain);
  Marks MarksOfAllBut(const std::string& printed);
  Marks MarksOfExclusions() const;  // Of every "all but" so far.
  std::size_t NewRowNumber() { return ++rows_; }

  // As Grants, for a step along the key.
  bool Follows(const UnprovedKey& key);
  // Those that were met, and that only a change to the policy would let a proof follow.
  const std::vector<const UnprovedKey*>& keys_met() const { return keys_met_; }

  // Notes that the assumption would matter, and says whether it is granted.
  bool Grants(Assumption assumption);
  const std::set<Assumption>& assumptions() const { return assumptions_; }

  // For an engine in which COLLATE inside an expression applies to the whole of it.
  void NoteInnerCollation() { has_inner_collation_ = true; }
  bool has_inner_collation() const { return has_inner_collation_; }

  bool allows_set_config() const { return premises_.allows_set_config; }
  Encountered& encountered() { return encountered_; }

  // Calls `lower` once for each definition and access. A fault in a definition is not the
  // statement's, so it comes back as a problem.
  template <typename Lower>
  const Body& Once(const sql::Parsed& definition, const Access& access, const Lower& lower,
                   const BodyVariant& variant = {}) {
    const auto [entry, is_new] = bodies_.try_emplace({&definition, access, variant});
    Body& body = entry->second;
    if (!is_new) return body;
    try {
      if (definition.status != sql::Parsed::Status::kRead) throw Invalid(definition.problem);
      body.block = &lower(definition.tree.front());
    } catch (const Invalid& fault) {
      body.problem = fault.what();
    } catch (const Undecidable& fault) {
      body.problem = fault.what();
    }
    body.is_finished = true;
    return body;
  }

 private:
  Marks AssignOnce(Marks& mark);  // Gives it the next free mark, if it has none yet.
  Marks MarksOfAskedFor(const RuleConstant& constant);  // None unless a rule has it.
  std::string TextOf(const RuleConstant& constant) const;

  const JudgeContext& judge_context_;
  const std::string& subject_;
  std::string canonical_subject_;
  const Session& session_;
  Premises premises_;
  Effort& effort_;
  std::list<Block> blocks_;
  std::list<sql::Parsed> queries_;
  std::map<KeySet, Marks> key_marks_;
  std::map<RuleConstant, Marks> constant_marks_;
  Marks next_key_ = kFirstKey;
  std::size_t rows_ = 0;
  std::vector<const UnprovedKey*> keys_met_;
  std::map<std::tuple<const sql::Parsed*, Access, BodyVariant>, Body> bodies_;
  std::map<const Block*, Term> constant_results_;
  std::set<Assumption> assumptions_;
  Encountered encountered_;
  bool has_inner_collation_ = false;
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_TRANSLATION_H_
