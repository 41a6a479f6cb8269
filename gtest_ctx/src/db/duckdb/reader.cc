#include "db/duckdb/reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "base/interrupt.h"
#include "base/text.h"
#include "db/duckdb/clock.h"
#include "db/duckdb/guard.h"
#include "db/duckdb/values.h"
#include "db/duckdb/watchdog.h"
#include "db/results.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::db::duckdb {
namespace {

using sql::duckdb::Result;
using sql::duckdb::State;

// As duckdb_statement_type numbers them.
constexpr int kSelectStatement = 1;
constexpr int kCreateStatement = 7;
constexpr int kMultiStatement = 27;

// A bug in DuckDB that one statement meets makes it refuse all others until it is opened again.
bool InvalidatesDatabase(const QueryResult& result) {
  return result.error && (result.error->message.starts_with("FATAL Error") ||
                          result.error->message.starts_with("INTERNAL Error"));
}

// One statement, from its text to its last row.
class Execution {
 public:
  Execution(const Connection& connection, const Query& query, std::chrono::milliseconds timeout,
            const RowVisitor& visit)
      : connection_(connection),
        query_(query),
        timeout_(timeout),
        visit_(visit),
        watchdog_(connection, After(timeout)) {}

  QueryResult Run(const std::string& statement) {
    std::vector<std::string> names;
    std::vector<std::string> casts;
    {
      Result result;
      if (std::optional<QueryResult> failure = Start(statement, result)) return *std::move(failure);
      for (Index i = 0; i < api_.column_count(result.get()); ++i) {
        names.emplace_back(api_.column_name(result.get(), i));
        const std::string_view type = readers_[i].needed_cast();
        casts.push_back(type.empty() ? fmt::format("#{}", i + 1)
                                     : fmt::format("CAST(#{} AS {})", i + 1, type));
      }
      if (AreReadable()) return Fetch(result, std::move(names));
    }
    Result result;
    if (std::optional<QueryResult> failure = Start(
            fmt::format("SELECT {} FROM ({}\n)", fmt::join(casts, ", "), statement), result)) {
      return *std::move(failure);
    }
    if (!AreReadable())
      return ResultOfError(QueryError::Kind::kFailed, "a column's type cannot be read");
    return Fetch(result, std::move(names));
  }

 private:
  bool AreReadable() const {
    return std::ranges::all_of(
        readers_, [](const ValueReader& reader) { return reader.needed_cast().empty(); });
  }

  QueryResult ResultOfError(QueryError::Kind kind, std::string_view error) const {
    if (Interrupted()) throw Outage("interrupted while waiting for the database");
    if (watchdog_.has_fired()) return TimedOut(timeout_);
    if (error.starts_with("IO Error")) {
      throw Outage("cannot read the DuckDB database: " + sql::duckdb::FirstLineOf(error));
    }
    if (error.starts_with("Out of Memory Error")) {
      return {
          .data = {},
          .error = QueryError{QueryError::Kind::kTooLarge,
                              "the statement needs more than a quarter of the machine's memory"}};
    }
    const std::size_t end = std::min(error.find('\n'), error.size());
    return {.data = {},
            .error = QueryError{kind, std::string(error.substr(0, end)),
                                std::string(Trim(error.substr(end)))}};
  }

  // DuckDB turns a PIVOT into statements that each make a temporary type of its columns' names, and
  // then the query. From 2.0 they come as one. No other text that the guard passes takes either
  // shape.
  std::optional<QueryResult> Start(const std::string& statement, Result& result) {
    Owned<&Api::destroy_extracted> parts;
    const Index count = api_.extract_statements(connection_.get(), statement.c_str(), parts.out());
    if (count == 0) return Invalid(api_.extract_statements_error(parts.get()));
    for (Index i = 0; i < count; ++i) {
      Owned<&Api::destroy_prepare> part;
      if (api_.prepare_extracted_statement(connection_.get(), parts.get(), i, part.out()) !=
          State::kSuccess) {
        const char* error = api_.prepare_error(part.get());
        return i == 0 ? Invalid(error) : Failed(error);
      }
      const int type = api_.prepared_statement_type(part.get());
      const bool is_last = i + 1 == count;
      const bool is_whole_pivot = type == kMultiStatement && count == 1;
      if (!is_whole_pivot && type != (is_last ? kSelectStatement : kCreateStatement)) {
        return Refused("only a SELECT may be run");
      }
      if (std::optional<std::string> why = Bind(part.get())) return Refused(*std::move(why));
      Result unused;
      Result& outcome = is_last ? result : unused;
      const auto execute = is_last ? api_.execute_prepared_streaming : api_.execute_prepared;
      if (execute(part.get(), outcome.get()) != State::kSuccess) return Failed(outcome);
    }
    readers_.clear();
    for (Index i = 0; i < api_.column_count(result.get()); ++i) {
      readers_.emplace_back(api_.column_logical_type(result.get(), i));
    }
    return std::nullopt;
  }

  // DuckDB works out constants and reads statistics as it plans, so a statement can fail on a
  // value already there. That error may quote the data, and so counts as having run.
  QueryResult Invalid(const char* text) const {
    const std::string_view error = text == nullptr ? "only a SELECT may be run" : text;
    const bool is_about_value =
        error.starts_with("Conversion Error") || error.starts_with("Out of Range Error");
    return ResultOfError(is_about_value ? QueryError::Kind::kFailed : QueryError::Kind::kInvalid,
                         error);
  }

  // All of its text is the message, which the leak check compares: the columns that it suggests
  // after a PIVOT are named after the data.
  QueryResult Failed(std::string_view error) const {
    return ResultOfError(QueryError::Kind::kFailed,
                         ReplaceAll(Trim(error.substr(0, error.rfind("\nLINE "))), "\n", " "));
  }
  QueryResult Failed(Result& result) const {
    return Failed(result.error().value_or("the statement failed"));
  }

  // Returns why not, if a parameter cannot be given its value.
  std::optional<std::string> Bind(Handle statement) const {
    for (Index i = 1; i <= api_.nparams(statement); ++i) {
      const std::string name = sql::duckdb::TakeString(api_.parameter_name(statement, i));
      std::size_t number = 0;
      std::from_chars(name.data(), name.data() + name.size(), number);
      if (number == 0 || number > query_.parameters.size()) return "there is no parameter $" + name;
      const std::string& value = query_.parameters[number - 1];
      if (api_.bind_varchar_length(statement, i, value.data(), value.size()) != State::kSuccess) {
        return fmt::format("the value of ${} is not UTF-8", name);
      }
    }
    return std::nullopt;
  }

  QueryResult Fetch(Result& result, std::vector<std::string> names) {
    const Deadline end_of_stream = After(StreamTimeout(timeout_));
    QueryResult fetched{.data = {.columns = std::move(names)}};
    RowCollector rows(fetched.data);
    auto bytes_left = static_cast<std::int64_t>(kMaxResultBytes);
    while (const sql::duckdb::Chunk chunk = result.Next()) {
      std::vector<Handle> vectors;
      for (Index i = 0; i < readers_.size(); ++i) {
        vectors.push_back(api_.data_chunk_get_vector(chunk.get(), i));
      }
      for (Index at = 0; at < api_.data_chunk_get_size(chunk.get()); ++at) {
        if (visit_) bytes_left = kMaxResultBytes;
        Row row;
        for (const ValueReader& reader : readers_) {
          row.push_back(reader.Read(vectors[row.size()], at, bytes_left));
        }
        if (bytes_left < 0) return TooLarge();
        if (visit_) {
          visit_(row);
          watchdog_.MoveTo(std::min(After(timeout_), end_of_stream));
        } else if (!rows.Add(std::move(row))) {
          return TooLarge();
        }
      }
    }
    // An interrupted stream may end as a whole one does.
    if (result.error() || watchdog_.has_fired()) return Failed(result);
    return fetched;
  }

  const Api& api_ = Library();
  const Connection& connection_;
  const Query& query_;
  const std::chrono::milliseconds timeout_;
  const RowVisitor& visit_;
  std::vector<ValueReader> readers_;
  Watchdog watchdog_;
};

}  // namespace

Reader::Reader(Catalogue catalogue, Options options)
    : catalogue_(std::move(catalogue)), options_(std::move(options)) {}

QueryResult Reader::Run(const Query& query) const { return Execute(query, nullptr); }

std::optional<QueryError> Reader::Stream(const Query& query, const RowVisitor& visit) const {
  return Execute(query, visit).error;
}

void Reader::CloseIdleConnections() const {
  const std::lock_guard lock(mutex_);
  instance_.reset();
}

Connection Reader::Connect() const {
  try {
    std::unique_lock lock(mutex_);
    if (!instance_) instance_.emplace(options_.file, Instance::Mode::kLocked);
    Connection connection(*instance_);
    lock.unlock();
    if (!options_.clock_macros.empty()) connection.Execute(options_.clock_macros);
    return connection;
  } catch (const BadInput& error) {
    CloseIdleConnections();
    throw Outage(fmt::format("cannot read the DuckDB database: {}", error.what()));
  }
}

QueryResult Reader::Execute(const Query& query, const RowVisitor& visit) const {
  Screened screened = Screen(query.sql);
  if (screened.refusal) return Refused(*std::move(screened.refusal));
  if (!options_.clock_macros.empty() && ReadsRealClock(query.sql)) {
    return Refused("write now() and its kin without 'system.' before them");
  }
  bool has_visited = false;
  RowVisitor tracked_visit;
  if (visit) {
    tracked_visit = [&](const Row& row) {
      has_visited = true;
      visit(row);
    };
  }
  const auto run = [&] {
    const Connection connection = Connect();
    QueryResult result =
        Execution(connection, query, options_.timeout, tracked_visit).Run(screened.statement);
    if (InvalidatesDatabase(result)) CloseIdleConnections();
    return result;
  };
  QueryResult result = run();
  // Another thread's statement may have been the cause, so try again, unless rows would repeat.
  if (InvalidatesDatabase(result) && !has_visited) return run();
  return result;
}

}  // namespace gtest_ctx::db::duckdb
