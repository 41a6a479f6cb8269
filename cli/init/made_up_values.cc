#include "cli/init/made_up_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "base/hash.h"
#include "base/instant.h"
#include "base/text.h"
#include "cli/init/names.h"
#include "db/words.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx::init {
namespace {

using Values = std::vector<std::string>;

constexpr std::array<const char*, kSeededTenants> kTenantNames = {"Alder", "Birch", "Cedar"};

int Serial(RowPlace place) { return place.tenant * kRowsPerTenant + place.row; }

// The n of varchar(n), vector(n) or float[n], or 0.
std::size_t SizeOfType(const Column& column) {
  const std::size_t open =
      column.type.ends_with(']') ? column.type.rfind('[') : column.type.find('(');
  return open == std::string::npos ? 0 : std::strtoul(&column.type[open + 1], nullptr, 10);
}

std::string ListOfOnes(const Column& column) {
  const Values ones(std::max<std::size_t>(SizeOfType(column), 1), "1");
  return fmt::format("[{}]", fmt::join(ones, ","));
}

std::string CodeOfLength(std::size_t length, RowPlace place) {
  return std::string(length - 1, 'X') + static_cast<char>('A' + Serial(place));
}

Values AsLiterals(Values texts) {
  for (std::string& text : texts) text = QuoteLiteral(text);
  return texts;
}

// An invoice's `id` and another table's `invoice_id` get the same values, so that they join even
// with no foreign key.
class ValueMaker {
 public:
  ValueMaker(const Table& table, const Column& column, RowPlace place)
      : column_(column),
        place_(place),
        name_(column.name),
        is_id_(name_.EndsIn({"id", "uuid"})),
        topic_(name_.Joined() == "id" || name_.Joined() == "name" ? Name(table.name)
               : is_id_                                           ? name_.WithoutLast()
                                                                  : name_),
        hash_(ShortHash(topic_.Joined())) {}

  Values Numbers() const {
    const int salt = std::stoi(hash_.substr(0, 4), nullptr, 16);
    const int id = (10 + salt % 290) * 100 + (place_.tenant + 1) * 10 + place_.row + 1;
    const int amount = 100 + salt % 400 + place_.tenant * 530 + place_.row * 170;
    const bool is_choice = name_.EndsIn({"status", "state", "type", "kind", "mode", "role"});
    const bool is_small =
        name_.EndsIn({"count", "quantity", "position", "order", "version", "rate"});
    const int first = is_id_      ? id
                      : is_choice ? place_.row % 2
                      : is_small  ? Serial(place_) + 1
                                  : amount;
    Values values;
    for (const int number :
         {first, Serial(place_) + 1, 0, 1, 9000 + Serial(place_), 90'000'000 + id}) {
      values.push_back(std::to_string(number));
    }
    if (column_.kind == Value::Kind::kDecimal) values.emplace_back("0.5");
    return values;
  }

  Values Times(std::chrono::sys_seconds now) const {
    const bool is_ahead = name_.Has(
        {"end", "ending", "ended", "expire", "expiry", "expiration", "due", "to", "until", "next"});
    const int days = (is_ahead ? 60 : -2) - 20 * (kRowsPerTenant - 1 - place_.row) - place_.tenant;
    Values values;
    for (const int shift : {days, days + 100, days - 100}) {
      const std::string instant = FormatInstant(now + std::chrono::days(shift));
      values.push_back(
          ReplaceAll(instant.substr(0, column_.kind == Value::Kind::kDate ? 10 : 19), "T", " "));
    }
    return AsLiterals(values);
  }

  Values Texts() const {
    const std::string type = AsciiLower(column_.type);
    if (type.ends_with("[]")) return AsLiterals({"{}", "{" + Slug() + "}", "{1}", "[]"});
    if (type == "uuid") return AsLiterals({Uuid()});
    const bool is_string = type.empty() || type == "bytea" || type == "blob" || type == "clob" ||
                           type.find("char") != std::string::npos || type.ends_with("text");
    Values values = {Natural(), Slug(), Email(), "https://example.com/" + Slug()};
    if (!is_string) {
      // Such a type, or a domain, takes only some of these.
      values.insert(values.end(),
                    {Uuid(), fmt::format("192.0.2.{}", Serial(place_) + 1), "09:00",
                     ListOfOnes(column_), "(1,2)", "empty", std::to_string(Serial(place_) + 1)});
    } else if (const std::size_t most = SizeOfType(column_); most > 0) {
      std::erase_if(values, [&](const std::string& text) { return text.size() > most; });
      values.push_back(CodeOfLength(std::min<std::size_t>(most, 6), place_));
    }
    return AsLiterals(values);
  }

 private:
  std::string Slug() const {
    return fmt::format("{}_{}_{}", AsciiLower(kTenantNames.at(place_.tenant)), topic_.Joined("_"),
                       place_.row + 1);
  }

  std::string Email() const {
    return fmt::format("{}{}@{}.example", hash_.substr(0, 4), place_.row + 1,
                       AsciiLower(kTenantNames.at(place_.tenant)));
  }

  std::string Uuid() const {
    return fmt::format("{}-{:04}-4000-8000-{:012}", hash_.substr(0, 8), place_.tenant + 1,
                       place_.row + 1);
  }

  std::string Natural() const {
    if (name_.EndsIn({"email"})) return Email();
    if (name_.EndsIn({"url"})) return "https://example.com/" + Slug();
    if (name_.Has({"currency"})) return place_.row == 1 ? "EUR" : "USD";
    if (name_.Has({"country"})) return place_.row == 1 ? "FR" : "US";
    if (name_.EndsIn({"timezone"})) return "UTC";
    if (name_.EndsIn({"locale", "language"})) return "en";
    if (name_.EndsIn({"status"})) return place_.row == 1 ? "pending" : "active";
    if (name_.Has({"phone"})) return fmt::format("+1202555010{}", Serial(place_));
    if (!name_.EndsIn({"name", "title", "description", "body", "note", "message", "subject"}))
      return Slug();
    return fmt::format("{} {} {}", kTenantNames.at(place_.tenant), topic_.Joined(), place_.row + 1);
  }

  const Column& column_;
  const RowPlace place_;
  const Name name_;
  const bool is_id_;
  const Name topic_;
  const std::string hash_;
};

}  // namespace

Values ValuesFor(const Table& table, const Column& column, RowPlace place,
                 std::chrono::sys_seconds now) {
  const ValueMaker maker(table, column, place);
  const bool marks_removal = Name(column.name).Has({"deleted", "archived", "discarded", "revoked"});
  Values values;
  if (!column.enum_labels.empty()) {
    values = AsLiterals(column.enum_labels);
    std::rotate(values.begin(), values.begin() + place.row % std::ssize(values), values.end());
  } else if (column.kind == Value::Kind::kBoolean) {
    values = place.row == 1 && !marks_removal ? Values{"true", "false"} : Values{"false", "true"};
  } else if (column.kind == Value::Kind::kInteger || column.kind == Value::Kind::kDecimal) {
    values = maker.Numbers();
  } else if (column.kind == Value::Kind::kDate || column.kind == Value::Kind::kTimestamp) {
    values = maker.Times(now);
  } else if (column.kind == Value::Kind::kJson) {
    values = AsLiterals({"{}", "[]", ListOfOnes(column)});
  } else {
    values = maker.Texts();
  }
  const bool is_key = std::ranges::count(table.primary_key, column.name) > 0;
  if (column.nullable && !is_key)
    values.insert(marks_removal ? values.begin() : values.end(), "NULL");
  return values;
}

Values ValuesFrom(const std::string& constraint, const Column& column, RowPlace place) {
  constexpr std::int64_t kLongestText = 200;
  const db::Words words(constraint);
  const bool is_number =
      column.kind == Value::Kind::kInteger || column.kind == Value::Kind::kDecimal;
  Values values;
  for (std::size_t i = 0; i < words.size() && column.enum_labels.empty(); ++i) {
    if (words.IsKind(i, sql::Token::Kind::kString) && column.kind != Value::Kind::kBoolean) {
      const bool fits =
          is_number || SizeOfType(column) == 0 || words.Meaning(i).size() <= SizeOfType(column);
      if (fits) values.push_back(QuoteLiteral(words.Meaning(i)));
    }
    if (!words.IsKind(i, sql::Token::Kind::kNumber) || words.Meaning(i).size() > 12) continue;
    const std::int64_t number = std::strtoll(words.Meaning(i).c_str(), nullptr, 10);
    if (is_number) {
      values.insert(values.end(), {words.Meaning(i), std::to_string(number + 1 + place.row),
                                   std::to_string(number - 1 - place.row)});
    } else if (column.kind == Value::Kind::kText && number > 0 && number < kLongestText &&
               (SizeOfType(column) == 0 || std::cmp_less_equal(number, SizeOfType(column)))) {
      values.push_back(QuoteLiteral(CodeOfLength(static_cast<std::size_t>(number), place)));
    }
  }
  return values;
}

std::string SubjectNumbered(int number, const std::vector<const Column*>& columns) {
  const auto place = static_cast<std::size_t>(number - 1);
  for (const Column* column : columns) {
    if (AsciiLower(column->type) == "uuid")
      return fmt::format("00000000-0000-4000-8000-{:012}", number);
    if (column->kind != Value::Kind::kText) return std::to_string(number);
    if (place < column->enum_labels.size()) return column->enum_labels[place];
  }
  const auto is_short = [](const Column* it) {
    return SizeOfType(*it) > 0 && SizeOfType(*it) < 12;
  };
  return fmt::format("{}{}", std::ranges::any_of(columns, is_short) ? "t" : "tenant-", number);
}

}  // namespace gtest_ctx::init
