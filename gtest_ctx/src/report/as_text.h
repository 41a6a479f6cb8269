// A document's blocks as lines for a terminal.
#ifndef GTEST_CTX_REPORT_AS_TEXT_H_
#define GTEST_CTX_REPORT_AS_TEXT_H_

#include <string>

#include "report/document.h"

namespace gtest_ctx::report {

// Visits a Block.
struct AsText {
  bool continues_commands = true;  // A terminal wraps them itself, and they copy as one line.

  std::string operator()(const Heading& heading) const;
  std::string operator()(const Paragraph& paragraph) const;
  std::string operator()(const Table& table) const;
  std::string operator()(Chart /*chart*/) const { return ""; }
  std::string operator()(const Command& command, const std::string& indent = "") const;
  std::string operator()(const List& list) const;
  std::string operator()(const FindingBlock& block) const {
    return Evidence(block) + Advice(block);
  }

  static std::string Evidence(const FindingBlock& block);
  std::string Advice(const FindingBlock& block) const;
};

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_AS_TEXT_H_
