#include "db/postgres/meanings.h"

#include <fmt/format.h>

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "db/postgres/fetch.h"
#include "db/postgres/interval.h"
#include "db/postgres/money.h"
#include "db/results.h"
#include "types/value_meaning.h"

namespace gtest_ctx::db::postgres {
namespace {

constexpr Oid kTextType = 25;
constexpr Oid kMoneyType = 790;
constexpr Oid kPaddedType = 1042;
constexpr Oid kVarcharType = 1043;
constexpr Oid kIntervalType = 1186;

struct ArrayType {
  Oid element = 0;  // Never a domain.
  char delimiter = ',';
};

class MeaningReader {
 public:
  MeaningReader(Connection& connection, const std::function<void()>& begin)
      : connection_(connection), begin_(begin) {}

  Value Read(Oid type, Value value) {
    if (value.kind != Value::Kind::kText) return value;
    switch (type) {
      case kTextType:
      case kVarcharType:
        return value;
      case kMoneyType:
        return ReadMoney(std::move(value));
      case kPaddedType:
        return ReadPadded(std::move(value));
      case kIntervalType:
        if (const auto length = ParseInterval(value.text))
          return WithMeaning(std::move(value), *length);
        return value;
      default:
        return ReadArray(type, std::move(value));
    }
  }

 private:
  // Empty when the server refuses, which must not spoil the transaction.
  TextRows Ask(const std::string& sql) {
    const Deadline deadline = After(std::chrono::seconds(30));
    if (begin_ && PQtransactionStatus(connection_.get()) == PQTRANS_IDLE) begin_();
    TextRows rows;
    connection_.Try("SAVEPOINT gtest_ctx_meaning", deadline);
    try {
      rows = connection_.Execute(sql, deadline);
    } catch (const ServerError&) {
      connection_.Try("ROLLBACK TO gtest_ctx_meaning", deadline);
    }
    connection_.Try("RELEASE gtest_ctx_meaning", deadline);
    return rows;
  }

  static Value ReadPadded(Value value) {
    if (!value.text.ends_with(' ')) return value;
    Value trimmed{value.kind, value.text.substr(0, value.text.find_last_not_of(' ') + 1)};
    return WithMeaning(std::move(value), meaning::Unformatted{std::move(trimmed)});
  }

  Value ReadMoney(Value value) {
    if (!minus_one_) {
      const TextRows rows = Ask("SELECT (-1)::pg_catalog.money");
      minus_one_ = rows.empty() ? "" : rows[0][0];
    }
    std::optional<Value> amount = ParseMoney(value.text, *minus_one_);
    if (!amount) return value;
    return WithMeaning(std::move(value), meaning::Unformatted{*std::move(amount)});
  }

  // The server is asked, since an array of an enum or a domain has no fixed number.
  const ArrayType& ArrayTypeOf(Oid type) {
    const auto [entry, is_new] = arrays_.try_emplace(type);
    if (!is_new) return entry->second;
    for (const auto& row : Ask(fmt::format(R"(
        WITH RECURSIVE elements(type, delimiter) AS (
          SELECT typelem, typdelim FROM pg_catalog.pg_type
          WHERE oid = {} AND typoutput = 'pg_catalog.array_out'::pg_catalog.regproc
          UNION ALL
          SELECT typbasetype, delimiter
          FROM elements JOIN pg_catalog.pg_type ON oid = type AND typtype = 'd')
        SELECT type, delimiter
        FROM elements JOIN pg_catalog.pg_type ON oid = type AND typtype <> 'd')",
                                           type))) {
      entry->second = {static_cast<Oid>(std::stoul(row[0])), row[1][0]};
    }
    return entry->second;
  }

  Value ReadArray(Oid type, Value value) {
    if (!value.text.ends_with('}')) return value;
    const ArrayType& array = ArrayTypeOf(type);
    const std::size_t start = value.text.find('{');  // Bounds may come first: "[0:1]={a,b}".
    if (array.element == 0 || start == std::string::npos) return value;
    std::string_view rest = std::string_view(value.text).substr(start);
    std::optional<meaning::List> list = TakeList(array, rest);
    return list ? WithMeaning(std::move(value), *std::move(list)) : std::move(value);
  }

  // These remove what they read from `rest`.
  std::optional<meaning::List> TakeList(const ArrayType& array, std::string_view& rest) {
    meaning::List list;
    for (rest.remove_prefix(1); !rest.starts_with('}');) {
      if (rest.empty() || elements_left_ == 0) return std::nullopt;
      --elements_left_;
      std::optional<Value> element = TakeElement(array, rest);
      if (!element) return std::nullopt;
      list.elements.push_back(*std::move(element));
      if (rest.starts_with(array.delimiter)) rest.remove_prefix(1);
    }
    rest.remove_prefix(1);
    return list;
  }

  std::optional<Value> TakeElement(const ArrayType& array, std::string_view& rest) {
    const std::string_view start = rest;
    if (rest.starts_with('{')) {
      std::optional<meaning::List> inner = TakeList(array, rest);
      if (!inner) return std::nullopt;
      return WithMeaning(
          {Value::Kind::kText, std::string(start.substr(0, start.size() - rest.size()))},
          *std::move(inner));
    }
    const bool is_quoted = rest.starts_with('"');
    const auto is_end = [&](char c) {
      return is_quoted ? c == '"' : c == array.delimiter || c == '}';
    };
    std::string text;
    std::size_t at = is_quoted ? 1 : 0;
    for (; at < rest.size() && !is_end(rest[at]); ++at) {
      if (rest[at] == '\\' && at + 1 < rest.size()) ++at;
      text += rest[at];
    }
    if (at == rest.size()) return std::nullopt;
    rest.remove_prefix(is_quoted ? at + 1 : at);
    if (!is_quoted && text == "NULL") return Value();
    return Read(array.element, ValueOf(array.element, text));
  }

  Connection& connection_;
  const std::function<void()>& begin_;
  std::optional<std::string> minus_one_;
  std::map<Oid, ArrayType> arrays_;
  // An element takes far more memory than its text. Past this many, arrays stay text.
  std::size_t elements_left_ = kMaxResultBytes / sizeof(Value);
};

}  // namespace

void AddMeanings(Connection& connection, const std::vector<Oid>& types, ResultSet& data,
                 const std::function<void()>& begin) {
  MeaningReader reader(connection, begin);
  for (Row& row : data.rows) {
    for (std::size_t i = 0; i < types.size(); ++i)
      row[i] = reader.Read(types[i], std::move(row[i]));
  }
}

}  // namespace gtest_ctx::db::postgres
