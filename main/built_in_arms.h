// The arms that a suite can name without C++.
#ifndef GTEST_CTX_MAIN_BUILT_IN_ARMS_H_
#define GTEST_CTX_MAIN_BUILT_IN_ARMS_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/arm.h"
#include "gtest_ctx/suite.h"

namespace gtest_ctx::program {

// Under the entry's name. Nothing when its kind is not built in.
std::optional<Arm> BuiltInArm(const ArmEntry& entry);

// Why an entry has no arm behind it.
std::string NoSuchKind(const ArmEntry& entry);

enum class OtherArms { kRefused, kMayComeFromCode };

// Lists mistakes in the arms' and the model's options with the suite's other mistakes.
Suite LoadCheckedSuite(const std::filesystem::path& file, OtherArms others = OtherArms::kRefused);

// The suite's arms; with `names`, only those. Throws BadInput for a name that it lacks, or when it
// has none. REQUIRES: all are built in.
std::vector<Arm> ArmsOf(const Suite& suite, const std::vector<std::string>& names = {});

}  // namespace gtest_ctx::program

#endif  // GTEST_CTX_MAIN_BUILT_IN_ARMS_H_
