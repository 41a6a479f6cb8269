// A file of JSON lines that only grows, and that a crash can cost no more than its last line.
#ifndef GTEST_CTX_STORE_JOURNAL_H_
#define GTEST_CTX_STORE_JOURNAL_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "base/descriptor.h"
#include "gtest_ctx/json_fwd.h"

namespace gtest_ctx::store {

// Where a line is in its file.
struct Place {
  std::int64_t offset = 0;
  std::size_t length = 0;
};

// Read is thread-safe; the rest is not.
class Journal {
 public:
  enum class Mode { kRead, kWrite };

  // To read, a file that does not exist is empty. Throws BadInput, or LastingOutage to write.
  Journal(std::filesystem::path file, Mode mode);

  // Visits each line in order. One that is not JSON, or for which `visit` throws Malformed, is
  // dropped, and a warning for it returned. Throws BadInput for a newer format.
  std::vector<std::string> Scan(const std::function<void(const Json&, Place)>& visit) const;
  Json Read(Place place) const;
  std::int64_t size() const { return size_; }  // In bytes.

  // These throw LastingOutage, and leave no part of a line behind.
  Place Append(std::string line);
  void Clear();
  // Makes the file end with a whole line, so that the next one stands alone.
  void Mend();

 private:
  std::string Bytes(Place place) const;
  void CutAt(std::int64_t size);
  [[noreturn]] void FailToWrite(const std::string& reason) const;

  std::filesystem::path file_;
  Descriptor descriptor_;
  std::int64_t size_ = 0;
};

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_JOURNAL_H_
