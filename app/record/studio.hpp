#pragma once

#include "app/record/film.hpp"
#include "app/render/headless.hpp"
#include "engine/instruments/instruments.hpp"
#include "engine/run/run.hpp"

namespace wakelab {

/// Takes pictures of a run with no window.
class Studio {
 public:
  Studio(Run& run, const Instruments& instruments, const gl::Size& size)
      : run_(run),
        instruments_(instruments),
        context_(run.flow().device()),
        film_(size),
        range_(run.flow().reference()) {
    run.watch(DisplayBuffer::texture_limits());
  }

  /// As Film's.
  std::optional<Image> expose();
  std::optional<Image> develop() { return film_.develop(); }

  Image shoot() {
    expose();
    return develop().value();
  }

  /// Keeps the colours as they are now, and leaves the time out, so that the ends of a loop meet.
  void begin_loop();

 private:
  Run& run_;
  const Instruments& instruments_;
  HeadlessContext context_;
  DisplayBuffer samples_;
  Film film_;
  AutoRange range_;
  int64_t edition_ = 0;
  bool loops_ = false;
};

}  // namespace wakelab
