// Tells statements apart without keeping their SQL or their values.
#ifndef GTEST_CTX_STORE_FINGERPRINT_H_
#define GTEST_CTX_STORE_FINGERPRINT_H_

#include <string>
#include <string_view>

#include "gtest_ctx/turn.h"

namespace gtest_ctx::store {

// The same before and after redaction, for a statement that the judge did not clear.
Fingerprint FingerprintOf(const Statement& statement);

// As Fingerprint::names holds it.
std::string HashName(std::string_view name);

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_FINGERPRINT_H_
