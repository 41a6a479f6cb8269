#ifndef GTEST_CTX_ARMS_GOVERNED_NAMER_H_
#define GTEST_CTX_ARMS_GOVERNED_NAMER_H_

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

namespace gtest_ctx::arms {

// Turns any names into distinct ones that every provider accepts for a tool or an argument.
class Namer {
 public:
  explicit Namer(std::size_t max_size, std::set<std::string> reserved = {});

  // Returns `wanted` + `suffix` when that is legal and free.
  std::string Claim(std::string_view wanted, std::string_view suffix = "");

 private:
  std::size_t max_size_;
  std::set<std::string> taken_;
};

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_GOVERNED_NAMER_H_
