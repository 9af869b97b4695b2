#include "engine/import/svg_path.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <glm/trigonometric.hpp>
#include <numbers>
#include <optional>
#include <utility>

#include "engine/base/error.hpp"
#include "engine/base/names.hpp"

namespace wakelab::svg {
namespace {

constexpr int pieces_of_a_curve = 32;

/// Numbers need nothing between them where they cannot be mistaken, as in "1-2.5.5".
struct Scanner {
  std::string_view rest;

  bool has_more() {
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" ,\t\r\n")));
    return !rest.empty();
  }
  std::optional<double> next_number() {
    if (!has_more()) return std::nullopt;
    double value = 0;
    const auto [end, error] = fast_float::from_chars(rest.data() + (rest[0] == '+' ? 1 : 0),
                                                     rest.data() + rest.size(), value);
    if (error != std::errc() || !(std::abs(value) < 1e15)) return std::nullopt;
    rest.remove_prefix(end - rest.data());
    return value;
  }
  [[noreturn]] void refuse() const {
    throw InputError(fmt::format("a path in it is damaged at \"{:.20}\".", rest));
  }
  double number() {
    const std::optional<double> value = next_number();
    if (!value) refuse();
    return *value;
  }
  Vec2 point() { return Vec2{number(), number()}; }
  /// One digit, which the next number may follow at once.
  bool flag() {
    if (!has_more() || (rest[0] != '0' && rest[0] != '1')) refuse();
    return std::exchange(rest, rest.substr(1))[0] == '1';
  }
};

void add_cubic(Path& path, const Vec2& b, const Vec2& c, const Vec2& d) {
  const Vec2 a = path.back();
  for (int n = 1; n <= pieces_of_a_curve; ++n) {
    const double t = 1.0 * n / pieces_of_a_curve;
    const double s = 1 - t;
    path.push_back(s * s * s * a + 3 * s * s * t * b + 3 * s * t * t * c + t * t * t * d);
  }
}

/// In the frame where the ellipse is a unit circle (SVG 1.1, appendix F.6).
void add_arc(Path& path, Vec2 radii, double degrees, bool is_large, bool sweeps, const Vec2& end) {
  const Vec2 along(std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)));
  const Vec2 start = path.back();
  radii = glm::abs(radii);
  if (radii.x == 0 || radii.y == 0 || start == end) return path.push_back(end);
  Vec2 half = Vec2(glm::dot(start - end, along), cross(along, start - end)) / 2.0 / radii;
  const double stretch = std::max(1.0, glm::length(half));
  radii *= stretch;
  half /= stretch;
  const Vec2 centre = Vec2(half.y, -half.x) *
                      std::sqrt(std::max(0.0, 1 / glm::dot(half, half) - 1)) *
                      (is_large == sweeps ? -1.0 : 1.0);
  const double first = std::atan2(half.y - centre.y, half.x - centre.x);
  double turn = std::atan2(-half.y - centre.y, -half.x - centre.x) - first;
  if (sweeps != (turn > 0)) turn += (sweeps ? 2 : -2) * std::numbers::pi;
  for (int n = 1; n < 3 * pieces_of_a_curve; ++n) {
    const double angle = first + turn * n / (3 * pieces_of_a_curve);
    const Vec2 own = (centre + Vec2(std::cos(angle), std::sin(angle))) * radii;
    path.push_back((start + end) / 2.0 + own.x * along + own.y * Vec2(-along.y, along.x));
  }
  path.push_back(end);
}

/// Returns the last control point, which the next curve of the same kind may mirror.
Vec2 add_piece(Path& path, char command, Scanner& data, const Vec2& origin, const Vec2& mirrored) {
  const Vec2 pen = path.back();
  switch (command) {
    case 'l': return path.emplace_back(origin + data.point());
    case 'h': return path.emplace_back(origin.x + data.number(), pen.y);
    case 'v': return path.emplace_back(pen.x, origin.y + data.number());
    case 'c':
    case 's': {
      const Vec2 first = command == 'c' ? origin + data.point() : mirrored;
      const Vec2 second = origin + data.point();
      add_cubic(path, first, second, origin + data.point());
      return second;
    }
    case 'q':
    case 't': {
      const Vec2 control = command == 'q' ? origin + data.point() : mirrored;
      const Vec2 end = origin + data.point();
      add_cubic(path, (pen + 2.0 * control) / 3.0, (end + 2.0 * control) / 3.0, end);
      return control;
    }
    case 'a': {
      const Vec2 radii = data.point();
      const double degrees = data.number();
      const bool is_large = data.flag();
      const bool sweeps = data.flag();
      add_arc(path, radii, degrees, is_large, sweeps, origin + data.point());
      return path.back();
    }
    default: data.refuse();
  }
}

}  // namespace

std::vector<Path> paths_of(std::string_view text) {
  Scanner data{text};
  std::vector<Path> paths;
  char letter = 0;
  char last = 0;
  Vec2 control(0);
  while (data.has_more()) {
    if (std::isalpha(static_cast<unsigned char>(data.rest[0])) != 0) {
      letter = std::exchange(data.rest, data.rest.substr(1))[0];
    } else if (last == 'z') {
      data.refuse();
    }
    const auto command = static_cast<char>(std::tolower(letter));
    const Vec2 pen = paths.empty() ? Vec2(0) : paths.back().back();
    const Vec2 origin = letter == command ? pen : Vec2(0);
    if (paths.empty() && command != 'm') data.refuse();
    if (command == 'm') {
      paths.push_back({origin + data.point()});
      letter = letter == 'm' ? 'l' : 'L';  // for the points that follow
    } else if (command == 'z') {
      const Vec2 first = paths.back().front();
      paths.back().push_back(first);
    } else {
      if (last == 'z') paths.push_back({pen});
      const bool mirrors =
          std::string_view(command == 's' ? "cs" : "qt").find(last) != std::string_view::npos;
      control = add_piece(paths.back(), command, data, origin, mirrors ? 2.0 * pen - control : pen);
    }
    last = command;
  }
  return paths;
}

std::vector<double> numbers_of(std::string_view text) {
  std::vector<double> numbers;
  for (Scanner scanner{text}; const auto number = scanner.next_number();)
    numbers.push_back(*number);
  return numbers;
}

glm::dmat3 transform_of(std::string_view list) {
  const auto affine = [](double a, double b, double c, double d, double e, double f) {
    return glm::dmat3(a, b, 0, c, d, 0, e, f, 1);
  };
  glm::dmat3 whole(1);
  for (Scanner scanner{list};
       scanner.has_more() && scanner.rest.find('(') != std::string_view::npos;) {
    const size_t open = scanner.rest.find('(');
    const std::string_view name = trimmed(scanner.rest.substr(0, open));
    std::vector<double> n = numbers_of(scanner.rest.substr(open + 1));
    scanner.rest.remove_prefix(std::min(scanner.rest.size() - 1, scanner.rest.find(')', open)) + 1);
    if (name == "scale" && n.size() == 1) n.push_back(n[0]);
    n.resize(6);
    const double angle = glm::radians(n[0]);
    if (name == "matrix") whole *= affine(n[0], n[1], n[2], n[3], n[4], n[5]);
    if (name == "translate") whole *= affine(1, 0, 0, 1, n[0], n[1]);
    if (name == "scale") whole *= affine(n[0], 0, 0, n[1], 0, 0);
    if (name == "skewX") whole *= affine(1, 0, std::tan(angle), 1, 0, 0);
    if (name == "skewY") whole *= affine(1, std::tan(angle), 0, 1, 0, 0);
    if (name == "rotate")
      whole *=
          affine(std::cos(angle), std::sin(angle), -std::sin(angle), std::cos(angle), n[1], n[2]) *
          affine(1, 0, 0, 1, -n[1], -n[2]);
  }
  return whole;
}

}  // namespace wakelab::svg
