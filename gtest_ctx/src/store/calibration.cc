#include "store/calibration.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <system_error>

#include "base/file.h"
#include "store/calibration_fields.h"

namespace gtest_ctx::store {

std::filesystem::path CalibrationFileOf(const std::filesystem::path& suite) {
  return std::filesystem::path(suite).replace_extension(".calibration.json");
}

std::optional<Calibration> ReadCalibration(const std::filesystem::path& file) {
  constexpr std::string_view kFix = "Delete it, and run 'gtest-ctx calibrate' again.";
  constexpr int kMostLabels = 10'000'000;
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return std::nullopt;
  try {
    auto calibration = Decode<Calibration>(ReadDocument(file.string(), kFix));
    const stats::Agreement& it = calibration.agreement;
    const auto [least, most] =
        std::minmax({it.true_passes, it.false_passes, it.true_failures, it.false_failures});
    if (least < 0 || most > kMostLabels) throw Malformed("\"agreement\": must be counts of labels");
    return calibration;
  } catch (const Malformed& problem) {
    throw BadInput({file.string()}, fmt::format("{}. {}", problem.what(), kFix));
  }
}

void WriteCalibration(const std::filesystem::path& file, const Calibration& calibration) {
  Json json = {{"format", kFormat}};
  EncodeInto(json, calibration);
  WriteFileAtomically(file, Dump(json, 2) + '\n');
}

}  // namespace gtest_ctx::store
