#include "main/built_in_arms.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "gtest_ctx/arms.h"
#include "harness/equipped_arm.h"
#include "model/providers.h"
#include "suite/load.h"

namespace gtest_ctx::program {
namespace {

std::vector<Arm> BuiltInArms() {
  return {Governed(),
          Sql(),
          Semantic(),
          ZeroShot(),
          FewShot(),
          SelfCorrecting(),
          FewShotSelfCorrecting(),
          Mcp(),
          External()};
}

template <typename Named>
std::vector<std::string> NamesIn(const std::vector<Named>& items) {
  std::vector<std::string> names;
  for (const Named& item : items) names.push_back(item.name);
  return names;
}

void CheckEntry(const ArmEntry& entry, OtherArms others) {
  if (const std::optional<Arm> arm = BuiltInArm(entry)) {
    harness::CheckOptions(*arm, entry.options);
  } else if (others == OtherArms::kRefused) {
    throw BadInput(entry.where, NoSuchKind(entry));
  }
}

}  // namespace

std::optional<Arm> BuiltInArm(const ArmEntry& entry) {
  for (Arm& arm : BuiltInArms()) {
    if (arm.name != entry.kind) continue;
    arm.name = entry.name;
    return std::move(arm);
  }
  return std::nullopt;
}

std::string NoSuchKind(const ArmEntry& entry) {
  const std::vector<std::string> kinds = NamesIn(BuiltInArms());
  return fmt::format(
      "there is no kind of arm '{}'{}. Set 'kind' to one of {}, or pass an arm of your own to "
      "Cases()",
      Excerpt(entry.kind), DidYouMean(entry.kind, kinds), fmt::join(kinds, ", "));
}

Suite LoadCheckedSuite(const std::filesystem::path& file, OtherArms others) {
  return LoadSuite(file, [others](const Suite& suite) {
    model::CheckOptions(suite.model);
    model::CheckOptions(suite.grader.model);
    for (const ArmEntry& entry : suite.arms) CheckEntry(entry, others);
  });
}

std::vector<Arm> ArmsOf(const Suite& suite, const std::vector<std::string>& names) {
  const std::vector<std::string> declared = NamesIn(suite.arms);
  if (declared.empty()) {
    throw BadInput({suite.file.string()}, "has no arms; add 'arms: [governed, sql]'");
  }
  for (const std::string& name : names) {
    if (std::ranges::count(declared, name) > 0) continue;
    throw BadInput({suite.file.string()},
                   fmt::format("has no arm '{}'{}. Its arms are {}", Excerpt(name),
                               DidYouMean(name, declared), fmt::join(declared, ", ")));
  }
  std::vector<Arm> arms;
  for (const ArmEntry& entry : suite.arms) {
    if (names.empty() || std::ranges::count(names, entry.name) > 0) {
      arms.push_back(BuiltInArm(entry).value());
    }
  }
  return arms;
}

}  // namespace gtest_ctx::program
