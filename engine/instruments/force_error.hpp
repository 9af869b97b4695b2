// An estimate of how far a body's mean force is from the converged answer, cause by cause. Each
// term has the form that theory gives its cause, and a factor that bounds what reruns have shown.
// docs/method.md lists them, and tests/trust holds the reruns.
#pragma once

#include "engine/instruments/sampler.hpp"
#include "engine/setup/surface_survey.hpp"

namespace wakelab {

struct ErrorTerm {
  double share = 0;  // of the force
  std::string fact = {};
  std::string advice = {};
};

/// The terms of whichever body or side is least sure.
struct ErrorEstimate {
  std::vector<ErrorTerm> terms;  // the last is that of averaging, which falls with time
  double total = 0;              // their sum

 protected:
  /// Takes another's terms, with the share that its averaging adds, if their sum is larger.
  void keep_if_worse(std::vector<ErrorTerm> own, double averaging);
};

/// One group of bodies over the time that its force is averaged.
struct Exposure {
  size_t group;
  std::string name;  // for a sentence: "the body" if it is the only one
  double spacing;    // of the coarsest cells that it meets
  SurfaceSurvey surface;
  Vec3 force;             // the mean, less buoyancy
  double swing;           // the r.m.s. of the resultant
  double speed;           // of the fluid past it
  bool is_blunt = false;  // it fills a good part of the square on its size
  bool is_cut = false;    // by the edge of a finer level
};

/// How far `inner` keeps from one side of `outer`. It is negative where it reaches beyond.
inline double room_at(int side, const Box& inner, const Box& outer) {
  return (side % 2 == 0 ? inner.low - outer.low : outer.high - inner.high)[side / 2];
}

/// The bodies now, and if any moves at times that are spread from `start` to now.
std::vector<Obstacles> places_since(const FlowView& flow, double start);

/// From the narrowest gap that carries flow: to another body, to a wall, or between its own parts.
ErrorTerm gap_error(Sampler& flow, const Exposure& body, std::span<const Obstacles> places);

/// From the sides that stand for open fluid. Each acts on the bodies as their images in it would.
class Confinement {
 public:
  Confinement(const FlowView& flow, std::span<const Exposure> bodies);

  /// From the side that matters most, and then from the outlet.
  [[nodiscard]] std::array<ErrorTerm, 2> errors(const Exposure& body,
                                                const Obstacles& placed) const;

 private:
  [[nodiscard]] bool is_hidden(int side, const BodyGroup& group, const Obstacles& placed) const;
  [[nodiscard]] double image_factor(int side, const Exposure& body) const;
  [[nodiscard]] double image_error(const Exposure& body, const Box& box, double factor,
                                   double room) const;

  const FlowView& flow_;
  std::vector<size_t> duct_walls_;
  double wake_area_ = 0;   // the force on all the bodies over rho U^2
  double wall_layer_ = 0;  // the displacement thickness of the walls' layers at the outlet
  bool has_backflow_ = false;
};

struct ForceError : ErrorEstimate {
  /// Of means from `start`. If they have not settled, which is a warning of its own, the term of
  /// averaging is left at 0.
  ForceError(const FlowView& flow, double start, std::span<const Obstacles> places,
             bool has_settled);

  /// Of the body that has fewest cells across it.
  double fewest_cells = infinity;
  double spacing = 0;
  std::string smallest;
};

}  // namespace wakelab
