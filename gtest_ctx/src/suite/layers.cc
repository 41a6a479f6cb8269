#include "suite/layers.h"

#include <algorithm>

#include "input/dotenv.h"
#include "suite/fields.h"

namespace gtest_ctx::suite {

Layers::Layers(const std::filesystem::path& file) {
  std::vector<std::filesystem::path> files = {file};
  while (true) {
    const Config& root = roots_.emplace_back(Config::Load(files.back()));
    input::LoadDotenv(files.back().parent_path() / ".env");
    if (!root.is_map() || !root["extends"]) return;
    const std::filesystem::path base = ExistingFile(root["extends"]);
    if (std::ranges::any_of(files, [&](const auto& it) { return IsSameFile(it, base); })) {
      root["extends"].Reject("'extends' goes round in a circle; remove it from one of the files");
    } else if (base.empty()) {
      root["extends"].Reject("'extends' must name a suite's file");
    }
    root.ThrowIfMistaken();
    files.push_back(base);
  }
}

void Layers::ThrowIfMistaken() const {
  for (const Config& root : roots_) root.ThrowIfMistaken();
}

const Config& Layers::Holder(std::string_view key) const {
  const auto holder = std::ranges::find_if(
      roots_, [&](const Config& root) { return root.is_map() && HasKey(root, key); });
  return holder == roots_.end() ? own() : *holder;
}

}  // namespace gtest_ctx::suite
