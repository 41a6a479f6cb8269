#include "session/pool.h"

#include <gmock/gmock.h>

#include <atomic>
#include <latch>

namespace gtest_ctx::session {
namespace {

constexpr std::chrono::minutes kLong(1);

TEST(Pool, OneThreadRunsJobsInOrder) {
  std::vector<std::size_t> order;
  Pool pool(4, 1, [&](std::size_t job) { order.push_back(job); });
  ASSERT_TRUE(pool.WaitFor(3, kLong));
  EXPECT_THAT(order, testing::ElementsAre(0, 1, 2, 3));
}

TEST(Pool, EveryThreadWorksAtOnce) {
  std::latch all_in(8);
  Pool pool(8, 8, [&](std::size_t) { all_in.arrive_and_wait(); });
  EXPECT_TRUE(pool.WaitFor(0, kLong));
}

TEST(Pool, LooksOnlySoFarAhead) {
  std::atomic<int> started = 0;
  {
    Pool pool(10'000, 2, [&](std::size_t) { ++started; });
    ASSERT_TRUE(pool.WaitFor(100, kLong));
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  EXPECT_GT(started, 100);
  EXPECT_LE(started, 132);
}

TEST(Pool, LateWorkNeverOverlapsALoneWorker) {
  std::atomic<int> inside = 0;
  std::atomic<bool> overlapped = false;
  const auto work = [&] {
    if (++inside > 1) overlapped = true;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    --inside;
  };
  Pool pool(100, 1, [&](std::size_t) { work(); });
  for (std::size_t job = 0; job < 100; job += 3) {
    ASSERT_TRUE(pool.WaitFor(job, kLong));
    pool.RunNow(work);
  }
  EXPECT_FALSE(overlapped);
}

}  // namespace
}  // namespace gtest_ctx::session
