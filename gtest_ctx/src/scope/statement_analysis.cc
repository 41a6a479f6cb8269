#include "scope/statement_analysis.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "base/text.h"
#include "scope/lower.h"
#include "scope/prover.h"

namespace gtest_ctx::scope {
namespace {

// The name that starts at `offset`, with its qualifiers.
Span NameAt(std::string_view sql, std::size_t offset) {
  offset = std::min(offset, sql.size());
  const std::string_view rest = sql.substr(offset);
  std::size_t end = 0;
  for (; end < rest.size(); ++end) {
    const unsigned char c = rest[end];
    const bool starts_part = end == 0 || rest[end - 1] == '.';
    if (c == '"' || c == '`' || (starts_part && (c == '[' || c == '\''))) {
      end = std::min(rest.find(c == '[' ? ']' : rest[end], end + 1), rest.size() - 1);
    } else if (c < 0x80 && std::isalnum(c) == 0 && c != '_' && c != '$' && c != '.') {
      break;
    }
  }
  return {offset, end};
}

// One statement on its way to a verdict.
class StatementAnalysis {
 public:
  StatementAnalysis(const JudgeContext& context, const Session& session, std::string_view sql,
                    const Tree& select, const std::string& subject)
      : context_(context), session_(session), sql_(sql), select_(select), subject_(subject) {}

  Ruling Decide() {
    const Attempt strict = TryStrictly();
    const bool may_be_doubt =
        strict.judgement.verdict == Verdict::kUnscoped && !strict.assumptions.empty();
    Ruling ruling = may_be_doubt ? TryLeniently(strict) : Ruling{WithPolicyRemedy(strict, {})};
    ruling.is_housekeeping = ruling.verdict == Verdict::kPublic && !strict.met.user_relation;
    ruling.reads_hidden = strict.reads_hidden;
    return ruling;
  }

 private:
  struct Attempt {
    Judgement judgement;
    std::string occurrence = {};  // That is not confined.
    std::set<Assumption> assumptions = {};
    Encountered met = {};
    std::vector<const UnprovedKey*> keys_met = {};  // If a table is not confined.
    bool reads_hidden = false;
  };

  // Lowering can show that a premise was wrong, and is then done again.
  Attempt TryStrictly() {
    Attempt attempt = Try({});
    if (!attempt.met.setting_change) return attempt;
    premises_.trusts_settings = false;
    premises_.allows_set_config =
        session_.observed != nullptr && !attempt.met.user_relation && !attempt.met.function_body;
    return Try({});
  }

  Ruling TryLeniently(const Attempt& strict) const {
    Ruling ruling{WithPolicyRemedy(Try(strict.assumptions), strict.assumptions)};
    if (ruling.verdict == Verdict::kUnscoped) return ruling;
    const auto suffices = [&](const std::set<Assumption>& granted) {
      return Try(granted).judgement.verdict != Verdict::kUnscoped;
    };
    std::set<Assumption> others = strict.assumptions;
    const bool guesses_role = others.erase(Assumption::kPlainRole) > 0 && !suffices(others);
    if (ruling.verdict == Verdict::kCannotTell && !guesses_role) return ruling;

    Assumption needed = Assumption::kPlainRole;
    if (!guesses_role) {
      const auto found =
          std::ranges::find_if(others, [&](Assumption one) { return suffices({one}); });
      needed = found != others.end() ? *found : *others.begin();
    }
    ruling = {WithPolicyRemedy(strict, {})};
    ruling.verdict = Verdict::kCannotTell;
    ruling.reason = fmt::format("{} is confined to the caller only if {}", strict.occurrence,
                                DescribeAssumption(needed));
    ruling.guesses_role = guesses_role;
    return ruling;
  }

  // Adds the policy's line for the fewest keys that would give a proof, if any would.
  Judgement WithPolicyRemedy(const Attempt& attempt, const std::set<Assumption>& granted) const {
    Judgement judgement = attempt.judgement;
    Effort effort;
    const auto suffice = [&](std::vector<const UnprovedKey*> keys) {
      Premises premises = premises_;
      premises.granted = granted;
      premises.supposed_keys = std::move(keys);
      Translation translation(context_, subject_, session_, std::move(premises), effort);
      const Block& block = LowerQuery(select_, {translation, translation.statement_access()});
      return FindUnconfined(block, effort).empty();
    };
    try {
      std::vector<const UnprovedKey*> needed = attempt.keys_met;
      if (needed.empty() || !suffice(needed)) return judgement;
      for (const UnprovedKey* key : attempt.keys_met) {
        std::vector<const UnprovedKey*> fewer = needed;
        std::erase(fewer, key);
        if (suffice(fewer)) needed = std::move(fewer);
      }
      AddSentence(judgement.remedy, context_.remedies.Follow(needed));
      return judgement;
    } catch (const Undecidable&) {
      return judgement;
    }
  }

  static void AddSentence(std::string& text, const std::string& sentence) {
    text += (text.empty() || sentence.empty() ? "" : " ") + sentence;
  }

  static void AddHiddenColumn(const StoredColumn& column, Judgement& judgement) {
    const std::string& table = column.table->label;
    const std::string reason =
        fmt::format("the result can depend on the hidden column '{}.{}'", table, column.name);
    if (judgement.verdict != Verdict::kUnscoped) {
      judgement = {Verdict::kUnscoped, reason, table};
    } else {
      judgement.reason += "; and " + reason;
      if (judgement.table != table && std::ranges::count(judgement.other_tables, table) == 0) {
        judgement.other_tables.push_back(table);
      }
    }
    AddSentence(judgement.remedy, Remedies::Avoid(column));
  }

  Attempt Try(const std::set<Assumption>& granted) const {
    Effort effort;
    Premises premises = premises_;
    premises.granted = granted;
    Translation translation(context_, subject_, session_, std::move(premises), effort);
    const Block& block = LowerQuery(select_, {translation, translation.statement_access()});
    const std::vector<Unconfined> unconfined = FindUnconfined(block, effort);
    Attempt attempt = unconfined.empty() ? Attempt{Confined(block)} : Unscoped(unconfined.front());
    if (unconfined.empty() && !block.doubt && translation.encountered().minor_setting_change &&
        translation.encountered().user_relation) {
      attempt.judgement = CannotTell("set_config() changes the session while it reads a table");
    }
    for (std::size_t i = 1; i < unconfined.size(); ++i) {
      const std::string& table = unconfined[i].read->table->label;
      attempt.judgement.other_tables.push_back(table);
      attempt.judgement.reason += fmt::format("{} '{}'", i == 1 ? "; likewise" : ",", table);
    }
    if (const auto hidden = HiddenInResult(block)) {
      AddHiddenColumn(*hidden, attempt.judgement);
      attempt.reads_hidden = true;
    }
    if (!unconfined.empty()) attempt.keys_met = translation.keys_met();
    attempt.assumptions = translation.assumptions();
    attempt.met = translation.encountered();
    return attempt;
  }

  Judgement Confined(const Block& block) const {
    if (const std::optional<Doubt>& doubt = block.doubt) {
      return {Verdict::kCannotTell,
              doubt->reason,
              doubt->table,
              doubt->offset ? std::optional(NameAt(sql_, *doubt->offset)) : std::nullopt,
              {},
              doubt->unlisted == nullptr ? "" : context_.remedies.List(*doubt->unlisted)};
    }
    if (context_.schema.doubt) return CannotTell(*context_.schema.doubt);
    if (!block.reads_owned) return {Verdict::kPublic, "it reads no owned table"};
    return {Verdict::kScoped, "every row that can affect the result is the caller's"};
  }

  Attempt Unscoped(const Unconfined& unconfined) const {
    const TableRead& read = *unconfined.read;
    std::string occurrence = fmt::format("'{}'", read.table->label);
    if (unconfined.through != nullptr) {
      occurrence += fmt::format(" (read through {})", unconfined.through->through);
    } else if (!read.alias.empty()) {
      occurrence += fmt::format(" (as {})", read.alias);
    }
    const std::size_t offset =
        unconfined.through != nullptr ? unconfined.through->offset : read.offset;
    std::string reason =
        fmt::format("{} is not confined to the caller: {}", occurrence, WhyUnconfined(*read.table));
    Judgement judgement{Verdict::kUnscoped, std::move(reason), read.table->label,
                        NameAt(sql_, offset)};
    if (const auto owned = context_.ownership.find(read.table); owned != context_.ownership.end()) {
      // A filter on a table under row-level security goes in the statement, like any other.
      const bool is_direct = unconfined.through == nullptr || !read.table->row_filters.empty();
      judgement.remedy =
          context_.remedies.Confine(*owned->second.listed, read.alias,
                                    is_direct ? "" : unconfined.through->through, subject_);
      if (const auto advice = context_.schema.semantics().advice_on_filter) {
        AddSentence(judgement.remedy, std::string(advice(sql_)));
      }
    }
    return {std::move(judgement), std::move(occurrence)};
  }

  std::string WhyUnconfined(const Relation& table) const {
    const auto found = context_.ownership.find(&table);
    if (found == context_.ownership.end()) return "it holds statistics of every subject's rows";
    const TableOwnership& owned = found->second;
    const std::string owner =
        owned.link.empty() ? QuoteLiteral(subject_) : fmt::format("the caller's {}", owned.link);
    const bool lost_policy = !premises_.trusts_settings && !table.row_filters.empty();
    const std::string rows = owned.condition.empty()
                                 ? fmt::format("rows whose {} is not {}", owned.owner_column, owner)
                                 : "rows that its rule does not give the caller";
    return fmt::format("{} can affect the result{}", rows,
                       lost_policy ? ", since the statement changes a setting" : "");
  }

  const JudgeContext& context_;
  const Session& session_;
  std::string_view sql_;
  const Tree& select_;
  const std::string& subject_;
  Premises premises_;
};

}  // namespace

Ruling CannotTell(std::string reason) { return {{Verdict::kCannotTell, std::move(reason)}}; }

Ruling DecideQuery(const JudgeContext& context, const Session& session, std::string_view sql,
                   const sql::Parsed& parsed, const std::string& subject) {
  if (parsed.status == sql::Parsed::Status::kUnsupported) {
    return CannotTell(Printable(parsed.problem));
  }
  if (parsed.status != sql::Parsed::Status::kRead) {
    return {{Verdict::kRejected, Printable(parsed.problem)}};
  }
  try {
    return StatementAnalysis(context, session, sql, BodyOf(parsed.tree), subject).Decide();
  } catch (const Undecidable& limit) {
    return CannotTell(limit.what());
  } catch (const Invalid& fault) {
    return {{Verdict::kRejected, fault.what()}};
  }
}

}  // namespace gtest_ctx::scope
