// Whole files.
#ifndef GTEST_CTX_BASE_FILE_H_
#define GTEST_CTX_BASE_FILE_H_

#include <filesystem>
#include <string>
#include <string_view>

namespace gtest_ctx {

// The file's bytes. Throws BadInput with the system's reason.
std::string ReadFile(const std::filesystem::path& file);

// Readers see the old contents or the new, never a part. Creates the folder. Throws Outage, as on
// a full disk.
void WriteFileAtomically(const std::filesystem::path& file, std::string_view contents);

// Throws BadInput unless WriteFileAtomically could make the file now. Leaves nothing behind.
void CheckWritable(const std::filesystem::path& file);

// The system's words for errno.
std::string LastSystemError();

}  // namespace gtest_ctx

#endif  // GTEST_CTX_BASE_FILE_H_
