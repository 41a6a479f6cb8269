#include "cli/init/names.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>

#include "base/text.h"

namespace gtest_ctx::init {
namespace {

bool IsCapital(char c) { return c >= 'A' && c <= 'Z'; }
bool IsSmall(char c) { return c >= 'a' && c <= 'z'; }

// Good enough to match a word with its plural.
std::string Singular(std::string word) {
  if (word == "people") return "person";
  if (word.size() > 4 && word.ends_with("ies")) return word.replace(word.size() - 3, 3, "y");
  for (const char* ending : {"sses", "xes", "ches", "shes", "tuses"}) {
    if (word.ends_with(ending)) return word.erase(word.size() - 2);
  }
  if (word.size() > 2 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us")) {
    word.pop_back();
  }
  return word;
}

bool NamesATeam(const Name& name) {
  return name.Has({"team", "org", "organization", "organisation", "account", "workspace", "tenant",
                   "company", "group", "project"});
}

// Whoever has a chat's webhook can post to it, while a tenant's own endpoint is no secret. An
// address that is stored as bytes is encrypted.
bool IsSecretAddress(const Table& table, const Column& column) {
  const Name name(column.name);
  const Name whole(table.name + "_" + column.name);
  if (name.EndsIn({"dsn"}) || name.HasPhrase({"database url", "connection string"})) return true;
  return name.EndsIn({"url", "uri"}) &&
         (column.type == "bytea" ||
          (whole.Has({"webhook"}) && whole.Has({"slack", "discord", "mattermost", "incoming"})));
}

}  // namespace

Name::Name(std::string_view name) {
  std::string spaced;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const bool ends_acronym = i + 1 < name.size() && IsSmall(name[i + 1]);
    if (i > 0 && IsCapital(name[i]) && (!IsCapital(name[i - 1]) || ends_acronym)) spaced += ' ';
    spaced += std::string_view("_-:.\\").find(name[i]) == std::string_view::npos ? name[i] : ' ';
  }
  for (const std::string& word : Split(AsciiLower(spaced), ' ')) {
    if (!word.empty()) words_.push_back(Singular(word));
  }
}

bool Name::Has(std::initializer_list<std::string_view> choices) const {
  return std::ranges::find_first_of(words_, choices) != words_.end();
}

bool Name::EndsIn(std::initializer_list<std::string_view> choices) const {
  return !words_.empty() && std::ranges::count(choices, words_.back()) > 0;
}

bool Name::HasPhrase(std::initializer_list<std::string_view> choices) const {
  const std::string text = " " + Joined() + " ";
  return std::ranges::any_of(choices, [&](std::string_view phrase) {
    return text.find(fmt::format(" {} ", phrase)) != std::string::npos;
  });
}

Name Name::WithoutLast() const {
  Name shorter = *this;
  if (!shorter.words_.empty()) shorter.words_.pop_back();
  return shorter;
}

std::string Name::Joined(std::string_view separator) const {
  return fmt::to_string(fmt::join(words_, separator));
}

bool IsAboutPeople(const Table& table) {
  const auto is_personal = [](const Column& column) {
    const Name name(column.name);
    return name.EndsIn({"email", "phone", "mobile", "surname", "username", "firstname", "lastname",
                        "birthday", "birthdate", "dob", "ssn"}) ||
           name.Has({"password", "birth"}) ||
           name.HasPhrase(
               {"first name", "last name", "full name", "email address", "phone number"});
  };
  return Name(table.name).EndsIn({"user",       "person",    "member",  "employee", "staff",
                                  "customer",   "client",    "contact", "profile",  "author",
                                  "patient",    "student",   "teacher", "admin",    "guest",
                                  "subscriber", "candidate", "driver",  "owner",    "recipient",
                                  "identity"}) ||
         std::ranges::any_of(table.columns, is_personal);
}

bool IsAboutTenants(const Table& table) {
  const auto suggests_tenants = [](const Column& column) {
    const Name name(column.name);
    const bool refers_to_owner =
        name.EndsIn({"id"}) && name.Has({"entity", "owner", "object", "record", "resource",
                                         "customer", "user", "account"});
    return refers_to_owner || name.Has({"ip"}) ||
           name.EndsIn({"payload", "body", "data", "arg", "argument", "param", "result", "change",
                        "config", "filename", "input", "output"});
  };
  const Name name(table.name);
  return NamesATeam(name) ||
         name.Has({"file",     "blob",    "attachment",  "upload",       "image",   "avatar",
                   "document", "log",     "audit",       "event",        "job",     "session",
                   "message",  "comment", "note",        "notification", "address", "order",
                   "invoice",  "payment", "transaction", "payload"}) ||
         std::ranges::any_of(table.columns, suggests_tenants);
}

bool IsTeamOf(const Table& members, const Table& table) {
  const Name name(table.name);
  return !name.EndsIn({"role", "permission", "status", "type", "plan", "tier", "level"}) &&
         (NamesATeam(name) || Name(members.name).HasPhrase({name.Joined()}));
}

bool ListsMembers(const Table& table) {
  const Name name(table.name);
  const auto is_role = [](const Column& column) { return Name(column.name).EndsIn({"role"}); };
  return name.EndsIn({"member", "membership", "seat", "collaborator", "participant"}) ||
         (name.Has({"user"}) && NamesATeam(name)) ||
         (std::ranges::any_of(table.columns, is_role) &&
          !name.Has({"invite", "invitation", "request", "message"}));
}

bool MayReferTo(const Table& table, const Table& target) {
  const std::string words = Name(target.name).Joined();
  const std::string id = words.substr(words.rfind(' ') + 1) + " id";
  return std::ranges::any_of(table.columns, [&](const Column& column) {
    return Name(column.name).HasPhrase({id}) && !NamesAnActor(column.name);
  });
}

bool NamesAnActor(const std::string& column) { return Name(column).Has({"by"}); }

bool NamesAnAmount(const std::string& column) {
  return Name(column).Has({"amount", "total", "price", "balance"});
}

bool LooksSecret(const Table& table, const Column& column) {
  if (column.kind != Value::Kind::kText && column.kind != Value::Kind::kJson) return false;
  const Name name(column.name);
  if (IsSecretAddress(table, column)) return true;
  if (!column.enum_labels.empty() ||
      name.EndsIn({"id", "at", "type", "name", "url", "prefix", "hint", "policy", "algorithm",
                   "method", "status", "usage", "count", "limit", "expiry"})) {
    return false;
  }
  const auto is_credential = [](const Name& words) {
    return words.Has({"password", "passwd", "pwd", "passphrase", "secret", "token", "apikey"}) ||
           words.HasPhrase({"api key", "private key", "access key", "hmac key", "signing key",
                            "encryption key", "license key", "backup code", "recovery code"});
  };
  const bool holds_the_credential =
      is_credential(Name(table.name)) && name.EndsIn({"value", "key", "hash", "digest", "code"});
  return is_credential(name) || holds_the_credential ||
         name.HasPhrase({"key hash", "hashed key"}) || name.Has({"encrypted", "ciphertext"}) ||
         name.EndsIn({"salt", "otp", "totp", "cvv", "cvc", "credential"});
}

}  // namespace gtest_ctx::init
