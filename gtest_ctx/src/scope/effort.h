// How the analysis gives up, and the bounds that keep any statement from exhausting time or stack.
#ifndef GTEST_CTX_SCOPE_EFFORT_H_
#define GTEST_CTX_SCOPE_EFFORT_H_

#include <cstddef>
#include <cstdint>
#include <stdexcept>

namespace gtest_ctx::scope {

// The statement is beyond the judge: cannot_tell.
class Undecidable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The server would not accept the statement: rejected.
class Invalid : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Effort {
 public:
  // One level of recursion, for as long as it lives.
  class Level {
   public:
    explicit Level(Effort& effort) : effort_(effort) {
      effort_.Spend(1);
      if (effort_.depth_ == kMaxDepth || effort_.stack_base_ > StackPosition() + kMaxStackBytes) {
        throw Undecidable("it nests too deeply to be analysed");
      }
      ++effort_.depth_;
    }
    ~Level() { --effort_.depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    Effort& effort_;
  };

  void Spend(std::size_t steps) {
    spent_ += steps;
    if (spent_ > kMaxSteps) throw Undecidable("it is too intricate to be analysed");
  }

 private:
  static constexpr std::size_t kMaxSteps = 4'000'000;
  static constexpr int kMaxDepth = 1200;

  // Of a thread's usual 8 MiB. Only the large frames of a sanitised build get here first.
  static constexpr std::uintptr_t kMaxStackBytes = std::uintptr_t{6} << 20U;

  static std::uintptr_t StackPosition() {
    return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  }

  std::uintptr_t stack_base_ = StackPosition();
  std::size_t spent_ = 0;
  int depth_ = 0;
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_EFFORT_H_
