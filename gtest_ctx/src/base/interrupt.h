// Ctrl-C and SIGTERM as a request to stop, so that a run can still write what it has.
#ifndef GTEST_CTX_BASE_INTERRUPT_H_
#define GTEST_CTX_BASE_INTERRUPT_H_

namespace gtest_ctx {

// The first signal is only noted. A second one of the same kind ends the process.
void CatchInterrupts();

// Long waits poll this, and throw Outage once it holds.
bool Interrupted();

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_INTERRUPT_H_
