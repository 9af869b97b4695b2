#include "engine/pictures/snapshots.hpp"

namespace wakelab {

Snapshots::Snapshots(JobQueue& queue, const FlowView& flow, int longest) : queue_(queue) {
  const Grid grid = flow.finest_grid();

  // Two snapshots, the means and the volumes take under 100 bytes a sample.
  // With refinement, they must not cost much more than the flow's own steps.
  const auto most =
      std::min<int64_t>({grid.dimension() == 3 && !queue.memory().is_host() ? 1 << 24 : 1 << 21,
                         1024 + static_cast<int64_t>(free_memory(flow.device()) / 200),
                         flow.grid().cells().count() << (queue.memory().is_host() ? 3 : 6)});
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

void Snapshots::keep() {
  std::swap(before_, after_);
  kept_time_ = looked_time_;
}

}  // namespace wakelab
