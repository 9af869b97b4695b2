// Everything but stepping: moments in and out, rescaling, statistics and the display buffer.
#include "engine/backends/cuda/kernels/cells.cuh"
#include "engine/physics/readout.hpp"

namespace wakelab::kernels {

using CellState = physics::Moments<3, double>;
constexpr int dim = Lattice::dim;

/// This thread's cell of a box, if it has one.
inline bool cell_of_box(const Point& low, const Point& size, Point& p) {
  const long long row = thread_index() / size[0];
  p = {low[0] + static_cast<int>(thread_index() % size[0]),
       low[1] + static_cast<int>(row % size[1]), low[2] + static_cast<int>(row / size[1])};
  return p[2] < low[2] + size[2];
}

extern "C" __global__ void read_cells(const Stored* values,
                                      const __grid_constant__ Quantisation quantisation, Point low,
                                      Point size, CellState* states) {
  Point p{};
  if (cell_of_box(low, size, p))
    states[thread_index()] =
        physics::recast<3, double, dim>(Cells{values, quantisation}.moments(p));
}

extern "C" __global__ void write_cells(Stored* values,
                                       const __grid_constant__ Quantisation quantisation, Point low,
                                       Point size, const CellState* states, unsigned step) {
  Point p{};
  if (cell_of_box(low, size, p))
    store(values, quantisation, p,
          Scheme::state_of(physics::recast<dim, Real, 3>(states[thread_index()])), step);
}

extern "C" __global__ void pack_cells(Stored* values, Point low, Point size, Stored* packed,
                                      bool packs) {
  Point p{};
  WAKELAB_KEEP_LOOP
  for (int k = 0; cell_of_box(low, size, p) && k < Scheme::values; ++k) {
    Stored& own = values[offset_of(p) + 1LL * k * pitch];
    Stored& other = packed[thread_index() * Scheme::values + k];
    (packs ? other : own) = packs ? own : other;
  }
}

extern "C" __global__ void rescale_cells(Stored* values,
                                         const __grid_constant__ Quantisation before,
                                         const __grid_constant__ Quantisation after,
                                         physics::Rescaling<Real> change, unsigned step) {
  if (thread_index() >= cell_count) return;
  const Point p = point_at(thread_index());
  store(values, after, p,
        Scheme::state_of(physics::rescaled<dim>(Cells{values, before}.moments(p), change)), step);
}

extern "C" __global__ void __launch_bounds__(list_block)
    reduce_cells(const Stored* values, const __grid_constant__ Quantisation quantisation,
                 const unsigned char* solid, physics::Reduction* parts) {
  physics::Reduction own;
  for (long long n = thread_index(); n < cell_count; n += 1LL * gridDim.x * list_block) {
    const Point p = point_at(n);
    const State state = Cells{values, quantisation}.state(p);
    if (solid[n] != 0) continue;
    own.include<dim>(Scheme::moments_of(state));
    unroll<encoded ? Scheme::values : 0>([&]<int K>() {
      if (physics::abs(state[K]) >= physics::fixed16_limit * quantisation.unit[K])
        own.saturated += 1;
    });
  }
  // Shared memory cannot run a constructor.
  __shared__ double storage[list_block * sizeof(physics::Reduction) / sizeof(double)];
  auto* shared = reinterpret_cast<physics::Reduction*>(storage);
  shared[threadIdx.x] = own;
  for (unsigned half = list_block / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) shared[threadIdx.x].merge(shared[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) parts[blockIdx.x] = shared[0];
}

extern "C" __global__ void draw_samples(const Stored* values,
                                        const __grid_constant__ Quantisation quantisation,
                                        const unsigned char* solid, physics::SampleRequest request,
                                        physics::Sample* samples) {
  Point sample{};
  if (!cell_of_box({}, request.size, sample)) return;
  const Point p{request.first[0] + sample[0] * request.stride,
                request.first[1] + sample[1] * request.stride,
                request.first[2] + sample[2] * request.stride};
  samples[thread_index()] = physics::sample_of<dim>(Cells{values, quantisation}.moments(p),
                                                    solid[index_of(p)] != 0, request, sample);
}

}  // namespace wakelab::kernels
