#include "engine/simulation/initial_flow.hpp"

#include <oneapi/tbb/enumerable_thread_specific.h>

#include "engine/scene/row_evaluator.hpp"

namespace wakelab {
namespace {

/// One thread's.
class InitialRows {
 public:
  InitialRows(const Setup& setup, const Boundary& boundary, const Units& domain_units)
      : spec_(setup.spec),
        boundary_(boundary),
        grid_(boundary.block().grid),
        units_(domain_units.of_level(boundary.block().level)),
        // After a collision, stress = -(2/3) (tau - 1) * rate of strain.
        stiffness_(-2.0 / 3 * (3 * setup.reference.viscosity / units_.viscosity() - 0.5)),
        lead_(setup.driving / units_.acceleration() / 2.0),
        idle_(InitialPressure(spec_).idle),
        pressure_(spec_.initial.pressure, xs(0)),
        temperature_(spec_.initial.temperature.value_or(Formula{units_.ambient}), xs_in_domain()) {
    for (int point = 0; spec_.initial.velocity && point <= 2 * grid_.dimension(); ++point) {
      for (const Formula& formula : *spec_.initial.velocity)
        velocities_.emplace_back(formula, xs(offset_of(point).x));
    }
  }

  void fill(const Cell& first, std::span<CellState> states) {
    move_to(first);
    const uint8_t* marks = &boundary_.solid()[boundary_.held().index(first)];
    for (int x = 0; x < std::ssize(states); ++x) {
      CellState& state = states[x] = {};
      if (marks[x] == physics::solid_mark) continue;
      state[physics::temperature_at] = units_.temperature_of(temperature_[x]);
      if (marks[x] != physics::fluid_mark) continue;
      const double ambient = idle_.at(grid_.position(first + Cell(x, 0, 0)));
      state[physics::density_at] = (pressure_[x] - ambient) / pressure_unit_;
      if (!velocities_.empty()) set_motion(x, state);
    }
  }

 private:
  /// In cells: a centre, and then a pair on each axis to take slopes from.
  static Vec3 offset_of(int point) {
    return point == 0 ? Vec3(0) : 0.25 * inward_normal(point - 1);
  }

  [[nodiscard]] std::vector<double> xs(double offset) const {
    std::vector<double> all(grid_.size.x);
    for (int x = 0; x < grid_.size.x; ++x) all[x] = grid_.position({x + offset, 0, 0}).x;
    return all;
  }

  /// Those beyond the domain are at its edge.
  [[nodiscard]] std::vector<double> xs_in_domain() const {
    std::vector<double> all = xs(0);
    for (double& x : all) x = std::clamp(x, 0.0, spec_.domain.size.x);
    return all;
  }

  void move_to(const Cell& row) {
    const Vec3 at = grid_.position(row);
    const Vec3 in_domain = glm::clamp(at, Vec3(0), spec_.domain.size);
    pressure_.move_to(at.y, at.z);
    temperature_.move_to(in_domain.y, in_domain.z);
    for (int n = 0; n < std::ssize(velocities_); ++n) {
      const Vec3 beside = grid_.position(Vec3(row) + offset_of(n / 3));
      velocities_[n].move_to(beside.y, beside.z);
    }
  }

  void set_motion(int x, CellState& state) const {
    const auto velocity = [&](size_t point) {
      const RowEvaluator* parts = &velocities_[3 * point];
      return Vec3(parts[0][x], parts[1][x], parts[2][x]) * per_speed_;
    };
    std::array<Vec3, 3> slope{Vec3(0), Vec3(0), Vec3(0)};
    for (int axis = 0; axis < grid_.dimension(); ++axis)
      slope[axis] = stiffness_ * 2.0 * (velocity(1 + 2 * axis) - velocity(2 + 2 * axis));
    const Vec3 u = velocity(0) + lead_;
    const double mean = (slope[0].x + slope[1].y + slope[2].z) / grid_.dimension();
    std::ranges::copy(
        std::array{u.x, u.y, u.z, slope[0].x - mean, (slope[0].y + slope[1].x) / 2,
                   slope[1].y - mean, (slope[0].z + slope[2].x) / 2, (slope[1].z + slope[2].y) / 2},
        &state[physics::velocity_at]);
  }

  const Case& spec_;
  const Boundary& boundary_;
  const Grid& grid_;
  Units units_;
  double per_speed_ = 1 / units_.speed();
  double pressure_unit_ = units_.pressure();
  double stiffness_;
  Vec3 lead_;
  AmbientPressure idle_;
  RowEvaluator pressure_;
  RowEvaluator temperature_;
  std::vector<RowEvaluator> velocities_;  // three at each point
};

}  // namespace

RowSource initial_flow(const Setup& setup, const Boundary& boundary, const Units& domain_units) {
  const auto threads = std::make_shared<tbb::enumerable_thread_specific<InitialRows>>(
      InitialRows(setup, boundary, domain_units));
  return [threads](const Cell& first, std::span<CellState> states) {
    threads->local().fill(first, states);
  };
}

}  // namespace wakelab
