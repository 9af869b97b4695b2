#include "engine/backends/gpu/backend.hpp"
#include "engine/trace/memory.hpp"
#include "tests/support/flows.hpp"

namespace wakelab {
namespace {

using trace::Int, trace::Pointer, trace::Real;

constexpr int traced_threads = 32;

trace::Kernel kernel_of(const std::function<Real(const Int&)>& value_of_thread) {
  trace::Kernel kernel{"example", false, traced_threads};
  trace::Tape tape(kernel);
  const Pointer results = trace::output("results", trace::Type::real);
  results.store(trace::thread_in_block(), value_of_thread(trace::thread_in_block()));
  tape.finish();
  return kernel;
}

/// The same code for plain and for traced numbers. The branch is not taken in the first turn.
template <class T, class Loop>
T branching_sum(const T& limit, Loop loop) {
  using physics::when;
  T sum = 0;
  T last = 0;
  T before_last = 1;
  loop([&](const T& n) {
    when(T(0) < last, [&] { when(n < limit, [&] { sum = sum + before_last; }); });
    const T next = last + before_last;
    before_last = last;
    last = next;
  });
  return sum;
}

TEST(Trace, carries_what_is_assigned_through_branches_and_loops) {
  const std::optional<Device> device = kernel_device();
  if (!device) GTEST_SKIP() << "there is no GPU, and no OpenCL driver";
  const trace::Kernel traced = kernel_of([](const Int& thread) {
    return branching_sum(Real(thread), [](const auto& body) {
      loop(0, Int(20), 1, [&](const Int& n) { body(Real(n)); });
    });
  });
  const gpu::GpuBackend& backend = gpu::backend_of(*device);
  const gpu::Kernel kernel =
      backend.load(*device, backend.compile(*device, print({&traced, 1}, backend.dialect()), 0))
          ->kernel("example", traced_threads, 0, -1);
  const auto queue = backend.make_queue(*device);
  gpu::DeviceArray<float> results;
  results.reserve(traced_threads, *queue);
  queue->start(std::array{gpu::Launch(kernel, 1, results.handle())});
  std::vector<float> found(traced_threads);
  results.download(found, *queue);
  for (int thread = 0; thread < traced_threads; ++thread) {
    EXPECT_EQ(found[thread], branching_sum(1.0 * thread, [](const auto& body) {
                for (int n = 0; n < 20; ++n) body(n);
              }));
  }
  EXPECT_EQ(found.back(), 6764);
}

TEST(Trace, leaves_out_zero_terms_and_what_nothing_needs) {
  const trace::Kernel kernel = kernel_of([](const Int& thread) {
    const Real x(thread);
    Real unused;
    when(x < 3, [&] { unused = sqrt(x); });
    return fma(Real(0), floor(x), fma(Real(-1), x, Real(0.5)));
  });
  const std::string source = print({&kernel, 1}, trace::Dialect::opencl);
  const std::string body = source.substr(source.find("example("));
  EXPECT_THAT(body, testing::HasSubstr("0.5f - v"));
  for (const char* gone : {"if", "sqrt", "floor", "fma"})
    EXPECT_THAT(body, testing::Not(testing::HasSubstr(gone)));
}

}  // namespace
}  // namespace wakelab
