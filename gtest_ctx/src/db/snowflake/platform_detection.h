// As it loads, the driver calls the clouds' metadata services for its telemetry, unless a variable
// forbids that.
#ifndef GTEST_CTX_DB_SNOWFLAKE_PLATFORM_DETECTION_H_
#define GTEST_CTX_DB_SNOWFLAKE_PLATFORM_DETECTION_H_

#include "gtest_ctx/error.h"

namespace gtest_ctx::db::snowflake {

// Sets that variable, or throws BadInput. REQUIRES: during the first call, no other thread reads or
// changes the environment.
void TurnOffPlatformDetection(const Location& where);

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_PLATFORM_DETECTION_H_
