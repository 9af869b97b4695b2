// The fluid that a plane cuts, and the laminar flow through a straight duct of that section.
#pragma once

#include "engine/setup/obstacles.hpp"

namespace wakelab {

/// It is sampled on a lattice in its plane. In 2D it is a line, one metre deep.
class CrossSection {
 public:
  /// A share of its area, and the centroid of that share.
  struct Piece {
    Vec3 at;
    double area;
  };

  /// All that is open of a side of the domain.
  static CrossSection of_side(const Case& spec, const Obstacles& obstacles, int side);
  /// The one passage that holds the line's point, in the plane normal to it.
  static CrossSection through(const Case& spec, const Obstacles& obstacles, const Line& normal);

  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  [[nodiscard]] double area() const { return area_; }
  /// Along bodies, and sides that are walls.
  [[nodiscard]] double wetted_perimeter() const { return perimeter_; }
  /// The pieces of that, each with its length for its area.
  [[nodiscard]] const std::vector<Piece>& rim() const { return rim_; }
  /// 4 A / P; 0 if nothing is wetted.
  [[nodiscard]] double hydraulic_diameter() const {
    return perimeter_ > 0 ? 4 * area_ / perimeter_ : 0;
  }

  bool operator==(const CrossSection& other) const {
    return low_ == other.low_ && step_ == other.step_ && gaps_ == other.gaps_ &&
           is_wall_ == other.is_wall_;
  }

 private:
  friend class DevelopedFlow;

  CrossSection(const Case& spec, const Obstacles& obstacles, const Line& normal, int samples);

  void keep_only_around(const Vec3& point);
  void measure();
  [[nodiscard]] Vec3 position(const Vec2& sample) const {
    return frame_.to_world({low_ + sample * step_, 0});
  }
  [[nodiscard]] Vec2 sample_at(const Vec3& point) const {
    return (Vec2(frame_.to_local(point)) - low_) / step_;
  }

  BodyFrame frame_;  // whose z is the normal
  Vec2 low_{0};
  Vec2 step_{1};
  CellBox samples_;
  std::vector<double> gaps_;       // to the nearest body; positive in the fluid
  std::array<bool, 4> is_wall_{};  // the edges of the lattice, numbered as sides are
  std::vector<Piece> pieces_;
  std::vector<Piece> rim_;
  double area_ = 0;
  double perimeter_ = 0;
};

/// Solves  laplacian(w) = -1  with w = 0 on the walls, which the difference stencil meets where
/// they cut it (Gibou, Fedkiw, Cheng and Kang 2002). The speed is w times -dp/dx over the
/// viscosity.
class DevelopedFlow {
 public:
  explicit DevelopedFlow(CrossSection section);

  [[nodiscard]] const CrossSection& section() const { return section_; }
  /// The speed there over the mean; 1 if there is no wall.
  [[nodiscard]] double share_at(const Vec3& point) const;
  /// Darcy's friction factor times the Reynolds number, 2 D^2 / mean(w). A round pipe's is 64.
  [[nodiscard]] double friction_constant() const;

 private:
  CrossSection section_;
  std::vector<double> values_;
  double mean_ = 1;
};

/// For each side, the flow that an inflow there is fitted to, if it is.
using InletShapes = std::array<std::shared_ptr<const DevelopedFlow>, 6>;

/// Those of `known` are kept where the opening is the same.
InletShapes inlet_shapes(const Case& spec, const Obstacles& obstacles,
                         const InletShapes& known = {});

}  // namespace wakelab
