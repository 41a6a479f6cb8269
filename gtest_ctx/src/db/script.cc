#include "db/script.h"

#include <algorithm>
#include <string>

#include "base/text.h"

namespace gtest_ctx::db {
namespace {

bool IsWordByte(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
         (byte >= '0' && byte <= '9') || byte == '_' || static_cast<unsigned char>(byte) >= 0x80;
}

}  // namespace

std::optional<Script::Piece> Script::Next() {
  do {
    at_ = std::min(text_.find_first_not_of(" \t\r\n\f;", at_), text_.size());
  } while (SkipComment());
  if (at_ == text_.size()) return std::nullopt;
  const std::size_t start = at_;
  if (At("\\")) {
    SkipPast("\n");
  } else {
    SkipStatement();
  }
  return PieceFrom(start);
}

std::optional<Script::Piece> Script::CopyRows() {
  SkipPast("\n");
  for (const std::size_t start = at_; at_ < text_.size(); SkipPast("\n")) {
    if (!At("\\.") || !Trim(text_.substr(at_ + 2, text_.find('\n', at_) - at_ - 2)).empty())
      continue;
    const Piece rows = PieceFrom(start);
    SkipPast("\n");
    return rows;
  }
  return std::nullopt;
}

Script::Piece Script::PieceFrom(std::size_t start) {
  line_ += static_cast<int>(std::ranges::count(text_.substr(counted_, start - counted_), '\n'));
  counted_ = start;
  return {text_.substr(start, at_ - start), line_};
}

void Script::SkipPast(std::string_view end) {
  const std::size_t found = text_.find(end, at_);
  at_ = found == std::string_view::npos ? text_.size() : found + end.size();
}

bool Script::SkipComment() {
  if (At("--")) {
    SkipPast("\n");
    return true;
  }
  int depth = 0;
  for (std::size_t i = at_; i < text_.size() && (depth > 0 || (i == at_ && At("/*")));) {
    const std::string_view pair = text_.substr(i, 2);
    const int change = pair == "/*" ? 1 : pair == "*/" ? -1 : 0;
    depth += change;
    i += change == 0 ? 1 : 2;
    if (depth == 0) {
      at_ = i;
      return true;
    }
  }
  return false;  // One that is never closed goes to the server, which says so.
}

void Script::SkipQuoted(bool backslash_escapes) {
  const char quote = text_[at_++];
  while (at_ < text_.size()) {
    const char byte = text_[at_++];
    const bool doubled = byte == quote && at_ < text_.size() && text_[at_] == quote;
    if (byte == quote && !doubled) return;
    if (doubled || (byte == '\\' && backslash_escapes)) at_ = std::min(at_ + 1, text_.size());
  }
}

void Script::SkipDollarQuoted() {
  const std::size_t start = at_++;
  while (at_ < text_.size() && IsWordByte(text_[at_])) ++at_;
  if (!At("$")) return;  // A parameter.
  ++at_;
  SkipPast(text_.substr(start, at_ - start));
}

std::string_view Script::TakeWord() {
  const std::size_t start = at_;
  while (at_ < text_.size() && (IsWordByte(text_[at_]) || text_[at_] == '$')) ++at_;
  return text_.substr(start, at_ - start);
}

void Script::SkipStatement() {
  int brackets = 0;
  int blocks = 0;  // In the body of a function: BEGIN ATOMIC, and each CASE within it.
  std::string previous;
  while (at_ < text_.size()) {
    const char byte = text_[at_];
    if (IsWordByte(byte)) {
      const std::string word = AsciiLower(TakeWord());
      if (word == "e" && At("'")) SkipQuoted(true);
      if ((word == "atomic" && previous == "begin") || (word == "case" && blocks > 0)) ++blocks;
      if (word == "end" && blocks > 0) --blocks;
      previous = word;
    } else if (byte == '\'' || byte == '"') {
      SkipQuoted(false);
    } else if (byte == '$') {
      SkipDollarQuoted();
    } else if (!SkipComment()) {
      if (At("/*")) at_ = text_.size() - 1;
      ++at_;
      if (byte == '(') ++brackets;
      if (byte == ')') --brackets;
      if (byte == ';' && brackets <= 0 && blocks == 0) return;
    }
  }
}

}  // namespace gtest_ctx::db
