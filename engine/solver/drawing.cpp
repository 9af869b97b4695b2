#include "engine/solver/drawing.hpp"

#include "engine/solver/convert.hpp"

namespace wakelab {
namespace {

using physics::Sample;

class SplitDrawing {
 public:
  SplitDrawing(const DeviceGroup& group, std::span<const BlockSamples> blocks, const Grid& finest,
               const Cell& first, const DisplayTarget& target)
      : group_(group),
        blocks_(blocks),
        finest_(finest),
        axis_(layer_axis(finest.size)),
        first_layer_(first[axis_]),
        all_{Cell(0), as_cell(blocks[0].request.size)},
        target_(target) {}

  void run() {
    for (const BlockSamples& block : blocks_) {
      if (block.request.halvings > 0) block.solver->update_ghosts();
    }
    for (int part = group_.first_part(); part < group_.end_part(); ++part) {
      if (count_of(part) > 0) draw_and_hand_on(part);
    }
    const std::vector<Sample> others = group_.ranks().gather(std::move(on_host_));
    if (!group_.ranks().leads() || others.empty()) return;
    const Stretch rest = in_target(all_.count() - others.size(), others.size());
    Conveyor on_host;
    Conveyor& conveyor = target_.memory.is_host() ? on_host : group_.first_solver(0).conveyor();
    conveyor.start_write(rest, std::as_bytes(std::span(others)));
    conveyor.finish();
  }

 private:
  /// The layer of samples, and the sample, at which a part starts.
  [[nodiscard]] int layer_of(int part) const {
    const int cells = std::max(group_.partition().start_in(finest_, part) - first_layer_, 0);
    return std::min(ceil_div(cells, blocks_[0].request.stride), all_.high[axis_]);
  }
  [[nodiscard]] int64_t start_of(int part) const {
    return all_.count() / all_.high[axis_] * layer_of(part);
  }
  [[nodiscard]] int64_t count_of(int part) const { return start_of(part + 1) - start_of(part); }

  [[nodiscard]] Stretch in_target(size_t first, size_t count) const {
    return {target_.buffer, (target_.first + first) * sizeof(Sample), count * sizeof(Sample)};
  }

  void draw_and_hand_on(int part) {
    const Solver& solver = group_.first_solver(part);
    const bool leads = group_.ranks().leads();
    if (leads && (target_.memory.is_host() || group_.partition().device_of(part) == 0))
      return draw(part, target_.from(start_of(part)));
    Conveyor& conveyor = group_.first_solver(part).conveyor();
    if (!leads || !conveyor.has_addresses()) {
      on_host_.resize(on_host_.size() + count_of(part));
      return draw(part, {&on_host_[on_host_.size() - count_of(part)]});
    }
    const Stretch place = in_target(start_of(part), count_of(part));
    const Stretch own{conveyor.scratch(place.size), 0, place.size};
    draw(part, {own.buffer, solver.workload().device.memory()});
    conveyor.start_copy(place, own);
    conveyor.finish();
  }

  void draw(int part, const DisplayTarget& target) const {
    CellBox layers = all_;
    layers.low[axis_] = layer_of(part);
    layers.high[axis_] = layer_of(part + 1);
    for (auto [block, request] : blocks_) {
      const CellBox own =
          layers & (CellBox{Cell(0), as_cell(request.part_size)} + as_cell(request.part_first));
      if (own.empty()) continue;
      request.part_first = as_vector(own.low);
      request.part_size = as_vector(own.size());
      request.size = as_vector(layers.high);
      request.skipped = static_cast<int>(start_of(part));
      block->solver_of(part)->draw(request, target);
    }
    group_.first_solver(part).finish_drawing(count_of(part), target);
  }

  const DeviceGroup& group_;
  std::span<const BlockSamples> blocks_;
  const Grid& finest_;
  int axis_;
  int first_layer_;
  CellBox all_;  // the samples
  const DisplayTarget& target_;
  std::vector<Sample> on_host_;  // that are yet to reach the target
};

}  // namespace

void draw_samples(const DeviceGroup& group, std::span<const BlockSamples> blocks,
                  const Grid& finest, const Cell& first, const DisplayTarget& target) {
  SplitDrawing(group, blocks, finest, first, target).run();
}

}  // namespace wakelab
