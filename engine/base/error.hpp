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

/// What to tell the user. It lasts as long as the error.
inline const char* message_of(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr
             ? "there is not enough memory. Lower domain.cells."
             : error.what();
}

}  // namespace wakelab
