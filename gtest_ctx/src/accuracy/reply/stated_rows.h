// Which of the truth's rows a reply states, and where.
#ifndef GTEST_CTX_ACCURACY_REPLY_STATED_ROWS_H_
#define GTEST_CTX_ACCURACY_REPLY_STATED_ROWS_H_

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "accuracy/reply/names.h"
#include "accuracy/reply/reading.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::accuracy {

class StatedRows {
 public:
  // `is_result` when the reply is a query's rows, whose cells then count only whole.
  // REQUIRES: the truth has a row.
  StatedRows(const ResultSet& truth, const Reading& reading, bool is_result);

  // Every mention of a column's value, asserted or not.
  const std::vector<Extent>& MentionsOf(std::size_t column, const Value& value) const;

  bool NamesAny(std::size_t column) const { return !columns_[column].mentions.empty(); }

  // Where each of the row's values is stated, or else why the row is not.
  struct Statement {
    std::vector<Extent> places = {};
    std::string missing = {};
  };
  Statement Find(const Row& row) const;

  // The columns that say which row is meant. The others are stated for them.
  const std::set<std::size_t>& labels() const { return labels_; }
  const Names& names() const { return names_; }
  // What the reply lists beside the truth's values, each in quotes.
  const std::set<std::string>& extras() const { return extras_; }

 private:
  struct StatedValue {
    std::vector<Extent> mentions = {};
    std::vector<Extent> asserted = {};
    std::string doubt = {};  // Why the first mention that does not count does not.
  };
  struct StatedColumn {
    std::map<Value, StatedValue> values = {};
    std::vector<Extent> mentions = {};  // Of any value, in order.
    // For each of its values, and the labels that it is stated for: its place, and then theirs.
    std::map<Row, std::vector<Extent>> statements = {};
    bool has_text = false;
  };

  static std::vector<StatedColumn> FindColumns(const ResultSet& truth, const Mentions& mentions);
  static std::vector<Extent> AllMentions(const std::vector<StatedColumn>& columns);
  void ChooseLabels();
  void FindAsserted(bool is_result);
  void Attribute(std::size_t column);

  const ResultSet& truth_;
  const Reading& reading_;
  std::vector<StatedColumn> columns_;
  const Names names_;
  std::set<std::size_t> labels_;
  std::set<std::string> extras_;
};

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_STATED_ROWS_H_
