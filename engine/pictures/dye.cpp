#include "engine/pictures/dye.hpp"

namespace wakelab {
namespace {

/// Filaments are thinner than cells, so a small flow's dye is twice as fine.
jobs::SampleGrid refined(jobs::SampleGrid grid, int longest) {
  if (count_of(grid) > 130'000 || 2 * std::max(grid.size[0], grid.size[1]) > longest) return grid;
  grid.spacing /= 2;
  grid.per_metre *= 2;
  for (const int axis : {0, 1}) {
    grid.size[axis] *= 2;
    grid.first[axis] -= grid.spacing / 2;
  }
  return grid;
}

}  // namespace

Vec3 colour_of(Ink ink) {
  switch (ink) {
    case Ink::orange: return {1, 0.58, 0.1};
    case Ink::blue: return {0.15, 0.66, 1};
    case Ink::green: return {0.3, 0.9, 0.55};
    case Ink::pink: break;
  }
  return {1, 0.33, 0.66};
}

DyeField::DyeField(JobQueue& queue, const jobs::SampleGrid& flow, int longest)
    : queue_(queue),
      grid_(refined(flow, longest)),
      tints_(queue, count_of(grid_)),
      next_(queue, count_of(grid_)),
      own_(queue, count_of(in_blocks(grid_, jobs::CarryDye::block))),
      wet_(queue, own_.size()) {}

void DyeField::follow(const FlowView& flow, const Scene& scene, const jobs::VelocityField& field) {
  grid_.periodic = field.grid.periodic;
  const std::vector<Dye>& dyes = scene.dyes;
  if (dyes.size() < stamped_.size() ||
      !std::equal(
          dyes.begin(), dyes.begin() + std::ssize(stamped_), stamped_.begin(),
          [](const Dye& dye, const Dye& done) { return starts_with(dye.points, done.points); })) {
    // One stroke cannot be taken out of the mixture, so the others start again.
    tints_ = {queue_, tints_.size()};
    stamped_.clear();
  } else if (field.seconds > 0) {
    queue_.run(jobs::CarryDye{field, grid_, tints_.data(), next_.data(), nullptr, wet_.data()},
               static_cast<int64_t>(tints_.size()));
    std::swap(tints_, next_);
  }
  stamped_.resize(dyes.size());
  for (size_t n = 0; n < dyes.size(); ++n) {
    if (dyes[n].time > flow.time()) continue;
    stamp(field, dyes[n], dyes[n].lasting ? 0 : stamped_[n].points.size());
    stamped_[n] = dyes[n];
  }
  find_wet_blocks();
}

void DyeField::stamp(const jobs::VelocityField& field, const Dye& dye, size_t first_point) {
  const glm::vec3 colour(colour_of(dye.colour));
  const double radius = std::max<double>(dye.width / 2, grid_.spacing);
  const Vec2 first(grid_.first[0], grid_.first[1]);
  const auto point = [&](const Vec2& at) {
    return Cell(glm::clamp((at - first) / double{grid_.spacing}, Vec2(0), Vec2(size_of(grid_))), 0);
  };
  for (size_t n = first_point; n < dye.points.size(); ++n) {
    const Vec2 from = dye.points[n > 0 ? n - 1 : 0];
    const Vec2 to = dye.points[n];
    const Rect near =
        Rect{glm::min(from, to), glm::max(from, to)}.grown(radius + 2 * grid_.spacing);
    const CellBox box{point(near.low), point(near.high) + Cell(0, 0, 1)};
    queue_.run(jobs::StampDye{field,
                              grid_,
                              {box.low.x, box.low.y, 0},
                              box.size().x,
                              place_of(Vec3(from, 0)),
                              place_of(Vec3(to - from, 0)),
                              static_cast<float>(radius),
                              {colour.r, colour.g, colour.b, 1},
                              tints_.data()},
               box.count());
  }
}

void DyeField::find_wet_blocks() {
  const jobs::SampleGrid blocks = in_blocks(grid_, jobs::CarryDye::block);
  const auto count = static_cast<int64_t>(own_.size());
  queue_.run(jobs::FindDye{grid_, blocks, tints_.data(), nullptr, own_.data()}, count);
  queue_.run(jobs::FindDye{grid_, blocks, nullptr, own_.data(), wet_.data()}, count);
}

void DyeField::restore(const PictureState& state, const Scene& scene, double time) {
  if (!state.get("dye", queue_, tints_, grid_)) return;
  stamped_ = scene.dyes;
  for (Dye& dye : stamped_) {
    if (dye.time > time) dye = {};
  }
  find_wet_blocks();
}

void DyeField::plan(Frame& frame) const {
  frame.dye = {frame.add(tints_.size() * sizeof(jobs::PackedRgba)), size_of(grid_), box_of(grid_)};
}

void DyeField::draw(const jobs::VelocityField& field, const Raster& raster, physics::Sample* out) {
  queue_.run(jobs::CarryDye{field, grid_, tints_.data(), nullptr,
                            reinterpret_cast<jobs::PackedRgba*>(out + raster.offset), wet_.data()},
             static_cast<int64_t>(tints_.size()));
}

}  // namespace wakelab
