#include "tests/trust/scenes.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "engine/scene/write.hpp"
#include "engine/setup/load.hpp"

namespace wakelab {
namespace {

constexpr const char* channel_sides = "sides = { bottom = 'wall', top = 'wall' }\n";
constexpr const char* tank_sides =
    "sides = { left = 'wall', right = 'wall', bottom = 'wall', top = 'wall' }\n";

/// Each family is a function that writes one scene. Sizes are whole metres and resolutions come
/// from a short list, so that many scenes can share their kernels.
class SceneMaker {
 public:
  SceneMaker(int seed, int number) {
    std::seed_seq both{seed, number};
    random_.seed(both);
  }

  std::string open() {
    const int ahead = whole(6, 56);
    const int half = std::min(whole(8, 48), 32);
    const int behind = whole(4, 24);
    const std::string sides = one_in(5) ? "sides = { bottom = 'slip', top = 'slip' }\n" : "";
    const std::string text =
        grid({ahead + behind, 2 * half, 0}, one_of({12, 16, 24, 24, 32})) + sides;
    const std::string fluid = viscous(10, 150);
    return text + fluid + body("a", {ahead, half, 0});
  }

  /// Large enough that its numbers may be those of open flow.
  std::string wide_open() {
    const int ahead = whole(44, 56);
    const double size = between(0.9, 1.1);
    const std::string text = grid({ahead + 16, 80, 0}, 24) + viscous(20, 45);
    return text + circle("a", {ahead, 40, 0}, size);
  }

  std::string open_pair() {
    const int half = whole(8, 32);
    std::string text = grid({half + 20, 2 * half, 0}, one_of({16, 24}));
    text += viscous(10, 45);
    return text + pair({half, half, 0});
  }

  std::string floor() {
    const int ahead = whole(4, 24);
    const int height = whole(5, 32);
    std::string text = grid({ahead + 16, height, 0}, resolution()) + "sides.bottom = 'wall'\n";
    text += viscous(10, 100);
    return text + body("a", {ahead, one_in(2) ? 0.2 : between(0.8, 2), 0});
  }

  std::string channel() {
    Vec3 at;
    std::string text = channel_around(at, 2, 120);
    text += body("a", at);
    return text +
           (one_in(4) ? fmt::format("erased = [{{ points = [[0.5, 0]], width = 0.4 }}]\n") : "");
  }

  std::string heated_in_channel() {
    Vec3 at;
    std::string text = channel_around(at, 2, 60);
    text += fmt::format("heat.prandtl = {:.3g}\n", spread(0.2, 10));
    text += body("a", at);
    return text + (one_in(3) ? "heat_flux = 0.1\n" : "temperature = 21\n");
  }

  std::string heated_cavity() {
    const bool is_from_below = one_in(4);
    const std::string text = buoyant(is_from_below ? 5e3 : 1e3, is_from_below ? 3e4 : 1e6);
    return text + grid({is_from_below ? 2 : 1, 1, 0}, one_of({16, 24, 32, 48, 64})) +
           "reference.length = 1\n" +
           fmt::format(
               "sides = {{ {} = {{ kind = 'wall', temperature = 20.5 }}, {} = {{ kind = 'wall', "
               "temperature = 19.5 }}, "
               "{} = 'wall', {} = 'wall' }}\n",
               is_from_below ? "bottom" : "left", is_from_below ? "top" : "right",
               is_from_below ? "left" : "bottom", is_from_below ? "right" : "top");
  }

  std::string heated_in_tank() {
    std::string text = buoyant(100, 3e4);
    text += grid({3, 3, 0}, resolution());
    text +=
        "sides = { left = { kind = 'wall', temperature = 20 }, right = { kind = 'wall', "
        "temperature = 20 }, "
        "bottom = 'wall', top = 'wall' }\n";
    return text + body("a", {1.5, 1.3, 0}) + "temperature = 21\n";
  }

  std::string sprung_in_channel() {
    Vec3 at;
    std::string text = channel_around(at, 5, 60, 4);
    text += circle("a", at, 1);
    const double stiffness = spread(10, 60);
    return text + fmt::format(
                      "free = {{ along = ['x', 'y'], turn = {0}, density = {1:.3g}, "
                      "stiffness = [{2:.3g}, {2:.3g}], damping = [3, 3] }}\n",
                      stiffness < 25, spread(0.3, 10), stiffness);
  }

  std::string channel_pair() {
    Vec3 at;
    const std::string text = channel_around(at, 5, 60, 5);
    return text + pair(at);
  }

  std::string row() {
    const int count = whole(2, 4);
    const double gap = spread(0.1, 1.2);
    const int height = static_cast<int>(std::ceil(count * (1 + gap)));
    std::string text = grid({12, height, 0}, resolution()) + channel_sides;
    text += viscous(1, 15) + "solver.lattice_speed = 0.03\n";
    for (int n = 0; n < count; ++n)
      text += circle(fmt::format("c{}", n),
                     {4, height / 2.0 + (n - (count - 1) / 2.0) * (1 + gap), 0}, 1);
    return text;
  }

  std::string cavity() {
    const int side = whole(3, 6);
    std::string text = grid({side, side, 0}, resolution());
    text +=
        "sides = { left = 'wall', right = 'wall', bottom = 'wall', top = { kind = 'wall', velocity "
        "= [1, 0] } }\n";
    text += viscous(2, 60);
    return text + body("a", {between(1.1, side - 1.1), side - between(1, 1.6), 0});
  }

  std::string duct() {
    const double throat = spread(0.25, 1.2);
    const double top = 2 - throat;
    std::string text =
        grid({14, 2, 0}, resolution()) + channel_sides + "inflow.profile = 'parabolic'\n";
    text += fmt::format("inflow.speed = {}\n", throat / 2);
    text += viscous(5, 60);
    const double slope = one_of({0, 1, 2});
    const double flat = between(0.2, 1);
    return text + fmt::format(
                      "[[body]]\nshape = 'polygon'\npoints = [[{}, -0.01], [4, {}], [{}, {}], [{}, "
                      "-0.01]]\n",
                      4 - slope, top, 4 + flat, top, 4 + flat + 2 * slope);
  }

  std::string shaken() {
    const int side = whole(4, 10);
    const double amplitude = spread(0.005, 0.7);
    std::string text = grid({side, side, 0}, resolution()) + tank_sides;
    text += viscous(3, 80);
    text += body("a", {side / 2.0, side / 2.0, 0});
    return text +
           (one_in(2)
                ? fmt::format("oscillation = {{ amplitude = [{}, 0], frequency = 1 }}\n", amplitude)
                : fmt::format("motion.offset = [0, '{} * (1 - cos(2*pi*t))']\n", amplitude / 2));
  }

  std::string plunging() {
    Vec3 at;
    std::string text = channel_around(at, 10, 80, 4);
    text += body("a", at);
    return text +
           fmt::format("oscillation = {{ amplitude = [0, {}], angle = {}, frequency = {} }}\n",
                       spread(0.05, 0.4), one_of({0, 0, 15}), spread(0.1, 0.5));
  }

  std::string towed() {
    const int height = whole(3, 5);
    std::string text = grid({whole(6, 10), height, 0}, resolution());
    text += "sides = { left = 'periodic', right = 'periodic', bottom = 'wall', top = 'wall' }\n";
    text += viscous(2, 30);
    text += body("a", {3, height / 2.0 + between(-0.4, 0.4), 0});
    return text + "motion.offset = ['-t', 0]\n";
  }

  std::string spinning() {
    Vec3 at;
    std::string text = channel_around(at, 5, 50);
    text += one_in(3) ? body("a", at) : circle("a", at, 1);
    return text + fmt::format("spin = {}\n", spread(0.5, 3));
  }

  std::string gusty() {
    const int height = whole(3, 6);
    std::string text = grid({12, height, 0}, resolution()) + channel_sides;
    text += fmt::format("inflow.profile = '4 * y * ({0} - y) / {0}^2 * (1 + {1} * sin({2} * t))'\n",
                        height, between(0.1, 0.6), spread(0.5, 3));
    text += viscous(5, 40);
    return text + body("a", {4, height / 2.0, 0});
  }

  std::string duct_3d() {
    const int side = whole(3, 4);
    std::string text = grid({8, side, side}, one_of({8, 12, 16, 24, 24}));
    text +=
        "sides = { bottom = 'wall', top = 'wall', back = 'wall', front = 'wall' }\ninflow.profile "
        "= 'parabolic'\ninflow.speed = 0.5\n";
    text += viscous(10, 60);
    return text + solid({3, side / 2.0, side / 2.0}, true);
  }

  std::string shaken_3d() {
    std::string text = grid({3, 3, 3}, one_of({12, 16, 24}));
    text +=
        "sides = { left = 'wall', right = 'wall', bottom = 'wall', top = 'wall', back = 'wall', "
        "front = 'wall' }\n";
    text += viscous(3, 30);
    text += solid(Vec3(1.5), false);
    return text + fmt::format("oscillation = {{ amplitude = [{}, 0, 0], frequency = 1 }}\n",
                              spread(0.02, 0.3));
  }

  std::string open_3d() {
    const int half = whole(2, 4);
    std::string text = grid({half + 6, 2 * half, 2 * half}, one_of({12, 16}));
    text += viscous(20, 100);
    return text + solid(Vec3(half), false);
  }

  /// To go before a scene's tables.
  std::string solver_for(const std::string& scene) {
    std::string text = one_in(10) ? "solver.precision = 'half'\n" : "";
    if (one_in(4) && scene.find("lattice_speed") == std::string::npos)
      text += fmt::format("solver.lattice_speed = {}\n", one_in(2) ? 0.1 : 0.03);
    return text;
  }

 private:
  double between(double low, double high) {
    return std::round(1e4 * std::lerp(low, high, static_cast<double>(random_()) / 0x1p32)) / 1e4;
  }
  double spread(double low, double high) {
    return rounded(std::exp(between(std::log(low), std::log(high))), low, 3);
  }
  int whole(int low, int high) { return static_cast<int>(spread(low, high + 0.99)); }
  bool one_in(unsigned count) { return random_() % count == 0; }
  int one_of(std::initializer_list<int> list) { return list.begin()[random_() % list.size()]; }
  /// One user in four is in a hurry.
  int resolution() { return one_in(4) ? one_of({8, 12, 16, 24}) : one_of({32, 48, 64, 64}); }

  static std::string grid(const Vec3& size, int cells) {
    return fmt::format("domain = {{ size = [{}, {}{}], cells = {} }}\n", size.x, size.y,
                       size.z > 0 ? fmt::format(", {}", size.z) : "", size.y * cells);
  }

  std::string buoyant(double low, double high) {
    const double prandtl = spread(0.3, 10);
    return fmt::format(
        "heat = {{ prandtl = {:.3g}, expansion = 1 }}\nfluid = {{ gravity = [0, -1], rayleigh = "
        "{:.3g} }}\n",
        prandtl, spread(low, high));
  }

  std::string viscous(double low, double high) {
    return fmt::format("fluid.viscosity = {:.4g}\n", 1 / spread(low, high));
  }

  std::string channel_around(Vec3& at, double low, double high, int narrowest = 3) {
    const int height = whole(narrowest, 8);
    const int ahead = whole(2, 8);
    at = {ahead, height / 2.0 + between(-0.5, 0.5), 0};
    std::string text =
        grid({ahead + 2 * whole(1, 8) + narrowest - 2, height, 0}, resolution()) + channel_sides;
    if (!one_in(4)) text += "inflow.profile = 'parabolic'\n";
    return text + viscous(low, high);
  }

  /// Anywhere in a cell.
  std::string placed(const std::string& name, const Vec3& at) {
    const Vec3 shift{between(-0.06, 0.06), between(-0.06, 0.06), between(-0.06, 0.06)};
    return fmt::format("[[body]]\nname = '{}'\nat = [{:.5g}, {:.5g}{}]\n", name, at.x + shift.x,
                       at.y + shift.y, at.z > 0 ? fmt::format(", {:.5g}", at.z + shift.z) : "");
  }

  std::string circle(const std::string& name, const Vec3& at, double diameter) {
    return placed(name, at) + fmt::format("diameter = {}\n", diameter);
  }

  std::string body(const std::string& name, const Vec3& at) {
    const double angle = one_in(3) ? 0 : between(0, 90);
    const double size = between(0.9, 1.1);
    const double thin = spread(0.1, 1);
    const std::string head = placed(name, at);
    switch (random_() % 8) {
      case 0:
        return head + fmt::format("shape = 'ellipse'\nsize = [{}, {}]\nangle = {}\n", size,
                                  0.2 + 0.6 * thin, angle);
      case 1:
      case 2:
        return head +
               fmt::format("shape = 'box'\nsize = [{}, {}]\nangle = {}\n", size, thin, angle);
      case 3:
        return head + fmt::format("shape = 'airfoil'\nnaca = '2412'\nchord = {}\nangle = {}\n",
                                  1.5 * size, angle / 5);
      case 4:
        return head +
               fmt::format(
                   "shape = 'stroke'\npoints = [[-0.5, 0], [0.5, 0]]\nwidth = {}\nangle = {}\n",
                   thin * thin / 2, angle);
      default: return head + fmt::format("diameter = {}\n", size);
    }
  }

  std::string pair(const Vec3& at) {
    const double second = spread(0.3, 1);
    const double apart = 0.6 + second / 2 + spread(0.05, 0.8);
    const double way = between(0, std::numbers::pi / 2);
    const Vec3 step = apart * Vec3(std::cos(way), std::sin(way), 0);
    const std::string first = circle("a", at - Vec3(0, step.y / 2, 0), 1);
    return first + circle("b", at + Vec3(step.x, step.y / 2, 0), second);
  }

  std::string solid(const Vec3& at, bool may_span) {
    const double size = between(0.9, 1.1);
    const std::string head = placed("a", at);
    if (one_in(4)) return head + fmt::format("shape = 'box'\nsize = [{0}, {0}, {0}]\n", 0.8 * size);
    return head + fmt::format("shape = '{}'\ndiameter = {}\n",
                              may_span && one_in(4) ? "circle" : "sphere", size);
  }

  std::mt19937 random_;
};

}  // namespace

TrialScene trial_scene(int seed, int number) {
  using Family = std::pair<const char*, std::string (SceneMaker::*)()>;
  constexpr Family open{"open", &SceneMaker::open};
  constexpr Family channel{"channel", &SceneMaker::channel};
  constexpr Family shaken{"shaken", &SceneMaker::shaken};
  constexpr auto families = std::to_array<Family>({channel,
                                                   open,
                                                   shaken,
                                                   {"channel pair", &SceneMaker::channel_pair},
                                                   {"cavity", &SceneMaker::cavity},
                                                   {"duct", &SceneMaker::duct},
                                                   {"towed", &SceneMaker::towed},
                                                   {"3D duct", &SceneMaker::duct_3d},
                                                   {"row", &SceneMaker::row},
                                                   {"spinning", &SceneMaker::spinning},
                                                   channel,
                                                   open,
                                                   {"plunging", &SceneMaker::plunging},
                                                   {"floor", &SceneMaker::floor},
                                                   {"gusty", &SceneMaker::gusty},
                                                   {"3D shaken", &SceneMaker::shaken_3d},
                                                   channel,
                                                   shaken,
                                                   {"open pair", &SceneMaker::open_pair},
                                                   {"3D open", &SceneMaker::open_3d}});
  const auto [family, make] = number % 40 == 1 ? Family{"wide open", &SceneMaker::wide_open}
                                               : families[number % families.size()];
  SceneMaker maker(seed, number);
  const std::string text = (maker.*make)();
  return {family, maker.solver_for(text) + text};
}

TrialScene coupled_trial_scene(int seed, int number) {
  using Family = std::pair<const char*, std::string (SceneMaker::*)()>;
  constexpr auto families =
      std::to_array<Family>({{"heated cavity", &SceneMaker::heated_cavity},
                             {"heated in a channel", &SceneMaker::heated_in_channel},
                             {"sprung", &SceneMaker::sprung_in_channel},
                             {"heated in a tank", &SceneMaker::heated_in_tank}});
  const auto [name, make] = families[number % families.size()];
  SceneMaker maker(seed, number);
  return {name, (maker.*make)()};
}

TrialScene nested_trial_scene(int seed, int number) {
  const TrialScene uniform = trial_scene(seed, number);
  Scene scene = parse_scene(uniform.text, "trial");
  Domain& domain = scene.domain;
  const int per_metre = static_cast<int>(std::lround(domain.cells / domain.size.y));
  const int levels = per_metre % 2 != 0 ? 0 : per_metre % 4 != 0 || per_metre < 24 ? 1 : 2;
  domain.cells >>= levels;
  domain.refine = levels;
  if (levels > 0 && number % 7 == 3) {
    --domain.refine;
    const Vec3 at = scene.bodies[0].at;
    scene.refinements = {{{at.x, at.y - 1, 0}, {at.x + 2, at.y + 1, domain.size.z}, levels}};
  }
  const bool is_open = scene.is_fed() && scene.sides[2].kind == SideKind::free_stream;
  if (is_open && number % 3 != 0) domain.surroundings = {0, true};
  return {uniform.family, scene_text(scene)};
}

}  // namespace wakelab
