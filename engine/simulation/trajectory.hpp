#pragma once

#include <glm/vec4.hpp>

#include "engine/base/archive.hpp"
#include "engine/scene/scene.hpp"
#include "engine/scene/units.hpp"

namespace wakelab {

/// How far a body is from where the scene puts it: metres in x, y and z, then radians
/// anticlockwise about its axis.
using Displacement = glm::dvec4;

/// The path of one moving body. It glides to where the scene puts it, and eases into its spin and
/// oscillation, so that nothing jumps however the scene is edited.
class Trajectory {
 public:
  /// `body` is where it should be, and `reach` how far it extends from its axis.
  void aim(const Body& body, double reach, double time);

  /// The time that the next step starts at.
  void set_time(double time) { time_ = time; }
  void serialize(Archive archive);

  /// The scene has moved the body, which for now stays where it was.
  void lag_behind(const Displacement& jump);

  /// `glide_speed` is in metres a second.
  void step(const Units& units, double glide_speed);

  [[nodiscard]] Displacement displacement() const;

  /// Whether a step would leave it exactly as it is.
  [[nodiscard]] bool is_idle() const;
  /// Whether it is in its place and nothing will move it.
  [[nodiscard]] bool is_at_rest(const Units& units) const;

  /// A bound on how far any point of the body is between two displacements, in metres.
  [[nodiscard]] double travel(const Displacement& a, const Displacement& b) const;

 private:
  struct Formulas {
    Motion motion;
    VectorEvaluator offset;
    Evaluator angle;
  };

  [[nodiscard]] Displacement formula_now() const;

  std::shared_ptr<const Formulas> formulas_;
  Displacement followed_{0};
  double time_ = 0;
  double reach_ = 0;
  Displacement wanted_amplitude_{0};
  double wanted_spin_ = 0;
  double frequency_ = 0;

  // Each of these follows its target through lags in a row, so that acceleration never jumps.
  std::array<Displacement, 3> offset_{Displacement(0), Displacement(0), Displacement(0)};
  std::array<Displacement, 2> amplitude_{Displacement(0), Displacement(0)};
  std::array<double, 2> spin_{};
  double phase_ = 0;
  double turned_ = 0;
};

}  // namespace wakelab
