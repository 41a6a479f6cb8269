// How a grader agreed with a suite's labels, in a file beside the suite.
#ifndef GTEST_CTX_STORE_CALIBRATION_H_
#define GTEST_CTX_STORE_CALIBRATION_H_

#include <filesystem>
#include <optional>
#include <string>

#include "stats/agreement.h"

namespace gtest_ctx::store {

struct Calibration {
  std::string model;
  std::string options;  // A hash of those sent to it.
  stats::Agreement agreement;
  stats::Agreement where_unclear;  // On those of them that the rules could not be sure of.
  int unreadable = 0;              // Verdicts, which `agreement` leaves out.
};

// "suite.calibration.json", for "suite.yaml".
std::filesystem::path CalibrationFileOf(const std::filesystem::path& suite);

// Nothing when there is no such file. Throws BadInput.
std::optional<Calibration> ReadCalibration(const std::filesystem::path& file);
void WriteCalibration(const std::filesystem::path& file, const Calibration& calibration);

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_CALIBRATION_H_
