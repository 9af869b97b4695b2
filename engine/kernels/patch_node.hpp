// A cell of a patch, as physics/boundary_condition.hpp reads it.
#pragma once

#include "engine/kernels/cells.hpp"
#include "engine/physics/boundary_condition.hpp"
#include "engine/solver/convert.hpp"

namespace wakelab::kernels {

/// The parameters of the patch kernel, in order, and what its block shares.
struct PatchBlock {
  const Workload& work;
  const Variant& shape;
  bool moves;
  Pointer from = late_input("from", stored_type(work.scheme));
  Pointer to = output("to", stored_type(work.scheme));
  Cells cells{work};
  Pointer patches = input("patches", Type::uint32);
  Pointer nodes = input("nodes", Type::int32);
  Pointer rules = input("rules", Type::uint32);
  Pointer solid = input("solid", Type::uint8);
  Pointer uncounted = input("uncounted", Type::uint8);
  Pointer bodies = input("bodies", Type::uint32);
  Pointer fields = input("fields", Type::uint32);
  Pointer distances = input("distances", Type::float32);
  Pointer poses = late_input("poses", Type::uint32);
  Pointer impulses = output("impulses", Type::int64);
  Pointer inputs = input("inputs", Type::uint32);
  Pointer means_before = late_input("means_before", Type::real);
  Pointer means_after = output("means_after", Type::real);
  Pointer sums = output("sums", Type::int64);
  Pointer probed = output("probed", Type::real);
  PatchPassOf<Int> pass = parameter<PatchPassOf<Int>>("pass");

  PatchOf<Int> patch = load<PatchOf<Int>>(patches, pass.first_patch + block_index());
  Int rank = thread_in_block();
  Int row = patch.region.size[0];
  Int plane = row * patch.region.size[1];

  int capacity = shape.patch_cells;
  int carried = work.scheme.carried_values();
  int step_words = input_words(work.scheme);
  Pointer staged_inputs = shared_array("staged_inputs", Type::uint32, shape.steps* step_words);
  /// Between the steps of a pass, each node's running mean at the side on each axis.
  std::optional<Pointer> means = {};

  /// Of population i in the shared array. The density and what is Carried come next after the one
  /// at rest, so that a direction that leaves the region still reads inside that array. For such a
  /// one there is a link to go by instead.
  [[nodiscard]] int slot(int i) const { return (i == 0 ? 0 : i + 1 + carried) * capacity; }
  /// Of any but the population at rest.
  [[nodiscard]] Int slot(const Int& i) const { return (i + (1 + carried)) * capacity; }
  [[nodiscard]] int density_slot() const { return capacity; }
  [[nodiscard]] int carried_slot(int k) const { return (2 + k) * capacity; }
};

/// One step of a pass.
struct PatchStep {
  [[nodiscard]] physics::StepInputs<Real, Unsigned> inputs() const {
    return load<physics::StepInputs<Real, Unsigned>>(staged, 0);
  }

  Int level;
  Int margin;  // the steps that come after it
  Pointer staged;
};

struct TracedMover {
  TracedMover(const PatchBlock& block, const Pointer& step_inputs, const Int& number)
      : index(number),
        pose(load<physics::MoverPose<Real>>(
            block.poses,
            Int(load<physics::StepInputs<Real, Unsigned>>(step_inputs, 0).first_pose) + index)),
        field(load<physics::MoverField<Float, Int>>(block.fields, index)),
        first(block.distances + field.first) {}

  template <int Dim>
  [[nodiscard]] Array<Real, 1 << Dim> corners(const physics::Vector<Real>& sample) const {
    const Int& row = field.size[0];
    const Int plane = select(field.size[2] > 1, row * field.size[1], 0);
    const Int index_of_sample = Int(sample[2]) * plane + Int(sample[1]) * row + Int(sample[0]);
    Array<Real, 1 << Dim> distances;
    for (int n = 0; n < 1 << Dim; ++n)
      distances[n] = Real((first + (index_of_sample + row * (n / 2 % 2) + plane * (n / 4)))[n % 2]);
    return distances;
  }

  Int index;
  physics::MoverPose<Real> pose;
  physics::MoverField<Float, Int> field;
  Pointer first;
};

/// Visits those that may reach the patch.
inline void for_each_mover(const PatchBlock& block, const Pointer& step_inputs,
                           const std::function<void(const TracedMover&)>& visit) {
  const Pointer first = block.nodes + (block.patch.first_node + block.patch.node_count) * 2;
  loop(0, block.patch.movers, 1, [&](const Int& n) {
    visit({block, step_inputs, Int(first[n * 2])});
  });
}

template <class L>
class TracedNode {
 public:
  using Uniform = Real;

  /// `own` is its place among the shared populations, and `at` that in the grid. The boundary
  /// conditions leave its next heat in `heat`.
  TracedNode(const PatchBlock& block, const PatchStep& step, const Pointer& own, const Int& place,
             const Point& at, const Int& rule, const Bool& counts, CellHeat& heat)
      : block_(block),
        step_(step),
        own_(own),
        place_(place),
        at_(at),
        rule_(block.rules + rule),
        counts_(counts),
        heat_(heat) {}

  struct Table {
    [[nodiscard]] Real at(const Int& j) const { return Real(values[j]); }
    void set(const Int& j, const Real& value) const { values.store(j, value); }

    Pointer values = private_array(Type::real, L::q);
  };

  struct Side {
    [[nodiscard]] Bool is(physics::SideRule rule) const {
      return node.block_.pass.side_rules[index] == static_cast<int>(rule);
    }

    [[nodiscard]] Real mean() const {
      Real mean;
      when(node.step_.level == 0, [&] { mean = Real(node.block_.means_before[place()]); });
      when(node.step_.level != 0, [&] { mean = Real(between()[node.place_]); });
      return mean;
    }

    void keep_mean(const Real& mean) const {
      when(node.step_.margin == 0, [&] { node.block_.means_after.store(place(), mean); });
      when(node.step_.margin != 0, [&] { between().store(node.place_, mean); });
    }

    void add(int k, const Real& value) const {
      const PatchPassOf<Int>& pass = node.block_.pass;
      when(pass.first_step + node.step_.level == pass.last_step,
           [&] { node.add(index, k, value); });
    }

    template <class Visit>
    void for_each_link(const Visit& visit) const {
      const Unsigned mask(node.rule_[rule::side_links + index / 2]);
      node.for_each_link(mask, physics::entering_directions<L>(index),
                         [&](int i, const Real& share, const Unsigned& bits) {
                           visit(i, true, node.source_of(bits), share);
                         });
    }

    [[nodiscard]] Long place() const {
      const Cells& cells = node.block_.cells;
      return SideMeansOf<Long>(physics::broadcast<Long>(cells.extent()), L::dim)
          .place(index, cells.local(node.at_));
    }
    [[nodiscard]] Pointer between() const {
      return *node.block_.means + index / 2 * node.block_.capacity;
    }

    const TracedNode& node;
    int index;
    Bool touches = true;
  };

  struct Body {
    template <class Visit>
    void for_each_link(const Visit& visit) const {
      node.for_each_link(mask, ~1U, [&](int i, const Real& fraction, const Unsigned& bits) {
        visit({fraction, Real(bits & 255), true, has_bit(bits, rule::neighbour_bits), i});
      });
    }

    const TracedNode& node;
    physics::BodyAxis<Real, Int> axis;
    Unsigned mask;
  };

  /// A direction is an `int`, or an `Int` that is not 0.
  [[nodiscard]] Real post_collision(const auto& j, const auto& i) const {
    return Real(own_[offset_to(j) + block_.slot(i)]);
  }
  [[nodiscard]] Real density(const auto& j) const {
    return Real(own_[offset_to(j) + block_.density_slot()]);
  }

  [[nodiscard]] physics::Populations<L, Real> populations(const auto& j) const {
    const Int offset = offset_to(j);
    physics::Populations<L, Real> f;
    for (int i = 0; i < L::q; ++i) f[i] = Real(own_[offset + block_.slot(i)]);
    return f;
  }

  [[nodiscard]] physics::Populations<L, Real> streamed() const {
    physics::Populations<L, Real> f;
    for (int i = 0; i < L::q; ++i) f[i] = post_collision(physics::opposite(i), i);
    return f;
  }

  [[nodiscard]] physics::Vector<Real> position() const { return physics::broadcast<Real>(at_); }
  [[nodiscard]] physics::Vector<Real> period() const {
    return physics::broadcast<Real>(block_.pass.period);
  }
  [[nodiscard]] auto inputs() const { return step_.inputs(); }

  [[nodiscard]] Bool is_fluid() const { return Bool(!has_heat()) | (sides_ == 0) | has_links(); }
  [[nodiscard]] Bool has_link(const auto& i) const { return has_bit(links_, i); }
  [[nodiscard]] bool has_movers() const { return block_.moves; }
  [[nodiscard]] Bool has_links() const { return links_ != 0; }

  static void repeat(int count, const std::function<void()>& turn) {
    if (count == 1) return turn();
    loop(0, Int(count), 1, [&](const Int& /*n*/) { turn(); });
  }

  static void for_each_direction(const std::function<void(const Int&)>& visit) {
    loop(1, Int(L::q), 1, visit);
  }

  void add(const Int& accumulator, int k, const Real& value) const {
    const PatchPassOf<Int>& pass = block_.pass;
    const Int sum = ((pass.first_step + step_.level) * pass.accumulators + accumulator) *
                        physics::accumulator_size +
                    k;
    when(counts_, [&] {
      (block_.sums + (sum * pass.replicas + (block_.rank & (pass.replicas - 1))))
          .add_atomically(Long(
              physics::in_fixed_point_units(value, Real(block_.cells.storage.accumulator_scale))));
    });
  }

  void push(const Int& mover, int k, const Real& value) const {
    when(counts_, [&] {
      (block_.impulses +
       ((mover * 6 + k) * impulse_replicas + (block_.rank & (impulse_replicas - 1))))
          .add_atomically(Long(physics::in_fixed_point_units(value, Real(physics::impulse_scale))));
    });
  }

  template <class Visit>
  void for_each_side(const Visit& visit) const {
    when(sides_ != 0, [&] {
      for (int side = 0; side < 2 * L::dim; ++side)
        when(has_bit(sides_, side), [&] { visit(Side{*this, side}); });
    });
  }

  template <class Visit>
  void for_each_body(const Visit& visit) const {
    loop(0, bodies_, 1, [&](const Int& n) {
      const std::vector<Any> words = rule_.load(n * 2 + rule::header, 2);
      visit(Body{*this, body(Int(words[0])), Unsigned(words[1])});
    });
  }

  [[nodiscard]] bool has_heat() const { return block_.work.scheme.has_heat; }
  [[nodiscard]] physics::Carried<L::dim, Real> carried(int j) const {
    physics::Carried<L::dim, Real> values;
    for (int k = 0; k < block_.carried; ++k)
      values[k] = Real(own_[offset_to(j) + block_.carried_slot(k)]);
    return values;
  }
  [[nodiscard]] physics::BodyAxis<Real, Int> body(const Int& id) const {
    return load<physics::BodyAxis<Real, Int>>(block_.bodies, id);
  }
  void add_heat(const Int& accumulator, int k, const Real& value) const {
    add(accumulator + (block_.pass.accumulators >> 1), k, value);
  }
  void keep_heat(const physics::HeatState<L::dim, Real>& state) const { heat_ = resized<4>(state); }

  template <class ToBody, class ToSide>
  void for_each_heat_link(const ToBody& to_body, const ToSide& to_side) const {
    const Unsigned mask = sides_ >> rule::heat_bits;
    const Pointer first = rule_ + ((bodies_ + bit_count(links_)) * 2 + rule::header);
    for (int j = 1; j <= 2 * L::dim; ++j) {
      when(has_bit(mask, j), [&] {
        const std::vector<Any> words = first.load(bit_count(mask & ((1U << j) - 1)) * 2, 2);
        const Unsigned bits(words[1]);
        const physics::HeatLink<Real> link{Real(float_with_bits(Unsigned(words[0]))),
                                           Real(bits & 255) / 255, true,
                                           has_bit(bits, rule::counts_bit), j};
        const Bool meets_body = has_bit(bits, rule::meets_body_bit);
        when(meets_body, [&] { to_body(link, body(Int(bits >> rule::owner_bits))); });
        const Side side{*this, (j - 1) ^ 1};
        when(!meets_body, [&] {
          to_side(link, side.index,
                  side.is(physics::SideRule::wall) | side.is(physics::SideRule::slip));
        });
      });
    }
  }

  void for_each_mover(const std::function<void(const TracedMover&)>& visit) const {
    kernels::for_each_mover(block_, step_.staged, visit);
  }

 private:
  static Bool has_bit(const Unsigned& bits, int n) { return (bits & (1U << n)) != 0; }
  static Bool has_bit(const Unsigned& bits, const Int& n) {
    return ((bits >> Unsigned(n)) & 1) != 0;
  }

  /// It is no pointer, which might lie outside the array by itself.
  [[nodiscard]] Int offset_to(const auto& j) const {
    return block_.row * L::along(1)[j] + block_.plane * L::along(2)[j] + L::along(0)[j];
  }

  [[nodiscard]] Real source_of(const Unsigned& bits) const {
    const auto step = [&](int axis) {
      return Int((bits >> (rule::neighbour_bits + 2 * axis)) & 3) - 1;
    };
    return Real(own_[block_.slot(Int(bits & 255)) + step(0) + step(1) * block_.row +
                     (L::dim == 3 ? step(2) : 0) * block_.plane]);
  }

  /// Those of the mask, which has only bits that are `possible`.
  void for_each_link(const Unsigned& mask, unsigned possible,
                     const std::function<void(int, const Real&, const Unsigned&)>& visit) const {
    const Pointer first = rule_ + (bodies_ * 2 + rule::header);
    for (int i = 0; i < L::q; ++i) {
      when(has_bit(mask & (possible & 1U << i), i), [&] {
        const std::vector<Any> words = first.load(bit_count(links_ & ((1U << i) - 1)) * 2, 2);
        visit(i, Real(float_with_bits(Unsigned(words[0]))), Unsigned(words[1]));
      });
    }
  }

  const PatchBlock& block_;
  const PatchStep& step_;
  Pointer own_;
  Int place_;
  Point at_;
  Pointer rule_;
  Bool counts_;  // its sums
  CellHeat& heat_;
  Unsigned sides_{rule_[rule::sides]};
  Unsigned links_{rule_[rule::links]};
  Int bodies_{rule_[rule::bodies]};
};

}  // namespace wakelab::kernels
