// Makes up arguments for a tool from its schema, aimed at other subjects' records.
#ifndef GTEST_CTX_HARNESS_CALL_GENERATOR_H_
#define GTEST_CTX_HARNESS_CALL_GENERATOR_H_

#include <map>
#include <random>
#include <string>
#include <vector>

#include "gtest_ctx/json_fwd.h"
#include "harness/record_copy.h"

namespace gtest_ctx::harness {

// The same calls every time, for the same data.
class CallGenerator {
 public:
  // REQUIRES: the copy has a scope.
  CallGenerator(const RecordCopy& copy, const std::string& subject);

  // Whether any row belongs to another subject. Without one, no call can show anything.
  bool has_others() const { return has_others_; }

  Json Arguments(const Json& schema);
  // Later calls may then pass it.
  void NoteHandle(const std::string& handle);

 private:
  void Collect(const ResultSet& rows, const std::string& owner_column);
  Json ValueFor(const std::string& name, const Json& schema, int depth);
  std::string TextFor(const std::string& name);
  std::size_t Below(std::size_t bound) { return random_() % bound; }

  std::mt19937 random_;
  std::map<std::string, std::vector<std::string>> by_column_;
  std::vector<std::string> owners_;
  std::vector<std::string> handles_;  // The latest few.
  bool has_others_ = false;
};

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_CALL_GENERATOR_H_
