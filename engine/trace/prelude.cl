// What a traced kernel may call besides arithmetic, in OpenCL C 1.2. prelude.cu has the same.
#pragma OPENCL FP_CONTRACT OFF

int thread_in_block(void) { return (int)get_local_id(0); }
int block_index(void) { return (int)get_group_id(0); }
int block_count(void) { return (int)get_num_groups(0); }
// A macro, since some compilers do not expect a barrier in a function that is no kernel.
#define block_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

// Launches never overlap.
void await_last_launch(void) {}
void admit_next_launch(void) {}

// It is only a hint, and no driver is known to gain by it.
#define prefetch_line(address)

int count_up(__local int* counter) { return atomic_inc(counter); }

#ifdef WIDE_ATOMICS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
void add_atomically(__global long* sum, long value) { atom_add(sum, value); }
#else
// Whoever makes the low word wrap around carries the 1.
void add_atomically(__global long* sum, long value) {
  __global uint* words = (__global uint*)sum;
  const uint low = (uint)value;
  const uint carry = atomic_add(words, low) + low < low ? 1u : 0u;
  atomic_add(words + 1, (uint)(as_ulong(value) >> 32) + carry);
}
#endif

// A macro, for either precision.
#define clamp_size(value, limit) fmin(fmax(value, -(limit)), limit)

int bit_count(uint bits) { return (int)popcount(bits); }
float float_with_bits(uint bits) { return as_float(bits); }

short to_fixed16(float units) { return convert_short_sat_rte(units); }
uint pinned(uint word) { return word; }
uint low_half(short value) { return (ushort)value; }
uint pair_of(short low, short high) { return as_uint((short2)(low, high)); }
short half_of(uint pair, int which) { return which == 0 ? as_short2(pair).x : as_short2(pair).y; }
