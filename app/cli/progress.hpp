#pragma once

#include <cstdio>

#include "engine/base/system.hpp"
#include "engine/base/timing.hpp"

namespace wakelab {

/// A line on standard error. It does not throw if the terminal has gone.
inline void say(const std::string& line) { std::fputs((line + "\n").c_str(), stderr); }

/// A line on standard error: redrawn in place on a terminal, and only now and then in a log.
class Progress {
 public:
  Progress() = default;
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (terminal_) std::fputs("\r\033[K", stderr);
  }

  [[nodiscard]] bool is_due() const { return since_shown_.seconds() > (terminal_ ? 0.2 : 15); }

  void show(const std::string& text) {
    std::fputs((terminal_ ? "\r\033[K" + text : text + "\n").c_str(), stderr);
    since_shown_.lap();
  }

 private:
  bool terminal_ = system::standard_error_is_terminal();
  Stopwatch since_shown_;
};

}  // namespace wakelab
