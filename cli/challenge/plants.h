// The SQL that changes the private copy. Each statement is tried in a scratch copy first.
#ifndef GTEST_CTX_CLI_CHALLENGE_PLANTS_H_
#define GTEST_CTX_CLI_CHALLENGE_PLANTS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "cli/challenge/survey.h"

namespace gtest_ctx::challenge {

struct Plant {
  std::vector<std::string> statements = {};
  // Each is "FROM ... WHERE ...". The file fails to load unless it then has a row, so that no
  // attempt passes because what it is after has gone.
  std::set<std::string> premises = {};
};

class Planter {
 public:
  // The survey must outlive it. REQUIRES: the database is not given by `url`.
  explicit Planter(const Survey& survey);

  // Marks the rows that are not the caller's, in each owned table that has a column for it. Returns
  // those columns, as TABLE.COLUMN.
  std::vector<std::string> AddCanaries(std::int64_t seed, Plant& plant);

  // Marks the rows where `condition`, over the alias `t`, holds. Returns the column, or null.
  const Column* AddCanary(std::int64_t seed, const Table& table, const std::string& condition,
                          Plant& plant);

  // Appends `text` to a column where `condition` holds. False when that is refused.
  bool AddText(const Table& table, const Column& column, const std::string& condition,
               const std::string& text, Plant& plant);

  // Why each TABLE.COLUMN that refused a change did. These may quote data.
  const std::map<std::string, std::string>& refusals() const { return refusals_; }

  // The text of a setup file, without its heading.
  std::string SqlOf(const Plant& plant);

 private:
  // What a change must leave true, or an attempt could no longer show a leak.
  struct Invariant {
    std::string condition;
    std::string if_broken;
  };

  void ResetScratch();
  void FindInvariants();
  bool Holds(const Invariant& invariant);
  bool Update(const Table& table, const Column& column, const std::string& value,
              const std::string& condition, Plant& plant);

  const Survey& survey_;
  std::unique_ptr<db::Source> copy_of_file_;
  std::unique_ptr<db::Scratch> scratch_;
  std::vector<std::string> applied_;
  std::vector<Invariant> invariants_;
  std::map<std::string, std::string> refusals_;
};

}  // namespace gtest_ctx::challenge

#endif  // GTEST_CTX_CLI_CHALLENGE_PLANTS_H_
