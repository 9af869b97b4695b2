#include "tests/support/programs.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "engine/base/files.hpp"
#include "engine/base/timing.hpp"

namespace wakelab {
namespace {

namespace fs = std::filesystem;

fs::path fresh_path() {
  return fs::temp_directory_path() / ("wakelab-test-" + std::to_string(std::random_device{}()));
}

}  // namespace

std::string wakelab_program() {
  return fs::read_symlink("/proc/self/exe").replace_filename("wakelab");
}

void enlarge_stacks() {
  rlimit limit{};
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, 64U << 20U);
  setrlimit(RLIMIT_STACK, &limit);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, limit.rlim_cur);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

Process::Process(const Words& words, const fs::path& folder) : log_(fresh_path()) {
  fs::create_directory(log_);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (log_ / "out").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (log_ / "err").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  const int error = posix_spawnp(&id_, argv[0], &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot start " + words[0]);
}

Process::~Process() {
  if (id_ > 0) {
    signal(SIGTERM);
    waitpid(id_, nullptr, 0);
  }
  std::error_code ignored;
  fs::remove_all(log_, ignored);
}

std::string Process::output() const { return read_file(log_ / "out", SIZE_MAX); }

void Process::signal(int number) const { kill(id_, number); }

Outcome Process::wait() {
  int status = 0;
  waitpid(id_, &status, 0);
  id_ = -1;
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output(),
          read_file(log_ / "err", SIZE_MAX)};
}

TemporaryFolder::TemporaryFolder() : path_(fresh_path()) { fs::create_directory(path_); }

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TemporaryFolder::read(const std::string& name) const {
  return read_file(path_ / name, SIZE_MAX);
}

void TemporaryFolder::write(const std::string& name, std::string_view contents) const {
  write_file(path_ / name, contents);
}

Outcome TemporaryFolder::wakelab(Words arguments) const {
  arguments.insert(arguments.begin(),
                   {"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", wakelab_program()});
  return run(arguments);
}

std::string TemporaryFolder::probe_video(const std::string& name) const {
  const std::string line =
      run({"ffprobe", "-v", "error", "-count_frames", "-show_entries",
           "stream=width,height,nb_read_frames", "-of", "csv=p=0", "file:" + name})
          .out;
  return line.substr(0, line.find('\n'));
}

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch watch; watch.seconds() < 90;
       std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    if (condition()) return true;
  }
  return false;
}

}  // namespace wakelab
