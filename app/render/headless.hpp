#pragma once

#include "engine/solver/device.hpp"

namespace wakelab {

/// A current OpenGL context with no window to see. It is on `device` if that can draw.
class HeadlessContext {
 public:
  /// Throws RunError.
  explicit HeadlessContext(const Device& device);
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  bool open(void* display);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace wakelab
