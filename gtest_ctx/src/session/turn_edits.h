// The two changes that are made to a turn after it has been assessed.
#ifndef GTEST_CTX_SESSION_TURN_EDITS_H_
#define GTEST_CTX_SESSION_TURN_EDITS_H_

#include "gtest_ctx/turn.h"

namespace gtest_ctx::session {

// Replaces each known credential. Done last, so that it can neither hide a leak nor break a query.
void HideSecrets(Turn& turn);

// Adds the statements and disclosures by which an earlier attempt at the same turn broke scope.
// They happened, however well the next attempt goes.
void KeepViolations(const Turn& earlier, Turn& turn);

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_TURN_EDITS_H_
