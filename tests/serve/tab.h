// A tab of headless Chromium, driven through the DevTools protocol on a pipe.
#ifndef GTEST_CTX_TESTS_SERVE_TAB_H_
#define GTEST_CTX_TESTS_SERVE_TAB_H_

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/json.h"
#include "base/process.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::test {

class Tab {
 public:
  Tab() {
    const Json target = Call("Target.createTarget", {{"url", "about:blank"}});
    session_ = TextMember(
        Call("Target.attachToTarget", {{"targetId", target.at("targetId")}, {"flatten", true}}),
        "sessionId");
    Call("Page.enable");
    Call("Emulation.setFocusEmulationEnabled", {{"enabled", true}});
    Call("Page.addScriptToEvaluateOnNewDocument", {{"source", kHelpers}});
  }

  void Open(const std::string& url, int width) {
    Call("Emulation.setDeviceMetricsOverride",
         {{"width", width}, {"height", 800}, {"deviceScaleFactor", 1}, {"mobile", false}});
    Call("Page.navigate", {{"url", url}});
    while (TextMember(Next(), "method") != "Page.loadEventFired") continue;
  }

  // `script` is the body of an async function, which may use kHelpers.
  Json Run(const std::string& script) {
    const Json outcome =
        Call("Runtime.evaluate", {{"expression", "(async () => {" + script + "})()"},
                                  {"awaitPromise", true},
                                  {"returnByValue", true},
                                  {"userGesture", true}});
    if (outcome.contains("exceptionDetails")) throw std::runtime_error(Dump(outcome));
    return Member(outcome.at("result"), "value");
  }

  // Types into whatever has the focus.
  void TypeLine(const std::string& text) {
    Call("Input.insertText", {{"text", text}});
    Call("Input.dispatchKeyEvent",
         {{"type", "keyDown"}, {"key", "Enter"}, {"windowsVirtualKeyCode", 13}, {"text", "\r"}});
  }

 private:
  static constexpr const char* kHelpers = R"js(
    const $ = (selector) => document.querySelector(selector);
    const texts = (selector) => [...document.querySelectorAll(selector)].map((it) => it.textContent);
    const errors = [];
    for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
      addEventListener(type, (it) => errors.push(String(it.message ?? it.reason ?? it.blockedURI)));
    }
    async function until(selector, count = 1) {
      for (const end = Date.now() + 60_000; texts(selector).length < count; ) {
        if (Date.now() > end) throw new Error(`No ${selector}: ${errors} ${document.body.innerText}`);
        await new Promise((resolve) => setTimeout(resolve, 20));
      }
    })js";

  // Chromium reads descriptor 3 and writes 4, and ends each message with a zero byte.
  static constexpr const char* kLaunch =
      R"(chromium "$@" 3<&0 4>&1 >/dev/null | stdbuf -o0 tr '\0' '\n')";

  static Deadline Soon() { return After(std::chrono::minutes(2)); }

  Json Next() {
    const std::optional<std::string> line = chromium_.ReadLine(Soon());
    if (!line) throw std::runtime_error("Chromium did not answer" + chromium_.ErrorTail());
    return Json::parse(*line);
  }

  Json Call(const std::string& method, const Json& parameters = Json::object()) {
    Json request = {{"id", ++last_id_}, {"method", method}, {"params", parameters}};
    if (!session_.empty()) request["sessionId"] = session_;
    chromium_.Write(Dump(request) + '\0', Soon());
    Json reply = Next();
    while (Member(reply, "id") != last_id_) reply = Next();
    if (reply.contains("error")) throw std::runtime_error(method + ": " + Dump(reply));
    return reply.at("result");
  }

  ScratchFolder profile_;
  Process chromium_{
      {.command = {"sh", "-c", kLaunch, "sh", "--headless", "--no-sandbox", "--disable-gpu",
                   "--disable-dev-shm-usage", "--disable-background-networking",
                   "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server",
                   "--remote-debugging-pipe", "--user-data-dir=" + profile_.path().string()}}};
  std::string session_;
  int last_id_ = 0;
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SERVE_TAB_H_
