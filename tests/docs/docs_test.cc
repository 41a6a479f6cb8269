// Keeps the manual true to the files that it quotes and links.
#include <gmock/gmock.h>

#include <cctype>
#include <filesystem>
#include <string>
#include <vector>

#include "base/file.h"
#include "base/text.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> Pages() {
  std::vector<fs::path> pages = {SourcePath("README.md"), SourcePath("CHANGELOG.md")};
  for (const char* folder : {"docs", "examples"}) {
    for (const auto& file : fs::recursive_directory_iterator(SourcePath(folder))) {
      if (file.path().extension() == ".md") pages.push_back(file);
    }
  }
  return pages;
}

// Each piece of `text` between an `open` and the next `close`.
std::vector<std::string> Between(const std::string& text, const std::string& open,
                                 const std::string& close) {
  std::vector<std::string> pieces;
  for (std::size_t at = text.find(open); at != std::string::npos; at = text.find(open, at)) {
    at += open.size();
    pieces.push_back(text.substr(at, text.find(close, at) - at));
  }
  return pieces;
}

// The anchors that GitHub gives the headings of a Markdown page.
std::vector<std::string> Anchors(const std::string& page) {
  std::vector<std::string> anchors;
  bool in_code = false;
  for (const std::string& line : Split(page, '\n')) {
    if (line.starts_with("```")) in_code = !in_code;
    if (in_code || !line.starts_with('#')) continue;
    std::string anchor;
    for (const char c : AsciiLower(line.substr(line.find(' ') + 1))) {
      if (c == ' ') anchor += '-';
      if (c == '-' || c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0) anchor += c;
    }
    anchors.push_back(anchor);
  }
  return anchors;
}

// A code block that follows <!-- PATH --> is a quotation of that file.
TEST(Docs, QuoteFilesAsTheyAre) {
  int quotations = 0;
  for (const fs::path& page : Pages()) {
    for (const std::string& quotation : Between(ReadFile(page), "\n<!-- ", "\n```\n")) {
      const std::string file = quotation.substr(0, quotation.find(" -->"));
      const std::string code = quotation.substr(quotation.find('\n', quotation.find("```")) + 1);
      EXPECT_THAT(ReadFile(SourcePath(file)), testing::HasSubstr(code)) << page;
      ++quotations;
    }
  }
  EXPECT_GT(quotations, 0);
}

TEST(Docs, LinkToFilesThatExist) {
  for (const fs::path& page : Pages()) {
    for (const std::string& link : Between(ReadFile(page), "](", ")")) {
      if (link.starts_with("http")) continue;
      EXPECT_TRUE(fs::exists(page.parent_path() / link.substr(0, link.find('#'))))
          << page << " links to " << link;
    }
  }
}

TEST(Docs, LinkToHeadingsThatExist) {
  int links = 0;
  for (const fs::path& page : Pages()) {
    for (const std::string& link : Between(ReadFile(page), "](", ")")) {
      const std::size_t hash = link.find('#');
      if (link.starts_with("http") || hash == std::string::npos) continue;
      const fs::path target = hash == 0 ? page : page.parent_path() / link.substr(0, hash);
      EXPECT_THAT(Anchors(ReadFile(target)), testing::Contains(link.substr(hash + 1)))
          << page << " links to " << link;
      ++links;
    }
  }
  EXPECT_GT(links, 0);
}

TEST(Docs, AreAllListedInTheReadme) {
  const std::string readme = ReadFile(SourcePath("README.md"));
  for (const auto& file : fs::directory_iterator(SourcePath("docs"))) {
    if (file.path().extension() != ".md") continue;
    const std::string link = "(docs/" + file.path().filename().string();
    EXPECT_TRUE(readme.find(link) != std::string::npos) << link;
  }
}

}  // namespace
}  // namespace gtest_ctx::test
