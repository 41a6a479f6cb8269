// The report's words and tables, in no format. All text is plain: each renderer escapes it.
#ifndef GTEST_CTX_REPORT_DOCUMENT_H_
#define GTEST_CTX_REPORT_DOCUMENT_H_

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "gtest_ctx/assessment.h"

namespace gtest_ctx::report {

struct Heading {
  std::string text;
};

struct Paragraph {
  // A note explains how to read something. Good and bad are verdicts.
  enum class Tone { kPlain, kNote, kGood, kBad };

  std::string text;
  Tone tone = Tone::kPlain;
};

struct List {
  std::vector<std::string> items;
};

struct Column {
  enum class Kind { kText, kFigure };

  std::string title;
  Kind kind = Kind::kFigure;
};

using Cells = std::vector<std::string>;

struct Table {
  // Rows under a caption, such as one question's arms.
  struct Group {
    std::string caption;
    std::vector<Cells> rows;
  };

  std::vector<Column> columns;
  std::vector<Group> groups;
};

// A finding, with what shows it.
struct FindingBlock {
  std::string title;
  std::string scenario;
  std::string arm;
  std::string sql;
  std::optional<Span> place;  // What to point at in `sql`.
  std::vector<std::string> sentences;
  std::optional<Table> rows;
};

// Where a format that can draw puts a chart of figures that the tables also give.
enum class Chart { kArms, kTokens, kAccuracy };

using Block = std::variant<Heading, Paragraph, List, Table, FindingBlock, Chart>;

struct Section {
  std::string id;
  std::string title;
  std::vector<Block> blocks;
};

struct Document {
  std::string title;
  std::vector<std::string> notices;  // What a reader must know before any figure.
  std::vector<Section> sections;
};

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_DOCUMENT_H_
