#pragma once

#include "app/record/encoder.hpp"

namespace wakelab {

/// Feeds an encoder from a short queue, in the background. No frame is ever dropped.
class Recorder {
 public:
  explicit Recorder(std::unique_ptr<Encoder> encoder);
  Recorder(const Recorder&) = delete;
  Recorder& operator=(const Recorder&) = delete;
  ~Recorder();

  /// Whether `add` would not have to wait.
  [[nodiscard]] bool has_room() const;

  /// Throws RunError if the encoder has failed.
  void add(Image frame);

  /// No more frames will come. The file is complete once `is_done`.
  void close();
  [[nodiscard]] bool is_done() const;

  /// Closes and waits. Throws RunError if the encoder has failed.
  void finish();

  [[nodiscard]] int frames() const { return frames_; }

 private:
  class Queue;

  std::unique_ptr<Queue> queue_;
  int frames_ = 0;
};

}  // namespace wakelab
