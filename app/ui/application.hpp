#pragma once

#include "app/ui/devices.hpp"
#include "app/ui/window.hpp"
#include "engine/run/checkpoint.hpp"

namespace wakelab {

struct WindowOptions {
  bool paused = false;
  bool presenter = false;
  std::optional<glm::ivec2> size;
  std::optional<double> scale;
  std::string status_file;
};

struct Launch {
  Opened opened;
  Scene scene;  // at the resolution to run
  DeviceOffer devices;
  WindowOptions options;
};

/// All that the window shows and does. Its owner runs the loop, which in a browser must not block.
class Application {
 public:
  /// In seconds from now. An event ends the wait for the next frame, but not before `least`.
  struct Wait {
    double least;
    double most;
  };

  virtual ~Application() = default;

  [[nodiscard]] virtual Wait wait() = 0;
  virtual void frame(bool had_events) = 0;
  /// As ControllerThread's. Without threads, the flow moves only in this.
  virtual double work() = 0;

  /// A file or a link, as if it had been dropped on the window.
  virtual void open(const std::string& name) = 0;
  virtual void complain(const std::string& text) = 0;
  /// Keeps the settings and any unsaved work, in case it ends now.
  virtual void keep_work() = 0;

  /// How many scenes have been opened so far.
  [[nodiscard]] virtual int openings() const = 0;
  [[nodiscard]] virtual bool is_done() const = 0;
  [[nodiscard]] virtual Window& window() = 0;
  /// As `--status` writes it.
  [[nodiscard]] virtual std::string status() const = 0;
};

/// Throws NoDisplay if there can be no window.
std::unique_ptr<Application> make_application(const Launch& launch);

}  // namespace wakelab
