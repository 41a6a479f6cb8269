#include "model/extra_headers.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.h"
#include "base/text.h"

namespace gtest_ctx::model {
namespace {

// These route, frame or sign a request.
constexpr std::array<std::string_view, 12> kOwnHeaders = {"accept-encoding",
                                                          "connection",
                                                          "content-encoding",
                                                          "content-length",
                                                          "content-type",
                                                          "expect",
                                                          "host",
                                                          "proxy-authorization",
                                                          "transfer-encoding",
                                                          "upgrade",
                                                          "x-amz-date",
                                                          "x-amz-security-token"};

bool IsHeaderName(const std::string& lower) {
  return !lower.empty() &&
         lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~") ==
             std::string::npos;
}

std::vector<std::string> ValuesOfVariables(const std::string& typed) {
  std::vector<std::string> values;
  for (std::size_t at = 0; (at = typed.find("${", at)) != std::string::npos;) {
    at += 2;
    values.emplace_back(Trim(Environment(typed.substr(at, typed.find_first_of(":}", at) - at))));
  }
  return values;
}

}  // namespace

void CheckHeaders(const Config& headers) {
  if (!headers) return;
  if (!headers.is_map()) {
    headers.Reject("`headers` must be a map of names to values, such as {x-team: search}");
    return;
  }
  for (const auto& [typed_name, value] : headers.Entries()) {
    const std::string name = AsciiLower(typed_name);
    if (!IsHeaderName(name)) {
      value.Reject("a header's name can hold only letters, digits and marks such as - and _");
    } else if (std::ranges::count(kOwnHeaders, name) > 0) {
      value.Reject(fmt::format("the header {} cannot be set; remove it", name));
    } else if (value && !value.is_scalar()) {
      value.Reject(fmt::format("the header {} must be text", Excerpt(name)));
    }
  }
}

HttpHeaders ExpandHeaders(const Config& headers, Secrets& secrets) {
  HttpHeaders expanded;
  if (!headers) return expanded;
  const auto hide = [&](std::string_view name, const std::string& value) {
    secrets.AddSetting(name, value);
    RememberSecrets(name, value);
  };
  for (const auto& [name, typed] : headers.Entries()) {
    const std::string value(Trim(typed.Expanded()));
    if (!std::ranges::all_of(value, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
      typed.Reject(fmt::format("the header {} holds a line break or a character outside ASCII",
                               Excerpt(name)));
    }
    hide(name, value);
    // Whatever it is called, a value was kept out of the suite for a reason.
    for (const std::string& part : ValuesOfVariables(typed.Text())) hide("secret", part);
    if (!value.empty()) expanded[AsciiLower(name)] = value;
  }
  headers.ThrowIfMistaken();
  return expanded;
}

}  // namespace gtest_ctx::model
