#include "db/postgres/look_alike.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx::db::postgres {
namespace {

// One locale's name can mean several orders: musl sorts en_US by bytes, and glibc changed in 2.28.
// These tell apart the treatment of case, punctuation, digits and, where they can be stored,
// accents.
std::vector<std::string> SortedSample(Connection& connection, bool with_accents) {
  std::vector<std::string> sorted;
  for (const auto& row : connection.Execute(fmt::format(
           "SELECT word FROM unnest(string_to_array('a,A,b,B,ab,aB,Ab,a b,a-b,a_b,a.c,a c,aa,ac,"
           "ch,d,h,i,z,_z,-a,1-1,11,1a,2,10,$1{}', ',')) word ORDER BY word",
           with_accents ? ",ä,å,é,É,e,f,ñ,o,ö,ß,ss,я,中" : ""))) {
    sorted.push_back(row[0]);
  }
  return sorted;
}

// Null when this machine lacks the locale.
std::shared_ptr<PrivateDatabase> CreateWithLocale(const std::string& options) {
  try {
    return std::make_shared<PrivateDatabase>("template0", options);
  } catch (const ServerError&) {
    return nullptr;
  }
}

LookAlike CreateWithCollationOf(Connection& original) {
  // As JSON, since the columns differ from version to version.
  const std::vector<std::string> locale = original.Execute(R"(
      SELECT d ->> 'datcollate', d ->> 'datctype', d ->> 'datlocprovider',
             coalesce(d ->> 'datlocale', d ->> 'daticulocale'), d ->> 'daticurules',
             current_setting('server_encoding') = 'UTF8'
      FROM pg_database, to_jsonb(pg_database) d WHERE datname = current_database())")[0];
  const bool is_icu = locale[2] == "i";
  const bool with_accents = locale[5] == "t";
  const std::vector<std::string> order = SortedSample(original, with_accents);

  const auto icu = [](const std::string& name) {
    return "LOCALE_PROVIDER icu ICU_LOCALE " + QuoteLiteral(name);
  };
  const std::shared_ptr<PrivateDatabase> namesake = CreateWithLocale(
      is_icu ? icu(locale[3]) + (locale[4].empty() ? "" : " ICU_RULES " + QuoteLiteral(locale[4]))
             : fmt::format("LC_COLLATE {} LC_CTYPE {}", QuoteLiteral(locale[0]),
                           QuoteLiteral(locale[1])));
  if (namesake) {
    Connection connection(namesake->Address());
    if (SortedSample(connection, with_accents) == order) return {namesake};
  }
  if (std::ranges::is_sorted(order)) return {std::make_shared<PrivateDatabase>()};

  const std::string language = ReplaceAll(locale[0].substr(0, locale[0].find('.')), "_", "-");
  std::shared_ptr<PrivateDatabase> nearest = namesake ? namesake : CreateWithLocale(icu(language));
  return {nearest ? std::move(nearest) : std::make_shared<PrivateDatabase>(), false};
}

// Those of the database and of the login, the most specific last.
void CopyResultSettings(Connection& original, const PrivateDatabase& copy) {
  const TextRows settings = original.Execute(R"(
      SELECT name, substr(setting, length(name) + 2)
      FROM pg_db_role_setting, unnest(setconfig) setting, split_part(setting, '=', 1) name
      WHERE setdatabase IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
        AND setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = session_user))
        AND (name LIKE '%.%' OR name IN ('default_text_search_config', 'array_nulls',
                                         'transform_null_equals', 'xmlbinary', 'xmloption'))
      ORDER BY setrole <> 0, setdatabase <> 0)");
  if (settings.empty()) return;
  Connection admin(copy.Address());
  for (const auto& setting : settings) {
    // One that this server refuses belongs to an extension that it lacks.
    admin.Try(fmt::format("ALTER DATABASE {} SET {} = {}", copy.name(), QuoteIdentifier(setting[0]),
                          QuoteLiteral(setting[1])));
  }
}

}  // namespace

LookAlike CreateLookAlike(Connection& original) {
  LookAlike made = CreateWithCollationOf(original);
  CopyResultSettings(original, *made.database);
  return made;
}

}  // namespace gtest_ctx::db::postgres
