#include "engine/geometry/mesh.hpp"

#include <embree3/rtcore.h>

#include <algorithm>
#include <cstring>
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
constexpr double shortfall = 0.35;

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

RTCRayHit ray_between(const glm::vec3& a, const glm::vec3& way) {
  return {{a.x, a.y, a.z, 0, way.x, way.y, way.z, 0, 1, ~0U, 0, 0},
          {0, 0, 0, 0, 0, ~0U, RTC_INVALID_GEOMETRY_ID, {RTC_INVALID_GEOMETRY_ID}}};
}

/// Calls `visit(t, face, is_leaving)` wherever the line from `a` to `a + way` meets a face.
template <class Visit>
void for_each_hit(RTCScene tree, const Vec3& a, const Vec3& way, Visit visit) {
  struct Context : RTCIntersectContext {
    Visit* visit;
  } context{};
  rtcInitIntersectContext(&context);
  context.visit = &visit;
  context.filter = [](const RTCFilterFunctionNArguments* found) {
    const auto& ray = *reinterpret_cast<const RTCRay*>(found->ray);
    const auto& hit = *reinterpret_cast<const RTCHit*>(found->hit);
    (*static_cast<Context*>(found->context)->visit)(
        ray.tfar, hit.primID,
        ray.dir_x* hit.Ng_x + ray.dir_y * hit.Ng_y + ray.dir_z * hit.Ng_z > 0);
    found->valid[0] = 0;
  };
  RTCRayHit ray = ray_between(a, way);
  rtcIntersect1(tree, &context, &ray);
}

class PlacedMesh final : public Shape {
 public:
  PlacedMesh(std::shared_ptr<const Mesh> mesh, const glm::dmat4& to_world)
      : mesh_(std::move(mesh)),
        to_mesh_(glm::inverse(to_world)),
        scale_(glm::length(to_world[0])),
        centre_(to_world[3]) {
    for (const glm::vec3& vertex : mesh_->surface().triangles.vertices) {
      const Vec3 point = to_world * glm::dvec4(vertex, 1);
      bounds_.include(point);
      reach_ = std::max(reach_, squared(Vec3(Vec2(point) - centre_, 0)));
    }
    bounds_ = bounds_.grown(skin * scale_);
  }

  [[nodiscard]] Box bounds() const override { return bounds_; }
  [[nodiscard]] double reach(const Vec2& axis) const override {
    return std::sqrt(reach_) + glm::distance(axis, centre_);
  }
  [[nodiscard]] double distance(const Vec3& p) const override {
    return scale_ * mesh_->distance(local(p));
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
  glm::dmat4 to_mesh_;
  double scale_;
  Vec2 centre_;
  Box bounds_;
  double reach_ = 0;  // squared
};

}  // namespace

Mesh::Mesh(Triangles triangles)
    : file_bounds_(triangles.bounds()), file_faces_(triangles.faces.size()) {
  const double length = file_bounds_.size()[longest_axis(file_bounds_.size())];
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
  const auto& [vertices, faces, origin] = surface_.triangles;
  if (!(surface_.area > 1e-12)) throw InputError("its triangles have no area.");
  bounds_ = surface_.triangles.bounds();

  const std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> device(rtcNewDevice(nullptr),
                                                                 rtcReleaseDevice);
  tree_ = {rtcNewScene(device.get()), rtcReleaseScene};
  const std::unique_ptr<RTCGeometryTy, void (*)(RTCGeometry)> geometry(
      rtcNewGeometry(device.get(), RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
  const auto fill = [&](RTCBufferType type, RTCFormat format, const auto& values) {
    void* buffer =
        rtcSetNewGeometryBuffer(geometry.get(), type, 0, format, sizeof(values[0]), values.size());
    if (buffer == nullptr) throw std::bad_alloc();
    std::memcpy(buffer, values.data(), values.size() * sizeof(values[0]));
  };
  fill(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, vertices);
  fill(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, faces);
  rtcCommitGeometry(geometry.get());
  rtcAttachGeometry(tree_.get(), geometry.get());
  rtcSetSceneFlags(tree_.get(), static_cast<RTCSceneFlags>(RTC_SCENE_FLAG_ROBUST |
                                                           RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION));
  rtcCommitScene(tree_.get());
  if (rtcGetDeviceError(device.get()) != RTC_ERROR_NONE) throw std::bad_alloc();
}

double Mesh::distance(const Vec3& p) const {
  if (const double outside = bounds_.distance(p); outside > 1) return outside - skin;
  struct Search {
    const Triangles& triangles;
    Vec3 point;
    double bound = 4;
  } search{surface_.triangles, p};
  const glm::vec3 at(p);
  RTCPointQuery query{at.x, at.y, at.z, 0, static_cast<float>(search.bound)};
  RTCPointQueryContext context;
  rtcInitPointQueryContext(&context);
  const auto look = [](RTCPointQueryFunctionArguments* found) {
    auto& own = *static_cast<Search*>(found->userPtr);
    const std::array<Vec3, 3> corners = own.triangles.corners(found->primID);
    const Vec3 low = glm::min(corners[0], glm::min(corners[1], corners[2]));
    const Vec3 high = glm::max(corners[0], glm::max(corners[1], corners[2]));
    if (squared(own.point - glm::clamp(own.point, low, high)) > own.bound * own.bound) return false;
    const double distance = std::sqrt(squared_distance(own.point, corners));
    const double bound = distance - shortfall * std::max(0.0, distance - exact_within);
    if (bound >= own.bound) return false;
    found->query->radius = static_cast<float>(own.bound = bound);
    return true;
  };
  rtcPointQuery(tree_.get(), &query, &context, look, &search);
  return (search.bound > skin && encloses(p) ? -search.bound : search.bound) - skin;
}

bool Mesh::encloses(const Vec3& p) const {
  if (bounds_.distance(p) > 0) return false;
  // Outwards, for the shortest way, and askew, to miss the edges of a mesh that is square to it.
  const Vec3 way = 3.0 * glm::normalize(p + Vec3(0.01173, 0.00731, 0.00419) + 1e-9);
  std::vector<std::pair<float, int>> hits;
  for_each_hit(tree_.get(), p, way, [&](float t, unsigned face, bool is_leaving) {
    const int sign = is_leaving ? 1 : -1;
    // Through an edge, it meets both faces.
    const auto is_same = [&](const auto& hit) {
      return hit.second == sign && std::abs(hit.first - t) < 1e-7;
    };
    if (face < surface_.closed_faces && std::ranges::none_of(hits, is_same))
      hits.emplace_back(t, sign);
  });
  return 2 * std::ranges::count(hits, 1, &std::pair<float, int>::second) > std::ssize(hits);
}

void Mesh::add_crossings(const Vec3& a, const Vec3& b, std::vector<double>& crossings) const {
  for_each_hit(tree_.get(), a, b - a,
               [&](float t, unsigned /*face*/, bool /*is_leaving*/) { crossings.push_back(t); });
}

std::optional<double> Mesh::first_crossing(const Vec3& a, const Vec3& b) const {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  RTCRayHit ray = ray_between(a, b - a);
  rtcIntersect1(tree_.get(), &context, &ray);
  return ray.hit.geomID == RTC_INVALID_GEOMETRY_ID ? std::nullopt
                                                   : std::optional<double>(ray.ray.tfar);
}

std::unique_ptr<Shape> make_mesh(std::shared_ptr<const Mesh> mesh, const glm::dmat4& to_world) {
  return std::make_unique<PlacedMesh>(std::move(mesh), to_world);
}

}  // namespace wakelab
