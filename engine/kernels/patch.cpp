// The steps of one pass over one patch. The populations of its region are kept in shared memory,
// and the part of them that is right shrinks by a cell a step, down to the box.
//
// Where a pass is one step, only the boundary nodes are written. Otherwise the patch "fills": every
// cell of the box is, and the populations are kept twice. The nodes take the longest, so they
// share a few warps that do nothing else.
#include "engine/kernels/kernels.hpp"
#include "engine/kernels/patch_node.hpp"

namespace wakelab::kernels {
namespace {

/// A box within the region, whose cells are counted off.
class Part {
 public:
  Part(const BoxOf<Int>& box, int dimension) : box_(box) {
    if (dimension == 2) box_ = {{box.low[0], box.low[1], 0}, {box.size[0], box.size[1], 1}};
  }

  [[nodiscard]] Int count() const { return box_.size[0] * box_.size[1] * box_.size[2]; }

  [[nodiscard]] Bool contains(const Point& p) const {
    Bool all = true;
    for (int axis = 0; axis < 3; ++axis)
      all = all & (Unsigned(p[axis] - box_.low[axis]) < Unsigned(box_.size[axis]));
    return all;
  }

  Point operator[](const Int& n) const {
    const Int row = Int((Float(n) + 0.5) * per_row_);
    const Int z = select(box_.size[2] == 1, Int(0), Int((Float(row) + 0.5) * per_plane_));
    return {box_.low[0] + n - row * box_.size[0], box_.low[1] + row - z * box_.size[1],
            box_.low[2] + z};
  }

 private:
  BoxOf<Int> box_;
  // Exact for such small numbers, and far cheaper than dividing integers.
  Float per_row_ = 1 / Float(box_.size[0]);
  Float per_plane_ = 1 / Float(box_.size[1]);
};

template <class L>
class PatchPass {
 public:
  explicit PatchPass(PatchBlock& block)
      : block_(block),
        patch_(block.patch),
        cells_(block.cells),
        threads_(patch_threads(block.work, block.shape, block.moves)),
        fills_(block.shape.fills_patches()),
        populations_(shared_array("populations", Type::real, (fills_ ? 2 : 1) * block.slot(L::q))) {
    if (fills_) block.means.emplace(shared_array("means", Type::real, L::dim * block.capacity));
    if (fills_ || block.moves) marks_.emplace(shared_array("marks", Type::int32, block.capacity));
    if (!block.moves) return;
    queue_.emplace(shared_array("queue", Type::int16, block.capacity));
    queued_.emplace(shared_array("queued", Type::int32, block.shape.steps));
  }

  /// It may start early. It reads the same cells as a bulk kernel before it, and so waits for that
  /// one only to write over its results.
  void run() {
    if (follows_bulk_) admit_next_launch();
    when(is_needed(), [&] {
      // Nearly always a thread has just this one boundary node, which is best asked for early.
      when(block_.rank < patch_.node_count, [&] { first_node_ = listed_node(block_.rank); });
      stage_inputs();
      if (!follows_bulk_) {
        await_last_launch();
        admit_next_launch();
      }
      load_region();
      if (marks_) mark_nodes();
      if (!fills_) return take_step(0);
      loop(0, steps_, 1, [&](const Int& level) { take_step(level); });
    });
    // The next launch waits for this one alone, which must not end before the last.
    when(block_index() == block_count() - 1, await_last_launch);
  }

 private:
  /// Beside a cell's rule: in this step it is in the queue.
  static constexpr int is_queued = 1 << 30;

  struct Listed {
    Int place;
    Int rule;
  };

  [[nodiscard]] Listed listed_node(const Int& n) const {
    const std::vector<Any> words = block_.nodes.load((patch_.first_node + n) * 2, 2);
    return {Int(words[0]), Int(words[1])};
  }

  [[nodiscard]] Int place_of(const Point& p) const {
    return p[2] * block_.plane + p[1] * block_.row + p[0];
  }

  [[nodiscard]] Point in_grid(const Point& p) const {
    const Point& low = patch_.region.low;
    return cells_.wrapped({low[0] + p[0], low[1] + p[1], low[2] + p[2]});
  }

  [[nodiscard]] Pointer inputs_of(const Int& level) const {
    return block_.inputs +
           (block_.pass.first_step + level) * words_of<physics::StepInputs<Real, Unsigned>>();
  }

  /// Most of a band is far from its body at any one time, and the bulk kernel was right there.
  [[nodiscard]] Bool is_needed() const {
    if (!block_.moves || !follows_bulk_) return true;
    Bool needed = (patch_.node_count > 0) | (patch_.probe_cell >= 0);
    const auto half = physics::broadcast<Real>(patch_.region.size);
    const Real radius = 0.5 * sqrt(half[0] * half[0] + half[1] * half[1] + half[2] * half[2]);
    const Real reach = radius + Real(steps_) * 0.5 + (physics::mover_reach + 1);
    const Point& size = patch_.region.size;
    const auto middle = physics::broadcast<Real>(in_grid({size[0] / 2, size[1] / 2, size[2] / 2}));
    const auto period = physics::broadcast<Real>(block_.pass.period);
    for_each_mover(block_, inputs_of(0), [&](const TracedMover& mover) {
      const physics::MovingWall<L, Real, TracedMover> moving(mover, middle, period);
      needed = needed | !(reach < moving.clearance());
      // Some of its cells may be nearer to another image.
      for (int axis = 0; axis < L::dim; ++axis) {
        needed = needed | ((period[axis] > 0) &
                           (period[axis] < 2 * (physics::abs(moving.wall().arm[axis]) + reach)));
      }
    });
    return needed;
  }

  void stage_inputs() const {
    loop(block_.rank, steps_ * block_.step_words, threads_, [&](const Int& n) {
      block_.staged_inputs.store(n, inputs_of(n / block_.step_words)[n % block_.step_words]);
    });
    if (!queued_) return;
    when(block_.rank < block_.shape.steps, [&] { queued_->store(block_.rank, Int(0)); });
  }

  /// A thread asks for a few cells before it needs the first.
  void load_region() const {
    const int turns = std::clamp(32 / cells_.values, 1, ceil_div(block_.capacity, threads_));
    const Int count = region_.count();
    loop(block_.rank, count, turns * threads_, [&](const Int& first) {
      std::vector<Stored> stored;
      std::vector<Any> marks;
      for (int turn = 0; turn < turns; ++turn) {
        const Point at = in_grid(region_[min(first + turn * threads_, count - 1)]);
        stored.push_back(cells_.fetch(block_.from, at));
        marks.push_back(block_.moves ? block_.solid[cells_.index_of(at)] : Int(rule::none));
      }
      for (int turn = 0; turn < turns; ++turn) {
        const Int place = first + turn * threads_;
        when(place < count, [&] {
          keep(populations_ + place, cells_.decode(stored[turn]));
          if (marks_) marks_->store(place, marks[turn]);
        });
      }
    });
  }

  void mark_nodes() const {
    barrier();
    loop(block_.rank, patch_.node_count, threads_, [&](const Int& n) {
      const Listed node = fixed_node(n);
      marks_->store(node.place, node.rule | (block_.moves ? 0 : is_queued));
    });
  }

  [[nodiscard]] Listed fixed_node(const Int& n) const {
    Listed node = first_node_;
    when(n != block_.rank, [&] { node = listed_node(n); });
    return node;
  }

  void keep(const Pointer& cell, const Values<Real>& state) const {
    const Values<Real> f = cells_.scheme.reconstruct(state);
    for (int i = 0; i < L::q; ++i) cell.store(block_.slot(i), f[i]);
    cell.store(block_.density_slot(), cells_.scheme.values_of(state)[physics::density_at]);
    for (int k = 0; k < block_.carried; ++k) cell.store(block_.carried_slot(k), f[L::q + k]);
  }

  /// The cells that must be right after a step.
  [[nodiscard]] Part part_with(const Int& margin) const {
    BoxOf<Int> box;
    for (int axis = 0; axis < 3; ++axis) {
      const Int high = patch_.box.low[axis] + patch_.box.size[axis] + margin;
      box.low[axis] = max(patch_.box.low[axis] - margin, 0);
      box.size[axis] = min(high, patch_.region.size[axis]) - box.low[axis];
    }
    return {box, L::dim};
  }

  /// Lists the nodes of this step, with the cells that a mover reaches, and gives their number.
  /// Their order does not matter, since sums are added as integers.
  [[nodiscard]] Int queue_nodes(const PatchStep& step, const Part& part) const {
    const auto period = physics::broadcast<Real>(block_.pass.period);
    loop(block_.rank, part.count(), threads_, [&](const Int& n) {
      const Point p = part[n];
      const Int rule = Int((*marks_)[place_of(p)]) & (is_queued - 1);
      Bool is_node = rule > rule::solid;
      when(rule == rule::none, [&] {
        for_each_mover(block_, step.staged, [&](const TracedMover& mover) {
          is_node = is_node | physics::is_within_reach<L>(
                                  mover, physics::broadcast<Real>(in_grid(p)), period);
        });
      });
      marks_->store(place_of(p), select(is_node, rule | is_queued, rule));
      when(is_node, [&] { queue_->store((*queued_ + step.level).count_up(), place_of(p)); });
    });
    barrier();
    return Int((*queued_)[step.level]);
  }

  void take_step(const Int& level) const {
    barrier();
    const PatchStep step{level, steps_ - 1 - level,
                         block_.staged_inputs + level * block_.step_words};
    const Pointer now = populations_ + (level & 1) * block_.slot(L::q);
    const Bool is_probe = patch_.probe_cell >= 0;
    when(is_probe & (block_.rank == threads_ - 1), [&] { read_probe_cell(step, now); });
    const Part part = part_with(step.margin);
    const Int nodes = block_.moves ? queue_nodes(step, part) : patch_.node_count;
    // The first warps take the nodes, and the others the cells.
    const Int node_threads = fills_ ? min((nodes + (warp_size - 1)) & -warp_size,
                                          std::max(threads_ * 3 / 4 & -warp_size, 1))
                                    : threads_;
    const Bool is_node = Bool(!fills_) | (block_.rank < node_threads);
    const Int items =
        select(is_probe & (step.margin == 0), Int(0), select(is_node, nodes, part.count()));
    loop(block_.rank - select(is_node, Int(0), node_threads), items,
         select(is_node, node_threads, threads_ - node_threads), [&](const Int& n) {
           Listed cell;
           Point p;
           Bool is_due = false;
           when(is_node, [&] {
             cell = block_.moves ? queued_node(n) : fixed_node(n);
             p = region_[cell.place];
             is_due = Bool(block_.moves || !fills_) | part.contains(p);
           });
           when(!is_node, [&] {
             p = part[n];
             cell.place = place_of(p);
             is_due = Int((*marks_)[cell.place]) < is_queued;
           });
           when(is_due, [&] { step_cell(step, now, cell, p, is_node); });
         });
  }

  [[nodiscard]] Listed queued_node(const Int& n) const {
    const Int place((*queue_)[n]);
    return {place, Int((*marks_)[place]) - is_queued};
  }

  void step_cell(const PatchStep& step, const Pointer& now, const Listed& cell, const Point& p,
                 const Bool& is_node) const {
    const Point at = in_grid(p);
    const Bool counts =
        (patch_.probe_cell < 0) & (Bool(!fills_) | Part(patch_.box, L::dim).contains(p));
    CellHeat heat;
    const auto node = [&] {
      const Bool is_own = block_.work.is_nested
                              ? Int(block_.uncounted[cells_.index_of(at)]) != physics::solid_mark
                              : Bool(true);
      return TracedNode<L>(block_, step, now + cell.place, cell.place, at, cell.rule,
                           counts & is_own, heat);
    };
    physics::Populations<L, Real> f = node().streamed();
    when(is_node, [&] { physics::apply_boundary_conditions<L>(node(), f); });
    const auto inputs = step.inputs();
    when(Bool(block_.work.scheme.has_heat) & !is_node, [&] {
      const auto neighbour = [&](int j) { return node().carried(j); };
      heat = resized<4>(physics::transport<L::dim>(neighbour(0), neighbour, inputs.fluid));
    });
    const Stored stored = cells_.encode(
        cells_.scheme.collide(resized<most_streams>(f), heat, inputs.fluid), at, inputs.step);
    when(step.margin == 0, [&] {
      if (follows_bulk_) await_last_launch();
      cells_.store(block_.to, at, stored);
    });
    when(step.margin != 0, [&] {
      keep(populations_ + (((step.level + 1) & 1) * block_.slot(L::q) + cell.place),
           cells_.decode(stored));
    });
  }

  void read_probe_cell(const PatchStep& step, const Pointer& now) const {
    CellHeat unused;
    const TracedNode<L> node(block_, step, now + place_of(patch_.box.low), 0, {}, rule::none, false,
                             unused);
    CellValues values = physics::cell_with(
        physics::recast<3, Real, L::dim>(physics::compute_moments<L>(node.populations(0))));
    values[physics::temperature_at] = node.carried(0)[0];
    const Int index =
        (block_.pass.first_step + step.level) * block_.pass.probe_cells + patch_.probe_cell;
    const int count = std::ssize(values.items);
    for (int k = 0; k < count; ++k) block_.probed.store(index * count + k, values[k]);
  }

  const PatchBlock& block_;
  const PatchOf<Int>& patch_;
  const Cells& cells_;
  int threads_;
  bool fills_;
  bool follows_bulk_ = block_.shape.traversal != Traversal::patches;
  Int steps_ = fills_ ? block_.pass.steps : 1;
  Part region_{{{}, patch_.region.size}, L::dim};
  Pointer populations_;
  std::optional<Pointer> marks_;   // each cell's rule
  std::optional<Pointer> queue_;   // of places
  std::optional<Pointer> queued_;  // its length in each step
  Listed first_node_;
};

}  // namespace

Kernel patch_kernel(const Workload& work, const Variant& variant, bool with_movers) {
  return traced("patch_pass", work, patch_threads(work, variant, with_movers),
                resident_patches(work, variant, with_movers), [&] {
                  PatchBlock block{work, variant, with_movers};
                  if (work.flat()) return PatchPass<physics::D2Q9>(block).run();
                  if (work.scheme.lattice == Lattice::d3q19)
                    return PatchPass<physics::D3Q19>(block).run();
                  PatchPass<physics::D3Q27>(block).run();
                });
}

}  // namespace wakelab::kernels
