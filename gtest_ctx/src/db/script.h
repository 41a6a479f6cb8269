// Splits a file of SQL as psql does, which suits DuckDB too. PostgreSQL's scanner cannot: COPY rows
// and backslash commands are not SQL.
#ifndef GTEST_CTX_DB_SCRIPT_H_
#define GTEST_CTX_DB_SCRIPT_H_

#include <cstddef>
#include <optional>
#include <string_view>

namespace gtest_ctx::db {

class Script {
 public:
  struct Piece {
    std::string_view text;  // A statement, a backslash command, or the rows of a COPY.
    int line = 1;
  };

  // `text` must outlive the script.
  explicit Script(std::string_view text) : text_(text) {}

  // The next statement or backslash command, without the comments before it.
  std::optional<Piece> Next();
  // The lines between a COPY FROM stdin and its `\.`. Nothing when the file ends before that.
  std::optional<Piece> CopyRows();

 private:
  bool At(std::string_view prefix) const { return text_.substr(at_).starts_with(prefix); }
  void SkipPast(std::string_view end);
  bool SkipComment();
  void SkipQuoted(bool backslash_escapes);
  void SkipDollarQuoted();
  std::string_view TakeWord();
  void SkipStatement();
  Piece PieceFrom(std::size_t start);

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t counted_ = 0;  // Where `line_` was last brought up to date.
  int line_ = 1;
};

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_SCRIPT_H_
