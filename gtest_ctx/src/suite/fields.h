// Kinds of value that several parts of a suite share. Like Config's readers, these note mistakes.
#ifndef GTEST_CTX_SUITE_FIELDS_H_
#define GTEST_CTX_SUITE_FIELDS_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gtest_ctx/config.h"
#include "gtest_ctx/scenario.h"

namespace gtest_ctx::suite {

// Whether the map has the key, even with no value.
bool HasKey(const Config& map, std::string_view key);

// The key's value. It may be left out, but not left blank: that would turn a check off unnoticed.
Config NotBlank(const Config& map, std::string_view key);

// The key's text. It must be there, and not blank.
std::string RequiredText(const Config& map, std::string_view key);

// The key's one text or list of texts. The key may be left out, but none of them may be blank.
std::vector<std::string> FilledTexts(const Config& map, std::string_view key);

// A path that must be a file, if it is given.
std::filesystem::path ExistingFile(const Config& value);

bool IsSameFile(const std::filesystem::path& left, const std::filesystem::path& right);

Budget ReadBudget(const Config& budget);

// Notes each name that is given twice.
class UniqueNames {
 public:
  explicit UniqueNames(std::string_view what) : what_(what) {}

  void Add(const std::string& name, const Config& place);

 private:
  std::string what_;
  std::unordered_map<std::string, int> lines_;  // By case name, since that must be unique too.
};

}  // namespace gtest_ctx::suite

#endif  // GTEST_CTX_SUITE_FIELDS_H_
