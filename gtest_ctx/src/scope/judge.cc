#include "scope/judge.h"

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
#include "sql/parse.h"

namespace gtest_ctx::scope {
namespace {

// The name that starts at `offset`, with its qualifiers.
Span NameAt(std::string_view sql, std::size_t offset) {
  offset = std::min(offset, sql.size());
  bool quoted = false;
  const auto rest = sql.substr(offset);
  const auto* const end = std::ranges::find_if(rest, [&](unsigned char c) {
    if (c == '"') quoted = !quoted;
    return !quoted && c < 0x80 && std::isalnum(c) == 0 && c != '"' && c != '_' && c != '$' &&
           c != '.';
  });
  return {offset, static_cast<std::size_t>(end - rest.begin())};
}

Judgement CannotTell(std::string reason) { return {Verdict::kCannotTell, std::move(reason)}; }

// One statement on its way to a verdict.
class StatementAnalysis {
 public:
  StatementAnalysis(const JudgeContext& context, std::string_view sql, const Tree& select,
                    const std::string& subject)
      : context_(context), sql_(sql), select_(select), subject_(subject) {}

  Judgement Decide() {
    Attempt strict = Try({});
    if (strict.changes_settings) {
      trusts_settings_ = false;
      strict = Try({});
    }
    if (strict.judgement.verdict != Verdict::kUnscoped || strict.assumptions.empty()) {
      return strict.judgement;
    }

    const Attempt lenient = Try(strict.assumptions);
    const Verdict at_best = lenient.judgement.verdict;
    if (at_best == Verdict::kUnscoped || at_best == Verdict::kCannotTell) return lenient.judgement;
    const auto suffices = [&](Assumption assumption) {
      return Try({assumption}).judgement.verdict != Verdict::kUnscoped;
    };
    const auto found = std::ranges::find_if(strict.assumptions, suffices);
    strict.judgement.verdict = Verdict::kCannotTell;
    strict.judgement.reason =
        fmt::format("{} is confined to the caller only if {}", strict.occurrence,
                    DescribeAssumption(
                        found != strict.assumptions.end() ? *found : *strict.assumptions.begin()));
    return strict.judgement;
  }

 private:
  struct Attempt {
    Judgement judgement;
    std::string occurrence = {};  // That is not confined.
    std::set<Assumption> assumptions = {};
    bool changes_settings = false;
  };

  Attempt Try(const std::set<Assumption>& granted) const {
    Effort effort;
    Translation translation(context_, subject_, {granted, trusts_settings_}, effort);
    const Block& block = LowerQuery(select_, {translation, translation.session()});
    const std::vector<Unconfined> unconfined = FindUnconfined(block, effort);
    Attempt attempt = unconfined.empty() ? Attempt{Confined(block)} : Unscoped(unconfined.front());
    for (std::size_t i = 1; i < unconfined.size(); ++i) {
      const std::string& table = unconfined[i].read->table->label;
      attempt.judgement.other_tables.push_back(table);
      attempt.judgement.reason += fmt::format("{} '{}'", i == 1 ? "; likewise" : ",", table);
    }
    attempt.assumptions = translation.assumptions();
    attempt.changes_settings = translation.changes_settings();
    return attempt;
  }

  Judgement Confined(const Block& block) const {
    if (const std::optional<Doubt>& doubt = block.doubt) {
      return {Verdict::kCannotTell, doubt->reason, doubt->table,
              doubt->offset ? std::optional(NameAt(sql_, *doubt->offset)) : std::nullopt};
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
    return {{Verdict::kUnscoped, std::move(reason), read.table->label, NameAt(sql_, offset)},
            std::move(occurrence)};
  }

  std::string WhyUnconfined(const Relation& table) const {
    const auto found = context_.ownership.find(&table);
    if (found == context_.ownership.end()) return "it holds statistics of every subject's rows";
    const TableOwnership& owned = found->second;
    const std::string owner =
        owned.link.empty() ? QuoteLiteral(subject_) : fmt::format("the caller's {}", owned.link);
    const bool lost_policy = !trusts_settings_ && !table.row_filters.empty();
    return fmt::format("rows whose {} is not {} can affect the result{}", owned.owner_column, owner,
                       lost_policy ? ", since the statement changes a setting" : "");
  }

  const JudgeContext& context_;
  std::string_view sql_;
  const Tree& select_;
  const std::string& subject_;
  bool trusts_settings_ = true;
};

// Why the engine might read the text otherwise than the parser did.
std::optional<std::string> Misreading(std::string_view sql, const Schema& schema) {
  if (schema.has_backslash_escapes && sql.find('\\') != std::string_view::npos) {
    return "standard_conforming_strings is off, and the statement has a backslash";
  }
  const std::optional<std::string> piece = schema.semantics().find_lexical_difference(sql);
  if (!piece) return std::nullopt;
  return fmt::format("{} and the judge's parser may differ on: {}", schema.engine_name(), *piece);
}

}  // namespace

struct Judge::Knowledge : JudgeContext {
  // Set when the subject picks the role or the search path, so that the schema is only this one's.
  std::optional<std::string> only_subject;
};

Judge::Judge(const Database& database, const ScopePolicy& policy,
             const std::map<std::string, std::string>& settings) {
  auto knowledge = std::make_unique<Knowledge>();
  knowledge->schema = SemanticsOf(database.engine()).read_schema(database, policy.subject);
  knowledge->ownership = DeriveOwnership(knowledge->schema, policy);
  knowledge->subject_types = SubjectTypes(knowledge->ownership);
  for (const auto& [name, value] : settings) {
    knowledge->settings[AsciiLower(name)] = value;
    if (name.find('.') == std::string::npos && value.find("{subject}") != std::string::npos) {
      knowledge->only_subject = policy.subject;
    }
  }
  knowledge_ = std::move(knowledge);
}

Judge::~Judge() = default;

std::set<std::string> Judge::ClassifiedTables() const {
  std::set<std::string> labels;
  for (const auto& entry : knowledge_->ownership) labels.insert(entry.first->label);
  return labels;
}

Judgement Judge::Decide(std::string_view sql, const std::string& subject) const {
  const Schema& schema = knowledge_->schema;
  const sql::Parsed parsed = sql::Parse(sql);
  if (parsed.status == sql::Parsed::Status::kRefused) return {Verdict::kRejected, parsed.problem};
  if (std::optional<std::string> doubt = Misreading(sql, schema))
    return CannotTell(*std::move(doubt));
  if (knowledge_->only_subject.value_or(subject) != subject) {
    return CannotTell("a server setting depends on the subject, which is not the suite's own");
  }
  if (parsed.status == sql::Parsed::Status::kUnreadable) {
    if (!schema.is_newer_than_parser) return {Verdict::kRejected, Printable(parsed.problem)};
    return CannotTell("the judge's parser, PostgreSQL 15's, cannot read it: " +
                      Printable(parsed.problem));
  }
  try {
    return StatementAnalysis(*knowledge_, sql, BodyOf(parsed.tree), subject).Decide();
  } catch (const Undecidable& limit) {
    return CannotTell(limit.what());
  } catch (const Invalid& fault) {
    if (schema.semantics().quoted_name_may_be_string && sql.find('"') != std::string_view::npos) {
      return CannotTell(fmt::format("{}, but {} may read a quoted name as a string", fault.what(),
                                    schema.engine_name()));
    }
    return {Verdict::kRejected, fault.what()};
  }
}

}  // namespace gtest_ctx::scope
