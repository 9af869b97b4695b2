#pragma once

#include <new>
#include <stdexcept>

namespace wakelab {

/// Something that the user gave cannot be used. The message names the place, cause and remedy.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Good input, but the work failed: a device, a disk, an encoder or the flow itself.
struct RunError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

constexpr int exit_done = 0;
constexpr int exit_failed = 1;
constexpr int exit_bad_input = 2;

inline int exit_status_of(const std::exception& error) {
  return dynamic_cast<const InputError*>(&error) != nullptr ? exit_bad_input : exit_failed;
}

/// What to tell the user. It lasts as long as the error.
inline const char* message_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr
             ? "there is not enough memory. Lower domain.cells."
             : error.what();
}

}  // namespace wakelab
