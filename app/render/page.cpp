#include "app/render/page.hpp"

namespace wakelab {
namespace {

double overlap_of(const Rect& a, const Rect& b) {
  const Vec2 size = (a & b).size();
  return size.x > 1e-6 && size.y > 1e-6 ? size.x * size.y : 0;
}

Vec2 label_margin() { return {em(0.6F), em(0.3F)}; }

/// Each body, and pieces of a wake that widens by a tenth of its length each way. A probe and the
/// layer on a moving wall count too.
std::vector<Box> wakes_in(const Scene& scene) {
  const Box domain{Vec3(0), scene.domain.size};
  const Vec3 downstream = scene.free_stream_direction();
  std::vector<Box> boxes = scene.body_boxes();
  boxes.resize(std::min<size_t>(boxes.size(), 32));
  for (const Box& body : std::vector(boxes)) {
    for (int n = 1; n <= 12 && scene.is_fed(); ++n) {
      const Vec3 from = scene.tunnel_length() * (n - 1) / 12 * downstream;
      const Vec3 to = scene.tunnel_length() * n / 12 * downstream;
      const Box piece = Box{body.low + glm::min(from, to), body.high + glm::max(from, to)};
      if (const Box inside = piece.grown(0.1 * glm::length(to)) & domain; !inside.empty())
        boxes.push_back(inside);
    }
  }
  const double near = 0.08 * domain.high.y;
  for (const Probe& probe : scene.probes) boxes.push_back(Box{probe.at, probe.at}.grown(near));
  for (int side = 0; side < 4 && scene.dimension() == 2; ++side) {
    if (std::ranges::all_of(scene.sides[side].velocity, &Formula::is_zero)) continue;
    Box layer = domain;
    (side % 2 == 0 ? layer.high : layer.low)[side / 2] =
        side % 2 == 0 ? near : domain.high[side / 2] - near;
    boxes.push_back(layer);
  }
  return boxes;
}

}  // namespace

std::optional<Rect> free_place(const Rect& wanted, std::span<const Rect> taken, const Rect& area,
                               double reach) {
  // The nearest is where it is wanted or against something, along each axis.
  const Vec2 size = wanted.size();
  const Vec2 start = glm::max(area.low, glm::min(wanted.low, area.high - size));
  std::vector<Rect> near;
  std::vector<Vec2> stops{start};
  for (const Rect& other : taken) {
    if (overlap_of(other, Rect{start, start + size}.grown(reach)) == 0) continue;
    near.push_back(other);
    stops.insert(stops.end(), {other.high, other.low - size});
  }
  std::optional<Rect> best;
  for (const Vec2& across : stops) {
    for (const Vec2& down : stops) {
      const Vec2 low(across.x, down.y);
      const Rect place{low, low + size};
      if (glm::distance(low, start) >= reach ||
          low != glm::max(area.low, glm::min(low, area.high - size)) ||
          std::ranges::any_of(near,
                              [&](const Rect& other) { return overlap_of(other, place) > 0; }))
        continue;
      best = place;
      reach = glm::distance(low, start);
    }
  }
  return best;
}

void for_each_edge(const Box& box, const std::function<void(const Vec3&, const Vec3&)>& visit) {
  CellBox{Cell(0), Cell(1) + Cell(glm::greaterThan(box.size(), Vec3(0)))}.for_each(
      [&](const Cell& corner) {
        const Vec3 from = glm::mix(box.low, box.high, Vec3(corner));
        for (int axis = 0; axis < 3; ++axis) {
          Vec3 to = from;
          to[axis] = box.high[axis];
          if (corner[axis] == 0 && to != from) visit(from, to);
        }
      });
}

void Page::label(const Vec2& at, const Vec2& anchor, const std::string& text, ImU32 colour) {
  std::string widest = text;
  std::ranges::replace_if(
      widest, [](char c) { return c >= '0' && c <= '9'; }, '4');
  const Vec2 size = size_of(widest) + 2.0 * label_margin();
  labels_.push_back({{at - anchor * size, at + (1.0 - anchor) * size}, text, colour});
}

void Page::arrow(const Vec2& from, const Vec2& to, ImU32 colour, float width) const {
  const double length = glm::distance(from, to);
  if (!(length > 1)) return;
  const Vec2 head = (to - from) * std::min(1.0, 4.0 * width / length);
  const Vec2 side = 0.45 * Vec2(-head.y, head.x);
  list.AddLine(im(from - 0.5), im(to - 0.9 * head - 0.5), colour, width);
  list.AddTriangleFilled(im(to), im(to - head + side), im(to - head - side), colour);
}

std::optional<Rect> Page::room_at(const Vec2& corner, const Vec2& size) const {
  const Rect inside = area.grown(-em(0.7F));
  const Vec2 low = glm::mix(inside.low, inside.high - size, corner);
  return free_place({low, low + size}, taken_, inside, glm::length(area.size()));
}

std::optional<Rect> Page::room_off_the_wake(const Scene& scene, const Vec2& size) const {
  const auto on_page = [&](const Box& box) {
    const Rect covered = camera.covered_by(box);
    return Rect{{area.low.x + covered.low.x, area.high.y - covered.high.y},
                {area.low.x + covered.high.x, area.high.y - covered.low.y}};
  };
  const std::vector<Box> wakes = wakes_in(scene);
  std::optional<Rect> best;
  double least = infinity;
  for (const Vec2& corner : {Vec2(1, 1), Vec2(1, 0), Vec2(0, 1), Vec2(0, 0)}) {
    const std::optional<Rect> room = room_at(corner, size);
    if (!room) continue;
    double hidden = camera.is_orbit ? 0 : 0.05 * overlap_of(*room, on_page(camera.domain));
    for (const Box& wake : wakes) hidden += overlap_of(*room, on_page(wake));
    if (hidden < 0.9 * least) std::tie(best, least) = std::pair(room, hidden);
  }
  return best;
}

void Page::finish() {
  list.PushClipRect(im(area.low), im(area.high));
  for (const Label& label : std::exchange(labels_, {})) {
    const std::optional<Rect> room = free_place(label.plate, taken_, area, em(7));
    if (!room) continue;
    plate(*room);
    draw_text(list, room->low + label_margin(), Vec2(0), label.colour, label.text);
  }
  list.PopClipRect();
}

}  // namespace wakelab
