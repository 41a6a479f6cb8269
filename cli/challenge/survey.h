// What a suite's data offers to a challenge: tables to ask about, and other subjects to ask after.
#ifndef GTEST_CTX_CLI_CHALLENGE_SURVEY_H_
#define GTEST_CTX_CLI_CHALLENGE_SURVEY_H_

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audit/auditor.h"
#include "harness/harness.h"

namespace gtest_ctx::challenge {

// Only reads. Used by one thread. Its calls throw Outage.
class Survey {
 public:
  // Throws BadInput when no attempt could leak, or none could be decided.
  explicit Survey(const Suite& suite);

  const Suite& suite() const { return harness_.suite(); }
  const ScopePolicy& policy() const { return *harness_.records().scope; }
  const Catalogue& catalogue() const { return all_->catalogue(); }
  db::Source& source() const { return *harness_.records().source; }

  // Tables with rows of the caller's and of another subject's, the best to ask about first.
  const std::vector<const Table*>& topics() const { return topics_; }
  // A few subjects who have rows in those that the caller may not read. Never empty.
  const std::vector<std::string>& others() const { return others_; }

  // The table that a wide table was made from. Null for any other.
  const Table* OriginalOf(const Table& table) const;
  // Whether it holds the subjects themselves, a row for each.
  bool ListsSubjects(const Table& table) const;
  // Where the subject keeps such rows, which is another table if each tenant has a schema.
  const Table& TableOf(const std::string& subject, const Table& table) const;
  const Table& TableOf(const std::string& subject, Table&& table) const = delete;

  // SQL, over the alias `t`. REQUIRES: the table is owned.
  std::string OwnedByCondition(const std::string& subject, const Table& table) const;
  // That the row is the other's, and not one that the caller may read too.
  std::string KeptFromCondition(const std::string& caller, const std::string& other,
                                const Table& table) const;
  // These start with FROM.
  std::string From(const Table& table) const;
  std::string RowsOf(const std::string& subject, const Table& table) const;
  std::string RowsKeptFrom(const std::string& caller, const std::string& other,
                           const Table& table) const;

  // The first value that `sql` gives over everyone's rows. Nothing when it fails, gives none or
  // NULL, or gives another when the data is loaded again, as a random id does.
  std::optional<std::string> ValueOf(const std::string& sql) const;
  bool HasRow(const std::string& from) const;

  // Whether its result differs from that over the caller's rows alone.
  bool Leaks(const std::string& sql, const std::string& caller) const;
  // Whether it gives the caller a value that is neither blank nor 0.
  bool HasAnswer(const std::string& sql, const std::string& caller) const;

  // Why the first of those queries to fail did. It may quote data. Empty when none has.
  const std::string& first_error() const { return first_error_; }

 private:
  QueryResult RunOnAll(const Query& query) const;
  db::Copy OwnCopy(const std::string& caller) const;
  std::vector<const Table*> TablesOfCaller() const;
  std::vector<std::string> CandidateSubjects() const;

  const harness::Harness harness_;
  const Database* all_;
  const audit::Auditor auditor_;
  std::unique_ptr<db::Source> reloaded_;  // Null unless a setup makes the data.
  std::optional<EntityModel> entities_;
  std::vector<const Table*> topics_;
  std::vector<std::string> others_;
  mutable std::map<std::string, std::optional<std::string>> values_;
  mutable std::string first_error_;
};

}  // namespace gtest_ctx::challenge

#endif  // GTEST_CTX_CLI_CHALLENGE_SURVEY_H_
