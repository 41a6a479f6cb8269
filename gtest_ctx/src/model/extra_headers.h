// The `headers` under a suite's `model`. No message quotes a value.
#ifndef GTEST_CTX_MODEL_EXTRA_HEADERS_H_
#define GTEST_CTX_MODEL_EXTRA_HEADERS_H_

#include "base/http.h"
#include "base/secrets.h"
#include "gtest_ctx/config.h"

namespace gtest_ctx::model {

// Notes mistakes. It reads no variable, since a replay needs none.
void CheckHeaders(const Config& headers);

// Fills in the variables, and leaves out a header whose value is empty. What may be a secret is
// added to `secrets` and remembered for all output. Throws BadInput.
HttpHeaders ExpandHeaders(const Config& headers, Secrets& secrets);

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_EXTRA_HEADERS_H_
