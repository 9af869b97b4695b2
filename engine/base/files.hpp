#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace wakelab {

/// Throws InputError if the file cannot be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, size_t limit);

/// A file that is written under another name, and takes the place of `path` only once it is whole.
/// A device or a pipe is written directly.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  [[nodiscard]] const std::filesystem::path& path() const { return temporary_; }

  /// With `durably`, the file also outlasts a power cut. Throws RunError.
  void commit(bool durably = true);

  /// Throws RunError, with the system's last error as the cause.
  [[noreturn]] void fail() const;

 private:
  std::filesystem::path name_;
  std::filesystem::path target_;
  std::filesystem::path temporary_;
};

/// Through an AtomicFile. Throws RunError.
void write_file(const std::filesystem::path& path, std::string_view contents, bool durably = true);

/// Whether a name that a file gives leads to something within that file's folder.
bool stays_inside(const std::filesystem::path& name);

/// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// Throws RunError now, before a long run, if `path` could not be written later. It changes
/// nothing.
void check_writable(const std::filesystem::path& path);

/// With those above it, unless it is there. Throws RunError, also if it takes no files.
void make_folder(const std::filesystem::path& folder);

/// `path` if nothing is there, else the first free one of name-2.ext, name-3.ext and so on.
std::filesystem::path unused_path(const std::filesystem::path& path);

}  // namespace wakelab
