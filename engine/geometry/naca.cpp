// The four-digit sections of Jacobs, Ward and Pinkerton (1933), NACA Report 460, and the
// five-digit ones of Jacobs and Pinkerton (1935), NACA Report 537.
#include "engine/geometry/naca.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

#include "engine/base/error.hpp"
#include "engine/base/names.hpp"

namespace wakelab {
namespace {

/// Its height and slope at a share of the chord.
using MeanLine = std::function<Vec2(double)>;

MeanLine four_digit_line(std::string_view digits) {
  const double camber = (digits[0] - '0') / 100.0;
  const double p = (digits[1] - '0') / 10.0;
  if (camber > 0 && p == 0)
    throw InputError(fmt::format(
        "NACA {} has camber but no place for it. Make the second digit 1 or more.", digits));
  return [=](double x) {
    const double run = x < p ? p : 1 - p;
    return Vec2(camber * (1 - (x - p) * (x - p) / (run * run)),
                -2 * camber * (x - p) / (run * run));
  };
}

MeanLine five_digit_line(std::string_view digits) {
  struct Line {
    std::string_view digits;
    double joint;
    double strength;  // for a design lift of 0.3
    double reflex;
  };
  constexpr auto lines = std::to_array<Line>({{"10", 0.0580, 361.4, 0},
                                              {"20", 0.1260, 51.64, 0},
                                              {"30", 0.2025, 15.957, 0},
                                              {"40", 0.2900, 6.643, 0},
                                              {"50", 0.3910, 3.230, 0},
                                              {"21", 0.1300, 51.99, 0.000764},
                                              {"31", 0.2170, 15.793, 0.00677},
                                              {"41", 0.3180, 6.520, 0.0303},
                                              {"51", 0.4410, 3.191, 0.1355}});
  const auto line = std::ranges::find(lines, digits.substr(1, 2), &Line::digits);
  if (line == lines.end())
    throw InputError(
        fmt::format("NACA {} has no such mean line. Make the second digit 1 to 5, and the third 0, "
                    "or 1 for a reflex.",
                    digits));
  return [r = line->joint, k = line->strength / 6 * (digits[0] - '0') / 2,
          reflex = line->reflex](double x) {
    const double bend = x < r ? 1 : reflex;
    const double fall = reflex * std::pow(1 - r, 3) + r * r * r;
    return k * Vec2(bend * std::pow(x - r, 3) - fall * x + r * r * r,
                    3 * bend * (x - r) * (x - r) - fall);
  };
}

}  // namespace

Path naca_outline(std::string_view name) {
  std::string_view digits = trimmed(name);
  if (same_ignoring_case(digits.substr(0, 4), "naca")) digits.remove_prefix(4);
  digits.remove_prefix(std::min(digits.size(), digits.find_first_not_of(" -")));
  if (digits.size() < 4 || digits.size() > 5 ||
      digits.find_first_not_of("0123456789") != std::string_view::npos)
    throw InputError(fmt::format(
        R"("{:.40}" is not a NACA section. Give four or five digits in quotes, such as "0012".)",
        name));
  const double thickness = std::stoi(std::string(digits.substr(digits.size() - 2))) / 100.0;
  if (thickness == 0)
    throw InputError(
        fmt::format("NACA {} has no thickness. Make the last two digits 01 or more.", digits));
  const MeanLine mean_line = digits.size() == 4 ? four_digit_line(digits) : five_digit_line(digits);
  constexpr int points = 200;
  std::vector<Vec2> outline;
  for (int i = 0; i < points; ++i) {
    const double x = 0.5 + 0.5 * std::cos(2 * std::numbers::pi * i / points);
    // The last coefficient is -0.1036 where the report has -0.1015, which closes the trailing edge.
    const double half =
        5 * thickness *
        (0.2969 * std::sqrt(x) + x * (-0.1260 + x * (-0.3516 + x * (0.2843 - 0.1036 * x))));
    const Vec2 mean = mean_line(x);
    outline.push_back(Vec2(x - 0.25, mean.x) +
                      (2 * i < points ? half : -half) * glm::normalize(Vec2(-mean.y, 1)));
  }
  return outline;
}

}  // namespace wakelab
