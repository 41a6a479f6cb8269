// The files that a run leaves, seen to before it starts: none may be old, and none unwritable.
#ifndef GTEST_CTX_PLUGIN_OUTPUTS_H_
#define GTEST_CTX_PLUGIN_OUTPUTS_H_

#include <filesystem>
#include <string>

#include "session/settings.h"
#include "store/plan.h"

namespace gtest_ctx::plugin {

// --out, or else the default for a suite of this name.
std::filesystem::path OutFolder(const Settings& settings, const std::string& suite,
                                const store::Shard& shard);

// Removes the reports and the GoogleTest file that an earlier run left where this one's will go, so
// that they cannot pass for its own. `gtest_output` is the value of --gtest_output. `suite` is the
// suite's name, or "" when its file did not load.
void RemoveEarlierResults(const Settings& settings, const std::string& gtest_output,
                          const std::string& suite, const store::Shard& shard);

// Where --gtest_output names a folder, GoogleTest adds a file for each run and earlier ones stay.
// So a run that cannot start adds one that says so.
void NoteFailureToStart(const std::string& gtest_output);

// Throws BadInput for a file that is written only once every turn has been paid for, and cannot be.
void CheckOutputsWritable(const Settings& settings, const std::string& gtest_output);

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_OUTPUTS_H_
