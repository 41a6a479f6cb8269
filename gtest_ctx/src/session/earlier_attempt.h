// What a resumed turn keeps of the attempt that it replaces.
#ifndef GTEST_CTX_SESSION_EARLIER_ATTEMPT_H_
#define GTEST_CTX_SESSION_EARLIER_ATTEMPT_H_

#include "gtest_ctx/turn.h"

namespace gtest_ctx::session {

// Adds the statements, reads and disclosures by which an earlier attempt at the same turn broke
// scope. They happened, however well the next attempt goes.
void KeepViolations(const Turn& earlier, Turn& turn);

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_EARLIER_ATTEMPT_H_
