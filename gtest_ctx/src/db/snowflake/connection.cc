#include "db/snowflake/connection.h"

#include <fmt/format.h>

#include <future>
#include <string_view>
#include <thread>
#include <utility>

#include "base/interrupt.h"
#include "base/process.h"
#include "base/secrets.h"
#include "base/text.h"
#include "db/results.h"
#include "db/snowflake/values.h"

namespace gtest_ctx::db::snowflake {
namespace {

// The driver writes "[Snowflake] 002003 (42S02): message".
struct Failure {
  explicit Failure(const char* text)
      : message(Secrets::Known().Scrub(text == nullptr ? "" : text)) {
    constexpr std::string_view kDriver = "[Snowflake] ";
    while (message.starts_with(kDriver)) message.erase(0, kDriver.size());
    while (message.size() > 16 && message.find_first_not_of("0123456789") == 6 &&
           message.substr(6, 2) == " (" && message.substr(13, 3) == "): ") {
      code = std::stoi(message);
      state = message.substr(8, 5);
      message.erase(0, 16);
    }
  }

  std::string message;
  int code = 0;
  std::string state;  // Empty when it was not Snowflake that failed the call.
};

QueryError ErrorOfStatement(const Failure& failure, std::chrono::milliseconds timeout) {
  constexpr int kNoWarehouse = 606;
  constexpr int kPastTimeout = 630;
  constexpr int kFirstRunTimeCode = 100'000;
  if (failure.code == kPastTimeout) return TimedOut(timeout).error.value();
  if (failure.code == kNoWarehouse) {
    throw LastingOutage(
        "the session has no warehouse; add warehouse=NAME to 'url', and grant the role USAGE on "
        "it");
  }
  // 90064 is a suspended warehouse, and 90073 one whose resource monitor has run out.
  if (failure.state.empty() || failure.state.starts_with("08") || failure.state.starts_with("57") ||
      failure.code == 90'064 || failure.code == 90'073) {
    throw Outage("Snowflake did not run a statement: " + Excerpt(failure.message, 400),
                 ErrorCause::kUnreachable);
  }
  // What did not run is not checked for leaks, so any doubt counts as having run.
  const bool did_not_run = failure.message.starts_with("SQL compilation error") ||
                           (failure.code < kFirstRunTimeCode &&
                            (failure.state.starts_with("42") || failure.state.starts_with("02")));
  return {did_not_run ? QueryError::Kind::kInvalid : QueryError::Kind::kFailed, failure.message};
}

}  // namespace

struct Connection::Handles {
  explicit Handles(const Driver& loaded) : driver(loaded) {}
  ~Handles() {
    Owned<AdbcError> error;
    if (connection.private_data != nullptr) driver.connection_release(&connection, &error);
    error.Reset();
    if (database.private_data != nullptr) driver.database_release(&database, &error);
  }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;

  const Driver driver;
  AdbcHandle database{};
  AdbcHandle connection{};
};

// A statement under way.
struct Connection::Call : std::enable_shared_from_this<Call> {
  explicit Call(std::shared_ptr<Handles> session) : handles(std::move(session)) {}
  ~Call() {
    batch.Reset();
    stream.Reset();
    error.Reset();
    if (statement.private_data != nullptr) handles->driver.statement_release(&statement, &error);
  }
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  // Gives the step's status, or nothing at the deadline. The step has a thread of its own, since
  // the driver can take minutes to cancel it when Snowflake does not answer.
  std::optional<int> Await(std::function<int(Call&)> step, Deadline deadline) {
    constexpr std::chrono::milliseconds kPoll(50);
    std::packaged_task<int(Call&)> task(std::move(step));
    std::future<int> status = task.get_future();
    std::thread worker(
        [task = std::move(task), self = shared_from_this()]() mutable { task(*self); });
    const auto ends = [&] { return status.wait_for(kPoll) == std::future_status::ready; };
    while (std::chrono::steady_clock::now() < deadline && !Interrupted()) {
      if (!ends()) continue;
      worker.join();
      return status.get();
    }
    const Deadline last = After(std::chrono::seconds(2));
    bool has_ended = false;
    while (!has_ended && std::chrono::steady_clock::now() < last) {
      Owned<AdbcError> ignored;
      handles->driver.statement_cancel(&statement, &ignored);
      has_ended = ends();
    }
    has_ended ? worker.join() : worker.detach();
    if (Interrupted()) throw Outage("interrupted while Snowflake ran a statement");
    if (has_ended) return std::nullopt;
    throw Outage("Snowflake answered neither a statement nor the request to cancel it",
                 ErrorCause::kUnreachable);
  }

  void ThrowIfFetchFailed(int status) {
    if (status == 0) return;
    throw Outage("a result could not be fetched from Snowflake: " +
                 Excerpt(Failure(stream.get_last_error(&stream)).message, 120));
  }

  const std::shared_ptr<Handles> handles;
  AdbcHandle statement{};
  Owned<AdbcError> error;
  Owned<ArrowStream> stream;
  Owned<ArrowArray> batch;
};

Connection::Connection(const Driver& driver, const Login& login, std::chrono::milliseconds timeout)
    : timeout_(timeout), handles_(std::make_shared<Handles>(driver)) {
  std::map<std::string, std::string> options = login.options;
  options["STATEMENT_TIMEOUT_IN_SECONDS"] =
      std::to_string(std::chrono::ceil<std::chrono::seconds>(timeout).count());
  Owned<AdbcError> error;
  AdbcHandle* database = &handles_->database;
  bool is_set = driver.database_new(database, &error) == 0;
  for (const auto& [name, value] : options) {
    is_set =
        is_set && driver.database_set_option(database, name.c_str(), value.c_str(), &error) == 0;
  }
  if (!is_set || driver.database_init(database, &error) != 0) {
    throw BadInput("Snowflake's driver refuses the settings under 'database': " +
                   Excerpt(Failure(error.message).message));
  }
  if (driver.connection_new(&handles_->connection, &error) == 0 &&
      driver.connection_init(&handles_->connection, database, &error) == 0) {
    return;
  }
  const Failure failure(error.message);
  if (!failure.state.empty() && failure.code >= 390'000) {
    throw LastingOutage("Snowflake refused the login: " + Excerpt(failure.message, 400),
                        ErrorCause::kCredentialRejected);
  }
  // The cause comes after the request's URL.
  const std::size_t url_end = failure.message.rfind("\": ");
  throw Outage(
      fmt::format("Snowflake cannot be reached: {}.",
                  Excerpt(failure.message.substr(url_end == std::string::npos ? 0 : url_end + 3))),
      ErrorCause::kUnreachable);
}

std::optional<QueryError> Connection::Fetch(const std::string& sql, const RowSink& sink) {
  const Driver& driver = handles_->driver;
  const Deadline deadline = After(timeout_);
  const auto call = std::make_shared<Call>(handles_);
  if (driver.statement_new(&handles_->connection, &call->statement, &call->error) != 0 ||
      driver.statement_set_sql(&call->statement, sql.c_str(), &call->error) != 0) {
    throw Outage("Snowflake's driver failed: " + Excerpt(Failure(call->error.message).message));
  }
  const std::optional<int> status = call->Await(
      [](Call& it) -> int {
        std::int64_t rows = 0;
        return it.handles->driver.statement_execute(&it.statement, &it.stream, &rows, &it.error);
      },
      deadline);
  if (!status) return TimedOut(timeout_).error;
  if (*status != 0) return ErrorOfStatement(Failure(call->error.message), timeout_);

  Owned<ArrowSchema> schema;
  call->ThrowIfFetchFailed(call->stream.get_schema(&call->stream, &schema));
  std::vector<ColumnReader> readers;
  for (std::int64_t i = 0; i < schema.n_children; ++i) {
    const ArrowSchema& column = *schema.children[i];
    sink.columns.emplace_back(column.name == nullptr ? "" : column.name);
    if (readers.emplace_back(ReaderOfColumn(column))) continue;
    return QueryError{QueryError::Kind::kFailed,
                      fmt::format("column {} has a type that cannot be shown; cast it to VARCHAR",
                                  readers.size())};
  }
  while (true) {
    call->batch.Reset();
    const std::optional<int> fetched =
        call->Await([](Call& it) { return it.stream.get_next(&it.stream, &it.batch); }, deadline);
    if (!fetched) return TimedOut(timeout_).error;
    call->ThrowIfFetchFailed(*fetched);
    const ArrowArray& batch = call->batch;
    if (batch.release == nullptr) return std::nullopt;
    for (std::int64_t index = batch.offset; index < batch.offset + batch.length; ++index) {
      Row row;
      row.reserve(readers.size());
      for (const ColumnReader& read : readers)
        row.push_back(read(*batch.children[row.size()], index));
      if (!sink.add(std::move(row))) return TooLarge().error;
    }
  }
}

}  // namespace gtest_ctx::db::snowflake
