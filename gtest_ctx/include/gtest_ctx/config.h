// A value in a YAML or JSON file, for code that checks its own part of a suite.
#ifndef GTEST_CTX_CONFIG_H_
#define GTEST_CTX_CONFIG_H_

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gtest_ctx/error.h"
#include "gtest_ctx/json_fwd.h"

namespace gtest_ctx {

// Scalars stay as typed until a reader asks for a type, so `007` and `no` survive as text.
//
// A reader that meets the wrong thing notes the mistake and returns an empty value, so that one
// pass finds all of a file's mistakes. ThrowIfMistaken() then reports them together.
//
// Cheap to copy. Reading is thread-safe.
class Config {
 public:
  // An absent value.
  Config() = default;

  // Both throw BadInput for what is unreadable, malformed or past the limits on size and nesting.
  static Config Load(const std::filesystem::path& file);
  static Config Parse(std::string_view text, const std::filesystem::path& file);

  explicit operator bool() const;  // Whether it is present and not null.
  bool is_scalar() const;
  bool is_list() const;
  bool is_map() const;
  // For an absent value, the place of the map that lacks it.
  Location where() const;

  Config operator[](std::string_view key) const;  // Absent when there is no such key.
  Config Required(std::string_view key) const;    // Notes a mistake when there is none.
  // Notes every other key as a mistake, with "did you mean".
  void AllowKeys(const std::vector<std::string_view>& keys) const;
  // This map less the keys that the caller has read, for other code to check the rest. Absent
  // when this is no map.
  Config Without(const std::vector<std::string_view>& keys) const;

  // Empty when absent.
  std::vector<Config> Items() const;
  std::vector<std::pair<std::string, Config>> Entries() const;
  std::string Text() const;
  std::vector<std::string> Texts() const;  // A list of scalars, or one.
  std::string Expanded() const;            // Text with ${NAME} or ${NAME:-default} filled in.
  std::filesystem::path Path() const;      // Expanded, and relative to this value's file.
  std::optional<std::int64_t> Integer(std::int64_t min, std::int64_t max) const;
  std::optional<double> Number(double min, double max) const;
  std::optional<bool> Boolean() const;
  std::string OneOf(const std::vector<std::string_view>& choices) const;
  // Plain scalars that are valid JSON numbers, booleans or null become those. The rest is text, and
  // so are 1e3 and integers past 64 bits.
  Json ToJson() const;

  // Notes a mistake at this value. `problem` should say how to mend it. A value that came from no
  // file has nowhere to note it, and throws BadInput at once.
  void Reject(std::string_view problem) const;
  // Throws one BadInput that lists the mistakes noted anywhere in this value's file.
  void ThrowIfMistaken() const;

 private:
  struct Place;
  explicit Config(Place place);
  const Place& place() const;

  std::shared_ptr<const Place> place_;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_CONFIG_H_
