#include "base/process.h"

#include <gmock/gmock.h>

#include <memory>
#include <thread>

#include "gtest_ctx/error.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx {
namespace {

Deadline Patiently() { return After(std::chrono::minutes(1)); }

TEST(Process, PassesArgumentsEnvironmentAndFolderAsGiven) {
  const test::ScratchFolder folder;
  const ProcessResult result = RunProcess(
      {.command = {"sh", "-c", R"(echo "$1|$A|$HOME|$PWD"; echo no >&2; exit 3)", "sh", "$(id) *"},
       .environment = {{"A", "a b"}},
       .folder = folder.path()});
  EXPECT_EQ(result.output, "$(id) *|a b||" + canonical(folder.path()).string() + "\n");
  EXPECT_EQ(result.errors, "no\n");
  EXPECT_EQ(result.exit_code, 3);
}

TEST(Process, MovesMoreThanAPipeHoldsInBothDirections) {
  const std::string input(3'000'000, 'x');
  EXPECT_TRUE(RunProcess({.command = {"cat"}}, input).output == input);
}

TEST(Process, SurvivesAChildThatReadsNothing) {
  EXPECT_TRUE(RunProcess({.command = {"true"}}, std::string(3'000'000, 'x')).ok());
}

TEST(Process, QuotesItsStandardErrorFromTheStartOfALine) {
  Process child({.command = {"sh", "-c", "printf 'a %0900d b\\nthe cause\\n' 0 >&2"}});
  child.Wait(Patiently());
  EXPECT_EQ(child.ErrorTail(), "\n  Its standard error ends:\n  the cause");
}

TEST(Process, SaysWhyItCannotStart) {
  EXPECT_THAT([] { RunProcess({.command = {"no-such-program"}}); },
              testing::ThrowsMessage<BadInput>(testing::HasSubstr("no such program on PATH")));
  EXPECT_THAT([] { RunProcess({.command = {"/dev/null"}}); },
              testing::ThrowsMessage<BadInput>(testing::HasSubstr("Permission denied")));
}

TEST(Process, OutlivesTheThreadThatStartedIt) {
  std::unique_ptr<Process> cat;
  std::thread([&] { cat = std::make_unique<Process>(ProcessSpec{.command = {"cat"}}); }).join();
  EXPECT_EQ(cat->ReadLine(After(std::chrono::milliseconds(20))), std::nullopt);
  ASSERT_TRUE(cat->Write("one\r\ntwo", Patiently()));
  EXPECT_EQ(cat->ReadLine(Patiently()), "one");
  cat->CloseInput();
  EXPECT_EQ(cat->ReadLine(Patiently()), "two");
  EXPECT_EQ(cat->Wait(Patiently()), 0);
}

TEST(Process, KillsAChildThatIgnoresTheRequestToStop) {
  Process stubborn({.command = {"sh", "-c", "trap '' TERM; echo ready; sleep 600"}});
  ASSERT_EQ(stubborn.ReadLine(Patiently()), "ready");
  EXPECT_EQ(stubborn.Stop(std::chrono::milliseconds(10)), 128 + SIGKILL);
}

TEST(Process, StopsAtTheLimitsOnTimeAndOutput) {
  EXPECT_TRUE(
      RunProcess({.command = {"sleep", "600"}}, "", std::chrono::milliseconds(10)).timed_out);
  EXPECT_TRUE(RunProcess({.command = {"yes"}, .max_output = 100'000}).overflowed);
}

}  // namespace
}  // namespace gtest_ctx
