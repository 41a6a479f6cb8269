#include "model/case_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/file.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/text.h"

namespace gtest_ctx::model {
namespace {

// An id that had to be altered gets its hash too, after a character that no other name holds.
std::string SafeName(const std::string& id) {
  constexpr std::string_view kSafe = "abcdefghijklmnopqrstuvwxyz0123456789_-";
  std::string name = id.empty() ? "_" : AsciiLower(id.substr(0, 64));
  std::ranges::replace_if(
      name, [&](char letter) { return kSafe.find(letter) == std::string_view::npos; }, '_');
  if (name.front() == '-') name.front() = '_';
  return name == id ? name : name + "+" + ShortHash(id);
}

std::string FormatHeading(const CaseHeading& heading) {
  Json json = {{"format", 1},
               {"scenario", heading.scenario},
               {"arm", heading.arm},
               {"model", heading.identity.model},
               {"options", heading.identity.options}};
  if (!heading.suite.empty()) json["suite"] = heading.suite;
  return Dump(json) + "\n";
}

std::optional<CaseHeading> ParseHeading(const std::string& line, const Location& where) {
  const std::optional<Json> json = ParseJson(line);
  if (!json || !Member(*json, "scenario").is_string()) return std::nullopt;
  std::optional<ModelIdentity> identity = ReadModelIdentity(*json, where);
  if (!identity) return std::nullopt;
  return CaseHeading{TextMember(*json, "scenario"), TextMember(*json, "arm"), std::move(*identity),
                     TextMember(*json, "suite")};
}

std::string ReadPart(std::istream& in, std::int64_t offset, std::int64_t size) {
  std::string part(static_cast<std::size_t>(size), '\0');
  in.seekg(offset).read(part.data(), size);
  return part;
}

std::size_t HashOfLine(const std::string& line) { return std::hash<std::string>()(line); }

Outage CannotWrite(const std::string& file) {
  return Outage(fmt::format("{}: cannot be written: {}", file, LastSystemError()));
}

}  // namespace

std::optional<ModelIdentity> ReadModelIdentity(const Json& json, const Location& where) {
  const Json& format = Member(json, "format");
  if (format.is_number() && format > 1) {
    throw BadInput(where, fmt::format("this recording has format {}, which is newer than this "
                                      "gtest_ctx reads; upgrade gtest_ctx",
                                      Dump(format)));
  }
  if (format != 1 || TextMember(json, "model").empty()) return std::nullopt;
  return ModelIdentity{TextMember(json, "model"), TextMember(json, "options")};
}

std::string CaseFileName(const std::string& scenario, const std::string& arm) {
  return SafeName(scenario) + "." + SafeName(arm) + ".jsonl";
}

CaseFile::CaseFile(const std::filesystem::path& file, SlotReader read_slot)
    : file_(file.string()), read_slot_(read_slot) {
  std::ifstream in(file_, std::ios::binary);
  if (!in && (errno == ENOENT || errno == ENOTDIR)) return;
  if (in) Index(in);
  if (!in.is_open() || in.bad()) throw BadInput({file_}, "cannot be read: " + LastSystemError());
}

void CaseFile::Index(std::istream& in) {
  std::string line;
  for (int number = 1; std::getline(in, line); ++number) {
    const Extent extent{size_, std::ssize(line), HashOfLine(line)};
    ends_mid_line_ = in.eof();
    size_ += extent.size + (ends_mid_line_ ? 0 : 1);
    if (Trim(line).empty()) continue;
    if (!heading_) {
      heading_ = ParseHeading(line, {file_, number});
      if (heading_) continue;
    } else if (const std::optional<CallSlot> slot = read_slot_(line)) {
      Remember(*slot, extent);
      continue;
    }
    is_compact_ = false;
    if (damaged_line_ == 0 && !ends_mid_line_) damaged_line_ = number;
  }
}

void CaseFile::Remember(const CallSlot& slot, Extent extent) {
  if (!extents_.empty() && slot <= extents_.rbegin()->first) is_compact_ = false;
  extents_[slot] = extent;
}

void CaseFile::ThrowIfDamaged() const {
  if (damaged_line_ == 0) return;
  throw BadInput({file_, damaged_line_},
                 "this line of the recording is damaged; restore the file, or record again");
}

std::optional<std::string> CaseFile::Find(const CallSlot& slot) const {
  const auto found = extents_.find(slot);
  if (found == extents_.end()) return std::nullopt;
  std::ifstream in(file_, std::ios::binary);
  std::string line = ReadPart(in, found->second.offset, found->second.size);
  if (HashOfLine(line) != found->second.hash) throw Outage(file_ + ": changed during the run");
  return line;
}

std::vector<CallSlot> CaseFile::CallsOf(CallSlot turn) const {
  turn = TurnOf(turn);
  std::vector<CallSlot> calls;
  for (auto it = extents_.lower_bound(turn); it != extents_.end() && TurnOf(it->first) == turn;
       ++it) {
    calls.push_back(it->first);
  }
  return calls;
}

void CaseFile::Append(const CaseHeading& made_by, const CallSlot& slot, const std::string& line) {
  if (!heading_ || heading_->identity != made_by.identity) {
    extents_.clear();
    size_ = 0;
    Write(FormatHeading(made_by), std::ios::trunc);
    heading_ = made_by;
    is_compact_ = true;
  }
  if (ends_mid_line_) Write("\n", std::ios::app);
  const Extent extent{size_, std::ssize(line), HashOfLine(line)};
  Write(line + "\n", std::ios::app);
  Remember(slot, extent);
}

void CaseFile::Write(const std::string& text, std::ios::openmode mode) {
  std::ofstream out(file_, std::ios::binary | mode);
  if (!(out << text << std::flush)) {
    const Outage outage = CannotWrite(file_);
    std::error_code ignored;  // Takes back a part that was written, so that offsets stay true.
    std::filesystem::resize_file(file_, static_cast<std::uintmax_t>(size_), ignored);
    throw Outage(outage);
  }
  size_ += static_cast<std::int64_t>(text.size());
  ends_mid_line_ = false;
}

bool CaseFile::ForgetIf(const std::function<bool(const CallSlot&)>& is_unwanted) {
  const bool any =
      std::erase_if(extents_, [&](const auto& entry) { return is_unwanted(entry.first); }) > 0;
  if (any) is_compact_ = false;
  return any;
}

void CaseFile::Compact() {
  if (is_compact_ || !heading_) return;
  std::error_code error;
  if (extents_.empty()) {
    std::filesystem::remove(file_, error);
  } else {
    const std::string draft = fmt::format("{}.{}.tmp", file_, getpid());
    std::ifstream in(file_, std::ios::binary);
    std::ofstream out(draft, std::ios::binary);
    out << FormatHeading(*heading_);
    for (const auto& [slot, extent] : extents_) {
      out << Trim(ReadPart(in, extent.offset, extent.size)) << '\n';
    }
    if (!in || !out.flush()) {
      const Outage outage = CannotWrite(file_);
      std::filesystem::remove(draft, error);
      throw Outage(outage);
    }
    std::filesystem::rename(draft, file_, error);
  }
  if (error) throw CannotWrite(file_);
  *this = CaseFile(file_, read_slot_);
}

}  // namespace gtest_ctx::model
