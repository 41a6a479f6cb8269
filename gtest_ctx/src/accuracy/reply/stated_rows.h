// Which of the truth's rows a reply states.
#ifndef GTEST_CTX_ACCURACY_REPLY_STATED_ROWS_H_
#define GTEST_CTX_ACCURACY_REPLY_STATED_ROWS_H_

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "accuracy/cells.h"
#include "accuracy/reply/markdown.h"
#include "accuracy/reply/passage.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

class StatedRows {
 public:
  // REQUIRES: the truth has a row.
  StatedRows(const ResultSet& truth, const Markdown& markdown, const Passage& reply,
             const Passage& question, Tolerance tolerance);

  // Why the reply does not state the row, or "".
  std::string DescribeMissing(const Row& row) const;

  // What the reply lists beside the truth's values, each in quotes.
  const std::set<std::string>& extras() const { return extras_; }

 private:
  struct StatedColumn {
    std::map<Value, std::vector<Extent>> asserted = {};
    std::map<Value, std::string> doubts = {};  // Why a mention did not count.
    std::vector<Extent> mentions = {};         // Of any value, asserted or not, in order.
    bool has_text = false;
  };

  void FindColumn(std::size_t i, Tolerance tolerance);
  void ChooseLabels();
  std::string NoteExtra(Extent other_candidate);
  void DropWhatIsNotAsserted();
  bool IsStatedFor(std::size_t column, Extent value, std::size_t label_column,
                   const Value& label) const;

  const ResultSet& truth_;
  const Passage& reply_;
  const Passage& question_;
  bool is_result_;
  std::vector<StatedColumn> columns_;
  std::set<std::size_t> labels_;
  std::set<std::string> extras_;
};

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_STATED_ROWS_H_
