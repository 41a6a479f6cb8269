#include "model/secrets.h"

#include <algorithm>
#include <cctype>
#include <functional>
#include <string_view>

#include "base/http.h"
#include "base/json.h"
#include "base/text.h"

namespace gtest_ctx::model {
namespace {

constexpr std::string_view kRedacted = "[redacted]";

bool CouldBeOrdinaryText(std::string_view secret) {
  const auto is_letter = [](unsigned char letter) { return std::isalpha(letter) != 0; };
  return secret.size() < 8 || (secret.size() < 12 && std::ranges::all_of(secret, is_letter));
}

}  // namespace

void Secrets::Add(const std::string& secret) {
  if (secret.size() < 4) return;  // Hiding "x" would garble every message.
  for (const std::string& spelling :
       {secret, PercentEncoded(secret), ReplaceAll(secret, "/", "\\/")}) {
    if (std::ranges::count(spellings_, spelling) == 0) spellings_.push_back(spelling);
  }
  // One secret can hold another.
  std::ranges::sort(spellings_, std::greater(), [](const auto& text) { return text.size(); });
}

std::string Secrets::Scrub(std::string text) const {
  for (const std::string& spelling : spellings_) text = ReplaceAll(text, spelling, kRedacted);
  return text;
}

void Secrets::ScrubReply(Json& reply) const {
  if (reply.is_structured()) {
    for (Json& part : reply) ScrubReply(part);
  } else if (reply.is_string()) {
    auto& text = reply.get_ref<std::string&>();
    for (const std::string& spelling : spellings_) {
      if (text.find(spelling) != std::string::npos && !CouldBeOrdinaryText(spelling)) {
        text = ReplaceAll(text, spelling, kRedacted);
      }
    }
  }
}

}  // namespace gtest_ctx::model
