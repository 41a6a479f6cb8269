#include "input/source.h"

#include <fmt/format.h>

#include <array>

#include "base/file.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::input {

std::string SourceName(const std::filesystem::path& file) {
  return file == "-" ? "standard input" : file.string();
}

void Source::Closer::operator()(std::FILE* file) const {
  if (file != stdin) std::fclose(file);
}

Source::Source(const std::filesystem::path& file)
    : name_(SourceName(file)), file_(file == "-" ? stdin : std::fopen(file.c_str(), "rbe")) {
  if (!file_) Fail();
}

int Source::Get() {
  const int byte = getc_unlocked(file_.get());
  if (byte == EOF && std::ferror(file_.get()) != 0) Fail();
  return byte;
}

void Source::AppendRest(std::string& bytes, std::size_t max_bytes) {
  std::array<char, 16384> block{};
  while (std::feof(file_.get()) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), file_.get()));
    if (std::ferror(file_.get()) != 0) Fail();
    if (bytes.size() > max_bytes) {
      throw BadInput({name_},
                     fmt::format("is larger than the limit of {} MiB; split it", max_bytes >> 20U));
    }
  }
}

void Source::Fail() const { throw BadInput({name_}, "cannot be read: " + LastSystemError()); }

}  // namespace gtest_ctx::input
