#include "tests/ui/user.hpp"

#include <csignal>
#include <regex>

#include "app/render/camera.hpp"
#include "engine/base/system.hpp"
#include "engine/base/timing.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

/// Wine calls the root Z:.
std::string with_linux_paths(std::string text) {
  const std::regex separators(R"(\\+)");
  for (std::smatch found; std::regex_search(text, found, std::regex(R"(Z:((\\+[^\\"']+)+))"));)
    text.replace(found.position(), found.length(),
                 std::regex_replace(found.str(1), separators, "/"));
  return text;
}

}  // namespace

Rect rect_of(const User::Json& corners) {
  return {{corners[0].get<double>(), corners[1].get<double>()},
          {corners[2].get<double>(), corners[3].get<double>()}};
}

User::User(const Words& arguments, const Words& environment) {
  if (const auto given = system::environment("WAKELAB_TEST_DISPLAY")) {
    display_ = "DISPLAY=" + *given;
  } else {
    server_.emplace(Words{"Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten",
                          "tcp", "-noreset"},
                    folder.path());
    eventually([&] { return server_->output().ends_with('\n'); });
    display_ = "DISPLAY=:" + first_line(server_->output());
  }
  // A small grid may be faster on the CPU, where `auto` would then put it.
  const Device device = test_device();
  const Words on_device = device.is_gpu && std::ranges::count(arguments, "--backend") == 0
                              ? Words{"--backend", std::string(device.backend->names().key)}
                              : Words{};
  program_.emplace(Words{"env", display_, "XDG_CONFIG_HOME=" + folder.path().string(),
                         "XDG_STATE_HOME=" + folder.path().string()} +
                       environment + Words{wakelab_program(), "--status", "status.json"} +
                       arguments + on_device,
                   folder.path());
  wait_for("running", true);
  window_ = first_line(xdotool({"search", "--onlyvisible", "--name", "^Wakelab"}).out);
  send({"windowfocus", window_});
}

User::Json User::state() const {
  if (!exists(folder / "status.json")) return Json::object();
  const std::string text = folder.read("status.json");
  return Json::parse(is_under_wine() ? with_linux_paths(text) : text);
}

Scene User::scene() const { return parse_scene(state()["scene"].get<std::string>(), "the window"); }

User::Json User::wait_for(const std::string& what,
                          const std::function<bool(const Json&)>& passes) const {
  Json seen;
  if (!eventually([&] { return !(seen = state()).empty() && passes(seen); }))
    throw std::runtime_error("waited in vain for " + what + " in " + seen.dump());
  return seen;
}

User::Json User::wait_for(const std::string& key, const Json& value) const {
  return wait_for(key + " " + value.dump(),
                  [&](const Json& seen) { return seen.value(key, Json()) == value; });
}

Outcome User::xdotool(const Words& words) const {
  return folder.run(Words{"env", display_, "xdotool"} + words);
}

void User::send(const Words& events) const {
  if (xdotool(events).status != 0) throw std::runtime_error("xdotool failed");
  const int frame = state()["frame"];
  const Stopwatch watch;
  // A paused window that has had no event draws no frames.
  wait_for("more frames", [&](const Json& seen) {
    return (seen["frame"] > frame + 2 && !seen["input_waiting"]) ||
           (seen["paused"] && watch.seconds() > 5);
  });
}

void User::send_at_once(const Words& events) const {
  program_->signal(SIGSTOP);
  const Outcome sent = xdotool(events);
  program_->signal(SIGCONT);
  if (sent.status != 0) throw std::runtime_error("xdotool failed");
  send({"sleep", "0"});
}

void User::use_layout(const std::string& layout) const {
  // The keyboard that xdotool types on keeps its own layout until it has been used.
  press("shift");
  if (folder.run({"env", display_, "setxkbmap", layout}).status != 0)
    throw std::runtime_error("setxkbmap failed");
}

Words User::move_to_pixel(const Vec2& pixel) const {
  return {"mousemove", "--window", window_, std::to_string(static_cast<int>(pixel.x)),
          std::to_string(static_cast<int>(pixel.y))};
}

Words User::move_to(const Vec2& point) const {
  const Json seen = state();
  const Rect region = rect_of(seen["region"]);
  const Rect canvas = rect_of(seen["canvas"]);
  return move_to_pixel(canvas.low +
                       Vec2(point.x - region.low.x, region.high.y - point.y) / pixel());
}

double User::pixel() const {
  return rect_of(state()["region"]).size().x / rect_of(state()["canvas"]).size().x;
}

void User::scroll_to(const std::string& control) const {
  for (int turns = 0; turns < 12 && !state()["controls"].contains(control); ++turns) {
    send(move_to_pixel({state()["canvas"][2].get<double>() + 4, 200}));
    send({"click", "--repeat", turns == 0 ? "20" : "3", "--delay", "1", turns == 0 ? "4" : "5"});
  }
}

void User::resize(const glm::ivec2& size) const {
  send({"windowsize", window_, std::to_string(size.x), std::to_string(size.y)});
}

void User::drag_in_space(const std::vector<Vec3>& points) const {
  const Rect canvas = rect_of(state()["canvas"]);
  const Camera camera(scene(), canvas.size());
  for (const Vec3& point : points) {
    const Vec2 at = camera.to_picture(point);
    send(move_to_pixel({canvas.low.x + at.x, canvas.high.y - at.y}));
    if (&point == points.data()) send({"mousedown", "1"});
  }
  send({"mouseup", "1"});
}

void User::pull(const std::string& control, const Vec2& by) const {
  const Vec2 from = rect_of(state()["controls"].at(control)).centre();
  for (const Words& events : {move_to_pixel(from), Words{"mousedown", "1"},
                              move_to_pixel(from + by), Words{"mouseup", "1"}})
    send(events);
}

void User::point_at(const Vec2& point) const { send(move_to(point)); }

void User::aim_at(const std::string& control, double along) const {
  scroll_to(control);
  const Rect place = rect_of(wait_for(control, [&](const Json& seen) {
    return seen["controls"].contains(control);
  })["controls"][control]);
  send(move_to_pixel(place.low + place.size() * Vec2(along, 0.5)));
}

void User::click(const std::string& control, double along) const {
  aim_at(control, along);
  send({"click", "1"});
}

void User::choose(const std::string& list, const std::string& item) const {
  click(list);
  click(list + "/" + item);
}

void User::type(const std::string& control, const std::string& text) const {
  click(control);
  press("ctrl+a");
  send({"type", text});
  press("Return");
}

void User::press(const std::string& keys) const { send({"key", keys}); }

void User::drag(int button, const std::vector<Vec2>& points, bool with_shift) const {
  if (with_shift) send({"keydown", "shift"});
  Words events = move_to(points.front()) + Words{"mousedown", std::to_string(button)};
  for (const Vec2& point : points) {
    events = events + move_to(point);
    // Windows reports only the last move of each frame.
    if (is_under_wine()) send(std::exchange(events, {}));
  }
  send(events + Words{"mouseup", std::to_string(button)});
  if (with_shift) send({"keyup", "shift"});
}

void User::turn_wheel(const Vec2& point, int notches) const {
  send(move_to(point));
  send({"click", "--repeat", std::to_string(std::abs(notches)), "--delay", "1",
        notches > 0 ? "4" : "5"});
}

Outcome User::quit() {
  if (state()["modified"]) {
    press("ctrl+q");
    aim_at("Don't save", 0.5);
    send({"mousedown", "1"});
  }
  const Outcome sent =
      xdotool(state()["modified"] ? Words{"mouseup", "1"} : Words{"key", "ctrl+q"});
  return sent.status == 0 ? program_->wait() : sent;
}

void User::kill() {
  program_->signal(SIGKILL);
  program_->wait();
}

}  // namespace wakelab
