#include "app/ui/application.hpp"

#include <fmt/format.h>

#include "app/render/sides.hpp"
#include "app/ui/gui_input.hpp"
#include "app/ui/panels.hpp"
#include "app/ui/theme.hpp"
#include "engine/base/files.hpp"

namespace wakelab {
namespace {

class WindowedApplication final : public Application {
 public:
  explicit WindowedApplication(const Launch& launch)
      : options_(launch.options),
        window_({"Wakelab", launch.options.size, {preferences_.width, preferences_.height}}),
        workspace_({launch.opened, launch.scene}, launch.devices, launch.options.paused) {
    ui_.is_presenting = options_.presenter;
    ui_.idle_gpu = launch.devices.idle_gpu;
  }

  WindowedApplication(const WindowedApplication&) = delete;
  WindowedApplication& operator=(const WindowedApplication&) = delete;
  ~WindowedApplication() override { documents_.keep_unsaved_work(); }

  [[nodiscard]] bool is_done() const override { return documents_.may_quit(); }
  [[nodiscard]] Window& window() override { return window_; }
  [[nodiscard]] std::string status() const override { return describe(ui_); }
  [[nodiscard]] int openings() const override { return seen_openings_; }
  double work() override { return workspace_.controller().work(); }
  void open(const std::string& name) override { documents_.drop(name); }
  void complain(const std::string& text) override { workspace_.notice = {text, true}; }

  [[nodiscard]] Wait wait() override {
    // Software OpenGL draws with the cores that the flow needs.
    double shortest = is_software_ ? 1.0 / 30 : 1.0 / 62;
    if (!system::has_threads()) shortest = std::max(shortest, 2 * work_seconds_);
    const double longest = std::max(shortest, is_idle() ? 0.25 : rest_for_the_flow());
    return {shortest - since_frame_.seconds(), longest - since_frame_.seconds()};
  }

  void frame(bool had_events) override {
    if (had_events) since_activity_.lap();
    since_frame_.lap();
    workspace_.refresh();
    if (is_idle()) return;
    follow_preferences();
    tend_sweep();
    lay_out_frame();
    workspace_.commit();
    if (!canvas_.is_dragging() && !ImGui::IsAnyItemActive()) workspace_.end_edit();
    draw();
    keep_books();
    work_seconds_ = glm::mix(work_seconds_, std::min(since_frame_.seconds(), 0.2), 0.2);
  }

  void keep_work() override {
    workspace_.catch_up();
    documents_.keep_unsaved_work();
    if (!options_.size) {
      preferences_.width = window_.usual_size().x;
      preferences_.height = window_.usual_size().y;
    }
    remember();
  }

 private:
  /// Whether nothing on the screen can change until the user does something.
  bool is_idle() {
    const Status& status = workspace_.status();
    if (!workspace_.paused() || !status.scene || status.building || status.kernels->tuning ||
        recording_.is_busy() || documents_.is_busy() || ui_.sweeper.is_running() ||
        ImGui::IsAnyItemActive() ||
        std::exchange(seen_findings_, status.findings) != status.findings)
      since_activity_.lap();
    return since_activity_.seconds() > 1.2;
  }

  /// While the user only watches, costly pictures by the processor leave it time for the flow.
  [[nodiscard]] double rest_for_the_flow() const {
    if (!is_software_ || since_input_.seconds() < 0.7 || recording_.is_busy()) return 0;
    if (is_slow_ || workspace_.scene.is_orbited() || ui_.sweeper.is_running())
      return std::max(0.125, 3 * work_seconds_);
    return work_seconds_ > 0.04 ? 1.5 * work_seconds_ : 0;
  }

  void follow_preferences() {
    window_.set_full_screen(ui_.is_presenting);
    double scale = options_.scale.value_or(window_.monitor_scale()) * preferences_.scale;
    if (ui_.is_presenting)
      scale = std::max(scale, std::min(window_.size().x / 900.0, window_.size().y / 600.0));
    theme::apply(preferences_.light, static_cast<float>(scale));
    gui_.resize_text(theme::text_height * static_cast<float>(scale),
                     static_cast<float>(window_.pixels_per_unit()));
    if (std::exchange(titled_revision_, workspace_.revision()) != workspace_.revision()) {
      const std::string title = "Wakelab: " + workspace_.scene.title +
                                (workspace_.document().is_modified() ? " (not saved)" : "");
      if (std::exchange(title_, title) != title) window_.set_title(title);
    }
    if (!ImGui::IsAnyItemActive()) remember();
  }

  void remember() {
    try {
      if (std::exchange(remembered_, preferences_) != preferences_) save_preferences(preferences_);
    } catch (const RunError& error) {
      workspace_.notice = {std::string("The settings will not be remembered: ") + error.what(),
                           true};
    }
  }

  void lay_out_frame() {
    const Input input = window_.input().take(ImGui::GetIO().WantTextInput);
    gui_input_.feed(input);
    Gui::begin_frame();
    controls_.begin_frame();
    ui_.has_input_waiting = window_.input().is_busy();
    if (!input.empty() || std::exchange(size_, window_.size()) != window_.size())
      since_activity_ = since_input_ = {};
    if (std::ranges::count(input.pointer, PointerEvent::Kind::press, &PointerEvent::kind) > 0 &&
        canvas_.hovered())
      preferences_.has_seen_hint = true;
    if (window_.is_asked_to_close()) documents_.quit();
    for (const std::string& path : window_.take_dropped()) documents_.drop(path);
    if (input.key && !input.key->is_repeat) handle_shortcut(ui_, *input.key);
    lay_out(ui_, window_.size(), input.pointer);
  }

  [[nodiscard]] gl::Target target_for(const Rect& area) const {
    const double density = window_.pixels_per_unit();
    return {0, Vec2(area.low.x, window_.size().y - area.high.y) * density,
            glm::max(gl::Size(area.size() * density), 1)};
  }

  void tend_sweep() try {
    if (std::exchange(seen_openings_, workspace_.status().openings) !=
        workspace_.status().openings) {
      if (!ui_.sweeper.is_running()) ui_.sweeper.key.clear();
      ui_.sweeper.is_shown = false;
    }
    ui_.sweeper.work();
  } catch (const RunError& error) {
    workspace_.notice = {std::string("The sweep's rows are not saved: ") + error.what(), true};
  }

  void draw() {
    const Scene& scene = workspace_.scene;
    const Rect& area = canvas_.area();
    const gl::Target target = target_for(area);
    const SliceView view = recording_.view_with({scene, target.size});
    std::optional<FrameReply> news;
    if (recording_.is_ready()) news = display_.exchange(workspace_.status(), view);
    if (news) {
      since_activity_.lap();
      workspace_.shown_places = display_.frame().bodies;
    }
    workspace_.range().is_frozen = recording_.is_looping();
    ui_.scales = workspace_.range().update(scene, workspace_.reference(), display_.frame());
    Subject subject{
        scene,     workspace_.reference(), display_.samples(), display_.frame(), display_.edition(),
        ui_.scales};
    Scene twin_scene;
    std::optional<Subject> twin;
    if (const std::optional<TwinFrame>& other = display_.twin();
        other && !ui_.twin_area.empty() && other->scene->domain.size == scene.domain.size) {
      twin_scene = *other->scene;
      twin_scene.view = scene.view;
      twin_scene.view.caption.clear();
      twin_scene.view.overlays.erase(Overlay::legend);
      twin_scene.instruments.clear();
      subject.tag = "After";
      subject.twin = &twin.emplace(Subject{twin_scene, other->reference, display_.samples(),
                                           other->frame, display_.edition(), ui_.scales, "Before"});
      twin_stage_.render(*twin, target_for(ui_.twin_area).size);
    }
    recording_.work(subject, display_.shows(view), news && news->on_beat, canvas_.hovered());

    stage_.render(subject, target.size);
    const auto value =
        canvas_.hovered() ? stage_.picture().value_at(subject, *canvas_.hovered()) : std::nullopt;
    ui_.readout = value ? fmt::format("{} {}", value_text(*value, subject.scales.field),
                                      unit_of(scene.view.field))
                        : "";
    const ImVec4 panel = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
    gl::Target{0, gl::Size(0), window_.pixels()}.clear({panel.x, panel.y, panel.z, 1});
    stage_.picture().draw(subject, target);
    if (twin) {
      twin_stage_.picture().draw(*twin, target_for(ui_.twin_area));
      Page page(twin_scene, ui_.twin_area);
      if (!scene.view.overlays.contains(Overlay::sides) && !scene.is_orbited())
        draw_sides(page, twin_scene, twin->frame.time);
      draw_overlays(page, *twin, nullptr);
      page.finish();
    }
    draw_page(subject);
    Gui::end_frame();
    window_.show_frame();
  }

  void draw_page(const Subject& subject) {
    const Scene& scene = subject.scene;
    const Rect& area = canvas_.area();
    Page page(scene, area);
    for (const Rect& cover : canvas_.covers()) {
      if (cover != area) page.reserve(cover);
    }
    if (!scene.view.overlays.contains(Overlay::sides) && !(ui_.is_presenting && scene.is_orbited()))
      draw_sides(page, scene, subject.frame.time);
    draw_overlays(page, subject, workspace_.status().report.get());
    if (const std::string progress = recording_progress(ui_); !progress.empty())
      page.label({area.centre().x, area.low.y + em(0.7F)}, {0.5, 0}, "Recording: " + progress,
                 theme::alarm());
    draw_ruling(ui_, page);
    first_hint(ui_, page);
    canvas_.draw_marks(page, ui_.readout);
    page.finish();
  }

  void keep_books() {
    ++ui_.frame;
    if (since_count_.seconds() > 1)
      ui_.frames_per_second =
          static_cast<double>(ui_.frame - std::exchange(counted_frame_, ui_.frame)) /
          since_count_.lap();
    try {
      if (!options_.status_file.empty()) write_file(options_.status_file, describe(ui_), false);
    } catch (const RunError& error) {
      workspace_.notice = {error.what(), true};
    }
  }

  WindowOptions options_;
  Preferences preferences_ = load_preferences();
  Preferences remembered_ = preferences_;
  Window window_;
  Workspace workspace_;
  Gui gui_{theme::text_height, 1};
  Gui::Current current_{gui_};
  GuiInput gui_input_{window_};
  Display display_{workspace_.controller()};
  Stage stage_;
  Stage twin_stage_;
  Recording recording_{workspace_, preferences_};
  Canvas canvas_{workspace_};
  Documents documents_{workspace_, canvas_, preferences_};
  Controls controls_;
  Interface ui_{workspace_, controls_,    canvas_,  recording_,
                documents_, preferences_, display_, stage_};

  std::string title_;
  int64_t titled_revision_ = -1;
  glm::ivec2 size_{0};
  int seen_openings_ = 0;
  std::shared_ptr<const std::vector<Finding>> seen_findings_;
  bool is_software_ = gl::is_software();
  bool is_slow_ = gl::is_slow_software();
  double work_seconds_ = 0;  // of a frame
  Stopwatch since_frame_;
  Stopwatch since_input_;
  Stopwatch since_activity_;
  Stopwatch since_count_;
  int64_t counted_frame_ = 0;
};

}  // namespace

std::unique_ptr<Application> make_application(const Launch& launch) {
  return std::make_unique<WindowedApplication>(launch);
}

}  // namespace wakelab
