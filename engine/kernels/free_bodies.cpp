// The end of an interval of the free bodies, and their poses in the next. A block takes one body.
// Each of its threads works out the same drift, and then places some of the steps.

#include "engine/kernels/cells.hpp"
#include "engine/kernels/kernels.hpp"
#include "engine/physics/free_body.hpp"

namespace wakelab::kernels {
namespace {

template <int Count>
void store_numbers(const Pointer& first, int& n, const Array<Real, Count>& numbers) {
  for (const Real& number : numbers.items) first.store(n++, number);
}

/// Leaves the sums at 0.
template <int Dim>
physics::Six<Real> take_impulse(const Pointer& impulses) {
  const Pointer own = impulses + (block_index() * (6 * impulse_replicas) + thread_in_block());
  const Pointer shared = shared_array("impulses", Type::int64, 6 * impulse_replicas);
  physics::for_each_freedom<Dim>([&](int k) {
    shared.store(thread_in_block() + k * impulse_replicas, own[int64_t{k} * impulse_replicas]);
  });
  physics::for_each_freedom<Dim>([&](int k) { own.store(int64_t{k} * impulse_replicas, Long(0)); });
  barrier();
  physics::Six<Real> pushed;
  physics::for_each_freedom<Dim>([&](int k) {
    Long sum;
    for (int n = 0; n < impulse_replicas; ++n) sum = sum + Long(shared[k * impulse_replicas + n]);
    pushed[k] = Real(sum) * Real(1 / physics::impulse_scale);
  });
  return pushed;
}

template <int Dim>
void move_free_bodies() {
  using Drift = physics::Drift<Real>;
  using Pose = physics::MoverPose<Real>;
  const Pointer numbers = output("numbers", Type::real);
  const Pointer sums = output("sums", Type::int64);
  const Pointer poses = output("poses", Type::real);
  const auto pass = parameter<FreePassOf<Int>>("pass");
  const IntervalOf<Int>& interval = pass.interval;
  await_last_launch();
  admit_next_launch();
  const Bool has_ended = interval.number > 0;
  const Int last = max(interval.number - 1, 0) * block_count() + block_index();
  auto drift = load<Drift>(numbers + pass.first_drift, last);
  when(has_ended, [&] {
    const auto body = load<physics::Inertia<Real>>(numbers, block_index());
    const auto kick = load<physics::Six<Real>>(numbers + pass.first_kick, last);
    drift =
        physics::drift_after<Dim>(drift, body, take_impulse<Dim>(sums), kick, Real(pass.length));
    when(thread_in_block() == 0, [&] {
      int n = 0;
      for (const auto* part : {&drift.offset, &drift.gain, &drift.last, &drift.pushed})
        store_numbers(numbers + (pass.first_drift + (last + block_count()) * numbers_in<Drift>), n,
                      *part);
    });
  });
  loop(max(interval.start, 0) + thread_in_block(), interval.end, impulse_replicas,
       [&](const Int& step) {
         const Int index = pass.rows.first_of(step) + block_index();
         const Pose pose =
             physics::drifted(load<Pose>(poses, index), drift, Real(step - interval.start));
         int n = 0;
         for (const auto* part : {&pose.centre, &pose.centre_in_body, &pose.velocity, &pose.turn,
                                  &pose.axes[0], &pose.axes[1], &pose.axes[2]})
           store_numbers(poses + index * numbers_in<Pose>, n, *part);
       });
}

}  // namespace

Kernel free_body_kernel(const Workload& work) {
  return traced("move_free_bodies", work, impulse_replicas, 1,
                work.flat() ? move_free_bodies<2> : move_free_bodies<3>);
}

}  // namespace wakelab::kernels
