#include "engine/geometry/mesh.hpp"

#include <algorithm>
#include <glm/matrix.hpp>

#include "engine/base/error.hpp"

namespace wakelab {
namespace {

/// The surface counts as this much thicker, so that no point of the fluid is within a float's
/// rounding of it.
constexpr double skin = 3e-6;

/// Beyond this, a distance may fall short by a share of the excess. Finding the very nearest of a
/// million triangles from afar would mean looking at thousands.
constexpr double exact_within = 0.006;
constexpr double usual_shortfall = 0.35;

double squared(const Vec3& v) { return glm::dot(v, v); }

double squared_distance(const Vec3& p, const std::array<Vec3, 3>& corners) {
  const Vec3 normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
  double to_sides = infinity;
  for (int k = 0; k < 3; ++k) {
    const Vec3 side = corners[(k + 1) % 3] - corners[k];
    const Vec3 arm = p - corners[k];
    if (glm::dot(glm::cross(side, arm), normal) > 0) continue;
    to_sides = std::min(
        to_sides,
        squared(arm - side * std::clamp(glm::dot(arm, side) / std::max(squared(side), 1e-300), 0.0,
                                        1.0)));
  }
  return to_sides < infinity ? to_sides
                             : std::pow(glm::dot(p - corners[0], normal), 2) / squared(normal);
}

/// The line `start + t way`.
class Ray {
 public:
  Ray(const Vec3& start, const Vec3& way)
      : start_(start),
        per_way_(1.0 / glm::mix(way, Vec3(1e-300), glm::equal(way, Vec3(0)))),
        z_(longest_axis(glm::abs(way))),
        x_((z_ + (way[z_] < 0 ? 2 : 1)) % 3),
        y_(3 - z_ - x_),
        shear_(Vec2(way[x_], way[y_]) * per_way_[z_]) {}

  /// The least t from 0 on at which it is in a box; infinity if there is none.
  [[nodiscard]] double entry(const Box& box) const {
    constexpr double rounding = 1e-12;
    double in = 0;
    double out = infinity;
    const auto narrow = [&](double low, double high, double start, double per_way) {
      const double a = (low - (start + rounding)) * per_way;
      const double b = (high - (start - rounding)) * per_way;
      in = std::max(in, std::min(a, b));
      out = std::min(out, std::max(a, b));
    };
    narrow(box.low.x, box.high.x, start_.x, per_way_.x);
    narrow(box.low.y, box.high.y, start_.y, per_way_.y);
    narrow(box.low.z, box.high.z, start_.z, per_way_.z);
    return in <= out ? in : infinity;
  }

  struct Hit {
    double t;
    bool is_leaving;
  };

  /// The corners are sheared so that the line is an axis, which it meets if it is on the same side
  /// of all three edges. Faces that share an edge round alike there, so no line slips between them
  /// (Woop, Benthin and Wald 2013).
  [[nodiscard]] std::optional<Hit> hit(const std::array<Vec3, 3>& corners) const {
    std::array<Vec2, 3> across;
    Vec3 along;
    for (int k = 0; k < 3; ++k) {
      const Vec3 arm = corners[k] - start_;
      across[k] = Vec2(arm[x_], arm[y_]) - shear_ * arm[z_];
      along[k] = arm[z_] * per_way_[z_];
    }
    Vec3 areas;
    for (int k = 0; k < 3; ++k) {
      const Vec2& b = across[(k + 1) % 3];
      const Vec2& c = across[(k + 2) % 3];
      areas[k] = b.x * c.y - b.y * c.x;
    }
    const bool is_leaving = glm::any(glm::greaterThan(areas, Vec3(0)));
    if (is_leaving == glm::any(glm::lessThan(areas, Vec3(0)))) return std::nullopt;
    return Hit{glm::dot(areas, along) / (areas.x + areas.y + areas.z), is_leaving};
  }

 private:
  Vec3 start_;
  Vec3 per_way_;
  int z_;  // the axis that it runs most along, and then two that make a right-handed set with `way`
  int x_;
  int y_;
  Vec2 shear_;
};

class PlacedMesh final : public Shape {
 public:
  PlacedMesh(std::shared_ptr<const Mesh> mesh, const glm::dmat4& to_world)
      : mesh_(std::move(mesh)),
        to_world_(to_world),
        to_mesh_(glm::inverse(to_world)),
        scale_(glm::length(to_world[0])) {
    for (const glm::vec3& vertex : mesh_->surface().triangles.vertices)
      bounds_.include(to_world * glm::dvec4(vertex, 1));
    bounds_ = bounds_.grown(skin * scale_);
  }

  [[nodiscard]] Box bounds() const override { return bounds_; }
  [[nodiscard]] double reach(const Line& axis) const override {
    double farthest = 0;
    for (const glm::vec3& vertex : mesh_->surface().triangles.vertices)
      farthest = std::max(farthest, axis.distance(to_world_ * glm::dvec4(vertex, 1)));
    return farthest;
  }
  [[nodiscard]] double distance(const Vec3& p) const override {
    return scale_ * mesh_->distance(local(p));
  }
  [[nodiscard]] double exact_distance(const Vec3& p) const override {
    return scale_ * mesh_->exact_distance(local(p));
  }
  [[nodiscard]] bool has_sheets() const override { return true; }

  void add_crossings(const Vec3& a, const Vec3& b, std::vector<double>& crossings) const override {
    mesh_->add_crossings(local(a), local(b), crossings);
  }

  [[nodiscard]] std::optional<double> first_crossing(const Vec3& a, const Vec3& b) const override {
    return mesh_->first_crossing(local(a), local(b));
  }

 private:
  [[nodiscard]] Vec3 local(const Vec3& p) const { return to_mesh_ * glm::dvec4(p, 1); }

  std::shared_ptr<const Mesh> mesh_;
  glm::dmat4 to_world_;
  glm::dmat4 to_mesh_;
  double scale_;
  Box bounds_;
};

}  // namespace

Mesh::Mesh(Triangles triangles)
    : file_bounds_(triangles.bounds()), file_faces_(triangles.faces.size()) {
  const double length = file_bounds_.longest_side();
  if (!(length > 0)) throw InputError("its triangles have no extent.");
  for (glm::vec3& vertex : triangles.vertices)
    vertex = (Vec3(vertex) - file_bounds_.centre()) / length;
  file_bounds_ = {file_bounds_.low + triangles.origin, file_bounds_.high + triangles.origin};
  surface_ = repaired(welded(triangles, 1e-6));
  plant_tree();
}

Mesh::Mesh(const Mesh& closed, Lids wanted)
    : file_bounds_(closed.file_bounds_), file_faces_(closed.file_faces_) {
  Triangles bare = closed.surface_.triangles;
  bare.vertices.resize(closed.surface_.first_lid_vertex);
  std::erase_if(bare.faces, [&](const glm::uvec3& face) {
    return std::max({face.x, face.y, face.z}) >= bare.vertices.size();
  });
  surface_ = repaired(std::move(bare), wanted);
  plant_tree();
}

void Mesh::plant_tree() {
  if (!(surface_.area > 1e-12)) throw InputError("its triangles have no area.");
  bounds_ = surface_.triangles.bounds();
  tree_ = BoxTree(surface_.triangles);
}

template <class Visit>
void Mesh::for_each_hit(const Vec3& a, const Vec3& way, const double& last,
                        const Visit& visit) const {
  if (way == Vec3(0)) return;
  const Ray ray(a, way);
  tree_.search([&](const Box& box) { return ray.entry(box); }, last,
               [&](unsigned face) {
                 const auto hit = ray.hit(surface_.triangles.corners(face));
                 if (hit && hit->t >= 0 && hit->t <= last) visit(hit->t, face, hit->is_leaving);
               });
}

double Mesh::distance(const Vec3& p) const { return distance(p, usual_shortfall); }

double Mesh::distance(const Vec3& p, double shortfall) const {
  if (const double outside = bounds_.distance(p); outside > 1) return outside - skin;
  const auto to_box = [&](const Box& box) { return squared(p - glm::clamp(p, box.low, box.high)); };
  double least = 16;  // squared
  tree_.search(to_box, least, [&](unsigned face) {
    if (to_box(surface_.triangles.bounds_of(face)) > least) return;
    const double distance = std::sqrt(squared_distance(p, surface_.triangles.corners(face)));
    least =
        std::min(least, std::pow(distance - shortfall * std::max(0.0, distance - exact_within), 2));
  });
  const double bound = std::sqrt(least);
  return (bound > skin && encloses(p) ? -bound : bound) - skin;
}

bool Mesh::encloses(const Vec3& p) const {
  if (bounds_.distance(p) > 0) return false;
  // Outwards, for the shortest way, and askew, to miss the edges of a mesh that is square to it.
  const Vec3 way = 3.0 * glm::normalize(p + Vec3(0.01173, 0.00731, 0.00419) + 1e-9);
  std::vector<std::pair<double, int>> hits;
  for_each_hit(p, way, 1, [&](double t, unsigned face, bool is_leaving) {
    const int sign = is_leaving ? 1 : -1;
    // Through an edge, it meets both faces.
    const auto is_same = [&](const auto& hit) {
      return hit.second == sign && std::abs(hit.first - t) < 1e-7;
    };
    if (face < surface_.closed_faces && std::ranges::none_of(hits, is_same))
      hits.emplace_back(t, sign);
  });
  return 2 * std::ranges::count(hits, 1, &std::pair<double, int>::second) > std::ssize(hits);
}

void Mesh::add_crossings(const Vec3& a, const Vec3& b, std::vector<double>& crossings) const {
  for_each_hit(a, b - a, 1,
               [&](double t, unsigned /*face*/, bool /*is_leaving*/) { crossings.push_back(t); });
}

std::optional<double> Mesh::first_crossing(const Vec3& a, const Vec3& b) const {
  std::optional<double> first;
  double last = 1;
  for_each_hit(a, b - a, last,
               [&](double t, unsigned /*face*/, bool /*is_leaving*/) { first = last = t; });
  return first;
}

std::unique_ptr<Shape> make_mesh(std::shared_ptr<const Mesh> mesh, const glm::dmat4& to_world) {
  return std::make_unique<PlacedMesh>(std::move(mesh), to_world);
}

}  // namespace wakelab
