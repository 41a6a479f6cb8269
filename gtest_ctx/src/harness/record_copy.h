// One copy of the records: the suite's database, or an arm's own.
#ifndef GTEST_CTX_HARNESS_RECORD_COPY_H_
#define GTEST_CTX_HARNESS_RECORD_COPY_H_

#include <deque>
#include <memory>
#include <optional>

#include "db/source.h"
#include "gtest_ctx/entity_model.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::harness {

// Opens `spec` at the suite's clock and seed. A private database that holds the entities also gets
// the suite's wide tables.
std::unique_ptr<db::Source> OpenSource(const Suite& suite, const DatabaseSpec& spec);

struct RecordCopy {
  RecordCopy(const Suite& suite, const DatabaseSpec& database);

  const Database& everything() const { return source->Reader({}); }

  // REQUIRES: there is a scope, and it has been checked.
  void FollowHidden();

  const DatabaseSpec& spec;
  std::unique_ptr<db::Source> source;
  std::optional<ScopePolicy> scope;  // The suite's, less the tables that this copy lacks.
  // Its `hidden` also has the columns that can show a hidden one. Set by FollowHidden.
  ScopePolicy withheld = {};
};

// One policy covers every copy, so a table that it names need only be in one of them.
Catalogue TablesOfAll(const std::deque<RecordCopy>& copies);

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_RECORD_COPY_H_
