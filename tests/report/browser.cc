#include "tests/report/browser.h"

#include <chrono>
#include <stdexcept>

#include "base/process.h"
#include "base/text.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {
namespace {

constexpr const char* kWatchForErrors =
    R"(<head><script>addEventListener("error", (it) => (window.thrown ??= it.message));</script>)";

// Leaves the result as all that there is of the document.
constexpr const char* kDriver = R"(<script>
const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => $$(selector).map((node) => node.textContent);
const settled = () => new Promise((resolve) => setTimeout(resolve, 50));
(async () => { SCRIPT })().catch((error) => ({error: String(error)})).then((result) => {
  const holder = document.createElement("script");
  holder.type = "application/json";
  holder.textContent = JSON.stringify(window.thrown ? {error: thrown} : result).replaceAll("<", "\\u003c");
  document.documentElement.replaceChildren(holder);
});
</script>)";

}  // namespace

Json InBrowser(const std::string& page, const std::string& script, const Visit& visit) {
  const ScratchFolder folder;
  const auto file = folder.Write("page.html", ReplaceAll(page, "<head>", kWatchForErrors) +
                                                  ReplaceAll(kDriver, "SCRIPT", script));
  const ProcessResult result =
      RunProcess({.command = {"chromium", "--headless", "--no-sandbox", "--disable-gpu",
                              "--disable-dev-shm-usage", "--disable-background-networking",
                              "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
                              "--user-data-dir=" + (folder / "profile").string(),
                              "--window-size=" + std::to_string(visit.width) + ",900",
                              "--virtual-time-budget=10000", "--dump-dom",
                              "file://" + file.string() + visit.fragment}},
                 "", std::chrono::minutes(2));
  const std::string& dom = result.output;
  const std::size_t start = dom.find('>', dom.find("<script")) + 1;
  const auto json = ParseJson(dom.substr(start, dom.find("</script>") - start));
  if (!json) throw std::runtime_error("Chromium gave no result: " + result.errors);
  return *json;
}

}  // namespace gtest_ctx::test
