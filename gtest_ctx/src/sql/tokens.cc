#include "sql/tokens.h"

#include <pg_query.h>
#include <pg_query/pg_query.pb-c.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>

#include "base/text.h"

namespace gtest_ctx::sql {
namespace {

struct FreeScanResult {
  void operator()(PgQuery__ScanResult* result) const {
    pg_query__scan_result__free_unpacked(result, nullptr);
  }
};
using ScanResult = std::unique_ptr<PgQuery__ScanResult, FreeScanResult>;

ScanResult RunScanner(const std::string& sql) {
  const PgQueryScanResult packed = pg_query_scan(sql.c_str());
  ScanResult result;
  if (packed.error == nullptr) {
    result.reset(pg_query__scan_result__unpack(
        nullptr, packed.pbuf.len, reinterpret_cast<const std::uint8_t*>(packed.pbuf.data)));
  }
  pg_query_free_scan_result(packed);
  return result;
}

// DuckDB and newer servers take 1_000 for a number. Every token stays where it was.
std::string WithoutDigitSeparators(std::string_view sql) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  std::string text(sql);
  for (std::size_t i = 1; i + 1 < text.size(); ++i) {
    if (text[i] == '_' && is_digit(sql[i - 1]) && is_digit(sql[i + 1])) text[i] = '0';
  }
  return text;
}

// Null on an error. A thread's last result is kept, since each check of a statement asks for it.
const ScanResult& ScanOnce(std::string_view sql) {
  thread_local std::string last_sql;
  thread_local ScanResult last;
  if (last != nullptr && last_sql == sql) return last;
  last.reset();
  last_sql = sql;
  last = RunScanner(last_sql);
  if (last == nullptr) last = RunScanner(WithoutDigitSeparators(sql));
  return last;
}

bool IsComment(const PgQuery__ScanToken& token) {
  return token.token == PG_QUERY__TOKEN__SQL_COMMENT || token.token == PG_QUERY__TOKEN__C_COMMENT;
}

Token::Kind KindOf(const PgQuery__ScanToken& token, std::string_view text) {
  if (token.keyword_kind != PG_QUERY__KEYWORD_KIND__NO_KEYWORD) return Token::Kind::kWord;
  switch (token.token) {
    case PG_QUERY__TOKEN__IDENT:
      return text.starts_with('"') ? Token::Kind::kQuotedName : Token::Kind::kWord;
    case PG_QUERY__TOKEN__UIDENT:
      return Token::Kind::kQuotedName;
    case PG_QUERY__TOKEN__SCONST:
    case PG_QUERY__TOKEN__USCONST:
    case PG_QUERY__TOKEN__BCONST:
    case PG_QUERY__TOKEN__XCONST:
      return Token::Kind::kString;
    case PG_QUERY__TOKEN__ICONST:
    case PG_QUERY__TOKEN__FCONST:
      return Token::Kind::kNumber;
    case PG_QUERY__TOKEN__PARAM:
      return Token::Kind::kParameter;
    default:
      return Token::Kind::kSymbol;
  }
}

}  // namespace

std::optional<std::vector<Token>> Scan(std::string_view sql) {
  if (sql.find('\0') != std::string_view::npos) return std::nullopt;
  const ScanResult& result = ScanOnce(sql);
  if (result == nullptr) return std::nullopt;

  const std::span<PgQuery__ScanToken*> scanned(result->tokens, result->n_tokens);
  std::vector<Token> tokens;
  tokens.reserve(scanned.size());
  for (std::size_t i = 0; i < scanned.size(); ++i) {
    if (IsComment(*scanned[i])) continue;
    // The scanner misreports where some quoted tokens end, but never where the next one starts.
    const auto start = static_cast<std::size_t>(scanned[i]->start);
    const std::size_t next =
        i + 1 < scanned.size() ? static_cast<std::size_t>(scanned[i + 1]->start) : sql.size();
    std::string_view text = sql.substr(start, next - start);
    text = text.substr(0, text.find_last_not_of(" \t\n\r\f") + 1);
    tokens.push_back({.kind = KindOf(*scanned[i], text), .offset = start, .text = text});
  }
  return tokens;
}

std::size_t CommentLength(std::string_view text) {
  if (text.starts_with("--")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  return 0;
}

std::size_t StepLength(std::string_view text) {
  if (text.starts_with('\'') || text.starts_with('"')) {
    return std::min(text.find(text.front(), 1), text.size() - 1) + 1;
  }
  return std::max<std::size_t>(CommentLength(text), 1);
}

std::string Normalize(std::string_view sql) {
  std::optional<std::vector<Token>> tokens = Scan(sql);
  if (!tokens) return std::string(Trim(sql));
  while (!tokens->empty() && tokens->back().text == ";") tokens->pop_back();

  std::string normal;
  for (const Token& token : *tokens) {
    if (!normal.empty()) normal += ' ';
    normal += token.kind == Token::Kind::kWord ? AsciiLower(token.text) : std::string(token.text);
  }
  return normal;
}

}  // namespace gtest_ctx::sql
