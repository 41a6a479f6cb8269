// Ctrl-C, SIGTERM and a hang-up as a request to stop, so that a run can still write what it has.
#ifndef GTEST_CTX_BASE_INTERRUPT_H_
#define GTEST_CTX_BASE_INTERRUPT_H_

namespace gtest_ctx {

// The first signal is only noted. A second Ctrl-C or SIGTERM ends the process.
void CatchInterrupts();

// Makes output that nobody reads, as after `| head`, a failed write and not the process's end.
void SurviveClosedOutput();

// Long waits poll this, and throw Outage once it holds.
bool Interrupted();

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_INTERRUPT_H_
