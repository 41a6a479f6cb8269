#include "base/secrets.h"

#include <gtest/gtest.h>

#include <string>

#include "base/process.h"

namespace gtest_ctx {
namespace {

std::string AfterSetting(const std::string& name, const std::string& value,
                         const std::string& text) {
  Secrets secrets;
  secrets.AddSetting(name, value);
  return secrets.Scrub(text);
}

TEST(Secrets, AreKnownByTheirNames) {
  for (const char* name : {"OPENAI_API_KEY", "PGPASSWORD", "AWS_BEARER_TOKEN_BEDROCK", "MYSQL_PWD",
                           "AWS_ACCESS_KEY_ID", "x-api-key", "Cookie", "CLIENT_SECRET"}) {
    EXPECT_EQ(AfterSetting(name, "q7w8e9r0", "bad q7w8e9r0!"), "bad [redacted]!") << name;
  }
  for (const char* name : {"MAX_TOKENS", "TENANT", "PWD", "AUTHOR", "SSH_AUTH_SOCK"}) {
    EXPECT_EQ(AfterSetting(name, "q7w8e9r0", "q7w8e9r0"), "q7w8e9r0") << name;
  }
  EXPECT_EQ(AfterSetting("USE_AUTH", "true", "true"), "true");
  EXPECT_EQ(AfterSetting("SIGNING_KEY", "/dev/null", "/dev/null"), "/dev/null");
}

TEST(Secrets, AreFoundInHeadersAndUrls) {
  EXPECT_EQ(AfterSetting("authorization", "Bearer q7w8e9r0", "q7w8e9r0"), "[redacted]");
  EXPECT_EQ(AfterSetting("DB", "postgresql://ann:q7w8e9r0@db/x", "ann q7w8e9r0"), "ann [redacted]");
  EXPECT_EQ(AfterSetting("DB", "postgresql://ann:postgres@db/x", "postgresql://ann:postgres@db"),
            "postgresql://[redacted]db");
  EXPECT_EQ(
      AfterSetting("url", "http://localhost:80/a?tenant=acme&token=q7w8e9r0", "acme q7w8e9r0"),
      "acme [redacted]");
  EXPECT_EQ(AfterSetting("PASSWORD", R"(q7"w8e9)", R"({"p":"q7\"w8e9"})"), R"({"p":"[redacted]"})");
}

TEST(Secrets, AreHiddenBeforeTextIsCut) {
  RememberSecrets("token", "z1z2z3z4z5z6z7z8");
  EXPECT_EQ(ScrubbedExcerpt("is z1z2z3z4z5z6z7z8", 13), "is [redacted]");

  Process child({.command = {"sh", "-c", "printf 'z1z2z3z4z5z6z7z8%0790d' 0 >&2"}});
  child.Wait(After(std::chrono::minutes(1)));
  EXPECT_EQ(child.ErrorTail().find("z8"), std::string::npos);
}

}  // namespace
}  // namespace gtest_ctx
