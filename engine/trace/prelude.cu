// What a traced kernel may call besides arithmetic, in CUDA C. prelude.cl has the same.
using uchar = unsigned char;
using uint = unsigned;

extern __shared__ __align__(16) char shared_memory[];

inline int thread_in_block() { return static_cast<int>(threadIdx.x); }
inline int block_index() { return static_cast<int>(blockIdx.x); }
inline int block_count() { return static_cast<int>(gridDim.x); }
inline void block_barrier() { __syncthreads(); }

#if __CUDA_ARCH__ >= 900
inline void await_last_launch() { asm volatile("griddepcontrol.wait;" ::: "memory"); }
inline void admit_next_launch() { asm volatile("griddepcontrol.launch_dependents;" ::: "memory"); }
#else
inline void await_last_launch() {}
inline void admit_next_launch() {}
#endif

// A barrier in two halves, between which a warp does other work.
#if __CUDA_ARCH__ >= 900
inline uint in_shared(const long long* barrier) {
  return static_cast<uint>(__cvta_generic_to_shared(barrier));
}
inline void start_barrier(long long* barrier) {
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(in_shared(barrier)), "r"(blockDim.x)
                 : "memory");
  __syncthreads();
}
inline void arrive_at(long long* barrier) {
  asm volatile("{ .reg .b64 t; mbarrier.arrive.shared.b64 t, [%0]; }" ::"r"(in_shared(barrier))
               : "memory");
}
inline void wait_at(long long* barrier, int parity) {
  asm volatile(
      "{ .reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again; }" ::
          "r"(in_shared(barrier)),
      "r"(parity)
      : "memory");
}
#endif

inline void prefetch_line(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

inline int count_up(int* counter) { return atomicAdd(counter, 1); }
inline void add_atomically(long long* sum, long long value) {
  atomicAdd(reinterpret_cast<unsigned long long*>(sum), static_cast<unsigned long long>(value));
}

template <class T>
inline T clamp_size(T value, T limit) {
  return fmin(fmax(value, -limit), limit);
}
#if __CUDA_ARCH__ >= 860
inline float clamp_size(float value, float limit) {
  asm("min.ftz.xorsign.abs.f32 %0, %0, %1;" : "+f"(value) : "f"(limit));
  return value;
}
#endif

inline int bit_count(uint bits) { return __popc(bits); }
inline float float_with_bits(uint bits) { return __uint_as_float(bits); }

// To the nearest, and saturated.
inline short to_fixed16(float units) {
  short whole = 0;
  asm("cvt.rni.sat.s16.f32 %0, %1;" : "=h"(whole) : "f"(units));
  return whole;
}

// The compiler cannot see through this, so it keeps the word as it is in a register.
inline uint pinned(uint word) {
  asm volatile("" : "+r"(word));
  return word;
}

inline uint low_half(short half) { return static_cast<unsigned short>(half); }
inline uint pair_of(short low, short high) { return __byte_perm(low, high, 0x5410); }

// Parted like this, a half is converted where it lies, with no shift.
inline short half_of(uint pair, int which) {
  short low = 0;
  short high = 0;
  asm("mov.b32 {%0, %1}, %2;" : "=h"(low), "=h"(high) : "r"(pair));
  return which == 0 ? low : high;
}

// These are only for a device whose `GpuLimits::lanes` is not 0.
inline bool in_all_lanes(bool condition) { return __all_sync(~0U, condition) != 0; }

template <class T>
T from_lane_below(T value) {
  return __shfl_up_sync(~0U, value, 1);
}

template <class T>
T from_lane_above(T value) {
  return __shfl_down_sync(~0U, value, 1);
}
