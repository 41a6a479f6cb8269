// One case's part of a recording: a heading, then an exchange a line. Memory holds only where each
// line is. New exchanges are appended, and the file is put in order at the end.
#ifndef GTEST_CTX_MODEL_CASE_FILE_H_
#define GTEST_CTX_MODEL_CASE_FILE_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/error.h"
#include "gtest_ctx/json_fwd.h"
#include "model/exchange.h"

namespace gtest_ctx::model {

// What made a recording's replies.
struct ModelIdentity {
  std::string model = {};
  std::string options = {};  // OptionsHash.

  friend bool operator==(const ModelIdentity&, const ModelIdentity&) = default;
};

struct CaseHeading {
  std::string scenario = {};
  std::string arm = {};
  ModelIdentity identity = {};
  std::string suite = {};  // Whose file declares the case. Empty for one from C++.
};

// Nothing when `json` is damaged. Throws BadInput for a newer format.
std::optional<ModelIdentity> ReadModelIdentity(const Json& json, const Location& where);

// Safe, and distinct for distinct cases, whatever the ids hold and on any file system.
std::string CaseFileName(const std::string& scenario, const std::string& arm);

// Not thread-safe.
class CaseFile {
 public:
  // Nothing for a line that is damaged.
  using SlotReader = std::optional<CallSlot> (*)(std::string_view line);

  // The file need not exist. Throws BadInput when it cannot be read or is of a newer format.
  CaseFile(const std::filesystem::path& file, SlotReader read_slot);

  const std::optional<CaseHeading>& heading() const { return heading_; }
  // Throws BadInput for a line that could not be read. A last line cut short by a crash is not one.
  void ThrowIfDamaged() const;

  std::optional<std::string> Find(const CallSlot& slot) const;
  // In order. `turn` may have any call.
  std::vector<CallSlot> CallsOf(CallSlot turn) const;

  // Saves `line` at once. Starts the file afresh when it had another model. Throws Outage.
  void Append(const CaseHeading& made_by, const CallSlot& slot, const std::string& line);

  // Returns whether there were any.
  bool ForgetIf(const std::function<bool(const CallSlot&)>& is_unwanted);

  // Leaves the file with each remembered exchange once and in order, or removes it when there is
  // none. Throws Outage.
  void Compact();

 private:
  struct Extent {
    std::int64_t offset = 0;
    std::int64_t size = 0;  // Without the newline.
    std::size_t hash = 0;   // Shows whether another process has changed the line.
  };

  void Index(std::istream& in);
  void Remember(const CallSlot& slot, Extent extent);
  void Write(const std::string& text, std::ios::openmode mode);

  std::string file_;
  SlotReader read_slot_;
  std::optional<CaseHeading> heading_;
  std::map<CallSlot, Extent> extents_;
  std::int64_t size_ = 0;
  int damaged_line_ = 0;
  bool is_compact_ = true;
  bool ends_mid_line_ = false;
};

}  // namespace gtest_ctx::model

#endif  // GTEST_CTX_MODEL_CASE_FILE_H_
