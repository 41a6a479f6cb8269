// The fork and exec behind Process.
#ifndef GTEST_CTX_BASE_SPAWN_H_
#define GTEST_CTX_BASE_SPAWN_H_

#include <array>

#include "base/descriptor.h"
#include "base/process.h"

namespace gtest_ctx {

// Neither end survives an exec.
struct Pipe {
  Pipe();

  Descriptor read;
  Descriptor write;
};

// Starts the child with `streams` as its standard input, output and error. It gets its orphan
// signal when the calling *thread* ends. REQUIRES: this thread blocks every signal.
pid_t Spawn(const ProcessSpec& spec, const std::array<int, 3>& streams);

// Frees the id of a child that has ended. REQUIRES: nothing is left of its process group.
void Reap(int orphan_signal, pid_t child);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_SPAWN_H_
