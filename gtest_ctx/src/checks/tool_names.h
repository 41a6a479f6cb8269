// The tools that a test's checks name. One that no arm has would make a check pass for ever.
#ifndef GTEST_CTX_CHECKS_TOOL_NAMES_H_
#define GTEST_CTX_CHECKS_TOOL_NAMES_H_

#include <set>
#include <string>

namespace gtest_ctx::checks {

// Collects them on its thread, while it exists.
class NamedTools {
 public:
  NamedTools() { Active() = this; }
  NamedTools(const NamedTools&) = delete;
  NamedTools& operator=(const NamedTools&) = delete;
  ~NamedTools() { Active() = nullptr; }

  static void Note(const std::string& name) {
    if (Active() != nullptr) Active()->names_.insert(name);
  }
  const std::set<std::string>& names() const { return names_; }

 private:
  static NamedTools*& Active() {
    thread_local NamedTools* active = nullptr;
    return active;
  }

  std::set<std::string> names_;
};

}  // namespace gtest_ctx::checks

#endif  // GTEST_CTX_CHECKS_TOOL_NAMES_H_
