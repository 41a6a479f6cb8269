// The report's formats.
#ifndef GTEST_CTX_REPORT_RENDER_H_
#define GTEST_CTX_REPORT_RENDER_H_

#include <cstddef>
#include <filesystem>
#include <string>

#include "report/page_data.h"
#include "report/summary.h"

namespace gtest_ctx::report {

// The most that GitHub accepts in a pull-request comment.
inline constexpr std::size_t kMaxMarkdownBytes = 65'536;

inline constexpr std::size_t kMaxScreenLines = 50;

// The console's last words: what fits of the session's start, and where in `folder` the rest is.
std::string RenderScreen(const Summary& summary, const std::filesystem::path& folder);
// For a terminal of 100 columns.
std::string RenderText(const Summary& summary);
// Never longer than kMaxMarkdownBytes.
std::string RenderMarkdown(const Summary& summary);
std::string RenderJson(const Summary& summary);
// One file that loads nothing else.
std::string RenderHtml(const Summary& summary, const PageLimits& limits = {});

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_RENDER_H_
