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

// A note explains how to read something. Good, doubtful and bad are verdicts.
enum class Tone { kPlain, kNote, kGood, kDoubtful, kBad };

struct Paragraph {
  std::string text;
  Tone tone = Tone::kPlain;
};

// To paste into a shell.
struct Command {
  std::string label;
  std::string text;
};

struct List {
  std::vector<std::string> items;
  bool explains_verdict = false;  // So the last screen finds room for it before other lists.
};

struct Column {
  enum class Kind { kText, kFigure, kVerdict };

  std::string title;
  Kind kind = Kind::kFigure;
};

using Cells = std::vector<std::string>;

struct Table {
  // Rows under a caption, such as one question's arms.
  struct Group {
    std::string caption;
    std::vector<Cells> rows;
    std::vector<Tone> tones;  // Of each row's verdict, if the table has such a column.
  };

  std::vector<Column> columns;
  std::vector<Group> groups;
};

// A finding, with what shows it.
struct FindingBlock {
  std::string title;
  std::string scenario;
  std::string arm;
  std::string question;
  std::string sql;
  std::optional<Span> place;  // What to point at in `sql`.
  std::string message;        // A test's, with its own line breaks.
  std::vector<std::string> sentences;
  std::optional<Table> rows;
  std::string fix;
  std::vector<std::string> remarks;  // Such as where else it happened.
  std::optional<Command> rerun;
};

// Where a format that can draw puts a chart of figures that the tables also give.
enum class Chart { kTokens, kAccuracy };

using Block = std::variant<Heading, Paragraph, Command, List, Table, FindingBlock, Chart>;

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
