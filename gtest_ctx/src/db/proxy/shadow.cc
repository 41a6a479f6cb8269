#include "db/proxy/shadow.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>

#include "base/text.h"
#include "db/postgres/clock.h"
#include "db/postgres/meanings.h"
#include "db/proxy/wire.h"
#include "db/words.h"

namespace gtest_ctx::db::proxy {
namespace {

constexpr std::chrono::seconds kOwnTimeout(30);  // For our own short statements.

std::string ArrayOf(const auto& texts) {
  std::vector<std::string> literals;
  for (const std::string& text : texts) literals.push_back(postgres::Literal(text));
  return fmt::format("ARRAY[{}]::pg_catalog.text[]", fmt::join(literals, ", "));
}

}  // namespace

Shadow::Shadow(const Upstream& upstream, const postgres::Keywords& keywords)
    : upstream_(upstream), connection_(upstream.address, keywords) {}

postgres::TextRows Shadow::Execute(const std::string& sql) {
  return connection_.Execute(sql, After(kOwnTimeout));
}

postgres::Reply Shadow::Await() {
  postgres::Reply reply = connection_.Finish(After(kOwnTimeout));
  if (!reply) throw postgres::Disconnected("the database did not answer in time");
  if (postgres::IsError(reply)) throw postgres::ServerError(reply);
  return reply;
}

void Shadow::Begin() {
  if (PQtransactionStatus(connection_.get()) == PQTRANS_IDLE) Execute("BEGIN READ ONLY");
}

void Shadow::Abort() {
  Begin();
  connection_.Try("SELECT 1 / 0", After(kOwnTimeout));
}

void Shadow::End() {
  if (PQtransactionStatus(connection_.get()) != PQTRANS_IDLE) Execute("COMMIT");
}

bool Shadow::is_busy() const { return PQtransactionStatus(connection_.get()) == PQTRANS_ACTIVE; }

bool Shadow::is_aborted() const {
  return PQtransactionStatus(connection_.get()) == PQTRANS_INERROR;
}

void Shadow::DisableIdleTimeouts() {
  connection_.Try(
      "SELECT pg_catalog.set_config(name, '0', false) FROM pg_catalog.pg_settings "
      "WHERE name IN ('idle_session_timeout', 'idle_in_transaction_session_timeout', "
      "'transaction_timeout') AND setting <> '0'",
      After(kOwnTimeout));
}

std::set<std::string> Shadow::SettingsOfFunctions() {
  const std::string setter =
      R"(\mset(?:_config\s*\(\s*'+|\s+(?:local\s+|session\s+)?"?)(\w+\.[\w.]+))";
  std::set<std::string> names;
  for (const auto& row : Execute(fmt::format(
           "SELECT (pg_catalog.regexp_matches(prosrc, {}, 'gi'))[1] FROM pg_catalog.pg_proc "
           "WHERE oid >= 16384",
           postgres::Literal(setter)))) {
    names.insert(AsciiLower(row[0]));
  }
  return names;
}

SessionState Shadow::State(const std::set<std::string>& setting_names) {
  SessionState state;
  for (auto& row : Execute(fmt::format(R"(
      SELECT 'role', '', current_user::pg_catalog.text WHERE current_user <> session_user
      UNION ALL SELECT 'schema', '', pg_catalog.unnest(pg_catalog.current_schemas(true))
      UNION ALL SELECT 'setting', pg_catalog.lower(name), pg_catalog.current_setting(name, true)
      FROM (SELECT name FROM pg_catalog.pg_settings
            WHERE context = 'user' AND source IN ('client', 'session')
            UNION SELECT pg_catalog.unnest({} || ARRAY['search_path', 'timezone', 'datestyle',
                           'intervalstyle', 'extra_float_digits', 'bytea_output'])) names
      WHERE pg_catalog.current_setting(name, true) IS NOT NULL)",
                                       ArrayOf(setting_names)))) {
    if (row[0] == "role") state.role = std::move(row[2]);
    if (row[0] == "schema") state.search_path.push_back(std::move(row[2]));
    if (row[0] == "setting") state.settings[row[1]] = std::move(row[2]);
  }
  // Those of the shadow's own transaction.
  std::erase_if(state.settings,
                [](const auto& it) { return it.first.starts_with("transaction_"); });
  return state;
}

postgres::Reply Shadow::Describe(const std::string& sql, const std::vector<std::uint32_t>& types) {
  connection_.Sent(PQsendPrepare(connection_.get(), "",
                                 postgres::FreezeClock(sql, upstream_.clock).c_str(),
                                 static_cast<int>(types.size()), types.data()));
  Await();
  connection_.Sent(PQsendDescribePrepared(connection_.get(), ""));
  return Await();
}

std::string Shadow::WithValues(const Portal& portal) {
  const std::string& sql = portal.statement->sql;
  const postgres::Reply described = Describe(sql, portal.statement->types);
  const std::size_t count =
      std::min(portal.values.size(), static_cast<std::size_t>(PQnparams(described.get())));

  std::vector<Oid> types;
  std::vector<BinaryValue> binary;
  for (std::size_t i = 0; i < count; ++i) {
    types.push_back(PQparamtype(described.get(), static_cast<int>(i)));
    if (portal.values[i] && portal.value_formats.IsBinary(i)) {
      binary.push_back({types.back(), *portal.values[i]});
    }
  }
  const std::vector<std::string> decoded = AsText(binary);
  // With no modifier, bpchar would come out as "character", which is one character long.
  const postgres::TextRows type_names = Execute(fmt::format(
      "SELECT pg_catalog.format_type(pg_catalog.unnest('{{{}}}'::pg_catalog.oid[]), -1)",
      fmt::join(types, ",")));

  std::vector<std::string> literals;
  auto next_decoded = decoded.begin();
  for (std::size_t i = 0; i < count; ++i) {
    const std::optional<std::string>& value = portal.values[i];
    const bool is_binary = portal.value_formats.IsBinary(i);
    literals.push_back((value ? postgres::Literal(is_binary ? *next_decoded++ : *value) : "NULL") +
                       "::" + type_names[i][0]);
  }
  return db::WithValues(sql, literals, Engine::kPostgres);
}

// The server knows every type's binary form, an extension's too.
std::vector<std::string> Shadow::AsText(const std::vector<BinaryValue>& values) {
  constexpr std::size_t kAtOnce = 1500;  // A row has room for 1,664 columns.
  std::vector<std::string> texts;
  for (std::span rest = values; !rest.empty();) {
    const std::span some = rest.first(std::min(rest.size(), kAtOnce));
    rest = rest.subspan(some.size());
    std::vector<std::string> parameters;
    std::vector<Oid> types;
    std::vector<const char*> bytes;
    std::vector<int> lengths;
    for (const BinaryValue& value : some) {
      parameters.push_back(fmt::format("${}", parameters.size() + 1));
      types.push_back(value.type);
      bytes.push_back(value.bytes.data());
      lengths.push_back(static_cast<int>(value.bytes.size()));
    }
    const std::vector<int> formats(some.size(), 1);
    const int count = static_cast<int>(some.size());
    connection_.Sent(PQsendQueryParams(
        connection_.get(), fmt::format("SELECT {}", fmt::join(parameters, ",")).c_str(), count,
        types.data(), bytes.data(), lengths.data(), formats.data(), 0));
    const postgres::Reply reply = Await();
    for (int i = 0; i < count; ++i) texts.emplace_back(PQgetvalue(reply.get(), 0, i));
  }
  return texts;
}

std::vector<postgres::ResultColumn> Shadow::Prepare(const std::string& sql) {
  const postgres::Reply described = Describe(sql, {});
  std::vector<postgres::ResultColumn> columns;
  for (int i = 0; i < PQnfields(described.get()); ++i) {
    columns.push_back({PQfname(described.get(), i), PQftype(described.get(), i)});
  }
  return columns;
}

postgres::Answer Shadow::Run(bool keeps_rows) {
  connection_.Sent(PQsendQueryPrepared(connection_.get(), "", 0, nullptr, nullptr, nullptr, 0));
  const RowVisitor drop = [](const Row& /*row*/) {};
  postgres::Answer answer =
      postgres::FetchWithNotices(connection_, upstream_.timeout, keeps_rows ? nullptr : drop);
  if (answer.result.error && answer.result.error->kind == QueryError::Kind::kTooLarge) {
    const Deadline deadline = After(upstream_.timeout);
    while (connection_.Next(deadline)) {
    }
  }
  return answer;
}

std::optional<ResultSet> Shadow::Decode(std::string_view rows,
                                        const std::vector<postgres::ResultColumn>& columns,
                                        const Formats& formats) {
  ResultSet data;
  std::vector<Oid> types;
  for (const postgres::ResultColumn& column : columns) {
    data.columns.push_back(column.name);
    types.push_back(column.type);
  }
  std::vector<BinaryValue> binary;
  std::vector<Value*> undecoded;
  for (Fields fields(rows); !fields.rest().empty();) {
    if (fields.Int16() != columns.size()) return std::nullopt;
    Row& row = data.rows.emplace_back(columns.size());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const std::optional<std::string_view> bytes = fields.Value();
      if (!bytes) continue;
      if (formats.IsBinary(i)) {
        binary.push_back({columns[i].type, *bytes});
        undecoded.push_back(&row[i]);
      } else {
        row[i] = postgres::ValueOf(columns[i].type, *bytes);
      }
    }
  }
  if (!binary.empty()) {
    Execute("SAVEPOINT gtest_ctx");
    try {
      const std::vector<std::string> texts = AsText(binary);
      for (std::size_t i = 0; i < texts.size(); ++i) {
        *undecoded[i] = postgres::ValueOf(binary[i].type, texts[i]);
      }
    } catch (const postgres::ServerError&) {  // As for a record of no named type.
      Execute("ROLLBACK TO gtest_ctx; RELEASE gtest_ctx");
      return std::nullopt;
    }
    Execute("RELEASE gtest_ctx");
  }
  postgres::AddMeanings(connection_, types, data);
  return data;
}

}  // namespace gtest_ctx::db::proxy
