#include "suite/case_name.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>

#include "base/hash.h"
#include "base/text.h"

namespace gtest_ctx::suite {
namespace {

bool IsNameLetter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') || letter == '_';
}

// GoogleTest skips a name that starts with DISABLED_, as "DISABLED" would with an arm's name added.
bool WouldBeSkipped(std::string_view name) {
  return name == "DISABLED" || name.starts_with("DISABLED_");
}

std::string WithoutAccents(std::string_view text) {
  utf8proc_uint8_t* mapped = nullptr;
  const utf8proc_ssize_t length = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK));  // NOLINT: flags.
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> owner(mapped, std::free);
  return length < 0 ? std::string(text) : std::string(mapped, mapped + length);
}

}  // namespace

std::string CaseName(std::string_view id) {
  constexpr std::size_t kMaxKept = 60;
  constexpr std::size_t kHashDigits = 12;
  if (!id.empty() && std::ranges::all_of(id, IsNameLetter) && !WouldBeSkipped(id)) {
    return std::string(id);
  }
  std::string name;
  for (const char letter : WithoutAccents(id).substr(0, kMaxKept) + ' ') {
    if (IsNameLetter(letter)) {
      name += letter;
    } else if (!name.empty() && !name.ends_with('_')) {
      name += '_';
    }
  }
  if (name.empty()) name = "id_";
  return (WouldBeSkipped(name) ? AsciiLower(name) : name) + Sha256(id).substr(0, kHashDigits);
}

}  // namespace gtest_ctx::suite
