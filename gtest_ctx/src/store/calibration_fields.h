// A calibration's JSON, in its own file and in a plan.
#ifndef GTEST_CTX_STORE_CALIBRATION_FIELDS_H_
#define GTEST_CTX_STORE_CALIBRATION_FIELDS_H_

#include <tuple>

#include "store/calibration.h"
#include "store/codec.h"

namespace gtest_ctx::store {

constexpr auto Fields(Of<stats::Agreement> /*tag*/) {
  using T = stats::Agreement;
  return std::tuple{
      Required("true_passes", &T::true_passes), Required("false_passes", &T::false_passes),
      Required("true_failures", &T::true_failures), Required("false_failures", &T::false_failures)};
}

constexpr auto Fields(Of<Calibration> /*tag*/) {
  using T = Calibration;
  return std::tuple{Required("model", &T::model), Field("options", &T::options),
                    Required("agreement", &T::agreement), Field("where_unclear", &T::where_unclear),
                    Field("unreadable", &T::unreadable)};
}

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_CALIBRATION_FIELDS_H_
