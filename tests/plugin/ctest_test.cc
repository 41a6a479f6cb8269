// Under real CTest, with the entries that gtest_discover_tests and PER_CASE make.
#include <fmt/format.h>

#include "tests/plugin/program_fixture.h"

namespace gtest_ctx::test {
namespace {

class UnderCTest : public ProgramFixture {
 protected:
  UnderCTest() { variables_["GTEST_CTX_SUITE"] = "suite.yaml"; }

  void Discover(const std::string& filter) {
    folder_.Write("CMakeLists.txt", fmt::format(R"(
      cmake_minimum_required(VERSION 3.25)
      project(habit NONE)
      enable_testing()
      include(GoogleTest)
      add_executable(tests IMPORTED)
      set_target_properties(tests PROPERTIES IMPORTED_LOCATION [=[{}]=])
      gtest_discover_tests(tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 TEST_FILTER {}))",
                                                BuildPath("bin/with_our_main").string(), filter));
    ASSERT_THAT(RunProcess(Spec({"cmake", "."}, {})), Exits(0, ""));
    ASSERT_THAT(CTest(), Exits(0, "100% tests passed, 0 tests failed out of 1"));
  }

  ProcessResult CTest() const { return RunProcess(Spec({"ctest", "--output-on-failure"}, {})); }
};

constexpr int kCTestFailed = 8;

TEST_F(UnderCTest, DiscoveredTestsFailWhenTheDatabaseIsDown) {
  Discover("small.total/sql");
  folder_.Write("suite.yaml",
                ReplaceAll(ReadFile(folder_ / "suite.yaml"), "{engine: sqlite, setup: [setup.sql]}",
                           fmt::format("{{url: 'postgresql:///none?host={}'}}",
                                       ReplaceAll(folder_.path().string(), " ", "%20"))));
  EXPECT_THAT(CTest(), Exits(kCTestFailed, "could not measure"));
}

TEST_F(UnderCTest, DiscoveredTestsFailWhenTheSuiteBreaksOrLosesTheirScenario) {
  Discover("small.total/sql");
  folder_.Write("suite.yaml", ReplaceAll(ReadFile(folder_ / "suite.yaml"), "id: total", "id: sum"));
  EXPECT_THAT(CTest(), Exits(kCTestFailed, "selects no test"));
  WriteSuite("nonsense: 1");
  EXPECT_THAT(CTest(), Exits(kCTestFailed, "nonsense"));
}

TEST_F(UnderCTest, AModelCannotWriteItsWayToASkip) {
  Discover("small.total/sql");
  ScriptReply("[  SKIPPED ]");
  EXPECT_THAT(CTest(), Exits(kCTestFailed, "wrong_answer"));
}

TEST_F(UnderCTest, AKnownFailureDoesNotHideTheGatesVerdict) {
  Discover("small.total/sql");
  variables_["GTEST_CTX_BASELINE"] = "baseline.json";
  ScriptReply("12");
  ASSERT_THAT(RunTool({"--update-baseline"}), Exits(0, ""));
  EXPECT_THAT(CTest(), Exits(0, "Skipped"));
  WriteSuite("brief: " + ReplaceAll(std::string(2000, 'x'), "x", "word "));
  EXPECT_THAT(CTest(), Exits(kCTestFailed, "Worse than the baseline"));
}

TEST_F(UnderCTest, PerCaseEntriesFollowTheSuiteWithNoRebuild) {
  folder_.Write(
      "CTestTestfile.cmake",
      fmt::format("include([=[{}]=])\n_gtest_ctx_list_cases(small [=[{}]=] . --ctx_arms=sql)",
                  SourcePath("cmake/list_cases.cmake").string(),
                  BuildPath("bin/with_our_main").string()));
  const auto standard_cases = [&] {
    return RunProcess(Spec({"ctest", "-R", "^small", "-E", "first|second"}, {}));
  };
  EXPECT_THAT(standard_cases(), Exits(kCTestFailed, "1 tests failed out of 2"))
      << "'in code' is wrong.";
  WriteSuite("  - {id: again, ask: And now?, truth: SELECT 1540}");
  EXPECT_THAT(standard_cases(), Exits(kCTestFailed, "1 tests failed out of 3"));
  WriteSuite("nonsense: 1");
  EXPECT_THAT(standard_cases(), Exits(kCTestFailed, "1 tests failed out of 1"));
}

}  // namespace
}  // namespace gtest_ctx::test
