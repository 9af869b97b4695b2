// The labels on the tunnel's sides, and the menu that a click on one opens.
#include <fmt/format.h>

#include "app/render/sides.hpp"
#include "app/ui/panels.hpp"
#include "engine/setup/operations.hpp"

namespace wakelab {
namespace {

/// In the order of `SideKind`.
constexpr std::array<std::pair<const char*, const char*>, all<SideKind>.size()> kind_words{
    {{"Inlet", "Fluid enters at a set speed."},
     {"Outlet", "Fluid leaves freely, at zero pressure."},
     {"Solid wall", "The fluid sticks to it. It may slide, as a road does under a car."},
     {"Slip wall", "A wall with no friction, which is also a mirror."},
     {"Periodic", "What leaves here comes in at the opposite side."},
     {"Open air", "Open to the free stream, which may bulge through it."},
     {"Set pressure", "Fluid enters or leaves as the pressure drives it."}}};

std::string side_title(int side) {
  std::string name(side_names[side]);
  name[0] = static_cast<char>(std::toupper(name[0]));
  return name + " side";
}

std::string side_label(const Side& side) {
  if (side.kind == SideKind::pressure && side.pressure.text.empty())
    return brief(side.pressure.constant) + " Pa";
  return std::ranges::all_of(side.velocity, &Formula::is_zero)
             ? kind_words[static_cast<size_t>(side.kind)].first
             : "Moving wall";
}

/// About what drives the present flow through a laminar pipe of the tunnel's length.
double driving_pressure(const Scene& scene, const Reference& reference) {
  const double loss = 1 + 64 / reference.reynolds() * scene.domain.size.x / reference.length;
  const double pressure = loss * reference.dynamic_pressure();
  return rounded(pressure, pressure, 2);
}

/// A slider for a number, and a box for one that depends on the time.
void side_value_row(Interface& ui, const char* label, Formula& value, double most,
                    const char* help) {
  if (!value.text.empty()) {
    ui.controls.formula(label, value, "t", help);
  } else {
    ui.controls.number(label, value.constant, {-most, most, false}, help);
  }
}

void side_rows(Interface& ui, int index) {
  Scene& scene = ui.workspace.scene;
  Side& side = scene.sides[index];
  const double usual = ui.workspace.opening_speed();
  if (side.kind == SideKind::pressure)
    side_value_row(ui, "Pressure (Pa)", side.pressure, ui.pressure_range,
                   "Above that of an outlet.");
  for (int axis = 0; axis < scene.dimension() && side.kind == SideKind::wall; ++axis) {
    if (axis != index / 2)
      side_value_row(ui, fmt::format("Along {} (m/s)", "xyz"[axis]).c_str(), side.velocity[axis],
                     2 * usual, "The speed at which the wall slides.");
  }
  if (const Vec3 stream = scene.free_stream();
      side.kind == SideKind::wall && stream != Vec3(0) && stream[index / 2] == 0) {
    const VectorFormula along{{{stream.x}, {stream.y}, {stream.z}}};
    if (ui.controls.chip("With the stream", side.velocity == along,
                         "The wall keeps up with the air, as the road does for a driver.", true))
      side.velocity = side.velocity == along ? VectorFormula{} : along;
  }
  if (side.kind != SideKind::inflow) return;
  if (double speed = scene.inflow.speed; ui.controls.number(
          "Inflow (m/s)", speed, {usual / 10, usual * 10}, "The mean speed at every inlet."))
    set_driving_speed(scene, speed);
  const std::vector<std::string> profiles = all_names<ProfileKind>();
  if (const int chosen = ui.controls.choice("Its profile", profiles, scene.inflow.profile,
                                            "Developed is the flow of a long duct with this "
                                            "opening. The Formulas panel takes any other.");
      chosen >= 0)
    scene.inflow.profile = profiles[chosen];
}

}  // namespace

void side_labels(Interface& ui, const Rect& area, std::vector<Rect>& covers) {
  const Scene& scene = ui.workspace.scene;
  const Page page(scene, area);
  const Camera& camera = page.camera;
  // The time and the Reynolds number are at the top left.
  std::vector<Rect> taken = covers;
  taken.push_back({area.low, area.low + Vec2(em(16), em(2.5F))});
  for (int side = 0; side < (camera.is_orbit ? 6 : 4); ++side) {
    // Off the middle, where the bodies and their wakes are.
    const Vec3 aside = side < 2   ? Vec3(0, 0.3, 0)
                       : side < 4 ? Vec3(0.2, 0, 0)
                                  : Vec3(side == 4 ? 0.3 : -0.38, 0.36, 0);
    const Vec2 at = page.place(middle_of_side(camera, side) + aside * camera.domain.size());
    const std::string label =
        camera.is_orbit ? fmt::format("{}: {}", side_names[side], side_label(scene.sides[side]))
                        : side_label(scene.sides[side]);
    const Vec2 half = Controls::floating_size(label) / 2.0;
    const auto room = free_place({at - half, at + half}, taken, area.grown(-em(0.4F)), em(6));
    if (!room) continue;
    taken.push_back(covers.emplace_back(*room).grown(em(0.1F)));
    if (ui.controls.floating_button(side_title(side), label, room->low,
                                    "Click to change this side."))
      ui.canvas.clicked_side = side;
  }
}

void side_menu(Interface& ui) {
  Scene& scene = ui.workspace.scene;
  const std::optional<int> clicked = std::exchange(ui.canvas.clicked_side, std::nullopt);
  if (clicked) {
    ui.open_side = clicked;
    ui.pressure_range = std::max(3 * driving_pressure(scene, ui.workspace.reference()),
                                 2 * std::abs(scene.sides[*clicked].pressure.constant));
    const Vec2 room = vec(ImGui::GetIO().DisplaySize) - Vec2(em(21), em(16));
    ImGui::SetNextWindowPos(im(glm::max(glm::min(vec(ImGui::GetMousePos()), room), 0.0)));
    ImGui::SetNextWindowFocus();
  }
  if (!ui.open_side) return;
  // It is no popup, which would swallow the click that closes it.
  const int index = std::min(*ui.open_side, 2 * scene.dimension() - 1);
  ImGui::SetNextWindowSize({em(20.5F), 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetColorU32(ImGuiCol_PopupBg));
  ImGui::Begin("Side menu", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleColor();
  const Vec2 corner = vec(ImGui::GetWindowPos());
  if (!clicked && ImGui::IsMouseClicked(0) && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) &&
      Rect{corner, corner + vec(ImGui::GetWindowSize())}.distance(vec(ImGui::GetMousePos())) > 0)
    ui.open_side.reset();
  Controls::heading(side_title(index));
  for (size_t n = 0; n < kind_words.size(); ++n) {
    const auto kind = static_cast<SideKind>(n);
    const SideKind before = scene.sides[index].kind;
    if (!ui.controls.chip(kind_words[n].first, kind == before, kind_words[n].second, n == 0) ||
        kind == before)
      continue;
    set_side(scene, index, kind);
    // The flow should go on when a pressure takes an inlet's place.
    if (kind == SideKind::pressure && before == SideKind::inflow)
      scene.sides[index].pressure = {driving_pressure(scene, ui.workspace.reference())};
  }
  side_rows(ui, index);
  if (Side& side = scene.sides[index]; side.is_closed()) {
    thermal_rows(ui, side.thermal, false);
  } else if (side.kind != SideKind::periodic && scene.heat) {
    const double ambient = scene.heat->temperature;
    if (double entering = side.thermal.temperature.value_or(ambient);
        ui.controls.number("Enters at (°C)", entering, {ambient - 40, ambient + 80, false},
                           "The temperature of the fluid that comes in here."))
      side.thermal.temperature = entering;
  }
  ImGui::End();
}

}  // namespace wakelab
