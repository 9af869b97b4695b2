// The boundary conditions over SIMD packs, compiled once for each instruction set.
#include "engine/backends/cpu/rows.hpp"
#include "engine/physics/boundary_condition.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/backends/cpu/boundary_kernels.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h

#include <hwy/highway.h>

#include "engine/backends/cpu/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wakelab::cpu::HWY_NAMESPACE {

/// A pack of cells, as physics/boundary_condition.hpp reads it.
template <class L, class R>
struct Node {
  using Uniform = R;
  using T = Pack<R>;
  using Mask = PackMask<R>;

  struct Table {
    [[nodiscard]] const T& at(int j) const { return values[j]; }
    void set(int j, const T& value) { values[j] = value; }

    physics::Populations<L, T> values;
  };

  struct Side {
    [[nodiscard]] bool is(physics::SideRule rule) const {
      return node.step.data.boundary.side_rule(index) == rule;
    }

    [[nodiscard]] T mean() const {
      const R* kept = node.step.means_before + place();
      return index < 2 ? T(*kept) : T::load(kept);
    }

    /// The lanes that do not touch the side may be another thread's.
    void keep_mean(const T& mean) const {
      std::array<R, T::lanes> means;
      mean.store(means.data());
      R* kept = node.step.means_after + place();
      if (owner.touches == (1U << T::lanes) - 1 && index >= 2) return mean.store(kept);
      for (unsigned left = owner.touches; left != 0; left &= left - 1)
        kept[index < 2 ? 0 : std::countr_zero(left)] = means[std::countr_zero(left)];
    }

    void add(int k, const T& value) const {
      if (node.step.is_last) node.add(index, k, value);
    }

    template <class Visit>
    void for_each_link(const Visit& visit) const {
      for (const PackedLink& link : node.links_of(owner)) {
        visit(link.direction, Mask::of_bits(link.lanes),
              node.post_collision(link.source_neighbour, link.source_population),
              T::load(&node.row.values[link.values]));
      }
    }

    [[nodiscard]] int64_t place() const {
      return node.step.data.sides.place(index, node.step.data.held.local(node.first));
    }

    const Node& node;
    const PackedOwner& owner;
    int index = owner.id;
    Mask touches = Mask::of_bits(owner.touches);
  };

  struct Body {
    template <class Visit>
    void for_each_link(const Visit& visit) const {
      for (const PackedLink& link : node.links_of(owner)) {
        const R* values = &node.row.values[link.values];
        visit({T::load(values), T::load(values + T::lanes), Mask::of_bits(link.lanes),
               Mask::of_bits(link.has_behind), link.direction});
      }
    }

    const Node& node;
    const PackedOwner& owner;
    const physics::BodyAxis<R>& axis = node.step.data.bodies[owner.id];
  };

  struct Mover {
    /// Copying each lane's corners in pairs is faster than a gather for each corner.
    template <int Dim>
    [[nodiscard]] physics::Array<T, 1 << Dim> corners(const physics::Vector<T>& sample) const {
      const hn::RebindToSigned<typename T::Tag> whole;
      const ptrdiff_t width = field.size[0];
      const ptrdiff_t plane = field.size[2] > 1 ? width * field.size[1] : 0;
      std::array<hwy::MakeSigned<R>, T::lanes> indices;
      hn::StoreU(
          hn::ConvertTo(whole, fma(sample[2], T(plane), fma(sample[1], T(width), sample[0])).v),
          whole, indices.data());
      physics::Array<T, 1 << Dim> distances;
      for (int n = 0; n < 1 << Dim; n += 4) {
        std::array<R, 4 * T::lanes> squares;
        for (int lane = 0; lane < T::lanes; ++lane) {
          const R* corner = first + indices[lane] + n / 4 * plane;
          std::memcpy(&squares[4 * lane], corner, 2 * sizeof(R));
          std::memcpy(&squares[4 * lane + 2], corner + width, 2 * sizeof(R));
        }
        hn::LoadInterleaved4(typename T::Tag(), squares.data(), distances[n].v, distances[n + 1].v,
                             distances[n + 2].v, distances[n + 3].v);
      }
      return distances;
    }

    int index;
    const physics::MoverPose<R>& pose;
    const physics::MoverField<>& field;
    const R* first;
  };

  [[nodiscard]] RowSpan<const R> neighbour(int j) const {
    const auto& c = physics::velocities<L, int>[j];
    return {around.population(0, x + c[0], c[1], c[2]), around.stride};
  }

  [[nodiscard]] T post_collision(int j, int i) const { return T::load(neighbour(j).value(i)); }
  [[nodiscard]] auto populations(int j) const { return load_all<T, L::q>(neighbour(j), 0); }
  [[nodiscard]] T density(int j) const {
    return physics::compute_moments<L>(populations(j))[physics::density_at];
  }

  [[nodiscard]] physics::Vector<T> position() const {
    return {T(first.x) + T::counting(), T(first.y), T(first.z)};
  }
  [[nodiscard]] physics::Vector<T> period() const {
    return physics::broadcast<T>(as_vector(step.data.boundary.period()));
  }
  [[nodiscard]] const physics::StepInputs<R>& inputs() const { return step.inputs; }

  [[nodiscard]] Mask is_marked(std::span<const uint8_t> marks, uint8_t mark) const {
    const Slab& held = step.data.boundary.held();
    return are_marked<R>(&marks[held.index(first)], held.grid().x - first.x, mark);
  }
  [[nodiscard]] Mask is_fluid() const {
    return is_marked(step.data.boundary.solid(), physics::fluid_mark);
  }
  [[nodiscard]] Mask has_link(int i) const { return Mask::of_bits(packed.has_link[i]); }
  [[nodiscard]] bool has_movers() const { return mover_count > 0; }
  [[nodiscard]] Mask has_links() const { return has_link(0); }

  template <class Turn>
  static void repeat(int count, const Turn& turn) {
    for (int n = 0; n < count; ++n) turn();
  }

  template <class Visit>
  static void for_each_direction(const Visit& visit) {
    for (int j = 1; j < L::q; ++j) visit(j);
  }

  /// In the cells that this block counts.
  [[nodiscard]] T counted(const T& value) const {
    const Boundary& boundary = step.data.boundary;
    return boundary.is_alone()
               ? value
               : select(is_marked(boundary.uncounted(), physics::solid_mark), T(0.0), value);
  }
  void add(int accumulator, int k, const T& value) const {
    if (counts)
      step.accumulators[accumulator][k] +=
          physics::to_fixed_point(counted(value).sum(), step.data.scale);
  }
  /// This acts back on the flow, so each cell's is rounded by itself, as on a GPU.
  void push(int mover, int k, const T& value) const {
    if (!counts) return;
    std::array<R, T::lanes> units;
    physics::in_fixed_point_units(counted(value), T(physics::impulse_scale)).store(units.data());
    for (const R one : units) step.impulses[mover][k] += static_cast<int64_t>(one);
  }

  template <class Visit>
  void for_each_side(const Visit& visit) const {
    for (unsigned n = packed.first_side; n < packed.first_body; ++n)
      visit(Side{*this, row.owners[n]});
  }

  template <class Visit>
  void for_each_body(const Visit& visit) const {
    for (unsigned n = packed.first_body; n < packed.end_body; ++n)
      visit(Body{*this, row.owners[n]});
  }

  template <class Visit>
  void for_each_mover(const Visit& visit) const {
    for (const int m : std::span(movers, mover_count)) {
      const physics::MoverField<>& field = step.data.fields[m];
      visit(Mover{m, step.data.poses[step.inputs.first_pose + m], field,
                  step.data.distances + field.first});
    }
  }

  [[nodiscard]] bool has_heat() const { return heat.first != nullptr; }
  [[nodiscard]] auto carried(int j) const { return carried_at<L, T>(around, x, j); }
  [[nodiscard]] const physics::BodyAxis<R>& body(int id) const { return step.data.bodies[id]; }
  void add_heat(int accumulator, int k, const T& value) const {
    add(accumulator + static_cast<int>(step.data.boundary.accumulator_count() / 2), k, value);
  }
  void keep_heat(const physics::HeatState<L::dim, T>& state) const { store_all(state, heat, x); }
  template <class ToBody, class ToSide>
  void for_each_heat_link(const ToBody& to_body, const ToSide& to_side) const {
    for (unsigned n = packed.first_heat_link; n < packed.end_heat_link; ++n) {
      const PackedHeatLink& own = row.heat_links[n];
      const R* values = &row.values[own.values];
      const physics::HeatLink<T> link{T::load(values), T::load(values + T::lanes),
                                      Mask::of_bits(own.lanes), Mask::of_bits(own.counts),
                                      own.direction};
      if (own.meets_body) {
        to_body(link, body(own.owner));
      } else {
        const physics::SideRule rule = step.data.boundary.side_rule(own.owner);
        to_side(link, own.owner,
                rule == physics::SideRule::wall || rule == physics::SideRule::slip);
      }
    }
  }

  [[nodiscard]] std::span<const PackedLink> links_of(const PackedOwner& owner) const {
    return {row.links.data() + owner.first_link, row.links.data() + owner.end_link};
  }

  const BoundaryStep<R>& step;
  const Neighbourhood<R>& around;
  const PackedRow<R>& row;
  const PackedNode& packed;
  const RowSpan<R>& heat;
  Cell first;
  int x;  // in the neighbourhood
  bool counts;
  int* movers;  // in order
  int mover_count = 0;
};

template <class L, class R>
[[gnu::noinline]] WAKELAB_FLATTEN void correct(const Node<L, R>& node,
                                               const RowSpan<R>& populations) {
  physics::Populations<L, Pack<R>> f = pull<L, Pack<R>>(node.around, node.x);
  physics::apply_boundary_conditions<L>(node, f);
  store_all(f, populations, node.x);
}

/// Leaves a node only those of its movers that are within reach.
template <class L, class R>
[[gnu::noinline]] WAKELAB_FLATTEN void drop_distant_movers(Node<L, R>& node) {
  int near = 0;
  node.for_each_mover([&](const auto& mover) {
    if (any(physics::is_within_reach<L>(mover, node.position(), node.period())))
      node.movers[near++] = mover.index;
  });
  node.mover_count = near;
}

template <class L, class R>
void correct_span(const BoundaryStep<R>& step, const BoundarySpan& span,
                  const Neighbourhood<R>& around, const Corrections<R>& corrections) {
  constexpr int lanes = Pack<R>::lanes;
  static constexpr PackedNode no_links{};
  const PackedRow<R>& row = step.data.packed.row(span.first);
  std::vector<BandCells>& bands = step.bands;
  bands.clear();
  for (const BandCells& band : step.data.boundary.band_cells()) {
    if (band.box.contains({band.box.low.x, span.first.y, span.first.z})) bands.push_back(band);
  }
  std::array<int, physics::max_movers> movers;
  auto next = row.nodes.begin();
  while (next != row.nodes.end() && next->x < span.first.x) ++next;
  int* places = corrections.places;
  for (int x = span.first.x;; x += lanes) {
    if (bands.empty()) x = next == row.nodes.end() ? INT_MAX : next->x;
    if (x >= span.first.x + span.count) break;
    const bool has_links = next != row.nodes.end() && next->x == x;
    Node<L, R> node{step,
                    around,
                    row,
                    has_links ? *next++ : no_links,
                    corrections.heat,
                    {x, span.first.y, span.first.z},
                    x + span.shift,
                    x >= span.counted_from && x < span.counted_to,
                    movers.data()};
    for (const BandCells& band : bands) {
      const bool is_listed = node.has_movers() && movers[node.mover_count - 1] == band.mover;
      if (x < band.box.high.x && band.box.low.x < x + lanes && !is_listed)
        movers[node.mover_count++] = band.mover;
    }
    if (node.has_movers()) drop_distant_movers(node);
    if (!node.has_movers() && !has_links) continue;
    correct(node, corrections.populations);
    *places++ = node.x;
  }
  *places = INT_MAX;
}

template <class R>
BoundaryKernel<R> kernel_for(Lattice lattice) {
  return lattice == Lattice::d2q9    ? correct_span<physics::D2Q9, R>
         : lattice == Lattice::d3q19 ? correct_span<physics::D3Q19, R>
                                     : correct_span<physics::D3Q27, R>;
}

BoundaryKernel<float> float_boundary(Lattice lattice) { return kernel_for<float>(lattice); }
BoundaryKernel<double> double_boundary(Lattice lattice) { return kernel_for<double>(lattice); }

}  // namespace wakelab::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wakelab::cpu {

HWY_EXPORT(float_boundary);
HWY_EXPORT(double_boundary);

template <>
BoundaryKernel<float> boundary_kernel(Lattice lattice) {
  return HWY_DYNAMIC_DISPATCH(float_boundary)(lattice);
}

template <>
BoundaryKernel<double> boundary_kernel(Lattice lattice) {
  return HWY_DYNAMIC_DISPATCH(double_boundary)(lattice);
}

}  // namespace wakelab::cpu
#endif
