#pragma once

#include "app/record/film.hpp"
#include "app/record/recorder.hpp"
#include "app/ui/preferences.hpp"
#include "app/ui/workspace.hpp"

namespace wakelab {

enum class RecordingFormat { mp4, webm, gif, png };

constexpr auto names(RecordingFormat /*tag*/) {
  using enum RecordingFormat;
  return std::to_array<Named<RecordingFormat>>({{mp4, "MP4 video", "mp4"},
                                                {webm, "WebM video", "webm"},
                                                {gif, "GIF", "gif"},
                                                {png, "PNG frames", "png"}});
}

/// The window's record and screenshot buttons. The flow waits for each frame, so frames are evenly
/// spaced in simulated time and a slow encoder only slows the flow.
class Recording {
 public:
  enum class State { idle, asking, settling, framing, running, saving };

  Recording(Workspace& workspace, const Preferences& preferences)
      : workspace_(workspace), preferences_(preferences) {}
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  /// If that would replace a file, it only asks.
  void start();
  void answer(bool replace);
  void stop();
  void take_screenshot();

  /// What the picture must hold, so that it serves this camera and the film's.
  [[nodiscard]] SliceView view_with(const Camera& camera) const;

  /// Call once a frame. `on_beat` says that the subject is the next frame of the video.
  void work(const Subject& subject, bool shows_its_view, bool on_beat,
            const std::optional<Vec3>& cursor);

  /// Whether another frame can be taken now without waiting.
  [[nodiscard]] bool is_ready() const { return state_ != State::running || recorder_->has_room(); }

  [[nodiscard]] State state() const { return state_; }
  [[nodiscard]] bool is_busy() const {
    return state_ != State::idle || wants_screenshot_ || screenshot_.valid();
  }
  [[nodiscard]] bool is_looping() const { return state_ == State::running && overlap_ > 0; }
  [[nodiscard]] int frames() const {
    return shots_ > overlap_ ? shots_ - overlap_ : is_looping() ? 0 : shots_;
  }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  [[nodiscard]] bool can_record(RecordingFormat format) const;
  [[nodiscard]] RecordingFormat format() const;
  [[nodiscard]] gl::Size size() const;
  [[nodiscard]] std::filesystem::path wanted_path() const;

  /// In seconds. Without it, it records until it is stopped.
  [[nodiscard]] std::optional<double> length() const {
    return duration > 0 ? std::optional(duration) : loops ? std::optional(10.0) : std::nullopt;
  }

  std::string name;  // of the file; if empty, an unused one after the scene
  double duration = 0;
  bool waits_to_settle = false;
  bool loops = false;

 private:
  [[nodiscard]] std::string bare_name() const;
  void begin();
  void roll();
  void shoot(const Subject& subject, const std::optional<Vec3>& cursor);
  void tend_screenshot(const Subject& subject, bool shows_its_view);

  Workspace& workspace_;
  const Preferences& preferences_;
  State state_ = State::idle;
  bool has_encoder_ = can_encode_video();
  std::filesystem::path path_;
  std::unique_ptr<Film> film_;
  std::unique_ptr<Recorder> recorder_;
  int shots_ = 0;
  int overlap_ = 0;
  std::optional<int> last_shot_;
  bool wants_screenshot_ = false;
  std::future<std::filesystem::path> screenshot_;
};

}  // namespace wakelab
