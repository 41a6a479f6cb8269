// Passes one session's bytes both ways, past its recorder.
#ifndef GTEST_CTX_DB_PROXY_RELAY_H_
#define GTEST_CTX_DB_PROXY_RELAY_H_

#include "db/proxy/recorder.h"
#include "db/proxy/stream.h"

namespace gtest_ctx::db::proxy {

// Returns when either side has gone. Throws what the recorder does.
void Relay(const Stream& client, const Stream& server, Recorder& recorder);

}  // namespace gtest_ctx::db::proxy

#endif  // GTEST_CTX_DB_PROXY_RELAY_H_
