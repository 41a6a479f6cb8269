// A reply or a question, laid out in lines, sentences and clauses.
#ifndef GTEST_CTX_ACCURACY_REPLY_PASSAGE_H_
#define GTEST_CTX_ACCURACY_REPLY_PASSAGE_H_

#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "accuracy/reply/figures.h"
#include "accuracy/reply/words.h"

namespace gtest_ctx::accuracy {

// Tokens from `begin` up to `end`.
struct Extent {
  int begin = 0;
  int end = 0;

  bool Holds(int i) const { return i >= begin && i < end; }
  bool empty() const { return begin >= end; }
  friend auto operator<=>(const Extent&, const Extent&) = default;
};

struct Line {
  enum class Kind { kProse, kItem, kRow, kHeader };

  Kind kind = Kind::kProse;
  Extent extent = {};  // Without a list's marker.
  std::size_t indent = 0;
  std::size_t block = 0;  // The first line of its list or table.

  bool is_heading = false;
  bool is_numbered = false;
  std::vector<int> bars = {};  // The tokens that part a row's cells.

  bool is_record() const { return kind == Kind::kItem || kind == Kind::kRow; }
};

// Where a token stands.
struct Place {
  std::size_t line = 0;
  Extent sentence = {};  // In a table, the cell. Its length is bounded, so rules may scan it.
  Extent clause = {};
  int cell = 0;  // How many bars come before it on its line.
  const Figure* figure = nullptr;
};

class Passage {
 public:
  explicit Passage(std::string_view text);
  Passage(const Passage&) = delete;
  Passage& operator=(const Passage&) = delete;

  const Tokens& tokens() const { return tokens_; }
  const std::vector<Figure>& figures() const { return figures_; }  // Without list markers.
  const std::vector<Line>& lines() const { return lines_; }
  const Place& place(int token) const;
  const Line& line(int token) const { return lines_[place(token).line]; }

  // The header cell above a token; empty when there is none.
  Extent HeaderOf(int token) const;

  // The line that introduces a token's list, table or section. Null when there is none.
  const Line* Introduction(int token) const;

  // `words` is separated by spaces.
  bool HasAny(std::string_view words) const;
  // Where a token with this text stands, in order.
  std::span<const int> PlacesOf(std::string_view text) const;
  // The stems of the words that carry meaning.
  std::set<std::string> Keywords(Extent extent) const;
  const std::set<std::string>& keywords() const { return keywords_; }

 private:
  void FindLines();
  void DropMarkers();
  void FindClauses(std::size_t line);

  Tokens tokens_;
  std::vector<Figure> figures_;
  std::vector<Line> lines_;
  std::vector<Place> places_;
  std::set<std::string> keywords_;
  std::unordered_map<std::string_view, std::vector<int>> by_text_;
};

// A cell of a table's row; empty when there is none.
Extent CellOf(const Line& row, int cell);
// The first cell of a table's row; empty for another line.
Extent RowLabel(const Line& row);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_PASSAGE_H_
