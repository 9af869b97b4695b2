// What page.js calls. `Program` in types.d.ts describes it.
#include <emscripten/bind.h>

#include "app/ui/application.hpp"
#include "engine/backends/registry.hpp"
#include "engine/base/embedded.hpp"
#include "engine/run/rate.hpp"
#include "engine/tuning/resolution.hpp"

namespace wakelab {
namespace {

class Program {
 public:
  /// A link that cannot be followed opens the default scene, and then gives its notice.
  explicit Program(const std::string& link) {
    try {
      open_with(Opened(link));
    } catch (const InputError&) {
      open_with(Opened(""));
      open(link);
    }
  }

  /// Draws a frame, if one is due within half of the screen's period.
  void frame() {
    constexpr double slack = 0.008;
    const bool has_events = std::exchange(has_events_, false) || input().is_busy();
    const Application::Wait wait = application_->wait();
    if ((has_events ? wait.least : wait.most) > slack) {
      has_events_ = has_events;
      return;
    }
    application_->frame(has_events);
  }

  double work() { return application_->work(); }
  void wake() { has_events_ = true; }
  void keep_work() { application_->keep_work(); }
  [[nodiscard]] int openings() const { return application_->openings(); }
  [[nodiscard]] std::string status() const { return application_->status(); }

  void open(const std::string& name) {
    application_->open(name);
    wake();
  }

  void complain(const std::string& text) {
    application_->complain(text);
    wake();
  }

  void point(int kind, double x, double y, int button, bool shift, bool control, bool is_double) {
    input().add(PointerEvent{static_cast<PointerEvent::Kind>(kind),
                             {x, y},
                             static_cast<Button>(button),
                             shift,
                             control,
                             is_double});
  }
  void wheel(double x, double y, bool shift, bool control) {
    input().add(WheelEvent{{x, y}, control, shift});
  }
  void key(const std::string& name, bool shift, bool control, bool is_repeat) {
    input().add(KeyEvent{name, control, shift, is_repeat});
  }
  void type(unsigned letter) { input().add(char32_t{letter}); }

 private:
  void open_with(const Opened& opened) {
    const Device cpu = cpu_device(system::has_threads() ? std::nullopt : std::optional(1));
    application_ = make_application(
        {opened,
         coarsened_to_fit(with_resolution(opened.for_the_window(), cpu), cpu),
         {cpu, false, {cpu}, {cpu}, [only = cpu](const Scene& /*scene*/) { return only; }, ""},
         {}});
  }

  InputQueue& input() { return application_->window().input(); }

  std::unique_ptr<Application> application_;
  bool has_events_ = true;
};

/// As `wakelab bench LINK --threads N`.
double bench(const std::string& link, int threads) {
  Run run(Opened(link).scene, cpu_device(system::has_threads() ? threads : 1));
  return measure_mlups(run);
}

emscripten::val room_for_files() {
  const std::span<char> room = room_for_embedded_files();
  return emscripten::val(
      emscripten::typed_memory_view(room.size(), reinterpret_cast<uint8_t*>(room.data())));
}

}  // namespace

EMSCRIPTEN_BINDINGS(wakelab) {
  emscripten::function("roomForFiles", &room_for_files);
  emscripten::function("bench", &bench);
  emscripten::class_<Program>("Program")
      .constructor<std::string>()
      .function("frame", &Program::frame)
      .function("work", &Program::work)
      .function("wake", &Program::wake)
      .function("keepWork", &Program::keep_work)
      .function("openings", &Program::openings)
      .function("status", &Program::status)
      .function("open", &Program::open)
      .function("complain", &Program::complain)
      .function("point", &Program::point)
      .function("wheel", &Program::wheel)
      .function("key", &Program::key)
      .function("type", &Program::type);
}

}  // namespace wakelab
