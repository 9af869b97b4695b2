// What the kernels share that give each thread one item of a list, or one cell of a box.
#pragma once

#include "engine/kernels/cells.hpp"
#include "engine/physics/readout.hpp"

namespace wakelab::kernels {

template <class T>
struct One {
  T value;
};

inline Long thread_index() { return Long(block_index()) * list_block + Long(thread_in_block()); }

inline Point point_in(const Point& size, const Long& index) {
  const Long row = index / Long(size[0]);
  return {Int(index % Long(size[0])), Int(row % Long(size[1])), Int(row / Long(size[1]))};
}

/// Visits this thread's cell of a box, if it has one.
inline void in_box(const BoxOf<Int>& box, const std::function<void(const Point&)>& visit) {
  const Point p = point_in(box.size, thread_index());
  when(p[2] < box.size[2], [&] {
    visit({box.low[0] + p[0], box.low[1] + p[1], box.low[2] + p[2]});
  });
}

inline CellValues values_at(const Cells& cells, const Pointer& grid, const Point& p) {
  return cells.scheme.values_of(cells.decode(cells.fetch(grid, p)));
}

/// The parameters of a kernel that draws its part of a request, in order.
struct Drawing {
  const Workload& work;
  Pointer grid = input("grid", stored_type(work.scheme));
  Cells cells{work};
  Pointer solid = input("solid", Type::uint8);
  physics::SampleRequestOf<Int, Float> request =
      parameter<physics::SampleRequestOf<Int, Float>>("request");
  Pointer samples = output("samples", Type::float32);
  Long first = parameter<One<Long>>("first").value;

  /// `read` takes the finest cell that the sample is at, and gives what is shown there.
  void draw(const std::function<physics::Shown<Real>(const Point&)>& read) const {
    in_box({request.part_first, request.part_size}, [&](const Point& at) {
      const auto along = [&](int axis) { return request.first[axis] + at[axis] * request.stride; };
      const auto [moments, is_fluid] = read({along(0), along(1), along(2)});
      const auto [velocity, pressure] = physics::sample_of<3>(moments, is_fluid, request, at);
      const Long row = Long(at[2]) * Long(request.size[1]) + Long(at[1]);
      samples.store((first + row * Long(request.size[0]) + Long(at[0] - request.skipped)) * 4,
                    std::array<Any, 4>{velocity[0], velocity[1], velocity[2], pressure});
    });
  }

  [[nodiscard]] physics::Shown<Real> shown(const Point& p) const {
    return physics::shown(values_at(cells, grid, p), Int(solid[cells.index_of(p)]),
                          Bool(work.scheme.has_heat) & (request.shows_heat != 0));
  }
};

}  // namespace wakelab::kernels
