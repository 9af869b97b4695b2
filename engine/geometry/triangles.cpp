#include "engine/geometry/triangles.hpp"

#include <oneapi/tbb/parallel_sort.h>

#include <bit>
#include <glm/vec4.hpp>
#include <map>
#include <set>

namespace wakelab {
namespace {

constexpr unsigned none = ~0U;

/// Numbers the distinct keys in the order of their coming. It is several times faster than a map.
class Numbering {
 public:
  explicit Numbering(size_t most) : slots_(std::bit_ceil(2 * most + 2), none) {}

  /// The key's number, or `none`; with `add`, it then has the next number.
  unsigned find(const glm::uvec3& key, bool add) {
    size_t slot = (key.x * 0x9E3779B97F4A7C15ULL + key.y * 0xC2B2AE3D27D4EB4FULL +
                   key.z * 0x165667B19E3779F9ULL) >>
                  32U;
    for (; slots_[slot &= slots_.size() - 1] != none; ++slot) {
      if (keys_[slots_[slot]] == key) return slots_[slot];
    }
    if (!add) return none;
    slots_[slot] = static_cast<unsigned>(keys_.size());
    keys_.push_back(key);
    return none;
  }

 private:
  std::vector<unsigned> slots_;
  std::vector<glm::uvec3> keys_;
};

/// For each side of each face, that of the one other face on its edge, or `none`.
std::vector<unsigned> twins_of(const std::vector<glm::uvec3>& faces) {
  std::vector<std::pair<uint64_t, unsigned>> sides(3 * faces.size());
  for (unsigned n = 0; n < sides.size(); ++n) {
    const auto [low, high] = std::minmax({faces[n / 3][n % 3], faces[n / 3][(n + 1) % 3]});
    sides[n] = {uint64_t{low} << 32U | high, n};
  }
  tbb::parallel_sort(sides);
  std::vector<unsigned> twins(sides.size(), none);
  for (size_t first = 0, end = 0; first < sides.size(); first = end) {
    while (end < sides.size() && sides[end].first == sides[first].first) ++end;
    if (end - first != 2) continue;
    twins[sides[first].second] = sides[first + 1].second;
    twins[sides[first + 1].second] = sides[first].second;
  }
  return twins;
}

/// The faces that hang together with the first, all turned the same way as it.
struct Part {
  std::vector<glm::uvec3> faces;
  std::map<std::pair<unsigned, unsigned>, int> rim;  // edges that are not run back along

  Part(unsigned first, const std::vector<glm::uvec3>& all, const std::vector<unsigned>& twins,
       std::vector<signed char>& turns) {
    std::vector waiting{first};
    turns[first] = 1;
    for (size_t next = 0; next < waiting.size(); ++next) {
      const unsigned face = waiting[next];
      const glm::uvec3& own = all[face];
      faces.push_back(turns[face] > 0 ? own : glm::uvec3(own.x, own.z, own.y));
      for (int k = 0; k < 3; ++k) {
        const unsigned twin = twins[3 * face + k];
        const int turn =
            twin == none ? 0 : turns[face] * (all[twin / 3][twin % 3] == own[k] ? -1 : 1);
        if (twin != none && turns[twin / 3] == 0) {
          turns[twin / 3] = static_cast<signed char>(turn);
          waiting.push_back(twin / 3);
        }
        if (twin == none || turns[twin / 3] != turn)
          rim[std::minmax(own[k], own[(k + 1) % 3])] +=
              turns[face] * (own[k] < own[(k + 1) % 3] ? 1 : -1);
      }
    }
    std::erase_if(rim, [](const auto& edge) { return edge.second == 0; });
  }

  /// A fan from the middle of each hole. Holes that meet at a vertex get one each.
  [[nodiscard]] std::vector<glm::uvec3> lids(std::vector<glm::vec3>& vertices) const {
    std::multimap<unsigned, unsigned> ways;  // as many leave each vertex as arrive
    for (const auto& [edge, count] : rim) {
      for (int n = 0; n < std::abs(count); ++n)
        ways.insert(count > 0 ? edge : std::pair(edge.second, edge.first));
    }
    std::vector<glm::uvec3> fans;
    std::vector<unsigned> walk;
    std::set<unsigned> passed;
    for (auto way = ways.begin(); way != ways.end();
         way = walk.empty() ? ways.begin() : ways.find(walk.back())) {
      if (walk.empty()) passed = {walk.emplace_back(way->first)};
      const unsigned end = walk.emplace_back(way->second);
      ways.erase(way);
      if (passed.insert(end).second) continue;
      glm::dvec4 sum(0);
      do {
        fans.emplace_back(walk.back(), walk.rbegin()[1], vertices.size());
        sum += glm::dvec4(vertices[walk.back()], 1);
        if (walk.back() != end) passed.erase(walk.back());
        walk.pop_back();
      } while (walk.back() != end);
      vertices.emplace_back(sum / sum.w);
      if (walk.size() == 1) walk.clear();
    }
    return fans;
  }
};

/// Area, and signed volume.
Vec2 measure(const std::vector<glm::vec3>& vertices, const std::vector<glm::uvec3>& faces) {
  Vec2 sums(0);
  for (const glm::uvec3& face : faces) {
    const Vec3 a = vertices[face.x];
    const Vec3 normal = glm::cross(Vec3(vertices[face.y]) - a, Vec3(vertices[face.z]) - a);
    sums += Vec2(glm::length(normal) / 2, glm::dot(a, normal) / 6);
  }
  return sums;
}

/// The normals of a part's large holes if it is a tube, and else none. A tube's wall turns away
/// from its mouth all round, where the faces beside a missing patch mostly go on as its lid does.
std::vector<Vec3> mouths_of(const std::vector<glm::vec3>& vertices,
                            const std::vector<glm::uvec3>& faces,
                            const std::vector<glm::uvec3>& lids, double volume) {
  if (lids.empty()) return {};
  const auto area_of = [&](const glm::uvec3& face) {
    const Vec3 last = vertices[face.z];
    return glm::cross(Vec3(vertices[face.x]) - last, Vec3(vertices[face.y]) - last) / 2.0;
  };
  std::map<std::pair<unsigned, unsigned>, Vec3> walls;
  for (const glm::uvec3& lid : lids) walls.emplace(std::pair(lid.y, lid.x), 0);
  for (const glm::uvec3& face : faces) {
    for (int k = 0; k < 3; ++k) {
      if (const auto rim = walls.find({face[k], face[(k + 1) % 3]}); rim != walls.end())
        rim->second = area_of(face);
    }
  }
  std::map<unsigned, std::pair<Vec3, double>> holes;  // all of its area, and what lies flush
  for (const glm::uvec3& lid : lids) {
    const Vec3 own = area_of(lid);
    const Vec3& wall = walls.at({lid.y, lid.x});
    auto& [area, flush] = holes.try_emplace(lid.z, Vec3(0), 0).first->second;
    area += own;
    if (glm::dot(own, wall) > 0.9 * glm::length(own) * glm::length(wall)) flush += glm::length(own);
  }

  Box bounds;
  for (const glm::uvec3& face : faces) bounds.include(vertices[face.x]);
  const double section = volume / bounds.longest_side();
  std::vector<Vec3> mouths;
  double widest = 0;
  for (const auto& [middle, hole] : holes) {
    const auto& [area, flush] = hole;
    if (glm::length(area) < section / 20 || flush >= glm::length(area) / 4) continue;
    mouths.push_back(glm::normalize(area));
    widest = std::max(widest, glm::length(area));
  }
  return mouths.size() > 1 && widest > section / 6 ? mouths : std::vector<Vec3>();
}

}  // namespace

Box Triangles::bounds() const {
  Box box;
  for (const glm::uvec3& face : faces) {
    for (int k = 0; k < 3; ++k) box.include(vertices[face[k]]);
  }
  return box;
}

Triangles welded(const Triangles& triangles, double tolerance) {
  // Boxes of this many tolerances leave most vertices far from their sides, to be looked up once.
  constexpr double side = 8;
  const Vec3 origin = triangles.bounds().low - 1.37 * side * tolerance;
  Triangles joined;
  Numbering boxes(triangles.vertices.size());
  std::vector<unsigned> numbers(triangles.vertices.size(), none);
  const auto number_of = [&](unsigned vertex) {
    if (numbers[vertex] != none) return numbers[vertex];
    const Vec3 place = (Vec3(triangles.vertices[vertex]) - origin) / (side * tolerance);
    unsigned found = boxes.find(place, false);
    CellBox{Cell(place - 1 / side), Cell(place + 1 / side) + 1}.for_each([&](const Cell& box) {
      const unsigned other = found == none ? boxes.find(box, false) : none;
      if (other != none &&
          glm::distance(joined.vertices[other], triangles.vertices[vertex]) < 2 * side * tolerance)
        found = other;
    });
    if (found == none) {
      boxes.find(place, true);
      found = static_cast<unsigned>(joined.vertices.size());
      joined.vertices.push_back(triangles.vertices[vertex]);
    }
    return numbers[vertex] = found;
  };
  Numbering seen(triangles.faces.size());
  for (const glm::uvec3& face : triangles.faces) {
    const glm::uvec3 own{number_of(face.x), number_of(face.y), number_of(face.z)};
    const auto [low, high] = std::minmax({own.x, own.y, own.z});
    const unsigned middle = own.x + own.y + own.z - low - high;
    if (low < middle && middle < high && seen.find({low, middle, high}, true) == none)
      joined.faces.push_back(own);
  }
  return joined;
}

Repaired repaired(Triangles triangles, Lids wanted) {
  const std::vector<unsigned> twins = twins_of(triangles.faces);
  Repaired mesh{{std::move(triangles.vertices), {}}};
  std::vector<glm::vec3>& vertices = mesh.triangles.vertices;
  mesh.first_lid_vertex = vertices.size();
  std::vector<glm::uvec3> sheets;
  std::vector<signed char> turns(triangles.faces.size());
  for (unsigned first = 0; first < turns.size(); ++first) {
    if (turns[first] != 0) continue;
    Part part(first, triangles.faces, twins, turns);
    const size_t before = vertices.size();
    const std::vector<glm::uvec3> lids = part.lids(vertices);
    const Vec2 own = measure(vertices, part.faces);
    const Vec2 lid = measure(vertices, lids);
    mesh.open_edges += lids.size();
    mesh.area += own.x;
    const std::vector<Vec3> mouths = mouths_of(vertices, part.faces, lids, std::abs(own.y + lid.y));
    if (lid.x > 0.4 * own.x || (wanted == Lids::none && !lids.empty()) ||
        (wanted == Lids::but_on_tubes && !mouths.empty())) {
      sheets.insert(sheets.end(), part.faces.begin(), part.faces.end());
      continue;
    }
    mesh.volume += std::abs(own.y + lid.y);
    mesh.lids += vertices.size() - before;
    mesh.mouths.insert(mesh.mouths.end(), mouths.begin(), mouths.end());
    part.faces.insert(part.faces.end(), lids.begin(), lids.end());
    for (const glm::uvec3& face : part.faces)
      mesh.triangles.faces.push_back(own.y + lid.y > 0 ? face : glm::uvec3(face.x, face.z, face.y));
  }
  mesh.closed_faces = mesh.triangles.faces.size();
  mesh.triangles.faces.insert(mesh.triangles.faces.end(), sheets.begin(), sheets.end());
  return mesh;
}

}  // namespace wakelab
