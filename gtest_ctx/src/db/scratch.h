// A copy of a private database, in which to find out what rows its constraints accept.
#ifndef GTEST_CTX_DB_SCRATCH_H_
#define GTEST_CTX_DB_SCRATCH_H_

#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/catalogue.h"

namespace gtest_ctx::db {

// Used by one thread at a time. What is written disappears with it.
class Scratch {
 public:
  struct Refusal {
    std::string message;
    std::string constraint = {};  // The SQL of the one that was broken, if that is known.
  };

  virtual ~Scratch() = default;

  // What a setup file must start with, for its rows to load as they do here: in any order.
  virtual std::string Preamble() const = 0;
  // The columns that an INSERT can give a value.
  virtual std::vector<std::string> WritableColumns(const Table& table) = 0;
  // What goes between an INSERT's columns and its rows, to give each of them that value.
  virtual std::string ValuesKeyword() const = 0;
  virtual std::optional<Refusal> Try(const std::string& sql) = 0;
};

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_SCRATCH_H_
