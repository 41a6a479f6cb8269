#ifndef GTEST_CTX_BASE_DESCRIPTOR_H_
#define GTEST_CTX_BASE_DESCRIPTOR_H_

#include <unistd.h>

#include <utility>

namespace gtest_ctx {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { Close(); }

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }
  void Close() {
    if (number_ >= 0) ::close(std::exchange(number_, -1));
  }

 private:
  int number_ = -1;
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_DESCRIPTOR_H_
