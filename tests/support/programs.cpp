#include "tests/support/programs.hpp"

#include <random>
#include <thread>

#include "engine/base/files.hpp"
#include "engine/base/system.hpp"
#include "engine/base/timing.hpp"

namespace wakelab {

namespace fs = std::filesystem;

bool is_under_wine() { return system::environment("WAKELAB_TEST_WINE").has_value(); }

TemporaryFolder::TemporaryFolder()
    : path_(fs::temp_directory_path() /
            ("wakelab-test-" + std::to_string(std::random_device{}()))) {
  fs::create_directory(path_);
}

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

ptrdiff_t entries_in(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), {});
}

bool eventually(const std::function<bool()>& condition) {
  for (const Stopwatch watch; watch.seconds() < 90;
       std::this_thread::sleep_for(std::chrono::milliseconds(10))) {
    if (condition()) return true;
  }
  return false;
}

}  // namespace wakelab
