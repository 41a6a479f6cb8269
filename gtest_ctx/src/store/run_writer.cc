#include "store/run_writer.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <mutex>
#include <system_error>
#include <utility>

#include "base/descriptor.h"
#include "base/file.h"
#include "base/json.h"
#include "store/differences.h"
#include "store/earlier_runs.h"
#include "store/journal.h"
#include "store/plan_json.h"
#include "store/redact.h"
#include "store/turn_index.h"

namespace gtest_ctx::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNotOurs =
    "It was not written by this gtest_ctx, so it is left alone: move it, or choose another --out.";

int OpenFolder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error == std::errc::no_space_on_device) {
    throw LastingOutage(folder.string() + ": cannot be made: " + error.message());
  }
  const int descriptor = error ? -1 : open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor >= 0) return descriptor;
  throw BadInput({folder.string()}, fmt::format("cannot hold the run: {}. Choose another --out.",
                                                error ? error.message() : LastSystemError()));
}

// Held until it is closed or the process ends, however it ends.
Descriptor LockFolder(const fs::path& folder) {
  Descriptor lock(OpenFolder(folder));
  // A file system that has no locks is no reason to refuse the run.
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw FolderInUse({folder.string()},
                      "another run is writing here. Wait for it, or choose another --out.");
  }
  return lock;
}

// The plan of the run already in the folder. Throws BadInput rather than lose someone else's file.
std::optional<Plan> EarlierPlan(const fs::path& folder) {
  if (fs::exists(folder / kPlanFile)) return ReadPlan(folder / kPlanFile, kNotOurs);
  for (const std::string_view name : {kTurnsFile, kCasesFile, kRepliesFile}) {
    if (fs::is_regular_file(folder / name) && !fs::is_empty(folder / name)) {
      throw BadInput({(folder / name).string()},
                     fmt::format("has no {} beside it. {}", kPlanFile, kNotOurs));
    }
  }
  return std::nullopt;
}

// Checks that the folder can take the run, and returns the text of the plan to save.
std::string Prepare(const fs::path& folder, const Plan& plan, const std::optional<Plan>& earlier,
                    bool resume) {
  if (!earlier) return PlanText(plan);
  if (resume) {
    if (const auto changes = TurnDifferences(*earlier, plan); !changes.empty()) {
      throw BadInput({(folder / kPlanFile).string()},
                     fmt::format("cannot resume, because the configuration has changed: {}. "
                                 "Change it back, or run without --resume to start again.",
                                 fmt::join(changes, "; ")));
    }
  }
  RemoveReportFiles(folder);  // If this run is killed, they must not pass for its own.
  if (!resume || earlier->jobs <= plan.jobs) return PlanText(plan);
  Plan contended = plan;  // The kept turns' latency was measured with that many jobs.
  contended.jobs = earlier->jobs;
  return PlanText(contended);
}

void WritePlan(const fs::path& folder, const std::string& text) {
  try {
    WriteFileAtomically(folder / kPlanFile, text);
  } catch (const Outage& outage) {
    throw LastingOutage(outage.what());
  }
}

}  // namespace

void RemoveReports(const fs::path& folder) {
  try {
    if (!fs::exists(folder / kPlanFile)) return;
    const Descriptor lock = LockFolder(folder);
    if (EarlierPlan(folder)) RemoveReportFiles(folder);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): in use, or not ours.
  }
}

struct RunWriter::Files {
  Files(Descriptor held, const fs::path& folder, const Plan& plan)
      : path(folder),
        lock(std::move(held)),
        redacted(plan.redacted),
        turns(folder / kTurnsFile, Journal::Mode::kWrite),
        cases(folder / kCasesFile, Journal::Mode::kWrite),
        index(plan) {}

  std::optional<TurnIndex::Entry> Find(const TurnKey& key) {
    const std::lock_guard guard(mutex);
    return index.Find(key);
  }

  const fs::path path;
  Descriptor lock;
  const bool redacted;
  std::mutex mutex;
  Journal turns;
  Journal cases;
  TurnIndex index;
};

RunWriter::RunWriter(const fs::path& folder, const Plan& plan, bool resume, Replaced replaced) {
  Descriptor lock = LockFolder(folder);
  std::optional<Plan> earlier = EarlierPlan(folder);
  if (earlier && resume) {
    BringBackUnfinished(folder, *earlier, plan);
    earlier = EarlierPlan(folder);
  }
  const std::string plan_text = Prepare(folder, plan, earlier, resume);
  if (earlier && !resume && replaced == Replaced::kSetAsideIfPaidFor) {
    set_aside_ = SetAsideIfPaidFor(folder, *earlier);
  }
  if (plan.redacted) RemoveUnredacted(folder);
  if (!fs::exists(set_aside_)) set_aside_.clear();
  files_ = std::make_unique<Files>(std::move(lock), folder, plan);
  if (resume) {
    files_->index.Load(files_->turns, [](PlanIndex::Position) { return true; });
    files_->turns.Mend();
  } else {
    files_->turns.Clear();
    std::error_code ignored;
    fs::remove(folder / kRepliesFile, ignored);
  }
  files_->cases.Clear();  // Checks cost nothing, so a resumed run makes them all again.
  WritePlan(folder, plan_text);
}

RunWriter::~RunWriter() = default;

void RunWriter::Append(const Turn& turn, const std::string& inputs) {
  std::string line = files_->redacted ? files_->index.Line(Redacted(turn), inputs)
                                      : files_->index.Line(turn, inputs);
  const std::lock_guard guard(files_->mutex);
  files_->index.Add(turn, files_->turns, files_->turns.Append(std::move(line))).inputs = inputs;
}

void RunWriter::Append(const CaseOutcome& outcome) {
  std::string line = Dump(files_->redacted ? ToJson(Redacted(outcome)) : ToJson(outcome));
  const std::lock_guard guard(files_->mutex);
  files_->cases.Append(std::move(line));
}

void RunWriter::Conclude(GateOutcome outcome) {
  Plan concluded = ReadPlan(files_->path / kPlanFile, kNotOurs);
  concluded.gate = outcome;
  WritePlan(files_->path, PlanText(concluded));
}

void RunWriter::SaveBilledStatements(std::int64_t count) {
  Plan billed = ReadPlan(files_->path / kPlanFile, kNotOurs);
  billed.billed_statements = count;
  WritePlan(files_->path, PlanText(billed));
}

std::optional<Turn> RunWriter::FindMeasured(const TurnKey& key, const std::string& inputs) const {
  const std::optional<TurnIndex::Entry> entry = files_->Find(key);
  if (!entry || !entry->measured) return std::nullopt;
  if (!entry->inputs.empty() && entry->inputs != inputs) return std::nullopt;
  return entry->Read();
}

std::optional<Turn> RunWriter::Find(const TurnKey& key) const {
  const std::optional<TurnIndex::Entry> entry = files_->Find(key);
  if (!entry) return std::nullopt;
  return entry->Read();
}

}  // namespace gtest_ctx::store
