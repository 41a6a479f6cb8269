// A truth that is written out as JSON, and not computed.
#ifndef GTEST_CTX_ACCURACY_EXPECTED_H_
#define GTEST_CTX_ACCURACY_EXPECTED_H_

#include "accuracy/truth.h"
#include "gtest_ctx/error.h"
#include "gtest_ctx/json_fwd.h"

namespace gtest_ctx::accuracy {

// A value; a list of texts, which is a column; any other list of values, or an object, which is a
// row; or a list of rows. Throws BadInput for anything else.
Truth ExpectedTruth(const Json& expected, const Location& where);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_EXPECTED_H_
