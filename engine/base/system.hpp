// Every call that is particular to an operating system. Each has its own system.cpp, which for
// the browser has only what a page can do.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace wakelab::system {

inline std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == 0) return std::nullopt;
  return value;
}

void set_environment(const char* name, const std::string& value);

/// Bytes that can be allocated without swapping, within any limit set on this process.
uint64_t available_memory();

/// Bytes of this process that are in memory.
uint64_t resident_memory();

std::string processor_name();

/// Bytes of the third-level cache that one core reaches, or 0 if that is not known.
uint64_t largest_cache();

/// One that is plugged in, driver or not.
struct GraphicsCard {
  unsigned vendor;  // these two as on the PCI bus
  unsigned model;
  bool is_primary = false;  // it drives the screen unless another is asked for
  std::string driver = {};

  [[nodiscard]] bool is_nvidia() const { return vendor == 0x10DE; }
};
std::vector<GraphicsCard> graphics_cards();

/// Runs `open` so that the faster of two cards draws, unless the user has chosen one. If it returns
/// false there, it runs again without.
bool with_fast_graphics(const std::function<bool()>& open);

/// Whether the user can get at the files that the program writes. If not, each must be handed over.
bool has_folders();
/// In a browser, downloads the file.
void hand_over(const std::filesystem::path& file);

std::filesystem::path home_folder();
/// None where all folders are under one root.
std::vector<std::filesystem::path> drives();

/// Where a desktop keeps the program's files, unless XDG's variables name other places.
struct UserFolders {
  std::filesystem::path cache, settings, state, data;
};
UserFolders usual_folders();

std::filesystem::path cache_folder();
std::filesystem::path settings_folder();
std::filesystem::path state_folder();
std::filesystem::path data_folder();

/// The same for all the spellings of a name that the system takes for one.
std::filesystem::path folded(const std::filesystem::path& path);
bool is_device_or_pipe(const std::filesystem::path& path);

/// False if that fails.
bool flush_to_disk(const std::filesystem::path& path);

/// A file that is locked until this goes, or the process ends in any way.
class FileLock {
 public:
  explicit FileLock(const std::filesystem::path& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// False if another has it.
  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  int file_;
  bool is_held_;
};

/// The first thing that `main` does. They then carry bytes unchanged, and a console shows UTF-8.
void open_standard_streams();
/// On standard error, or in a box if nobody could see that.
void report_failure(const char* message);
/// One that takes ANSI's escape sequences.
bool standard_error_is_terminal();

/// A page in a browser may have only the one that it started on.
bool has_threads();

/// Lets every other thread go first, this one's children included.
void lower_thread_priority();

/// Zeroed, page-aligned memory in large pages where the system has them.
class Pages {
 public:
  explicit Pages(size_t bytes);
  [[nodiscard]] std::byte* data() const { return memory_.get(); }
  [[nodiscard]] size_t size() const { return memory_.get_deleter().bytes; }

 private:
  struct Unmap {
    size_t bytes;
    void operator()(std::byte* memory) const;
  };
  std::unique_ptr<std::byte, Unmap> memory_;
};

class SharedLibrary {
 public:
  /// From the system's usual places, or else from one of `folders`. Throws RunError if it is in
  /// none.
  SharedLibrary(std::string_view name, std::string_view version,
                const std::vector<std::filesystem::path>& folders = {});
  [[nodiscard]] void* symbol(const char* name) const;
  /// Where it was found.
  [[nodiscard]] std::filesystem::path folder() const;

 private:
  void* handle_ = nullptr;  // never closed: its threads and exit handlers may outlive us
};

/// A function of a library. Throws RunError if that lacks it.
template <class Signature>
class Function {
 public:
  Function(const SharedLibrary& library, const char* name)
      : address_(reinterpret_cast<Signature*>(library.symbol(name))) {}

  /// It is called through this.
  operator Signature*() const { return address_; }

 private:
  Signature* address_;
};

/// Where a CUDA toolkit of this major version may keep its libraries.
std::vector<std::filesystem::path> cuda_library_folders(int major);

/// This thread's OpenGL context, as the window system knows it. With none, both are null.
struct GlContext {
  enum class Kind { glx, egl, wgl } kind = Kind::glx;
  void* context = nullptr;
  void* display = nullptr;
};
GlContext current_gl_context();

/// A program that reads what we write to it. No shell sees its arguments.
class ChildProcess {
 public:
  /// Throws RunError if the program cannot be started.
  explicit ChildProcess(std::vector<std::string> arguments);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// False if the program has stopped reading.
  [[nodiscard]] bool write(std::span<const uint8_t> bytes) const;

  /// Closes its input and waits. Returns nothing on success, else the end of its messages.
  std::optional<std::string> finish();
  /// Its standard output, once it has finished.
  [[nodiscard]] std::string output() const;

 private:
  int input_ = -1;
  int output_ = -1;
  int messages_ = -1;
  int id_ = -1;
};

/// A path that starts another of this program.
std::string this_program();
/// It is ended after this much of the processor's time or of the clock's, and first if memory runs
/// out.
void confine_this_process(double seconds, double clock_seconds);

bool program_exists(const std::string& name);

/// The text as one word of a command. None if the system's shells would not all read it alike.
std::optional<std::string> shell_word(const std::string& text);
/// The characters of a command that can be pasted into any of those shells.
size_t longest_command();

/// From now on Ctrl-C, a polite kill and a hangup only set a flag, so that outputs can be finished.
/// A closed pipe or a limit on a file's size only makes that write fail.
void catch_interrupts();
bool interrupted();

}  // namespace wakelab::system
