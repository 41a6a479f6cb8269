#include "store/journal.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <optional>
#include <string_view>
#include <utility>

#include "base/file.h"
#include "base/json.h"
#include "base/text.h"
#include "gtest_ctx/error.h"
#include "store/codec.h"

namespace gtest_ctx::store {
namespace {

int OpenJournal(const std::filesystem::path& file, Journal::Mode mode) {
  const int access = mode == Journal::Mode::kRead ? O_RDONLY : O_RDWR | O_CREAT;
  return open(file.c_str(), access | O_CLOEXEC, 0666);
}

}  // namespace

Journal::Journal(std::filesystem::path file, Mode mode)
    : file_(std::move(file)), descriptor_(OpenJournal(file_, mode)) {
  if (descriptor_) {
    size_ = lseek(descriptor_.get(), 0, SEEK_END);
  } else if (mode == Mode::kWrite) {
    FailToWrite(LastSystemError());
  } else if (errno != ENOENT) {
    throw BadInput({file_.string()}, "cannot be read: " + LastSystemError());
  }
}

std::vector<std::string> Journal::Scan(const std::function<void(const Json&, Place)>& visit) const {
  std::vector<std::string> warnings;
  std::ifstream in(file_, std::ios::binary);
  Location where{file_.string()};
  std::string line;
  for (std::int64_t offset = 0; offset < size_ && std::getline(in, line);
       offset += std::ssize(line) + 1) {
    ++where.line;
    if (Trim(line).empty()) continue;
    try {
      const std::optional<Json> json = ParseJson(line);
      if (!json) throw Malformed("it is torn, or not JSON");
      CheckFormat(*json, where);
      visit(*json, {offset, line.size()});
    } catch (const Malformed& problem) {
      warnings.push_back(
          fmt::format("{}: the line was dropped: {}.", ToString(where), problem.what()));
    }
  }
  return warnings;
}

Json Journal::Read(Place place) const {
  std::optional<Json> json = ParseJson(Bytes(place));
  if (!json) throw Outage(file_.string() + ": was changed while it was being read");
  return std::move(*json);
}

Place Journal::Append(std::string line) {
  const Place place{size_, line.size()};
  line += '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = pwrite(descriptor_.get(), rest.data(), rest.size(), size_);
    if (written < 0 && errno == EINTR) continue;
    if (written <= 0) {
      const std::string reason = LastSystemError();
      CutAt(place.offset);
      FailToWrite(reason);
    }
    size_ += written;
    rest.remove_prefix(static_cast<std::size_t>(written));
  }
  return place;
}

void Journal::Clear() { CutAt(0); }

void Journal::Mend() {
  constexpr std::int64_t kBlock = 65536;
  std::int64_t start = size_;  // Of the last line, which is empty when the file is whole.
  while (start > 0) {
    const std::int64_t from = std::max<std::int64_t>(0, start - kBlock);
    const std::size_t end = Bytes({from, static_cast<std::size_t>(start - from)}).rfind('\n');
    start = end == std::string::npos ? from : from + static_cast<std::int64_t>(end) + 1;
    if (end != std::string::npos) break;
  }
  if (ParseJson(Bytes({start, static_cast<std::size_t>(size_ - start)}))) {
    Append("");
  } else {
    CutAt(start);
  }
}

std::string Journal::Bytes(Place place) const {
  std::string bytes(place.length, '\0');
  const ssize_t got = pread(descriptor_.get(), bytes.data(), bytes.size(), place.offset);
  if (got < 0) throw Outage(file_.string() + ": cannot be read: " + LastSystemError());
  bytes.resize(static_cast<std::size_t>(got));
  return bytes;
}

void Journal::CutAt(std::int64_t size) {
  if (size == size_) return;
  if (ftruncate(descriptor_.get(), size) != 0) FailToWrite(LastSystemError());
  size_ = size;
}

void Journal::FailToWrite(const std::string& reason) const {
  throw LastingOutage(fmt::format("{}: cannot be written: {}. Mend that, then run with --resume.",
                                  file_.string(), reason));
}

}  // namespace gtest_ctx::store
