#include "engine/base/system.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <climits>
#include <csignal>
#include <fstream>
#include <sstream>

#include "engine/base/error.hpp"

namespace wakelab::system {
namespace {

/// What follows the colon on the first line of a file that starts with `label`.
std::string labelled_value(const char* path, std::string_view label) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    const size_t start = line.find_first_not_of(" \t", line.find(':') + 1);
    if (line.starts_with(label) && start != std::string::npos) return line.substr(start);
  }
  return {};
}

std::string first_word(const std::filesystem::path& path) {
  std::string word;
  std::ifstream(path) >> word;
  return word;
}

/// In milliseconds of a steady clock; 0 if there has been none.
std::atomic<int64_t>& first_interrupt() {
  static constinit std::atomic<int64_t> time = 0;
  return time;
}

/// Up to the last `limit` bytes of a file.
std::string end_of(int file, off_t limit) {
  const off_t size = lseek(file, 0, SEEK_END);
  std::string text(std::clamp<off_t>(size, 0, limit), 0);
  text.resize(std::max<ssize_t>(0, pread(file, text.data(), text.size(), size - std::ssize(text))));
  return text;
}

uint64_t listed_bytes(const char* file, const char* label) {
  return std::strtoull(labelled_value(file, label).c_str(), nullptr, 10) * 1024;
}

}  // namespace

void set_environment(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

uint64_t available_memory() {
  uint64_t bytes = listed_bytes("/proc/meminfo", "MemAvailable");
  if (bytes == 0) bytes = static_cast<uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const auto hold_to = [&](uint64_t limit, uint64_t used) {
    bytes = std::min(bytes, limit - std::min(limit, used));
  };
  if (const uint64_t limit =
          std::strtoull(first_word("/sys/fs/cgroup/memory.max").c_str(), nullptr, 10))
    hold_to(limit, resident_memory());
  if (rlimit address_space{}; getrlimit(RLIMIT_AS, &address_space) == 0)
    hold_to(address_space.rlim_cur, listed_bytes("/proc/self/status", "VmSize"));
  return bytes;
}

uint64_t resident_memory() { return listed_bytes("/proc/self/status", "VmRSS"); }

uint64_t largest_cache() {
  // On AMD's processors, sysconf adds up caches of which a core reaches only one.
  uint64_t kilobytes = 0;
  std::ifstream("/sys/devices/system/cpu/cpu0/cache/index3/size") >> kilobytes;
  return 1024 * kilobytes;
}

std::string processor_name() {
  const std::string name = labelled_value("/proc/cpuinfo", "model name");
  return name.empty() ? "processor" : name;
}

std::vector<GraphicsCard> graphics_cards() {
  std::vector<GraphicsCard> cards;
  std::error_code absent;
  for (const std::filesystem::directory_entry& entry :
       std::filesystem::directory_iterator("/sys/bus/pci/devices", absent)) {
    const std::filesystem::path& device = entry.path();
    const auto number = [&](const char* name) {
      return static_cast<unsigned>(std::strtoul(first_word(device / name).c_str(), nullptr, 0));
    };
    if (number("class") >> 16U == 3)
      cards.push_back({number("vendor"), number("device"), number("boot_vga") == 1,
                       std::filesystem::read_symlink(device / "driver", absent).filename()});
  }
  return cards;
}

std::filesystem::path home_folder() { return environment("HOME").value_or("."); }
std::vector<std::filesystem::path> drives() { return {}; }

UserFolders usual_folders() {
  const std::filesystem::path home = home_folder();
  return {home / ".cache/wakelab", home / ".config/wakelab", home / ".local/state/wakelab",
          home / ".local/share/wakelab"};
}

std::filesystem::path folded(const std::filesystem::path& path) { return path; }

bool is_device_or_pipe(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::is_other(path, absent);
}

bool flush_to_disk(const std::filesystem::path& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool flushed =
      fsync(file) == 0 || errno == EINVAL;  // which a file system that cannot gives
  close(file);
  return flushed;
}

FileLock::FileLock(const std::filesystem::path& path)
    : file_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600)),
      is_held_(flock(file_, LOCK_EX | LOCK_NB) == 0) {}

FileLock::~FileLock() { close(file_); }

void open_standard_streams() {}

void report_failure(const char* message) { std::fprintf(stderr, "wakelab: %s\n", message); }

bool standard_error_is_terminal() { return isatty(STDERR_FILENO) != 0; }

void lower_thread_priority() { setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), 12); }

Pages::Pages(size_t bytes) : memory_(nullptr, Unmap{bytes}) {
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    throw RunError(fmt::format("cannot allocate {} MB of memory.", bytes >> 20U));
  madvise(memory, bytes, MADV_HUGEPAGE);
  memory_.reset(static_cast<std::byte*>(memory));
}

void Pages::Unmap::operator()(std::byte* memory) const { munmap(memory, bytes); }

SharedLibrary::SharedLibrary(std::string_view name, std::string_view version,
                             const std::vector<std::filesystem::path>& folders) {
  const std::string file = fmt::format("lib{}.so.{}", name, version);
  handle_ = dlopen(file.c_str(), RTLD_LAZY);
  for (const std::filesystem::path& folder : folders) {
    if (handle_ == nullptr) handle_ = dlopen((folder / file).c_str(), RTLD_LAZY);
  }
  if (handle_ == nullptr) throw RunError(fmt::format("the library {} was not found.", file));
}

void* SharedLibrary::symbol(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr)
    throw RunError(fmt::format("a library lacks {}; it may be too old.", name));
  return address;
}

std::filesystem::path SharedLibrary::folder() const {
  std::array<char, PATH_MAX> origin{};
  dlinfo(handle_, RTLD_DI_ORIGIN, origin.data());
  return origin.data();
}

std::vector<std::filesystem::path> cuda_library_folders(int major) {
  std::vector<std::filesystem::path> folders;
  if (const auto home = environment("CUDA_HOME")) folders.emplace_back(*home + "/lib64");
  folders.emplace_back("/usr/local/cuda/lib64");
  folders.emplace_back(fmt::format("/usr/local/cuda-{}/lib64", major));
  return folders;
}

GlContext current_gl_context() {
  using Kind = GlContext::Kind;
  for (const auto& [kind, file, prefix] :
       {std::tuple(Kind::glx, "libGLX.so.0", "glX"), {Kind::egl, "libEGL.so.1", "egl"}}) {
    void* library = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    const auto current = [&, &start = prefix](const char* what) {
      return reinterpret_cast<void* (*)()>(
          dlsym(library, fmt::format("{}GetCurrent{}", start, what).c_str()))();
    };
    if (library != nullptr && current("Context") != nullptr)
      return {kind, current("Context"), current("Display")};
  }
  return {};
}

ChildProcess::ChildProcess(std::vector<std::string> arguments) {
  // A socket, because writing to a pipe whose reader has died would raise SIGPIPE.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw RunError(fmt::format("cannot start {}: too many files are open.", arguments[0]));
  }
  input_ = ends[0];
  output_ = memfd_create("output", MFD_CLOEXEC);
  messages_ = memfd_create("messages", MFD_CLOEXEC);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, messages_, STDERR_FILENO);
  // In a process group of its own, the child outlives a Ctrl-C and finishes its file.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& word) { return word.data(); });
  const int error = posix_spawnp(&id_, argv[0], &actions, &attributes, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  close(ends[1]);
  if (error != 0) {
    close(input_);
    close(output_);
    close(messages_);
    throw RunError(
        fmt::format("cannot start {}: {}.", arguments[0], std::generic_category().message(error)));
  }
}

ChildProcess::~ChildProcess() {
  finish();
  close(output_);
  close(messages_);
}

bool ChildProcess::write(std::span<const uint8_t> bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) bytes = bytes.subspan(static_cast<size_t>(sent));
  }
  return true;
}

std::optional<std::string> ChildProcess::finish() {
  if (input_ < 0) return std::nullopt;
  close(input_);
  input_ = -1;
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  if (WIFEXITED(status) && WEXITSTATUS(status) == 0) return std::nullopt;
  std::string text = end_of(messages_, 400);
  text.erase(text.find_last_not_of('\n') + 1);
  return text.empty() ? "it stopped without a message" : text;
}

std::string ChildProcess::output() const { return end_of(output_, SSIZE_MAX); }

std::string this_program() { return "/proc/self/exe"; }

void confine_this_process(double seconds, double clock_seconds) {
  const rlimit time{static_cast<rlim_t>(seconds), static_cast<rlim_t>(seconds)};
  const rlimit no_dump{0, 0};
  setrlimit(RLIMIT_CPU, &time);
  setrlimit(RLIMIT_CORE, &no_dump);
  alarm(static_cast<unsigned>(clock_seconds));
  std::ofstream("/proc/self/oom_score_adj") << 1000;
}

bool program_exists(const std::string& name) {
  std::istringstream folders(environment("PATH").value_or(""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    if (access((std::filesystem::path(folder) / name).c_str(), X_OK) == 0) return true;
  }
  return false;
}

std::optional<std::string> shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+=./,").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? R"('\'')" : std::string{c};
  return quoted + "'";
}

size_t longest_command() { return 16384; }

void catch_interrupts() {
  struct sigaction action {};
  action.sa_flags = SA_RESTART;
  action.sa_handler = [](int number) {
    // `timeout` and a terminal that closes send two at once, and a batch system repeats its
    // warning. Only a later Ctrl-C or kill is meant to end the program at once.
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    const int64_t milliseconds = 1 + now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
    int64_t first = 0;
    if (first_interrupt().compare_exchange_strong(first, milliseconds) ||
        milliseconds < first + 1000 || (number != SIGINT && number != SIGTERM))
      return;
    std::signal(number, SIG_DFL);
    std::raise(number);
  };
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2}) {
    struct sigaction old {};
    sigaction(number, nullptr, &old);
    if (number != SIGHUP || old.sa_handler != SIG_IGN)
      sigaction(number, &action, nullptr);  // nohup
  }

  for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);
}

bool interrupted() { return first_interrupt() != 0; }

}  // namespace wakelab::system
