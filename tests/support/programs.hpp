// Running real programs, Wakelab among them, in a folder of their own.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "tests/support/words.hpp"

namespace wakelab {

/// The program that was built beside the tests, or else the script WAKELAB_TEST_WINE.
std::string wakelab_program();
/// Whether it is that script, which runs the program for Windows.
bool is_under_wine();

/// For the threads that start from now on, and for the programs that do.
void enlarge_stacks();

struct Outcome {
  int status = 0;  // 128 plus the signal, if one ended it
  std::string out;
  std::string err;
};

class Process {
 public:
  Process(const Words& words, const std::filesystem::path& folder);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] std::string output() const;
  void signal(int number) const;
  Outcome wait();

 private:
  std::unique_ptr<class TemporaryFolder> log_;
  int id_ = -1;
};

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::string& name) const {
    return path_ / name;
  }
  [[nodiscard]] std::string read(const std::string& name) const;
  void write(const std::string& name, std::string_view contents) const;

  [[nodiscard]] Outcome run(const Words& words) const { return Process(words, path_).wait(); }

  /// With no display.
  [[nodiscard]] Outcome wakelab(Words arguments) const;

  /// "width,height,frames", as ffprobe counts them.
  [[nodiscard]] std::string probe_video(const std::string& name) const;

 private:
  std::filesystem::path path_;
};

/// Files and folders, but not what those hold.
ptrdiff_t entries_in(const std::filesystem::path& folder);

/// Polls until the condition holds. False if it still does not after a time that is long enough
/// for a loaded machine.
bool eventually(const std::function<bool()>& condition);

}  // namespace wakelab
