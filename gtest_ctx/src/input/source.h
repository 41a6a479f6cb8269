// The bytes of a file or of standard input.
#ifndef GTEST_CTX_INPUT_SOURCE_H_
#define GTEST_CTX_INPUT_SOURCE_H_

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

namespace gtest_ctx::input {

// What messages call the file: its path, or "standard input" for "-".
std::string SourceName(const std::filesystem::path& file);

// Every method throws BadInput with the system's reason.
class Source {
 public:
  explicit Source(const std::filesystem::path& file);

  const std::string& name() const { return name_; }

  // The next byte, or EOF. Waits for no more than that byte, so that a pipe can be answered line
  // by line.
  int Get();
  // Adds all that is left to `bytes`, which may not grow past `max_bytes`.
  void AppendRest(std::string& bytes, std::size_t max_bytes);

 private:
  struct Closer {
    void operator()(std::FILE* file) const;
  };

  [[noreturn]] void Fail() const;

  std::string name_;
  std::unique_ptr<std::FILE, Closer> file_;
};

}  // namespace gtest_ctx::input

#endif  // GTEST_CTX_INPUT_SOURCE_H_
