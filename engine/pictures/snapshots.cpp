#include "engine/pictures/snapshots.hpp"

namespace wakelab {

namespace {

/// Two snapshots, the means and the volumes take under 100 bytes a sample, and heat half as much
/// again. Unless every cell is wanted, they must not cost much more than the flow's own steps.
int64_t most_samples(const JobQueue& queue, const FlowView& flow, Snapshots::Detail detail) {
  const bool on_host = queue.memory().is_host();
  const auto room =
      1024 + static_cast<int64_t>(free_memory(flow.device()) / (flow.spec().heat ? 300 : 200));
  if (detail == Snapshots::Detail::every_cell)
    return std::min<int64_t>(on_host ? 1 << 24 : 1 << 28, 2 * room);
  return std::min<int64_t>({flow.grid().dimension() == 3 && !on_host ? 1 << 24 : 1 << 21, room,
                            flow.grid().cells().count() << (on_host ? 3 : 6)});
}

}  // namespace

Snapshots::Snapshots(JobQueue& queue, const FlowView& flow, int longest, Detail detail)
    : queue_(queue), detail_(detail) {
  const Grid grid = flow.finest_grid();
  const int64_t most = most_samples(queue, flow, detail);
  const auto size = [&] { return (grid.size - first_cell_ + stride_ - 1) / stride_; };
  while (CellBox{Cell(0), size()}.count() > most ||
         std::max({size().x, size().y, size().z}) > longest)
    first_cell_ = glm::min(Cell(++stride_ / 2), grid.size - 1);

  controls_ = std::max(stride_ >> flow.spec().finest_level(), 1);
  const double spacing = stride_ * grid.spacing;
  grid_ = {{size().x, size().y, size().z}, place_of(grid.position(first_cell_)),
           static_cast<float>(spacing),    static_cast<float>(1 / spacing),
           place_of(grid.bounds().high),   {}};
  before_ = {queue, count_of(grid_)};
  after_ = {queue, count_of(grid_)};
  raster_ = {size(), grid.position(first_cell_), spacing, jobs::clearance_reach};
  clearances_.upload(queue, {raster_.at(Cell(0)), count_of(grid_)});
}

jobs::VelocityField Snapshots::look(const FlowView& flow) {
  for (int axis = 0; axis < flow.grid().dimension(); ++axis)
    grid_.periodic[axis] = flow.spec().sides[2 * axis].kind == SideKind::periodic;
  placed_ = placed_obstacles(flow.spec(), flow.placements(), placed_);
  for (const CellBox& box : raster_.update(placed_)) {
    const size_t first = raster_.all().index(box.low);
    queue_.copy(clearances_.data() + first, raster_.at(box.low),
                raster_.all().index(box.high - 1) + 1 - first);
  }
  queue_.wait();  // the solver writes from a queue of its own

  (void)flow.sample(first_cell_, stride_, size_of(grid_), {after_.data(), queue_.memory()});
  looked_time_ = flow.time();
  return {grid_,
          before_.data(),
          after_.data(),
          clearances_.data(),
          static_cast<float>(flow.time() - kept_time_.value_or(flow.time())),
          {}};
}

const physics::Sample* Snapshots::look_at_heat(const FlowView& flow) {
  if (heat_.size() == 0) heat_ = {queue_, count_of(grid_)};
  queue_.wait();
  (void)flow.sample(first_cell_, stride_, size_of(grid_), {heat_.data(), queue_.memory()},
                    Scalar::temperature);
  return heat_.data();
}

void Snapshots::keep() {
  std::swap(before_, after_);
  kept_time_ = looked_time_;
}

}  // namespace wakelab
