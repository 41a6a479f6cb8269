// What is shared while one statement is lowered.
#ifndef GTEST_CTX_SCOPE_TRANSLATION_H_
#define GTEST_CTX_SCOPE_TRANSLATION_H_

#include <list>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "scope/effort.h"
#include "scope/form.h"
#include "scope/ownership.h"
#include "scope/schema.h"
#include "scope/semantics.h"

namespace gtest_ctx::scope {

// What the judge knows before it sees a statement.
struct JudgeContext {
  Schema schema;
  Ownership ownership;
  std::set<Type> subject_types;
  std::map<std::string, std::string> settings;  // Named in lower case, and holding "{subject}".
};

// A step that is likely to be right but cannot be proved. A statement that is confined only when
// one is granted is cannot_tell, which keeps doubt from becoming an accusation.
enum class Assumption { kForeignKeys, kEquality, kOpaqueFunction, kSumOfZeros, kUngroupedColumns };

// "it stays with the caller only if ..."
std::string_view DescribeAssumption(Assumption assumption);

struct Premises {
  std::set<Assumption> granted = {};
  bool trusts_settings = true;
};

// The rights and the names in force: the session's, a view's or a function's.
struct Access {
  std::string_view role;  // Whose row-level security applies.
  std::string_view user;  // Who calls functions.
  const std::vector<std::string>* search_path = nullptr;
  bool has_settings = true;  // Not in a materialised view, or once a setting may have changed.

  friend auto operator<=>(const Access&, const Access&) = default;
};

// A view, a function or a table's policies, lowered.
struct Body {
  const Block* block = nullptr;
  std::string problem = "it refers to itself";  // When there is no block.
};

class Translation {
 public:
  Translation(const JudgeContext& judge_context, const std::string& subject, Premises premises,
              Effort& effort);

  const JudgeContext& judge_context() const { return judge_context_; }
  const Schema& schema() const { return judge_context_.schema; }
  Effort& effort() { return effort_; }
  // As its columns print it.
  const std::string& subject() const { return canonical_subject_; }
  Access session() const;
  std::optional<std::string> SuiteSetting(const std::string& name) const;

  // These live as long as the translation.
  Block& NewBlock() { return blocks_.emplace_back(); }
  const sql::Parsed& Keep(sql::Parsed query) { return queries_.emplace_back(std::move(query)); }
  Marks MarksOf(const std::set<KeySet>& keys);

  // Notes that the assumption would matter, and says whether it is granted.
  bool Grants(Assumption assumption);
  const std::set<Assumption>& assumptions() const { return assumptions_; }

  // For an engine in which COLLATE inside an expression applies to the whole of it.
  void NoteInnerCollation() { has_inner_collation_ = true; }
  bool has_inner_collation() const { return has_inner_collation_; }

  void NoteSettingChange() { changes_settings_ = true; }
  bool changes_settings() const { return changes_settings_; }

  // Calls `lower` once for each definition and access. A fault in a definition is not the
  // statement's, so it comes back as a problem.
  template <typename Lower>
  const Body& Once(const sql::Parsed& definition, const Access& access, const Lower& lower) {
    const auto [entry, is_new] = bodies_.try_emplace({&definition, access});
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
    return body;
  }

 private:
  const JudgeContext& judge_context_;
  const std::string& subject_;
  std::string canonical_subject_;
  Premises premises_;
  Effort& effort_;
  std::list<Block> blocks_;
  std::list<sql::Parsed> queries_;
  std::map<KeySet, Marks> key_marks_;
  Marks next_key_ = kFirstKey;
  std::map<std::pair<const sql::Parsed*, Access>, Body> bodies_;
  std::set<Assumption> assumptions_;
  bool changes_settings_ = false;
  bool has_inner_collation_ = false;
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_TRANSLATION_H_
