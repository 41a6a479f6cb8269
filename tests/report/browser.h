// Runs a page in headless Chromium.
#ifndef GTEST_CTX_TESTS_REPORT_BROWSER_H_
#define GTEST_CTX_TESTS_REPORT_BROWSER_H_

#include <string>

#include "base/json.h"

namespace gtest_ctx::test {

struct Visit {
  std::string fragment = {};  // "#case=s1"
  int width = 1280;
};

// Loads `page` from a file and then runs `script`, the body of an async function, which may use
// $(selector), $$(selector), texts(selector) and `await settled()`. Returns what it returned, or
// {"error": ...} if it or the page threw.
Json InBrowser(const std::string& page, const std::string& script, const Visit& visit = {});

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_REPORT_BROWSER_H_
