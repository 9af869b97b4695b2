// A kernel for each job that a JobQueue can run, under the job's name. Their list comes before
// this.

// Before Volta, a kernel's parameters are ordinary ones.
#if __CUDA_ARCH__ < 700
#define WAKELAB_IN_PLACE
#else
#define WAKELAB_IN_PLACE __grid_constant__
#endif

#define WAKELAB_JOB(kernel, Job)                                                   \
  extern "C" __global__ void kernel(const WAKELAB_IN_PLACE wakelab::jobs::Job job, \
                                    long long count) {                             \
    const long long n = 1LL * blockIdx.x * blockDim.x + threadIdx.x;               \
    if (n < count) job(n);                                                         \
  }

WAKELAB_JOBS(WAKELAB_JOB)
