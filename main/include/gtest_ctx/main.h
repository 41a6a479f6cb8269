// For a test program with a main() of its own.
#ifndef GTEST_CTX_MAIN_H_
#define GTEST_CTX_MAIN_H_

namespace gtest_ctx {

// All that gtest_ctx::main does: reads the --ctx_ flags, initialises GoogleTest and gMock,
// registers the named suite's standard cases, runs the tests and returns the exit code.
//
// REQUIRES: InitGoogleTest has not been called.
int Main(int argc, char** argv);

namespace internal {

// For the source that gtest_ctx_add_suite generates. May change. "" names no file.
bool SetBuiltInFiles(const char* suite, const char* baseline);

}  // namespace internal
}  // namespace gtest_ctx

#endif  // GTEST_CTX_MAIN_H_
