#include "app/ui/recording.hpp"

#include <fmt/format.h>

#include "app/record/loop.hpp"
#include "engine/base/files.hpp"

namespace wakelab {

Recording::~Recording() {
  try {
    if (state_ == State::running) stop();
    if (recorder_) recorder_->finish();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "wakelab: %s\n", error.what());
  }
}

RecordingFormat Recording::format() const {
  const auto wanted = from_name<RecordingFormat>(preferences_.video_format);
  if (wanted && can_record(*wanted)) return *wanted;
  return can_record(RecordingFormat::png) && !has_encoder_ ? RecordingFormat::png
                                                           : RecordingFormat::mp4;
}

bool Recording::can_record(RecordingFormat format) const {
  if (!system::has_folders()) return has_encoder_ && format == RecordingFormat::mp4;
  return has_encoder_ || format == RecordingFormat::png;
}

gl::Size Recording::size() const {
  const gl::Size chosen(preferences_.video_width, preferences_.video_height);
  return film_                              ? film_->size()
         : std::min(chosen.x, chosen.y) > 0 ? chosen
                                            : default_film_size(workspace_.scene);
}

std::string Recording::bare_name() const {
  const std::string ending = extension_of(name);
  const bool is_a_format = !ending.empty() && from_name<RecordingFormat>(ending.substr(1));
  return name.empty() ? file_stem(workspace_.document().source())
                      : name.substr(0, name.size() - (is_a_format ? ending.size() : 0));
}

std::filesystem::path Recording::wanted_path() const {
  const std::string ending =
      format() == RecordingFormat::png
          ? ""
          : fmt::format(".{}", all<RecordingFormat>[static_cast<size_t>(format())].alias);
  if (name.empty()) return unused_path(bare_name() + ending);
  return bare_name() + ending;
}

void Recording::start() {
  if (state_ != State::idle) return;
  path_ = std::filesystem::absolute(wanted_path());
  state_ = State::asking;
  shots_ = overlap_ = 0;
  if (!holds_recording(path_)) begin();
}

void Recording::answer(bool replace) {
  if (!replace) path_ = unused_path(path_);
  begin();
}

void Recording::begin() {
  workspace_.notice = {};
  state_ = waits_to_settle ? State::settling : State::framing;
  if (!waits_to_settle) return;
  workspace_.set_paused(false);
  workspace_.submit(command::Hurry{true});
}

void Recording::roll() {
  const int fps = preferences_.video_fps;
  film_ = std::make_unique<Film>(size());
  auto encoder = open_encoder(format() == RecordingFormat::png ? path_ / "" : path_, size(), fps);
  double interval = pace_of(workspace_.scene, workspace_.reference()) / fps;
  last_shot_ = length() ? std::optional(std::max(1, static_cast<int>(std::lround(*length() * fps))))
                        : std::nullopt;
  if (loops) {
    const Loop loop(*last_shot_, fps, size(), interval, workspace_.status().period);
    std::tie(interval, overlap_, last_shot_) =
        std::tuple(loop.interval, loop.overlap, loop.shots());
    encoder = looped(std::move(encoder), loop);
  }
  recorder_ = std::make_unique<Recorder>(std::move(encoder));
  state_ = State::running;
  workspace_.submit(command::Beat{interval});
}

void Recording::stop() {
  workspace_.submit(command::Beat{0});
  workspace_.submit(command::Hurry{false});
  state_ = recorder_ ? State::saving : State::idle;
  const std::unique_ptr<Film> film = std::move(film_);
  if (!recorder_ || recorder_->is_done()) return;
  if (auto last = film ? film->develop() : std::nullopt) recorder_->add(std::move(*last));
  recorder_->close();
}

void Recording::take_screenshot() { wants_screenshot_ = !screenshot_.valid(); }

SliceView Recording::view_with(const Camera& camera) const {
  if (state_ != State::framing && state_ != State::running && !wants_screenshot_)
    return camera.view();
  const FilmAreas areas(workspace_.scene, size(), workspace_.status().is_comparing);
  const SliceView film = Camera(workspace_.scene, areas.flow.size()).view();
  return {film.area | camera.view().area, std::min(film.pixel, camera.view().pixel)};
}

void Recording::shoot(const Subject& subject, const std::optional<Vec3>& cursor) {
  Scene scene = subject.scene;
  if (is_looping()) scene.view.overlays.erase(Overlay::time);
  const Subject shown{scene,           subject.reference, subject.samples, subject.frame,
                      subject.edition, subject.scales,    subject.tag,     subject.twin};
  if (auto before = film_->expose(shown, workspace_.status().report.get(), cursor))
    recorder_->add(std::move(*before));
  if (++shots_ == last_shot_) stop();
}

void Recording::tend_screenshot(const Subject& subject, bool shows_its_view) {
  if (wakelab::is_ready(screenshot_)) report_saved(workspace_, screenshot_.get());
  if (!shows_its_view || !std::exchange(wants_screenshot_, false)) return;
  Film film(size());
  film.expose(subject, workspace_.status().report.get());
  const auto path = unused_path(bare_name() + ".png");
  screenshot_ = in_background([image = film.develop().value(), path] {
    save_png(image, path);
    return std::filesystem::absolute(path);
  });
}

void Recording::work(const Subject& subject, bool shows_its_view, bool on_beat,
                     const std::optional<Vec3>& cursor) {
  try {
    tend_screenshot(subject, shows_its_view);
  } catch (const RunError& error) {
    workspace_.notice = {std::string("There is no screenshot: ") + error.what(), true};
  }
  try {
    if (state_ == State::running && on_beat) shoot(subject, cursor);
    if (state_ == State::framing && shows_its_view) roll();
    if (state_ == State::settling && workspace_.status().settled) {
      workspace_.submit(command::Hurry{false});
      state_ = State::framing;
    }
    if (!recorder_ || !recorder_->is_done()) return;
    recorder_->finish();
    report_saved(workspace_, path_, fmt::format("{} frames", frames()));
  } catch (const std::runtime_error& error) {
    workspace_.notice = {std::string("Recording has stopped: ") + error.what(), true};
  }
  recorder_.reset();
  stop();
}

}  // namespace wakelab
