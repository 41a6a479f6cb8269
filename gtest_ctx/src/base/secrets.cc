#include "base/secrets.h"

#include <fmt/format.h>
#include <openssl/rand.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <functional>
#include <mutex>
#include <system_error>

#include "base/http.h"
#include "base/json.h"
#include "base/process.h"
#include "base/text.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx {
namespace {

constexpr std::string_view kRedacted = "[redacted]";

struct RememberedSecrets {
  std::mutex mutex;
  Secrets secrets;
};

RememberedSecrets& Remembered() {
  static auto* const kRemembered = new RememberedSecrets;  // Outlives the threads that use it.
  return *kRemembered;
}

bool CouldBeOrdinaryText(std::string_view secret) {
  const auto is_letter = [](unsigned char it) { return std::isalpha(it) != 0 || it == '_'; };
  return secret.size() < 8 || (secret.size() < 12 && std::ranges::all_of(secret, is_letter));
}

bool NamesCredential(std::string_view name) {
  const std::string words = '_' + ReplaceAll(AsciiLower(name), "-", "_") + '_';
  for (const char* ending : {"key_", "token_", "secret_", "password_", "passwd_", "_pass_", "_pat_",
                             "_auth_", "_authorization_", "_cookie_", "_credentials_", "_sig_"}) {
    if (words.ends_with(ending)) return true;
  }
  for (const char* part : {"_api_key_", "_access_key_", "_secret_key_", "_bearer_token_"}) {
    if (words.find(part) != std::string::npos) return true;
  }
  return name != "PWD" && words.ends_with("_pwd_");
}

// Such a name can also hold a switch, or say where the credential is kept.
bool IsSwitchOrPath(const std::string& value) {
  const std::string word = AsciiLower(value);
  std::error_code ignored;
  return word == "true" || word == "false" || word == "none" ||
         (value.starts_with('/') && std::filesystem::exists(value, ignored));
}

}  // namespace

Secrets Secrets::Known() {
  std::unique_lock lock(Remembered().mutex);
  Secrets known = Remembered().secrets;
  lock.unlock();
  for (const auto& [name, value] : InheritedVariables()) known.AddSetting(name, value);
  return known;
}

void Secrets::AddSetting(std::string_view name, const std::string& value) {
  if (NamesCredential(name) && !IsSwitchOrPath(value)) {
    Add(value);
    const std::string scheme = AsciiLower(value.substr(0, value.find(' ')));
    if (scheme == "bearer" || scheme == "basic" || scheme == "token") {
      Add(std::string(Trim(std::string_view(value).substr(scheme.size()))));
    }
  }
  const std::size_t scheme_end = value.find("://");
  if (scheme_end == std::string::npos) return;
  const std::string rest = value.substr(scheme_end + 3);
  const std::string login = rest.substr(0, rest.substr(0, rest.find('/')).rfind('@') + 1);
  if (const std::size_t colon = login.find(':'); colon != std::string::npos) {
    const std::string password = login.substr(colon + 1, login.size() - colon - 2);
    // One like "postgres" is hidden only where it stands as a password.
    Add(CouldBeOrdinaryText(password) ? login : password);
  }
  if (const std::size_t query = rest.find('?'); query != std::string::npos) {
    for (const std::string& pair : Split(rest.substr(query + 1), '&')) {
      const std::size_t equals = pair.find('=');
      if (NamesCredential(pair.substr(0, equals))) Add(pair.substr(equals + 1));
    }
  }
}

void Secrets::Add(const std::string& secret) {
  if (secret.size() < 4) return;  // Hiding "x" would garble every message.
  const std::string quoted = Dump(secret);
  for (const std::string& spelling :
       {secret, PercentEncoded(secret), ReplaceAll(secret, "/", "\\/"),
        quoted.substr(1, quoted.size() - 2)}) {
    if (std::ranges::count(spellings_, spelling) == 0) spellings_.push_back(spelling);
  }
  // One secret can hold another.
  std::ranges::sort(spellings_, std::greater(), [](const auto& text) { return text.size(); });
}

std::string Secrets::Scrub(std::string text) const {
  for (const std::string& spelling : spellings_) text = ReplaceAll(text, spelling, kRedacted);
  return text;
}

void Secrets::ScrubReply(std::string& reply) const {
  for (const std::string& spelling : spellings_) {
    if (reply.find(spelling) != std::string::npos && !CouldBeOrdinaryText(spelling)) {
      reply = ReplaceAll(reply, spelling, kRedacted);
    }
  }
}

void Secrets::ScrubReply(Json& reply) const {
  if (reply.is_structured()) {
    for (Json& part : reply) ScrubReply(part);
  } else if (reply.is_string()) {
    ScrubReply(reply.get_ref<std::string&>());
  }
}

void RememberSecrets(std::string_view name, const std::string& value) {
  const std::lock_guard lock(Remembered().mutex);
  Remembered().secrets.AddSetting(name, value);
}

std::string RandomToken() {
  std::array<unsigned char, 24> bytes{};
  if (RAND_bytes(bytes.data(), static_cast<int>(bytes.size())) != 1) {
    throw Outage("the system gave no random bytes for a token");
  }
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

std::string ScrubbedExcerpt(std::string_view text, std::size_t max_bytes) {
  return Excerpt(Secrets::Known().Scrub(std::string(text)), max_bytes);
}

}  // namespace gtest_ctx
