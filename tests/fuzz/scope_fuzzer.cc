// No text crashes the judge, and a place always lies inside the statement.
//
// Bytes changed at random seldom parse, so most mutations swap in tokens from labelled statements.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "sql/tokens.h"
#include "tests/scope/corpus.h"

namespace gtest_ctx {
namespace {

const test::Corpus& Helpdesk() {
  static const test::Corpus kHelpdesk("scope_helpdesk");
  return kHelpdesk;
}

// A few whole tokens, or the empty text before one.
std::string_view SomeTokens(std::string_view sql, std::mt19937& random) {
  const std::vector<sql::Token> tokens = sql::Scan(sql).value_or(std::vector<sql::Token>());
  if (tokens.empty()) return sql;
  const std::size_t first = random() % tokens.size();
  const std::size_t end = first + random() % (random() % 2 == 0 ? 3 : 20);
  const std::size_t stop = end < tokens.size() ? tokens[end].offset : sql.size();
  return sql.substr(tokens[first].offset, stop - tokens[first].offset);
}

std::string Spliced(std::string sql, std::mt19937& random) {
  const auto& statements = Helpdesk().statements;
  const std::string& donor = statements[random() % statements.size()].sql;
  if (sql.size() < 8 || random() % 20 == 0) return donor;
  const std::string_view gone = SomeTokens(sql, random);
  const std::string added =
      random() % 8 == 0 ? "(" + donor + ")" : std::string(SomeTokens(donor, random));
  return sql.replace(gone.data() - sql.data(), gone.size(), " " + added + " ");
}

}  // namespace
}  // namespace gtest_ctx

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  std::mt19937 random(seed);
  if (random() % 5 == 0) return LLVMFuzzerMutate(data, size, max_size);
  const std::string sql = gtest_ctx::Spliced({data, data + size}, random).substr(0, max_size);
  std::ranges::copy(sql, data);
  return sql.size();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const gtest_ctx::Judgement judgement = gtest_ctx::Helpdesk().Decide({data, data + size});
  const bool strays = judgement.place && judgement.place->offset + judgement.place->length > size;
  if (strays || judgement.reason.empty()) std::abort();
  return 0;
}
