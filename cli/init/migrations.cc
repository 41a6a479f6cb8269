#include "cli/init/migrations.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <system_error>

#include "base/file.h"
#include "cli/init/names.h"
#include "gtest_ctx/error.h"
#include "input/glob.h"

namespace gtest_ctx::init {
namespace {

namespace fs = std::filesystem;

// How the common tools lay them out. Those that leave out the files that undo a change come first.
constexpr std::array kLayouts = {"*[._-]up.sql",   "*/up.sql", "*/migration.sql",
                                 "V[0-9]*__*.sql", "*.sql",    "*/*.sql"};

bool StartsWithNumber(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.find_first_of("0123456789") == (name.starts_with('V') ? 1U : 0U);
}

void RefuseRollbacks(const SetupEntry& entry) {
  for (const fs::path& file : entry.Files()) {
    const std::string text = ReadFile(file);
    for (const char* mark : {"-- migrate:down", "-- +goose Down", "-- +migrate Down"}) {
      if (text.find(mark) == std::string::npos) continue;
      throw BadInput({file.string()},
                     "also holds the SQL that undoes it, which would run too. "
                     "Give init a dump of the migrated database");
    }
  }
}

SetupEntry EntryOfFolder(const fs::path& given) {
  std::error_code ignored;
  const fs::path folder =
      fs::is_directory(given / "migrations", ignored) ? given / "migrations" : given;
  for (const char* layout : kLayouts) {
    SetupEntry entry{folder, layout};
    const std::vector<fs::path> files = entry.Files();
    if (files.empty()) continue;
    // A lone 3_clean_up.sql is no sign of that layout.
    const auto undoes = [](const fs::path& file) {
      return Name(file.stem().string()).EndsIn({"down"});
    };
    const std::vector<fs::path> all = SetupEntry{folder, "*.sql"}.Files();
    if (layout == kLayouts.front() && files != all && std::ranges::none_of(all, undoes)) continue;
    return entry;
  }
  throw BadInput({folder.string()}, "is a folder with no .sql file; name the one that holds them");
}

SetupEntry EntryOfGlob(const fs::path& glob) {
  SetupEntry entry;
  fs::path pattern;
  for (const fs::path& part : glob) {
    const bool is_fixed = pattern.empty() && !input::IsGlob(part.string());
    (is_fixed ? entry.path : pattern) /= part;
  }
  entry.pattern = pattern.string();
  if (entry.Files().empty()) throw BadInput({glob.string()}, "matches no file");
  return entry;
}

// The shell sorts 10_x before 2_x, and the glob's order is the one that was meant.
std::optional<SetupEntry> GlobThatStarts(std::span<const std::string> sources) {
  const fs::path first = sources.front();
  for (const std::string layout : kLayouts) {
    const fs::path numbered = layout.starts_with("*/") ? first.parent_path() : first;
    if (!StartsWithNumber(numbered)) continue;
    SetupEntry entry{numbered.parent_path(), layout};
    const std::vector<fs::path> files = entry.Files();
    if (files.empty() || files.size() > sources.size()) continue;
    const std::vector<fs::path> given(sources.begin(), sources.begin() + std::ssize(files));
    const auto as_text = [](const fs::path& path) { return path.string(); };
    if (given == files ||
        (std::ranges::is_sorted(given, {}, as_text) && std::ranges::is_permutation(given, files))) {
      return entry;
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<fs::path> SetupEntry::Files() const {
  return pattern.empty() ? std::vector{path} : input::Glob(path, pattern);
}

std::vector<SetupEntry> SetupEntriesFor(const std::vector<std::string>& sources) {
  std::vector<SetupEntry> entries;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    std::error_code ignored;
    if (fs::is_directory(sources[i], ignored)) {
      entries.push_back(EntryOfFolder(sources[i]));
    } else if (input::IsGlob(sources[i]) && !fs::exists(sources[i], ignored)) {
      entries.push_back(EntryOfGlob(sources[i]));
    } else if (const std::optional<SetupEntry> glob =
                   GlobThatStarts(std::span(sources).subspan(i))) {
      entries.push_back(*glob);
      i += glob->Files().size() - 1;
    } else {
      entries.push_back({sources[i]});
    }
  }
  for (const SetupEntry& entry : entries) {
    if (!entry.pattern.empty()) RefuseRollbacks(entry);
  }
  return entries;
}

}  // namespace gtest_ctx::init
