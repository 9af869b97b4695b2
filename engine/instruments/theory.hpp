// Exact and published flows, each offered only to a scene that meets its assumptions.
#pragma once

#include "engine/instruments/sampler.hpp"

namespace wakelab {

/// A flat plate along a uniform stream, or a floor that starts at the inlet.
struct Plate {
  double start;
  double end;
  double y;
};

std::optional<Plate> plate_in(const Sampler& flow);
/// f, and its first two derivatives, of Blasius's equation 2 f''' + f f'' = 0.
Vec3 blasius(double eta);

/// A steady value at the share `y` of the way between two walls, less what diffusion has left of
/// the start: the sum of 2 / k c(k, (-1)^n) sin(k y) exp(-k^2 age), where k = n pi.
double less_transient(double steady, double y, double age,
                      const std::function<double(double k, double sign)>& c);

/// What the temperature, or one component of the velocity, should be along a line.
struct ProfileTheory {
  std::string name;  // if it is empty, none applies
  std::function<std::optional<double>(const Vec3&)> value = {};
  std::vector<Vec2> points = {};  // instead, as they are published: place and value
  int component = 0;
  double scale = 0;  // of its error; if 0, its own largest value
  std::string why_not = {};
};

ProfileTheory theory_along(const Sampler& flow, const Instrument& line);

}  // namespace wakelab
