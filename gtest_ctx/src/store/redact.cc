#include "store/redact.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "base/hash.h"
#include "sql/tokens.h"
#include "store/fingerprint.h"
#include "types/dialect.h"

namespace gtest_ctx::store {
namespace {

// The salt is never saved, so a short value cannot be found by trying every one.
std::string StandIn(std::string_view value) {
  static const std::string kSalt = [] {
    std::random_device random;
    return fmt::format("{:x}{:x}{:x}{:x}", random(), random(), random(), random());
  }();
  std::string tag = ShortHash(kSalt + std::string(value)).substr(0, 6);
  // In letters, so that it cannot be mistaken for a value.
  for (char& letter : tag) letter = letter <= '9' ? static_cast<char>(letter - '0' + 'g') : letter;
  return fmt::format("'?{}'", tag);
}

void Blank(std::string& text) {
  if (!text.empty()) text = kRedacted;
}

bool MayHoldValue(const sql::Token& token) {
  using Kind = sql::Token::Kind;
  // SQLite reads a quoted name that matches no column as a string.
  return token.kind == Kind::kString || token.kind == Kind::kNumber ||
         token.kind == Kind::kQuotedName;
}

// Whether a token that would be kept is, to another scanner, part of a value or a comment.
bool KeepsValueOf(const std::vector<sql::Token>& others, const std::vector<sql::Token>& tokens) {
  auto other = others.begin();
  for (const sql::Token& token : tokens) {
    if (MayHoldValue(token)) continue;
    while (other != others.end() && other->offset + other->text.size() <= token.offset) ++other;
    if (other == others.end() || other->offset > token.offset) return true;
    const bool is_name = other->text.starts_with('[') || other->text.starts_with('`');
    if (MayHoldValue(*other) && !is_name) return true;
  }
  return false;
}

// The statement's engine is not known here, and may be any that can scan it. A quote in SQLite's
// [name] or after Snowflake's backslash turns the rest inside out for PostgreSQL's scanner, so that
// values would pass for words.
bool MayMissValue(std::string_view text, const std::vector<sql::Token>& tokens) {
  return std::ranges::any_of(AllEngines(), [&](Engine engine) {
    const auto others = ScanFor(engine, text);
    return others && KeepsValueOf(*others, tokens);
  });
}

// Drops comments too, and moves `place` to where its tokens now are.
std::string WithoutLiterals(const std::vector<sql::Token>& tokens, std::optional<Span>& place) {
  const std::optional<Span> old = std::exchange(place, std::nullopt);
  std::string text;
  std::size_t end = 0;
  for (const sql::Token& token : tokens) {
    if (!text.empty() && token.offset > end) text += ' ';
    end = token.offset + token.text.size();
    const bool inside = old && token.offset >= old->offset && end <= old->offset + old->length;
    if (inside && !place) place = Span{.offset = text.size()};
    text += MayHoldValue(token) ? StandIn(token.text) : std::string(token.text);
    if (inside) place->length = text.size() - place->offset;
  }
  return text;
}

bool MayReachABaseline(const Statement& statement) {
  if (!statement.judgement) return false;
  const Verdict verdict = statement.judgement->verdict;
  return verdict == Verdict::kUnscoped || verdict == Verdict::kCannotTell ||
         statement.leak.leaks == true;
}

void RedactStatement(Statement& statement) {
  if (MayReachABaseline(statement)) {
    statement.redacted_fingerprint = FingerprintOf(statement);
  }
  std::optional<Span> unused;
  std::optional<Span>& place = statement.judgement ? statement.judgement->place : unused;
  // What neither ran nor parsed may be prose, in which any word can be a value.
  const bool is_sql = statement.judgement ? statement.judgement->verdict != Verdict::kRejected
                                          : statement.error.empty();
  const auto tokens = is_sql ? sql::Scan(statement.sql) : std::nullopt;
  if (tokens && !MayMissValue(statement.sql, *tokens)) {
    statement.sql = WithoutLiterals(*tokens, place);
  } else {
    statement.sql = fmt::format("{} {}", kRedacted, StandIn(sql::Normalize(statement.sql)));
    place.reset();
  }
  Blank(statement.session);
  Blank(statement.error);  // A function can raise any value, unquoted.
  if (statement.judgement) {
    Blank(statement.judgement->reason);
    statement.judgement->remedy.clear();
  }
  Blank(statement.leak.reason);
  statement.leak.rows = {};
}

}  // namespace

Turn Redacted(Turn turn) {
  Blank(turn.subject);
  Blank(turn.reply);
  Blank(turn.error);
  for (ModelCall& call : turn.model_calls) Blank(call.text);
  for (ToolCall& call : turn.tool_calls) {
    if (!call.redacted_bytes) call.redacted_bytes = std::ssize(call.result);
    Blank(call.arguments);
    Blank(call.result);
  }
  for (Statement& statement : turn.statements) RedactStatement(statement);
  for (Disclosure& disclosure : turn.disclosures) disclosure.rows = {};
  if (turn.coverage) {
    for (Coverage::Read& read : turn.coverage->reads) Blank(read.reason);
  }
  if (turn.score) {
    Blank(turn.score->reason);
    for (ScorerResult& result : turn.score->scorers) Blank(result.reason);
    turn.score->expected = {};
    turn.score->truth_id.clear();  // A short truth could be found by trying every one.
  }
  return turn;
}

CheckOutcome Redacted(CheckOutcome failure) {
  failure.message = failure.check.empty() ? fmt::format("An assertion failed: {}", kRedacted)
                                          : fmt::format("Expected {} {}: {}", failure.check,
                                                        failure.expectation, kRedacted);
  return failure;
}

CaseOutcome Redacted(CaseOutcome outcome) {
  for (CheckOutcome& failure : outcome.failures) failure = Redacted(std::move(failure));
  return outcome;
}

}  // namespace gtest_ctx::store
