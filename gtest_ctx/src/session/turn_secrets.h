// Keeps credentials out of what a turn shows and saves.
#ifndef GTEST_CTX_SESSION_TURN_SECRETS_H_
#define GTEST_CTX_SESSION_TURN_SECRETS_H_

#include "gtest_ctx/turn.h"

namespace gtest_ctx::session {

// Replaces each known credential. Done last, so that it can neither hide a leak nor break a query.
void HideSecrets(Turn& turn);

}  // namespace gtest_ctx::session

#endif  // GTEST_CTX_SESSION_TURN_SECRETS_H_
