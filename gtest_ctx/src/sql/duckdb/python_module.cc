// A module leaves Python's symbols undefined, and the loader refuses it while they are. Loading
// libpython would do, but many Pythons are built without one. So we make a tiny library in memory
// that defines those names as zeros and depends on the module. Nothing else in the process sees it.
#include "sql/duckdb/python_module.h"

#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <string>
#include <vector>

#include "base/file.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::sql::duckdb {
namespace {

class ElfFile {
 public:
  explicit ElfFile(const std::filesystem::path& file) : stream_(file, std::ios::binary) {
    if (!stream_) throw BadInput(LastSystemError());
    header_ = Read<Elf64_Ehdr>(0, sizeof(Elf64_Ehdr)).front();
    if (std::memcmp(header_.e_ident, ELFMAG, SELFMAG) != 0 ||
        header_.e_ident[EI_CLASS] != ELFCLASS64) {
      Reject();
    }
  }

  const Elf64_Ehdr& header() const { return header_; }

  std::vector<std::string> UndefinedPythonNames() {
    std::vector<std::string> names;
    const auto sections = Read<Elf64_Shdr>(header_.e_shoff, header_.e_shnum * sizeof(Elf64_Shdr));
    for (const Elf64_Shdr& section : sections) {
      if (section.sh_type != SHT_DYNSYM || section.sh_link >= sections.size()) continue;
      const Elf64_Shdr& strings = sections[section.sh_link];
      std::vector<char> text = Read<char>(strings.sh_offset, strings.sh_size);
      text.push_back('\0');
      for (const Elf64_Sym& symbol : Read<Elf64_Sym>(section.sh_offset, section.sh_size)) {
        if (symbol.st_shndx != SHN_UNDEF || symbol.st_name >= text.size()) continue;
        const std::string name = &text[symbol.st_name];
        if (name.starts_with("Py") || name.starts_with("_Py")) names.push_back(name);
      }
    }
    return names;
  }

 private:
  [[noreturn]] static void Reject() { throw BadInput("it is not a whole 64-bit shared library"); }

  template <typename Item>
  std::vector<Item> Read(std::uint64_t offset, std::uint64_t bytes) {
    constexpr std::uint64_t kMostBytes = std::uint64_t{256} << 20U;
    if (bytes > kMostBytes) Reject();
    std::vector<Item> items(bytes / sizeof(Item));
    stream_.seekg(static_cast<std::streamoff>(offset));
    stream_.read(reinterpret_cast<char*>(items.data()),
                 static_cast<std::streamsize>(items.size() * sizeof(Item)));
    if (!stream_) Reject();
    return items;
  }

  std::ifstream stream_;
  Elf64_Ehdr header_{};
};

template <typename Items>
void AppendBytes(std::string& image, const Items& items) {
  image.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(items[0]));
}

// One segment, which holds in order: the headers, the dynamic section, the symbols, their hash
// table, their names, and the zeros that every symbol points at.
std::string StandInLibrary(Elf64_Ehdr header, const std::string& module,
                           const std::vector<std::string>& names) {
  constexpr std::size_t kSegments = 3;
  constexpr std::size_t kTags = 7;
  constexpr std::size_t kPage = 65536;  // The largest in use.

  std::string strings = '\0' + module + '\0';
  std::vector<Elf64_Sym> symbols(1);
  // One bucket, whose chain runs from the last symbol down to the first.
  const auto last = static_cast<Elf64_Word>(names.size());
  std::vector<Elf64_Word> hash = {1, last + 1, last, 0};
  for (const std::string& name : names) {
    hash.push_back(static_cast<Elf64_Word>(symbols.size() - 1));
    symbols.push_back({.st_name = static_cast<Elf64_Word>(strings.size()),
                       .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT),
                       .st_other = STV_DEFAULT,
                       .st_shndx = 1,
                       .st_value = 0,
                       .st_size = 0});
    strings += name + '\0';
  }

  const std::size_t tags_at = sizeof(Elf64_Ehdr) + (kSegments * sizeof(Elf64_Phdr));
  const std::size_t symbols_at = tags_at + (kTags * sizeof(Elf64_Dyn));
  const std::size_t hash_at = symbols_at + (symbols.size() * sizeof(Elf64_Sym));
  const std::size_t strings_at = hash_at + (hash.size() * sizeof(Elf64_Word));
  const std::size_t end = strings_at + strings.size();
  const std::size_t zeros_at = ((end / kPage) + 1) * kPage;
  for (std::size_t i = 1; i < symbols.size(); ++i) symbols[i].st_value = zeros_at;

  header.e_entry = header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
  header.e_phoff = sizeof(Elf64_Ehdr);
  header.e_phnum = kSegments;
  const std::size_t tag_bytes = symbols_at - tags_at;
  const std::array<Elf64_Phdr, kSegments> segments = {{
      {PT_LOAD, PF_R | PF_W, 0, 0, 0, end, zeros_at + kPage, kPage},
      {PT_DYNAMIC, PF_R | PF_W, tags_at, tags_at, tags_at, tag_bytes, tag_bytes, 8},
      {PT_GNU_STACK, PF_R | PF_W, 0, 0, 0, 0, 0, 16},
  }};
  const std::array<Elf64_Dyn, kTags> tags = {{{DT_NEEDED, {1}},
                                              {DT_SYMTAB, {symbols_at}},
                                              {DT_SYMENT, {sizeof(Elf64_Sym)}},
                                              {DT_HASH, {hash_at}},
                                              {DT_STRTAB, {strings_at}},
                                              {DT_STRSZ, {strings.size()}},
                                              {DT_NULL, {0}}}};
  std::string image;
  AppendBytes(image, std::array{header});
  AppendBytes(image, segments);
  AppendBytes(image, tags);
  AppendBytes(image, symbols);
  AppendBytes(image, hash);
  return image + strings;
}

}  // namespace

void* OpenWithoutPython(const std::filesystem::path& file) {
  ElfFile library(file);
  std::string path = std::filesystem::absolute(file);
  if (const std::vector<std::string> names = library.UndefinedPythonNames(); !names.empty()) {
    const std::string image = StandInLibrary(library.header(), path, names);
    // Left open: the loader knows a library by its path, so the number must not come up again.
    const int memory = ::memfd_create("python-stand-in", MFD_CLOEXEC);
    if (memory < 0 || ::write(memory, image.data(), image.size()) != std::ssize(image)) {
      throw BadInput(LastSystemError());
    }
    path = "/proc/self/fd/" + std::to_string(memory);
  }
  void* handle = ::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) throw BadInput(::dlerror());  // NOLINT(concurrency-mt-unsafe): per thread.
  return handle;
}

}  // namespace gtest_ctx::sql::duckdb
